//go:build formula

package unit

import (
	"math"

	"github.com/regress/regress/internal/atlas"
	"github.com/regress/regress/internal/lane"
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

// fold brings a coordinate to where clamping it to [0, 1] finishes the address mode.
func fold(x float32, mode Mode) float32 {
	switch mode {
	case Repeat:
		return x - vec.Floor(x)
	case Mirror: // the distance to the nearest even number
		return vec.Abs(x - vec.Floor(x*0.5+0.5)*2)
	case MirrorOnce:
		return vec.Abs(x)
	}
	return x
}

// placeFlat sets s, t and the surface.
//
//formula:kernel
func placeFlat(dst *span.Vec3, r *Rules, coord *span.Vec3, layer *span.Float, n int) {
	for k := range 2 {
		for mode := range Seamless { // a loop for each, with no branch in it
			if mode == r.Modes[k] {
				for i := range lane.Each(n) {
					dst[k].Put(i, fold(coord[k].At(i), mode))
				}
			}
		}
	}
	for i := range lane.Span(layer.Len()) {
		dst[2].Put(i, layerOf(r, layer.At(i)))
	}
}

//formula:kernel avx512
func placeOnCube(dst *span.Vec3, r *Rules, coord *span.Vec3, layer *span.Float, n int) {
	for i := range lane.Each(n) {
		direction := coord.At(i)
		f := faceOf(direction, false)
		p := f.components(direction)
		half := 0.5 / vec.Abs(p.Z)
		dst.Put(i, vec.V3(p.X*half+0.5, p.Y*half+0.5, f.number()))
	}
	if r.Arrayed {
		for i := range lane.Each(n) {
			dst[2].Put(i, 6*layerOf(r, layer.At(i))+dst[2].At(i))
		}
	}
}

// stepOnCube is a gradient in texels. By the quotient rule, (gradient - coord dm/m)/m is the step on the face
// in two components, and 0 in the major one, m.
func stepOnCube(coord, gradient vec.Vec3, size float32) vec.Vec3 {
	m, dm := coord.Z, gradient.Z
	if vec.Abs(m) < vec.Abs(coord.Y) {
		m, dm = coord.Y, gradient.Y
	}
	if vec.Abs(m) < vec.Abs(coord.X) {
		m, dm = coord.X, gradient.X
	}
	return coord.Scale(-(dm / m)).Add(gradient).Scale(size * 0.5 / m)
}

// measureGradients sets the level of detail from the longer gradient (§8.14.1).
//
//formula:kernel avx512
func measureGradients(dst *span.Float, r *Rules, coord, dx, dy *span.Vec3, n int) {
	each := func(squared func(i int, gradient vec.Vec3) float32) {
		for i := range lane.Each(n) {
			// A length that is NaN counts as none.
			longer := lane.Max(squared(i, dx.At(i)), lane.Max(squared(i, dy.At(i)), 0x1p-126))
			dst.Put(i, lane.Log2(lane.Min(longer, math.MaxFloat32))*0.5)
		}
	}
	width, height := float32(r.Size[0]), float32(r.Size[1])
	if r.Cube {
		each(func(i int, gradient vec.Vec3) float32 {
			step := stepOnCube(coord.At(i), gradient, width)
			return step.Dot(step)
		})
		return
	}
	each(func(_ int, gradient vec.Vec3) float32 {
		u, v := gradient.X*width, gradient.Y*height
		return u*u + v*v
	})
}

// clampLevels also notes the lanes whose level is not whole.
//
//formula:kernel avx512
func clampLevels(dst *span.Float, fractions *summary, lod, bias *span.Float, low, high float32, mip Rounding, n int) {
	for i := range lane.Each(n) {
		level := round(lane.Clamp(lod.At(i)+bias.At(i), low, high), mip)
		dst.Put(i, level)
		fractions[i%16] |= lane.If[int32](i < n && level != vec.Floor(level), 1, 0)
	}
}

// straddle finds the texels that an atlas has in a footprint, its borders included.
//
//formula:kernel
func straddle(b *batch, r *Rules, at *span.Vec3, levels *span.Float, which, first, n int) {
	for i := range lane.Each(n) {
		p := at.At(first + i).Array()
		level := min(int32(levels.At(first+i))+int32(which), r.LastLevel)
		b.level[which][i], b.surface[i] = level, int32(p[2])
		for k := range b.across {
			last := sizeAt(r.Size[k], level) - 1
			x, share := atlas.Straddle(p[k], last+1)
			repeats := r.Modes[k] == Repeat
			b.pairs[k][0][i] = lane.If(x < 0, lane.Pick(repeats, last, 0), x)
			b.pairs[k][1][i] = lane.If(x == last, lane.Pick(repeats, 0, last), x+1)
			b.across[k][i] = share
		}
	}
}

// blendTexels sets a channel from the first level, or blends the second into it.
//
//formula:kernel
func blendTexels(dst *span.Float, b *batch, levels *span.Float, which, c, first, n int) {
	for i := range lane.Each(n) {
		t := &b.texels
		value := atlas.Bilerp(t[0][c][i], t[1][c][i], t[2][c][i], t[3][c][i], b.across[0][i], b.across[1][i])
		if which == 1 {
			level := levels.At(first + i)
			value = vec.Lerp(dst.At(first+i), value, level-vec.Floor(level))
		}
		dst.Put(first+i, value)
	}
}
