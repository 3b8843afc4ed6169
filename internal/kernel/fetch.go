package kernel

import (
	"github.com/regress/regress/internal/simd"
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

// maxLevels is the length of the mip chain of a texture 32768 texels wide.
const maxLevels = 16

// An Atlas is every level and layer of a texture, decoded, each with a border
// one texel wide. Whatever the address mode or cube face, a bilinear footprint
// is then four adjacent texels.
type Atlas struct {
	// The assembly knows this layout; see internal/kernelgen.
	width, height        [maxLevels]float32
	start                [maxLevels]int32
	lastLevel, lastLayer float32
	texels               []vec.Vec4
	channels             int
}

// NewAtlas returns a black atlas for a mip chain. Bilinear reads only its first
// 2, 3 or 4 channels, and gives 0 for a missing blue and 1 for a missing alpha.
func NewAtlas(width, height, levels, layers, channels int) *Atlas {
	a := &Atlas{lastLevel: float32(levels - 1), lastLayer: float32(layers - 1), channels: channels}
	total := 0
	for level := range levels {
		w, h := max(1, width>>level), max(1, height>>level)
		a.width[level], a.height[level], a.start[level] = float32(w), float32(h), int32(total)
		total += layers * (w + 2) * (h + 2)
	}
	a.texels = make([]vec.Vec4, total)
	return a
}

// Row returns row y, from -1 to the height, with a border texel at each end.
func (a *Atlas) Row(level, layer, y int) []vec.Vec4 {
	stride, rows := int(a.width[level])+2, int(a.height[level])+2
	return a.texels[int(a.start[level])+(layer*rows+y+1)*stride:][:stride]
}

// Bilinear filters each lane at (s, t) on a whole-numbered layer and level.
// All four are clamped first, NaN to 0, so that no load can stray.
func (a *Atlas) Bilinear(dst *span.Vec4, s, t, layer, level *span.Float) {
	n := max(s.Len(), t.Len(), layer.Len(), level.Len())
	if lanes := resize(dst, n); simd.Level >= simd.AVX2 {
		footprintsAVX2(dst, a, s, t, layer, level, lanes)
		bilinearAVX2(dst, a, lanes)
	} else {
		a.bilinear(dst, s, t, layer, level, n)
	}
	a.fillMissing(dst)
}

// Trilinear is Bilinear that blends the two levels around each lane's.
func (a *Atlas) Trilinear(stack *span.Stack, dst *span.Vec4, s, t, layer, level *span.Float) {
	defer stack.Release(stack.Mark())
	next := stack.Float().Floor(level)
	blend := stack.Float().Sub(level, next)
	if isZero(blend) {
		a.Bilinear(dst, s, t, layer, level)
		return
	}
	next.Affine(next, 1, 1)
	n, coarse := max(s.Len(), t.Len(), layer.Len(), level.Len()), stack.Vec4()
	if lanes := resize(dst, n); simd.Level >= simd.AVX2 {
		footprintsAVX2(dst, a, s, t, layer, level, lanes)
		footprintsAVX2(coarse, a, s, t, layer, next, lanes)
		trilinearAVX2(dst, coarse, blend, a, lanes)
	} else {
		a.bilinear(dst, s, t, layer, level, n)
		a.bilinear(coarse, s, t, layer, next, n)
		for c := range a.channels {
			dst[c].Lerp(&dst[c], &coarse[c], blend)
		}
	}
	a.fillMissing(dst)
}

func isZero(x *span.Float) bool {
	for _, value := range x.Resize(x.Len()) {
		if value != 0 {
			return false
		}
	}
	return true
}

// resize returns how many lanes there are to fill.
func resize(v *span.Vec4, n int) (lanes int32) {
	for c := range v {
		lanes = int32(len(v[c].Resize(n)))
	}
	return lanes
}

func (a *Atlas) fillMissing(dst *span.Vec4) {
	if a.channels < 3 {
		dst[2].Set(0)
	}
	if a.channels < 4 {
		dst[3].Set(1)
	}
}

// bilinear works in two passes, which keeps each one's values in registers.
func (a *Atlas) bilinear(dst *span.Vec4, s, t, layer, level *span.Float, n int) {
	var footprints [span.Width]struct {
		top, bottom int32
		fx, fy      float32
	}
	var w, h float32
	var start, stride, rows int32
	lanes := footprints[:len(dst[0].Resize(n))]
	for i := range lanes {
		if i == 0 || level.Len() != 0 {
			l := int(vec.Clamp(level.At(i), 0, a.lastLevel))
			w, h, start = a.width[l], a.height[l], a.start[l]
			stride, rows = int32(w)+2, int32(h)+2
		}
		x, y := float32(vec.Clamp(s.At(i), 0, 1)*w)+0.5, float32(vec.Clamp(t.At(i), 0, 1)*h)+0.5
		column, row, f := int32(x), int32(y), &lanes[i]
		f.top = start + (int32(vec.Clamp(layer.At(i), 0, a.lastLayer))*rows+row)*stride + column
		f.bottom, f.fx, f.fy = f.top+stride, x-float32(column), y-float32(row)
	}
	red, green, blue, alpha := dst[0].Resize(n)[:len(lanes)], dst[1].Resize(n)[:len(lanes)], dst[2].Resize(n)[:len(lanes)], dst[3].Resize(n)[:len(lanes)]
	texels, channels := a.texels, a.channels
	for i, f := range lanes {
		p, p1, q, q1 := &texels[f.top], &texels[f.top+1], &texels[f.bottom], &texels[f.bottom+1]
		red[i], green[i] = bilerp(p.X, p1.X, q.X, q1.X, f.fx, f.fy), bilerp(p.Y, p1.Y, q.Y, q1.Y, f.fx, f.fy)
		if channels > 2 {
			blue[i] = bilerp(p.Z, p1.Z, q.Z, q1.Z, f.fx, f.fy)
		}
		if channels > 3 {
			alpha[i] = bilerp(p.W, p1.W, q.W, q1.W, f.fx, f.fy)
		}
	}
}

func bilerp(a, b, c, d, fx, fy float32) float32 {
	top, bottom := a+float32((b-a)*fx), c+float32((d-c)*fx)
	return top + float32((bottom-top)*fy)
}

// CubeAddress sets dst to the s, t and face of each direction, by the table in
// OpenGL 4.6 §8.13. Ties go to z, then y.
func CubeAddress(dst, direction *span.Vec3) {
	n := direction.Len()
	s, t, face := dst[0].Resize(n), dst[1].Resize(n), dst[2].Resize(n)
	if simd.Level >= simd.AVX2 {
		cubeAddressAVX2(dst, direction, int32(len(s)))
		return
	}
	for i := range s {
		x, y, z := direction[0].At(i), direction[1].At(i), direction[2].At(i)
		var sc, tc, major float32
		switch xx, yy, zz := vec.Abs(x), vec.Abs(y), vec.Abs(z); {
		case xx > yy && xx > zz:
			sc, tc, major, face[i] = -z, -y, xx, 0
			if x < 0 {
				sc, face[i] = z, 1
			}
		case yy > zz:
			sc, tc, major, face[i] = x, z, yy, 2
			if y < 0 {
				tc, face[i] = -z, 3
			}
		default:
			sc, tc, major, face[i] = x, -y, zz, 4
			if z < 0 {
				sc, face[i] = -x, 5
			}
		}
		half := 0.5 / major
		s[i], t[i] = float32(sc*half)+0.5, float32(tc*half)+0.5
	}
}
