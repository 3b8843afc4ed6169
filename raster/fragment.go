package raster

import (
	"github.com/regress/regress/internal/kernel"
	"github.com/regress/regress/vec"
)

// flush takes the batch through the depth test and the shader into the tile.
// Each step goes in lane order, because two triangles may hit the same pixel.
func (t *tile) flush() {
	if t.lanes == 0 {
		return
	}
	t.stack.Release(0)
	if !t.masked {
		fill(t.masks[:t.lanes], 1<<t.samples[0].index)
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
	if t.lanes > 0 {
		if !located {
			t.locate(t.shadingPoint())
		}
		if t.shade(); t.current.Discards {
			t.discard()
		}
		t.retire()
	}
	t.lanes, t.runCount = 0, 0
}

func (t *tile) shadingPoint() sample {
	if len(t.samples) == 1 {
		return t.samples[0]
	}
	return centre
}

func (t *tile) locate(s sample) {
	t.weights.Locate(t.runs[:t.runCount], &t.pixels, float32(s.x)/subpixels, float32(s.y)/subpixels)
}

// testDepth takes a sample out of the lanes where it is hidden, and reports whether there were any.
func (t *tile) testDepth(s sample, final bool) (hidden bool) {
	defer t.stack.Release(t.stack.Mark())
	z := t.stack.Float()
	t.locate(s)
	t.weights.Interpolate(z, t.runs[:t.runCount], t.geometry.depth)
	stored, bit, write := &t.planes[s.index].depth, uint8(1)<<s.index, final && t.current.Depth == DepthTestAndWrite
	pixels, masks := t.pixels[:t.lanes], t.masks[:t.lanes]
	for i, depth := range z.Values(t.lanes)[:len(pixels)] {
		if masks[i]&bit == 0 {
			continue
		}
		if p := pixels[i] % tilePixels; !(depth < stored[p]) {
			masks[i] &^= bit
			hidden = true
		} else if write {
			stored[p] = depth
		}
	}
	return hidden
}

// dropHidden closes up the batch over the pixels, or whole quads, that have no sample left.
func (t *tile) dropHidden() {
	block, runs := int32(t.blockSide*t.blockSide), t.runs[:t.runCount]
	t.lanes, t.runCount = 0, 0
	for _, run := range runs {
		start := t.lanes
		for i := run.Start; i < run.End; i += block {
			visible := uint8(0)
			for j := range block {
				visible |= t.masks[i+j]
				t.pixels[t.lanes+int(j)], t.masks[t.lanes+int(j)] = t.pixels[i+j], t.masks[i+j]
			}
			if visible != 0 {
				t.lanes += int(block)
			}
		}
		run.Start = int32(start)
		t.runs[t.runCount] = run
		t.closeRun()
	}
}

func (t *tile) shade() {
	s, runs, weights := &t.stack, t.runs[:t.runCount], &t.weights
	f := &t.fragments
	*f = Fragments{s.Floats(t.current.Varyings), s.Vec4(), s, t.corner, t.pixels[:t.lanes], t.masks[:t.lanes]}
	mark := s.Mark()
	if t.geometry.perspective {
		weights = (*kernel.Weights)(s.Floats(2))
		weights.Correct(runs, &t.weights, t.geometry.inverseW)
	}
	for i, varying := range t.geometry.varyings {
		weights.Interpolate(&f.Varyings[i], runs, varying)
	}
	s.Release(mark)
	t.current.Fragment(f)
}

// discard drops the transparent lanes, and only then lets the rest write depth.
func (t *tile) discard() {
	for i := range t.masks[:t.lanes] {
		if !(t.fragments.Color[3].At(i) > 0) {
			t.masks[i] = 0
		}
	}
	for i := 0; i < len(t.samples) && t.current.Depth != DepthOff; i++ {
		t.testDepth(t.samples[i], true)
	}
}

func (t *tile) retire() {
	pixels, masks, colour := t.pixels[:t.lanes], t.masks[:t.lanes], t.fragments.Color
	n := len(pixels)
	r, g, b, a := colour[0].Values(n)[:n], colour[1].Values(n)[:n], colour[2].Values(n)[:n], colour[3].Values(n)[:n]
	for _, s := range t.samples {
		dst, bit := &t.planes[s.index].colour, uint8(1)<<s.index
		if !t.current.Blend {
			for i, p := range pixels {
				if p %= tilePixels; masks[i]&bit != 0 {
					dst[0][p], dst[1][p], dst[2][p], dst[3][p] = r[i], g[i], b[i], a[i]
				}
			}
			continue
		}
		for i, p := range pixels {
			if p %= tilePixels; masks[i]&bit != 0 {
				under := vec.V4(dst[0][p], dst[1][p], dst[2][p], dst[3][p])
				over := under.Lerp(vec.V4(r[i], g[i], b[i], 1), vec.Clamp(a[i], 0, 1))
				dst[0][p], dst[1][p], dst[2][p], dst[3][p] = over.X, over.Y, over.Z, over.W
			}
		}
	}
}
