package diagnose

import (
	"cmp"
	"slices"

	"github.com/regress/regress/pbr"
)

// A Mapping is the rule from roughness to level that a cube was baked by.
type Mapping struct {
	Name       string   `json:"mapping"` // one of pbr.Mappings, or "none"
	LevelsUsed int      `json:"levels_used"`
	Expression string   `json:"lod_expression"`          // shader code for the level to read
	AlsoFits   []string `json:"also_fits,omitempty"`     // mappings that these levels cannot tell from it
	Table      string   `json:"mapping_table,omitempty"` // for "none", the pbr.MapTable that Expression follows
}

// fitMapping returns the formula that suits the estimates best, or nil if none is near them all.
func fitMapping(estimates []estimate, size int) *Mapping {
	const asGood = 0.05 // a difference in cost that tells two mappings apart no better than noise
	type fit struct {
		cube pbr.Cube
		cost float32
	}
	var fits []fit
	for _, m := range pbr.Mappings() {
		for used := len(estimates); used >= 2; used-- {
			c := pbr.Cube{Size: size, Levels: used, Bake: m}
			if used < len(estimates) && c.Roughness(used-1) < 0.999 {
				continue // this mapping does not reach roughness 1 there, so it would use the later levels too
			}
			if cost, near := mappingCost(estimates, c); near {
				fits = append(fits, fit{c, cost})
			}
		}
	}
	if fits == nil {
		return nil
	}
	slices.SortStableFunc(fits, func(a, b fit) int { return cmp.Compare(a.cost, b.cost) })
	best := fits[0].cube
	m := &Mapping{Name: best.Bake.String(), LevelsUsed: best.Levels, Expression: best.Bake.Expression(best)}
	for _, f := range fits {
		name := f.cube.Bake.String()
		if f.cost < fits[0].cost+asGood && name != m.Name && !slices.Contains(m.AlsoFits, name) {
			m.AlsoFits = append(m.AlsoFits, name)
		}
	}
	return m
}

// mappingCost sums the squares of the levels' distances from a mapping, each in units of its own uncertainty.
func mappingCost(estimates []estimate, c pbr.Cube) (cost float32, near bool) {
	near = true
	for level, e := range estimates {
		if !e.sure() {
			continue
		}
		want := c.Roughness(min(level, c.Levels-1))
		tolerance := 0.05 + float32(0.1*want*want) // wide lobes look more alike
		if level < c.Levels && (want < e.low-tolerance || want > e.high+tolerance) {
			near = false
		}
		distance := (e.roughness - want) / (tolerance + e.high - e.low)
		cost += min(float32(distance*distance), 2) // so that one odd level does not decide
	}
	return cost, near
}

// tabulate returns the mapping that follows the estimates for as long as they are sure and rise.
func tabulate(estimates []estimate) *Mapping {
	const longestTable = 12
	table := []float32{rounded(estimates[0].roughness)}
	for _, e := range estimates[1:min(len(estimates), longestTable)] {
		last := table[len(table)-1]
		if e.blank() || e.high < last || last == 1 {
			break
		}
		table = append(table, max(rounded(e.roughness), last))
	}
	m, err := pbr.MapTable(table...)
	if err != nil { // only level 0 is of use
		return &Mapping{Name: "none", LevelsUsed: 1, Expression: "0.0"}
	}
	expression := m.Expression(pbr.Cube{Levels: len(table)})
	return &Mapping{Name: "none", LevelsUsed: len(table), Expression: expression, Table: m.String()}
}
