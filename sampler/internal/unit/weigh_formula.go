//go:build formula

package unit

import (
	"math"

	"github.com/regress/regress/internal/lane"
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

// A quad is 2 x 2 texels from a corner on, with their weights in reading order.
type quad struct {
	corner  triple
	weights [4]float64
}

// put stores a quad with its weights scaled. The texel that is missing at a corner of a seamless cube gives
// a third of its weight to each neighbour, and the rest to the texel opposite.
func (q quad) put(b *batch, r *Rules, i, axes int, level int32, scale float64) {
	if r.Modes[0] == Seamless {
		last := float64(sizeAt(r.Size[0], level) - 1)
		var outside [2][2]bool
		for k := range outside {
			outside[k] = [2]bool{q.corner[k] < 0, q.corner[k] >= last}
		}
		if lane.Any((outside[0][0] || outside[0][1]) && (outside[1][0] || outside[1][1])) {
			q.weights = shareOut(r, q.weights, outside)
		}
	}
	storeAxes(&b.corner, axes, i, q.corner)
	for k, weight := range q.weights {
		b.weights[k][i] = weight * scale
	}
}

func shareOut(r *Rules, weights [4]float64, outside [2][2]bool) [4]float64 {
	for k, lost := range weights {
		part := lane.Pick(r.IsNVIDIA, roundUp(lost/3), lost/3)
		if outside[0][k%2] && outside[1][k/2] {
			weights[k] = 0
			weights[k^1] += part
			weights[k^2] += part
			weights[k^3] += lost - part - part
		}
	}
	return weights
}

// nearestQuad gives all the weight to one texel. Of a volume's two slices, only the first has any.
func nearestQuad(b *batch, r *Rules, at triple, level int32, slice int, weight float64) (q quad) {
	last := float64(sizeAt(r.Size[0], level) - 1)
	for k := range at {
		q.corner[k] = math.Floor(at[k]) + b.offset[k]
		if k < 2 && r.Modes[0] == Seamless {
			q.corner[k] = lane.Clamp(q.corner[k], 0, last)
		}
	}
	q.weights[0] = lane.Pick(slice == 0, weight, 0)
	return q
}

// weighEach has a loop for the nearest filter, one for the linear, and one for lanes that may take either.
func weighEach(b *batch, r *Rules, which, n int, both func(i, axes int) (nearest, linear quad, scales [2]float64)) {
	switch {
	case b.single:
		for i := range lane.Each(n) {
			q, _, scales := both(i, 3)
			store(&b.corner, i, q.corner)
			b.weights[0][i] = q.weights[0] * scales[0]
		}
	case !r.MinNearest && !r.MagNearest:
		byAxes(r, n, func(i, axes int) {
			_, q, scales := both(i, axes)
			q.put(b, r, i, axes, b.level[which][i], scales[1])
		})
	default:
		for i := range lane.Each(n) {
			nearest, linear, scales := both(i, 3)
			isNearest := b.nearest[i] != 0
			scale := lane.If(isNearest, scales[0], scales[1])
			lane.If(isNearest, nearest, linear).put(b, r, i, 3, b.level[which][i], scale)
		}
	}
}

// weigh finds one quad of a tap on the first or the second level (§8.14.2). Probes count from 1.
//
//formula:kernel avx512
func weigh(b *batch, r *Rules, which, probe, slice, n int) {
	weighEach(b, r, which, n, func(i, axes int) (nearest, linear quad, scales [2]float64) {
		at, share, level := load(&b.at, i), b.share[which][i], b.level[which][i]
		if anisotropic(b, r) {
			probes := b.probes[i]
			along := float64(probe)/(probes+1) - 0.5
			lowest, highest := lane.Pick(r.Cube, 0, -0x1p24), lane.Pick(r.Cube, 1, 0x1p24)
			for k := range at {
				at[k] = lane.Clamp(at[k]+b.axis[k][i]*along, lowest, highest)
			}
			share = lane.If(float64(probe) <= probes, share, 0)
		}
		var fraction triple
		for k, texels := range scale(r, level) {
			at[k] *= texels
			first := math.Floor(at[k] - 0.5)
			linear.corner[k], fraction[k] = first+b.offset[k], at[k]-0.5-first
		}
		x, y, z := fraction[0], fraction[1], fraction[2]
		linear.corner[2] += float64(slice)
		linear.weights = [4]float64{(1 - x) * (1 - y), x * (1 - y), (1 - x) * y, x * y}
		scales = [2]float64{share, share}
		if axes == 3 && r.Volume {
			scales[1] *= lane.Pick(slice == 0, 1-z, z)
		}
		return nearestQuad(b, r, at, level, slice, 1), linear, scales
	})
}

// findNearest is weigh for lookups that read one texel, and so need no weights.
//
//formula:kernel
func findNearest(b *batch, r *Rules, n int) {
	byAxes(r, n, func(i, axes int) {
		at, level := load(&b.at, i), b.level[0][i]
		for k, texels := range scale(r, level) {
			at[k] *= texels
		}
		storeAxes(&b.corner, axes, i, nearestQuad(b, r, at, level, 0, 1).corner)
	})
}

// weighGathered puts all the weight on one place of the base level's quad.
//
//formula:kernel
func weighGathered(b *batch, r *Rules, place, n int) {
	whole := lane.Pick(r.IsNVIDIA, 256.0, 1)
	for i := range lane.Each(n) {
		var q quad
		for k, texels := range scale(r, 0) {
			x := b.at[k][i]
			x = lane.Pick(r.IsNVIDIA, nvidiaCoordinate(x), x) * texels
			if k < 2 {
				x = lane.Pick(r.IsNVIDIA, nvidiaCorner(x), x-0.5)
			}
			q.corner[k] = math.Floor(x) + b.offset[k]
		}
		for k := range q.weights {
			q.weights[k] = lane.Pick(k == place, whole, 0)
		}
		b.level[0][i] = 0
		q.put(b, r, i, 3, 0, 1/whole)
	}
}

// weighFetched gives a texel no weight if there is none such. It needs no address mode.
//
//formula:kernel
func weighFetched(b *batch, r *Rules, coord *span.Vec3, layer, lod *span.Float, first, n int) {
	whole := func(x float32) int32 { return int32(vec.Floor(tame(x))) }
	for i := range lane.Each(n) {
		level := whole(lod.At(first + i))
		exists := uint32(level) <= uint32(r.LastLevel)
		level = lane.If(exists, level, 0)
		var at [3]int32
		for k, x := range coord.At(first + i).Array() {
			at[k] = lane.Pick(k == 1 && r.OneD, 0, whole(x)) + int32(b.offset[k])
			size := lane.Pick(k == 2 && r.Cube, 6, sizeAt(r.Size[k], level))
			exists = exists && uint32(at[k]) < uint32(size)
		}
		surface := int32(layerOf(r, layer.At(first+i)))
		b.surface[i], b.level[0][i] = lane.Pick(r.Cube, 6*surface+at[2], surface), level
		for k := range at {
			b.pairs[k][0][i] = at[k]
		}
		b.weights[0][i] = lane.If(exists, 1.0, 0)
	}
}
