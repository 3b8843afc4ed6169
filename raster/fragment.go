package raster

import (
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

// flush takes the batch through the depth test and the shader into the tile.
// Each step goes in lane order, because two triangles may hit the same pixel.
func (t *tile) flush() {
	t.stack.Release(0)
	located := false
	if t.current.Depth != DepthOff {
		hidden := t.testDepth(!t.current.Discards)
		located = len(t.samples) == 1 && !hidden
		if hidden {
			t.DropHidden()
		}
	}
	if t.Lanes == 0 {
		return
	}
	if !located {
		t.locate(t.shadingPoint())
	}
	t.shade()
	if t.current.Discards {
		t.discard()
	}
	t.retire()
}

func (t *tile) shadingPoint() point {
	if len(t.samples) == 1 {
		return t.samples[0]
	}
	return centre
}

func (t *tile) locate(sample point) {
	t.Locate(&t.weights, &t.depths, &t.setup, sample, t.geometry.Depth)
}

// testDepth takes each sample out of the lanes where it is hidden, and reports whether there were any.
func (t *tile) testDepth(final bool) (hidden bool) {
	write := final && t.current.Depth == DepthTestAndWrite
	for i, sample := range t.samples {
		s := t.first + uint8(i)
		t.locate(sample)
		if t.lone && t.Nearer(&t.depths, farthest) { // a lone triangle hides nothing, and nothing hides it
			continue
		}
		if !t.hasDepth {
			t.clearDepth()
		}
		hidden = t.TestDepth(&t.planes[s].depth, &t.depths, s, write) || hidden
	}
	return hidden
}

func (t *tile) shade() {
	s, weights, f := &t.stack, &t.weights, &t.fragments
	*f = Fragments{
		Varyings: s.Floats(t.current.Varyings), Color: s.Vec4(), Stack: s,
		tile: t, corner: t.corner, pixels: t.Pixels[:t.Lanes], masks: t.Masks[:t.Lanes],
	}
	if t.geometry.Perspective {
		weights = &t.corrected
		t.Correct(weights, &t.weights, &t.setup, t.geometry.InverseW)
	}
	t.Interpolate(f.Varyings, weights, &t.setup, t.geometry.varyings)
	t.current.Fragment(f)
}

// discard drops the transparent lanes, and only then lets the rest write depth.
func (t *tile) discard() {
	for i := range t.Masks[:t.Lanes] {
		if !(t.fragments.Color[3].At(i) > 0) {
			t.Masks[i] = 0
		}
	}
	if t.current.Depth != DepthOff {
		t.testDepth(true)
	}
}

func (t *tile) storeEncoded(colour *span.Vec4) {
	channels := t.Channels(colour)
	t.frame.Encode(t.encoded[:], channels[0], channels[1], channels[2], channels[3])
	t.StoreCodes(&t.codes, &t.encoded, 0)
}

func (t *tile) retire() {
	if t.frame.encodesEarly {
		t.storeEncoded(t.fragments.Color)
		return
	}
	for s, end := t.first, t.first+t.distinctColours(); s < end; s++ {
		if t.current.Blend {
			t.blend(s)
		} else {
			t.Store(&t.planes[s].colour, t.fragments.Color, s)
		}
	}
}

func (t *tile) blend(s uint8) {
	dst, bit := &t.planes[s].colour, uint8(1)<<s
	for i, p := range t.Pixels[:t.Lanes] {
		if t.Masks[i]&bit != 0 {
			p %= tilePixels // which changes nothing, but spares the checks of bounds
			under, colour := vec.V4(dst[0][p], dst[1][p], dst[2][p], dst[3][p]), t.fragments.Color.At(i)
			over := under.Lerp(colour.XYZ().Vec4(1), vec.Clamp(colour.W, 0, 1))
			dst[0][p], dst[1][p], dst[2][p], dst[3][p] = over.X, over.Y, over.Z, over.W
		}
	}
}
