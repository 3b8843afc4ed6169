package pbr

import (
	"fmt"
	"strings"

	"github.com/regress/regress/internal/config"
	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

// maxLevels is the length of the chain of the largest cube.
const maxLevels = 12

// A Mapping gives the level of a prefiltered cube that stands for roughness r:
// by a formula, or by a table of each level's roughness. The zero value is MapLinear.
type Mapping struct {
	formula formula
	levels  uint8 // of the table, if there is one
	table   [maxLevels]float32
}

type formula uint8

const (
	linearFormula formula = iota
	squareFormula
	sqrtFormula
	filamentFormula
	ue4Formula
	unityFormula
	babylonFormula
	overshootFormula
)

// The formulas. L is the cube's last level and S its size.
// They are variables only because Go has no constant structs. This package never reads them.
var (
	MapLinear    = Mapping{formula: linearFormula}    // L r
	MapSquare    = Mapping{formula: squareFormula}    // L r²
	MapSqrt      = Mapping{formula: sqrtFormula}      // L √r
	MapFilament  = Mapping{formula: filamentFormula}  // L r (2 - r)
	MapUE4       = Mapping{formula: ue4Formula}       // log₂S - 2 + 1.2 log₂r
	MapUnity     = Mapping{formula: unityFormula}     // L r (1.7 - 0.7 r)
	MapBabylon   = Mapping{formula: babylonFormula}   // 0.8 log₂(S r²)
	MapOvershoot = Mapping{formula: overshootFormula} // (L + 1) r: the common slip of roughness * mipCount
)

var formulaNames = enum.Names[formula]{"linear", "square", "sqrt", "filament", "ue4", "unity", "babylon", "overshoot"}

// Mappings returns the formulas.
func Mappings() (all []Mapping) {
	for f := range formulaNames {
		all = append(all, Mapping{formula: formula(f)})
	}
	return all
}

// MapTable returns the mapping that is linear between each level's roughness. These must not fall.
func MapTable(roughness ...float32) (m Mapping, err error) {
	if len(roughness) < 2 || len(roughness) > maxLevels {
		return m, fmt.Errorf("a table has 2 to %d levels, not %d", maxLevels, len(roughness))
	}
	for i, r := range roughness {
		if !(r >= roughness[max(i-1, 0)] && r >= 0 && r <= 1) {
			return m, fmt.Errorf("a table's roughness must rise from 0 to 1, but level %d has %g", i, r)
		}
	}
	return table(roughness...), nil
}

func (m Mapping) String() string {
	if m.levels > 0 {
		return fmt.Sprintf("%.3g", m.table[:m.levels])
	}
	return formulaNames.Name(m.formula)
}

// UnmarshalText reads a formula's name, or a table's numbers with commas between.
func (m *Mapping) UnmarshalText(text []byte) (err error) {
	*m = Mapping{}
	if !strings.Contains(string(text), ",") {
		return formulaNames.Parse(&m.formula, text)
	}
	var table []float32
	for item := range strings.SplitSeq(string(text), ",") {
		x, err := config.Number(strings.TrimSpace(item))
		if err != nil {
			return err
		}
		table = append(table, float32(x))
	}
	*m, err = MapTable(table...)
	return err
}

// Expression returns shader code for the level at which to read that cube, from the variable roughness.
func (m Mapping) Expression(c Cube) string {
	if m.levels > 0 {
		return m.tableExpression()
	}
	last := c.Levels - 1
	switch m.formula {
	case linearFormula:
		return fmt.Sprintf("%d.0 * roughness", last)
	case squareFormula:
		return fmt.Sprintf("%d.0 * roughness * roughness", last)
	case sqrtFormula:
		return fmt.Sprintf("%d.0 * sqrt(roughness)", last)
	case filamentFormula:
		return fmt.Sprintf("%d.0 * roughness * (2.0 - roughness)", last)
	case ue4Formula:
		return fmt.Sprintf("%.1f + 1.2 * log2(max(roughness, 0.001))", vec.Log2(float32(c.Size))-2)
	case unityFormula:
		return fmt.Sprintf("%d.0 * roughness * (1.7 - 0.7 * roughness)", last)
	case babylonFormula:
		return fmt.Sprintf("0.8 * log2(%d.0 * (roughness * roughness + 0.0005))", c.Size)
	default: // overshootFormula
		return fmt.Sprintf("%d.0 * roughness", c.Levels)
	}
}

// tableExpression sums a ramp from each level to the next.
func (m Mapping) tableExpression() string {
	var terms []string
	for i := 1; i < int(m.levels); i++ {
		start, width := m.table[i-1], max(m.table[i]-m.table[i-1], 0.001)
		terms = append(terms, fmt.Sprintf("clamp((roughness - %.3f) / %.3f, 0.0, 1.0)", start, width))
	}
	return strings.Join(terms, " + ")
}

// Level returns the level for a roughness, before any clamp.
func (m Mapping) Level(roughness float32, c Cube) float32 {
	var r, level span.Float
	return m.level(&level, r.Set(roughness), &c).At(0)
}

// level sets dst to the level for each roughness.
func (m *Mapping) level(dst, roughness *span.Float, c *Cube) *span.Float {
	var log2Size float32
	if m.formula == ue4Formula { // the others are spared the logarithm
		log2Size = vec.Log2(float32(c.Size))
	}
	n := roughness.Len()
	mapRoughness(dst, roughness, m, float32(c.Levels-1), float32(c.Size), log2Size, n)
	dst.Resize(n)
	return dst
}

// Roughness returns what a level is filtered for: the inverse of the Bake mapping.
func (c Cube) Roughness(level int) float32 {
	switch m := c.Bake; {
	case m.levels > 0:
		return m.table[min(level, int(m.levels)-1)]
	case m.formula == babylonFormula && level == 0: // Babylon.js bakes a mirror there, whatever its formula says
		return 0
	case m.Level(0, c) >= float32(level):
		return 0
	case m.Level(1, c) <= float32(level):
		return 1
	}
	lo, hi := float32(0), float32(1)
	for range 24 { // bisection, to the bits of a float32
		if middle := (lo + hi) / 2; c.Bake.Level(middle, c) < float32(level) {
			lo = middle
		} else {
			hi = middle
		}
	}
	return hi
}
