//go:build formula

package pbr

import (
	"github.com/regress/regress/internal/lane"
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

//formula:kernel
func mapRoughness(level, roughness *span.Float, m *Mapping, last, size, log2Size float32, n int) {
	for i := range lane.Span(n) {
		if m.levels > 0 {
			level.Put(i, m.byTable(roughness.At(i)))
		} else {
			level.Put(i, m.formula.level(roughness.At(i), last, size, log2Size))
		}
	}
}

func (f formula) level(r, last, size, log2Size float32) float32 {
	switch f {
	case linearFormula:
		return last * r
	case squareFormula:
		return last * square(r)
	case sqrtFormula:
		return last * vec.Sqrt(r)
	case filamentFormula:
		return r * (2*last - last*r)
	case ue4Formula:
		return 1.2*log2(lane.Clamp(r, 0.001, 1)) + (log2Size - 2)
	case unityFormula:
		return r * (1.7*last - 0.7*last*r)
	case babylonFormula:
		return 0.8 * log2(size*square(r)+0.0005*size)
	}
	return (last + 1) * r
}

// byTable sums a ramp from each level to the next.
func (m *Mapping) byTable(r float32) (level float32) {
	for k := range int(m.levels) - 1 {
		slope := 1 / lane.Max(m.table[k+1]-m.table[k], 1e-4)
		level += lane.Saturate(r*slope - m.table[k]*slope)
	}
	return level
}
