package fit

import (
	_ "embed"
	"slices"
	"sync"

	"github.com/regress/regress/internal/cause"
	"github.com/regress/regress/pbr"
	"github.com/regress/regress/scene"
)

//go:embed conventions.toml
var conventionsFile []byte

// A table is all that the search chooses from.
type table struct {
	engine      *row
	softness    *choice // the one choice that is of the picture, and not of the case
	conventions []*row
	faults      []*row
}

var builtInTable = sync.OnceValue(func() *table { return newTable(cause.Rows()) })

func newTable(causes []cause.Row) *table {
	t := &table{engine: engineRow()}
	order := 0
	compile := func(sources []cause.Row, isFault bool) (rows []*row) {
		for _, source := range sources {
			order++
			r := &row{Row: source, order: order, isFault: isFault}
			for _, f := range source.Forms {
				r.forms = append(r.forms, newForm(r, f))
			}
			rows = append(rows, r)
		}
		return rows
	}
	t.conventions = compile(cause.MustParse(conventionsFile), false)
	t.faults = compile(causes, true)
	t.softness = &choice{form: &form{row: &row{order: order + 1}}, key: "soft"}
	return t
}

// engineRow has a choice for each healthy preset.
func engineRow() *row {
	r := &row{Row: cause.Row{Name: "engine"}}
	f := &form{row: r}
	r.forms = []*form{f}
	for _, preset := range pbr.Engines() {
		if isHealthy(preset) {
			edit := func(c *scene.Case) { c.Engine = withoutRimFloor(preset) }
			f.listed = append(f.listed, &choice{form: f, key: preset.Name, edits: []func(*scene.Case){edit}})
		}
	}
	return r
}

func (t *table) named(name cause.Name) *row {
	return t.faults[slices.IndexFunc(t.faults, func(r *row) bool { return r.Name == name })]
}

// solvedBy returns the row that names a solver.
func (t *table) solvedBy(solver cause.Solver) *row {
	return t.faults[slices.IndexFunc(t.faults, func(r *row) bool { return r.Solver == solver })]
}

// isHealthy leaves out the engines that have no lookup, or a famously wrong one. It also leaves out
// the real-time filter, which we cannot bake a level at a time, and which its engine's exact one stands for.
func isHealthy(e pbr.Engine) bool { return e.Integral == pbr.SplitSum && e.KnownFault == "" && !e.Fast }

// withoutRimFloor drops an engine's floor on roughness. That floor only stands for a slightly blurred level 0, and a
// fault in the lookup would wrongly scale it.
func withoutRimFloor(e pbr.Engine) pbr.Engine {
	if e.Rim == pbr.RimFloor {
		e.Rim = pbr.NoRim
	}
	return e
}
