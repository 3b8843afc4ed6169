package fit

import (
	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

// apparentRoughness returns, for each column, the roughness that a single prefiltered level must have to fit
// its most metallic sphere best. Where the picture cannot tell, that is the intended roughness.
func (m *model) apparentRoughness(g Guess) []float32 {
	candidates := []float32{0}
	for step := -20; step <= 0; step++ {
		candidates = append(candidates, vec.Exp2(float32(step)/6))
	}
	spheres, costs := m.smoothest(), make([][]float32, len(candidates))
	parallel.With(len(candidates), func(stack *span.Stack, i int) {
		s := m.shader(&g)
		s.Radiance, costs[i] = s.chain.level(level{size: largestLevel, roughness: candidates[i]}), make([]float32, m.sweep.Columns)
		s.shade(stack, spheres, func(k int, light *span.Vec3) {
			least, curves := float32(255), g.Curves
			for step := -3; step <= 3; step++ { // engines differ in how bright metal is
				curves.Exposure = g.Exposure * vec.Exp2(float32(step)/16)
				least = min(least, m.size(stack, k, m.offset(stack, k, light, curves)))
			}
			column := k % m.sweep.Columns
			costs[i][column] = least + float32(0.2*vec.Abs(candidates[i]-m.sweep.ColumnRoughness(column)))
		})
	})
	apparent := make([]float32, m.sweep.Columns)
	for column := range apparent {
		best := 0
		for i := range candidates {
			if costs[i][column] < costs[best][column] {
				best = i
			}
		}
		if apparent[column] = candidates[best]; best > 1 && best+1 < len(candidates) { // the tip of a V through three costs
			before, at, after := costs[best-1][column], costs[best][column], costs[best+1][column]
			apparent[column] *= vec.Exp2((before - after) / (max(before, after) - at) / 12)
		}
		if apparent[column] < 0.11 { // no blurrier than the patch that a point is averaged over
			apparent[column] = 0
		}
	}
	return apparent
}
