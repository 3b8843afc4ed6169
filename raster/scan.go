package raster

import (
	"encoding/binary"
	"math/bits"

	"github.com/regress/regress/raster/internal/scan"
)

// A sample is a position in a pixel, in subpixels from its top left corner,
// with the number of its planes in the tile.
type sample struct {
	point
	index uint8
}

// Vulkan's standard sample locations.
var (
	centre      = sample{point{X: 128, Y: 128}, 0}
	fourSamples = []sample{{point{X: 96, Y: 32}, 0}, {point{X: 224, Y: 96}, 1}, {point{X: 32, Y: 160}, 2}, {point{X: 160, Y: 224}, 3}}

	singlePass = [][]sample{{centre}}
	sharedPass = [][]sample{fourSamples}
	fourPasses = [][]sample{fourSamples[0:1], fourSamples[1:2], fourSamples[2:3], fourSamples[3:4]}
)

// passes groups the samples that are shaded together.
func (t *Target) passes() [][]sample {
	switch {
	case t.Samples != 4:
		return singlePass
	case t.SampleShading:
		return fourPasses
	}
	return sharedPass
}

// scan adds a triangle's fragments to the batch.
func (t *tile) scan(of triangle) {
	local := func(vertex uint32) point {
		p := t.geometry.Point(vertex)
		return point{X: p.X - t.origin.X, Y: p.Y - t.origin.Y}
	}
	a, b, c := local(of.a), local(of.b), local(of.c)
	t.outline.Set(a, b, c)
	t.outline.Bottom = min(t.outline.Bottom, int32(t.height*subpixels))

	scale := subpixels / float32(area(a, b, c))
	run := &t.runs[t.runCount]
	run.Start, run.Vertex[0], run.Vertex[1], run.Vertex[2] = int32(t.Lanes), of.a, of.b, of.c
	run.X, run.Y = float32(a.X)/subpixels, float32(a.Y)/subpixels
	run.UX, run.UY = float32(c.Y-a.Y)*scale, float32(a.X-c.X)*scale
	run.VX, run.VY = float32(a.Y-b.Y)*scale, float32(b.X-a.X)*scale
	if t.masked {
		t.scanMasked()
	} else {
		t.scanPixels()
	}
	t.closeRun()
}

// closeRun ends the present triangle's run, if it has any lanes.
func (t *tile) closeRun() {
	run := &t.runs[t.runCount]
	run.End = int32(t.Lanes)
	t.runCount += int(uint32(run.Start-run.End) >> 31)
}

// flushMidway empties the batch in the middle of a triangle.
func (t *tile) flushMidway() {
	run := t.runs[t.runCount]
	t.closeRun()
	t.flush()
	run.Start = 0
	t.runs[0] = run
}

// scanPixels is for one sample and no quads, where every lane is covered.
func (t *tile) scanPixels() {
	s, o := t.samples[0], &t.outline
	ceil := func(y int32) int { return int(y-s.Y+subpixels-1) >> subpixelBits }
	first, end := max(ceil(o.Top), 0), ceil(o.Bottom)
	if first >= end || o.List(&t.Batch, first, end-first, s.point, t.width) {
		return
	}
	o.Cover(&t.coverage[0], end-first, s.inRow(first), t.width)
	for y, row := range t.coverage[0][:end-first] {
		count := bits.OnesCount64(row)
		if t.Lanes+count > scan.MaxRunEnd {
			t.flushMidway()
		}
		t.AppendPixels((first+y)*tileSize+bits.TrailingZeros64(row), count)
	}
}

func (s sample) inRow(row int) point { return point{X: s.X, Y: s.Y + int32(row*subpixels)} }

// scanMasked is for several samples or for quads. It works on blocks of one
// pixel, or of 2 x 2, and keeps those in which any sample is covered.
func (t *tile) scanMasked() {
	side, o := t.blockSide, &t.outline
	first, end := max(int(o.Top)>>subpixelBits, 0)&-side, (int(o.Bottom+subpixels-1)>>subpixelBits+side-1)&-side
	if first >= end {
		return
	}
	coverage, whole := t.coverage[:len(t.samples)], uint32(0)
	for i, s := range t.samples {
		o.Cover(&coverage[i], end-first, s.inRow(first), t.width)
		whole |= 0x01010101 << s.index
	}
	for y := 0; y < end-first; y += side {
		some, all := uint64(0), ^uint64(0) // of a block's samples are covered
		for i := range coverage {
			top, bottom := coverage[i][y], coverage[i][y+side-1]
			some, all = some|top|bottom, all&top&bottom
		}
		if side == 2 {
			const even = 0x5555555555555555
			some, all = (some|some>>1)&even, all&(all>>1)
		}
		t.addBlocks(uint(first+y), uint(y), some, all, whole)
	}
}

// addBlocks writes four lanes for each block, of which a single pixel keeps the first.
func (t *tile) addBlocks(row, y uint, some, all uint64, whole uint32) {
	lanes, step := uint(t.Lanes), uint(t.blockSide*t.blockSide)
	for ; some != 0; some &= some - 1 {
		if lanes+4 > scan.MaxRunEnd {
			t.Lanes = int(lanes)
			t.flushMidway()
			lanes = 0
		}
		x, masks := uint(bits.TrailingZeros64(some))%tileSize, whole
		if all>>x&1 == 0 {
			masks = 0
			for i, s := range t.samples {
				c := &t.coverage[uint(i)%4]
				corners := uint32(c[y%tileSize]>>x&3 | c[y%tileSize+1]>>x&3<<2)
				masks |= corners * 0x00204081 & 0x01010101 << (s.index % 4) // a bit to each byte
			}
		}
		four, pixels := uint64(row*tileSize+x)*0x0001000100010001+(1<<16|tileSize<<32|(tileSize+1)<<48), t.Pixels[lanes:lanes+4:lanes+4]
		pixels[0], pixels[1], pixels[2], pixels[3] = uint16(four), uint16(four>>16), uint16(four>>32), uint16(four>>48) // in one store
		binary.LittleEndian.PutUint32(t.Masks[lanes:lanes+4:lanes+4], masks)
		lanes += step
	}
	t.Lanes = int(lanes)
}
