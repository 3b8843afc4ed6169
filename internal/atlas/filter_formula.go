//go:build formula

package atlas

import (
	"github.com/regress/regress/internal/lane"
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

// putFootprint is a pass of its own, so that the loads of the next wait on nothing.
func putFootprint(dst *footprints, i int, l Level, s, t, layer float32) {
	x, across := Straddle(s, l.Width)
	y, down := Straddle(t, l.Height)
	top := l.Index(int32(layer), x, y)
	dst.top[i], dst.bottom[i], dst.across[i], dst.down[i] = top, top+l.Stride(), across, down
}

func levelAt(shape *Shape, level float32) Level {
	return shape.Level(int32(lane.Clamp(level, 0, shape.LastLevel)))
}

//formula:kernel avx512
func locateOne(dst *footprints, shape *Shape, s, t, layer, level *span.Float, n int) {
	if level.Len() == 0 {
		l := levelAt(shape, level.At(0))
		for i := range lane.Each(n) {
			putFootprint(dst, i, l, s.At(i), t.At(i), layer.At(i))
		}
		return
	}
	for i := range lane.Each(n) {
		putFootprint(dst, i, levelAt(shape, level.At(i)), s.At(i), t.At(i), layer.At(i))
	}
}

//formula:kernel avx512
func locateTwo(fine, coarse *footprints, shape *Shape, s, t, layer, level *span.Float, n int) {
	both := func(i int, first, second Level) {
		u, v, surface := s.At(i), t.At(i), layer.At(i)
		putFootprint(fine, i, first, u, v, surface)
		putFootprint(coarse, i, second, u, v, surface)
	}
	if level.Len() == 0 {
		first, second := levelAt(shape, level.At(0)), levelAt(shape, vec.Floor(level.At(0))+1)
		for i := range lane.Each(n) {
			both(i, first, second)
		}
		return
	}
	for i := range lane.Each(n) {
		lod := level.At(i)
		both(i, levelAt(shape, lod), levelAt(shape, vec.Floor(lod)+1))
	}
}

func filter(f *footprints, i int, texels []vec.Vec4) (filtered lane.Texel) {
	a, b := lane.FetchPair(texels, f.top[i])
	c, d := lane.FetchPair(texels, f.bottom[i])
	across, down := lane.Spread(f.across[i]), lane.Spread(f.down[i])
	for k := range filtered {
		filtered[k] = Bilerp(a[k], b[k], c[k], d[k], across[k], down[k])
	}
	return filtered
}

// putEach has a loop for each number of channels, so that portable code works out only those.
func putEach(dst *span.Vec4, channels, n int, texel func(i int) lane.Texel) {
	for extra := range 3 {
		if channels == 2+extra {
			for i := range lane.Each(n) {
				values := lane.Channels(texel(i))
				for c := range 2 + extra {
					dst[c].Put(i, values[c])
				}
			}
		}
	}
}

//formula:kernel
func bilinear(dst *span.Vec4, f *footprints, texels []vec.Vec4, channels, n int) {
	putEach(dst, channels, n, func(i int) lane.Texel { return filter(f, i, texels) })
}

//formula:kernel
func trilinear(dst *span.Vec4, fine, coarse *footprints, level *span.Float, texels []vec.Vec4, channels, n int) {
	putEach(dst, channels, n, func(i int) (blended lane.Texel) {
		first, second, lod := filter(fine, i, texels), filter(coarse, i, texels), level.At(i)
		share := lane.Spread(lod - vec.Floor(lod))
		for k := range blended {
			blended[k] = vec.Lerp(first[k], second[k], share[k])
		}
		return blended
	})
}

//formula:kernel
func compare(dst *span.Float, f *footprints, refs *span.Float, o *Outcomes, texels []vec.Vec4, n int) {
	each := func(passes func(ref, depth float32) bool) {
		for i := range lane.Each(n) {
			score := func(texel lane.Texel) float32 {
				return lane.If[float32](passes(refs.At(i), lane.Channels(texel)[0]), 1, 0)
			}
			a, b := lane.FetchPair(texels, f.top[i])
			c, d := lane.FetchPair(texels, f.bottom[i])
			dst.Put(i, Bilerp(score(a), score(b), score(c), score(d), f.across[i], f.down[i]))
		}
	}
	if o.Less && o.Equal && !o.Greater && !o.Unordered { // nearly every shadow map
		each(func(ref, depth float32) bool { return ref <= depth })
		return
	}
	each(func(ref, depth float32) bool {
		return o.Less && ref < depth || o.Equal && ref == depth || o.Greater && ref > depth || o.Unordered && ref != ref
	})
}
