package sampler

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/internal/table"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// A probeForm is a set of columns that makes lookups.
type probeForm struct {
	kind              Kind
	required, allowed []string
}

// probeColumns name the parts of a texture's lookups, along the axes that it has.
type probeColumns struct{ coord, dx, dy, index, offset []string }

func columnsOf(t *texture.Texture) probeColumns {
	if t.Faces == texture.CubeFaces {
		return probeColumns{
			coord: []string{"x", "y", "z"}, dx: []string{"dxdx", "dydx", "dzdx"}, dy: []string{"dxdy", "dydy", "dzdy"},
			index: []string{"i", "j", "face"},
		}
	}
	axes := 2
	if t.Depth > 1 {
		axes = 3
	}
	return probeColumns{
		coord:  []string{"u", "v", "w"}[:axes],
		dx:     []string{"dudx", "dvdx", "dwdx"}[:axes],
		dy:     []string{"dudy", "dvdy", "dwdy"}[:axes],
		index:  []string{"i", "j", []string{2: "face", 3: "k"}[axes]},
		offset: offsetColumns[:axes],
	}
}

var offsetColumns = []string{"offset_u", "offset_v", "offset_w"}

func probeForms(t *texture.Texture) []probeForm {
	c := columnsOf(t)
	gradients := slices.Concat(c.coord, c.dx, c.dy)
	forms := []probeForm{
		{AtLevel, slices.Concat(c.coord, []string{"lod"}), []string{"ref"}},
		{ByGradients, gradients, []string{"ref", "bias"}},
		{Fetch, slices.Concat(c.index, []string{"lod"}), nil},
		{Gather, slices.Concat(c.coord, []string{"gather"}), []string{"ref", "lod"}},
		{QueryLOD, slices.Concat(gradients, []string{"query_lod"}), nil},
		{QuerySize, []string{"query_size"}, nil},
	}
	spare := []string{"face"}
	if t.Height*t.Depth*t.Faces == 1 { // a single row needs no v
		spare = append(spare, "v", "dvdx", "dvdy", "j")
	}
	for i, f := range forms {
		forms[i].allowed = slices.Concat(f.allowed, f.required, offsetColumns, []string{"layer"})
		forms[i].required = slices.DeleteFunc(slices.Clone(f.required), func(name string) bool {
			return slices.Contains(spare, name)
		})
	}
	return forms
}

// probeNames maps each way to write a column to its name. Those of a 3D texture are known only if t is one.
func probeNames(t *texture.Texture) map[string]string {
	names := map[string]string{"s": "u", "t": "v", "level": "lod", "mip": "lod"}
	for _, shape := range []*texture.Texture{t, {Faces: 1}, {Faces: texture.CubeFaces}} {
		for _, form := range probeForms(shape) {
			for _, name := range form.allowed {
				names[enum.Fold(name)] = name
			}
		}
	}
	c := columnsOf(&texture.Texture{Faces: 1, Depth: t.Depth})
	for _, name := range slices.Concat(c.dx, c.dy) {
		names[name[:2]+"/"+name[2:]] = name // as du/dx
	}
	return names
}

// ReadProbes reads lookups in t from a CSV file. docs/sampler.md lists the columns.
// For a sampler that compares, use [State.ReadProbes].
func ReadProbes(path string, t *texture.Texture) ([]Lookup, error) {
	return State{}.ReadProbes(path, t)
}

// ReadProbes reads lookups in t for a sampler with that state. If the state compares no depths,
// a column named ref may hold anything, as every other unused column may.
func (s State) ReadProbes(path string, t *texture.Texture) ([]Lookup, error) {
	if t == nil {
		return nil, errNoTexture
	}
	text, err := files.ReadText(path, table.MaxBytes)
	if err != nil {
		return nil, err
	}
	names := probeNames(t)
	lookups, err := parseProbes(path, text, names, t)
	if err != nil && !s.Comparison.depends() {
		delete(names, "ref")
		return parseProbes(path, text, names, t)
	}
	return lookups, err
}

// ParseProbe reads one lookup in t, written as "u=0.5,v=0.5,lod=2". Unlike a file, it may have no unknown key.
func ParseProbe(text string, t *texture.Texture) (Lookup, error) {
	if t == nil {
		return Lookup{}, errNoTexture
	}
	known := probeNames(t)
	var names, values []string
	for _, part := range strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ';' }) {
		name, value, _ := strings.Cut(part, "=")
		if name = strings.TrimSpace(name); name == "" && value == "" {
			continue
		}
		if known[enum.Fold(name)] == "" {
			return Lookup{}, fmt.Errorf("%s: %s is not a key of a lookup in %s; the keys are %s",
				text, enum.Quote(name), shapeOf(t), strings.Join(probeKeys(t), ", "))
		}
		names, values = append(names, name), append(values, value)
	}
	lookups, err := parseProbes(text, []byte(strings.Join(names, ",")+"\n"+strings.Join(values, ",")), known, t)
	if err != nil {
		return Lookup{}, err
	}
	return lookups[0], nil
}

func probeKeys(t *texture.Texture) (keys []string) {
	for _, form := range probeForms(t) {
		keys = append(keys, form.allowed...)
	}
	return slices.Compact(slices.Sorted(slices.Values(keys)))
}

func shapeOf(t *texture.Texture) string {
	switch {
	case t.Faces == texture.CubeFaces:
		return "a cube"
	case t.Depth > 1:
		return "a 3D texture"
	case t.OneD:
		return "a 1D texture"
	}
	return "a 2D texture"
}

func parseProbes(origin string, text []byte, names map[string]string, t *texture.Texture) ([]Lookup, error) {
	read, err := table.Parse(origin, text, names)
	if err != nil && !errors.Is(err, table.ErrNoHeader) {
		return nil, err
	}
	var wanted []string
	for _, form := range probeForms(t) {
		if err == nil && form.fits(read) {
			return form.lookups(origin, read, t)
		}
		wanted = append(wanted, strings.Join(form.required, ","))
	}
	return nil, fmt.Errorf("%s: probes of %s need a header with just one of these sets of columns: %s",
		origin, shapeOf(t), strings.Join(wanted, " or "))
}

// fits reports whether the table has the form's columns, and none of another form's.
func (f probeForm) fits(t *table.Table) bool {
	for name := range t.Columns {
		if !slices.Contains(f.allowed, name) {
			return false
		}
	}
	return !slices.ContainsFunc(f.required, func(name string) bool { return t.Columns[name] == nil })
}

func (f probeForm) lookups(origin string, read *table.Table, t *texture.Texture) ([]Lookup, error) {
	lookups, c := make([]Lookup, len(read.Lines)), columnsOf(t)
	for i := range lookups {
		row := probeRow{read, i}
		lookups[i] = row.lookup(f.kind, c)
		if err := row.check(t, c); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", origin, read.Lines[i], err)
		}
	}
	return lookups, nil
}

type probeRow struct {
	*table.Table
	index int
}

// value is 0 for a column that is left out.
func (r probeRow) value(name string) float32 {
	if column := r.Columns[name]; column != nil {
		return column[r.index]
	}
	return 0
}

func (r probeRow) vector(names []string) vec.Vec3 {
	var v [3]float32
	for i, name := range names {
		v[i] = r.value(name)
	}
	return vec.V3(v[0], v[1], v[2])
}

func (r probeRow) lookup(kind Kind, c probeColumns) Lookup {
	l := Lookup{
		Kind: kind, Coord: r.vector(c.coord), DX: r.vector(c.dx), DY: r.vector(c.dy),
		Layer: r.value("layer"), LOD: r.value("lod"), Bias: r.value("bias"), Channel: whole(r.value("gather")),
	}
	switch {
	case kind == Fetch:
		l.Coord = r.vector(c.index)
	case kind == QuerySize:
		l.LOD = r.value("query_size")
	case r.Columns[c.coord[1]] == nil:
		l.Coord.Y = 0.5 // the centre of a single row
	}
	if kind == QueryLOD && r.value("query_lod") == 0 {
		l.Kind = ByGradients
	}
	for axis, name := range c.offset {
		l.Offset[axis] = int8(whole(r.value(name)))
	}
	if r.Columns["ref"] != nil {
		l.Ref = Against(r.value("ref"))
	}
	return l
}

func (r probeRow) check(t *texture.Texture, c probeColumns) error {
	const farthest = 32 // the range of a gather's offsets, which is the widest
	within := func(name string, least, greatest float32) error {
		if x := r.value(name); x != vec.Floor(x) || x < least || x > greatest {
			return fmt.Errorf("%s: want a whole number from %g to %g, not %g", name, least, greatest, x)
		}
		return nil
	}
	for axis, name := range offsetColumns {
		if r.value(name) != 0 && (axis >= len(c.offset) || axis > 0 && t.OneD) {
			return fmt.Errorf("%s: there is no such offset in %s", name, shapeOf(t))
		}
		if err := within(name, -farthest, farthest-1); err != nil {
			return err
		}
	}
	if t.Depth > 1 && r.Columns["gather"] != nil {
		return errors.New("gather: no API can gather from a 3D texture")
	}
	return within("gather", 0, 3)
}

// ReadResults reads a device's answers to that many probes, from a CSV file with the columns r,g,b,a.
func ReadResults(path string, probes int) ([]vec.Vec4, error) {
	t, err := table.Read(path, map[string]string{
		"r": "r", "g": "g", "b": "b", "a": "a", "red": "r", "green": "g", "blue": "b", "alpha": "a",
	})
	if errors.Is(err, table.ErrNoHeader) || err == nil && len(t.Columns) != 4 {
		return nil, fmt.Errorf("%s: results need a header with the columns r,g,b,a", path)
	} else if err != nil {
		return nil, err
	}
	if len(t.Lines) != probes {
		return nil, fmt.Errorf("%s: there are %d results for %d probes", path, len(t.Lines), probes)
	}
	results := make([]vec.Vec4, probes)
	for i := range results {
		results[i] = vec.V4(t.Columns["r"][i], t.Columns["g"][i], t.Columns["b"][i], t.Columns["a"][i])
	}
	return results, nil
}
