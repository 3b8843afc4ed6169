package raster

import (
	"encoding/binary"

	"github.com/regress/regress/vec"
)

// flush takes the batch through the depth test and the shader into the tile.
// Each step goes in lane order, because two triangles may hit the same pixel.
func (t *tile) flush() {
	if t.Lanes == 0 {
		return
	}
	t.stack.Release(0)
	if !t.masked {
		eight := uint64(0x0101010101010101) << t.samples[0].index
		for i := 0; i < len(t.Masks); i += 8 {
			binary.LittleEndian.PutUint64(t.Masks[i:i+8], eight)
		}
	}
	located := false
	if t.current.Depth != DepthOff {
		hidden := false
		for _, s := range t.samples {
			hidden = t.testDepth(s, !t.current.Discards) || hidden
		}
		if located = len(t.samples) == 1 && !hidden; hidden {
			t.dropHidden()
		}
	}
	if t.Lanes > 0 {
		if !located {
			t.locate(t.shadingPoint())
		}
		if t.shade(); t.current.Discards {
			t.discard()
		}
		t.retire()
	}
	t.Lanes, t.runCount = 0, 0
}

func (t *tile) shadingPoint() sample {
	if len(t.samples) == 1 {
		return t.samples[0]
	}
	return centre
}

func (t *tile) locate(s sample) {
	t.weights.Locate(t.runs[:t.runCount], &t.Pixels, float32(s.X)/subpixels, float32(s.Y)/subpixels)
}

// testDepth takes a sample out of the lanes where it is hidden, and reports whether there were any.
func (t *tile) testDepth(s sample, final bool) (hidden bool) {
	defer t.stack.Release(t.stack.Mark())
	z := t.stack.Float()
	t.locate(s)
	t.weights.Interpolate(z, t.runs[:t.runCount], t.geometry.Depth)
	return t.TestDepth(&t.planes[s.index].depth, z, s.index, final && t.current.Depth == DepthTestAndWrite)
}

// dropHidden closes up the batch over the pixels, or whole quads, that have no sample left.
func (t *tile) dropHidden() {
	runs := t.runs[:t.runCount]
	t.Lanes, t.runCount = 0, 0
	for _, run := range runs {
		start, kept := t.Lanes, t.Lanes
		for i := run.Start; i < run.End && t.Quads; i += 4 {
			if masks := [4]uint8(t.Masks[i:]); masks != [4]uint8{} {
				*(*[4]uint16)(t.Pixels[kept:]), *(*[4]uint8)(t.Masks[kept:]) = [4]uint16(t.Pixels[i:]), masks
				kept += 4
			}
		}
		for i := run.Start; i < run.End && !t.Quads; i++ {
			if t.Pixels[kept], t.Masks[kept] = t.Pixels[i], t.Masks[i]; t.Masks[i] != 0 {
				kept++
			}
		}
		t.Lanes = kept
		run.Start = int32(start)
		t.runs[t.runCount] = run
		t.closeRun()
	}
}

func (t *tile) shade() {
	s, runs, weights := &t.stack, t.runs[:t.runCount], &t.weights
	f := &t.fragments
	*f = Fragments{s.Floats(t.current.Varyings), s.Vec4(), s, t.corner, t.Pixels[:t.Lanes], t.Masks[:t.Lanes]}
	if t.geometry.Perspective {
		weights = &t.corrected
		weights.Correct(runs, &t.weights, t.geometry.InverseW)
	}
	for i, varying := range t.geometry.varyings {
		weights.Interpolate(&f.Varyings[i], runs, varying)
	}
	t.current.Fragment(f)
}

// discard drops the transparent lanes, and only then lets the rest write depth.
func (t *tile) discard() {
	for i := range t.Masks[:t.Lanes] {
		if !(t.fragments.Color[3].At(i) > 0) {
			t.Masks[i] = 0
		}
	}
	for i := 0; i < len(t.samples) && t.current.Depth != DepthOff; i++ {
		t.testDepth(t.samples[i], true)
	}
}

func (t *tile) retire() {
	for _, s := range t.samples {
		if t.current.Blend {
			t.blend(s)
		} else {
			t.Store(&t.planes[s.index].colour, t.fragments.Color, s.index)
		}
	}
}

func (t *tile) blend(s sample) {
	dst, bit := &t.planes[s.index].colour, uint8(1)<<s.index
	for i, p := range t.Pixels[:t.Lanes] {
		if p %= tilePixels; t.Masks[i]&bit != 0 {
			under, colour := vec.V4(dst[0][p], dst[1][p], dst[2][p], dst[3][p]), t.fragments.Color.At(i)
			over := under.Lerp(colour.XYZ().Vec4(1), vec.Clamp(colour.W, 0, 1))
			dst[0][p], dst[1][p], dst[2][p], dst[3][p] = over.X, over.Y, over.Z, over.W
		}
	}
}
