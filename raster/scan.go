package raster

import (
	"math"

	"github.com/regress/regress/internal/kernel"
)

// A sample is a position in a pixel, in subpixels from its top left corner,
// with the number of its planes in the tile.
type sample struct {
	point
	index uint8
}

// Vulkan's standard sample locations.
var (
	centre      = sample{point{128, 128}, 0}
	fourSamples = []sample{{point{96, 32}, 0}, {point{224, 96}, 1}, {point{32, 160}, 2}, {point{160, 224}, 3}}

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

// An edge gives x in pixels as a function of y in subpixels.
type edge struct {
	x, slope float64
	y        int32
}

func newEdge(from, to point) edge {
	return edge{float64(float64(from.x) / subpixels), float64(to.x-from.x) / float64(int64(to.y-from.y)*subpixels), from.y}
}

// at returns the first pixel whose sample is on or right of the edge. That is
// exact: the true crossing is a whole number or at least 2^-32 above one, and
// its rounding error is below the 2^-34 that lead takes off.
func (e *edge) at(y int32, lead float64) int {
	return int(math.Ceil(e.x + float64(float64(y-e.y)*e.slope) - lead))
}

func (s sample) lead() float64 { return float64(float64(s.x)/subpixels) + 0x1p-34 }

// An outline is a triangle, relative to a tile, ready to be cut into rows.
// Samples with top <= y < bottom and left <= x < right are covered, which is
// the top-left rule.
type outline struct {
	top, middle, bottom int32
	long                edge
	short               [2]edge // above the middle vertex, and below it
}

func (o *outline) set(a, b, c point) {
	// Sorting packed keys needs no branch, and these would not be predicted.
	pack := func(p point) int64 { return int64(p.y)<<32 | int64(uint32(p.x)) }
	unpack := func(key int64) point { return point{int32(key), int32(key >> 32)} }
	p, q, r := pack(a), pack(b), pack(c)
	first, last := min(p, q, r), max(p, q, r)
	a, b, c = unpack(first), unpack(p^q^r^first^last), unpack(last)
	o.top, o.middle, o.bottom = a.y, b.y, c.y
	o.long, o.short[0], o.short[1] = newEdge(a, c), newEdge(a, b), newEdge(b, c)
}

// columns returns the covered pixels at a height from top to just above bottom.
func (o *outline) columns(y int32, lead float64, width int) (left, right int) {
	p, q := o.long.at(y, lead), o.short[uint32(o.middle-1-y)>>31].at(y, lead)
	return max(min(p, q), 0), min(max(p, q), width)
}

// rows returns the rows in which that sample lies from top to just above bottom.
func (o *outline) rows(s sample, height int) (first, end int) {
	ceil := func(y int32) int { return int(y-s.y+subpixels-1) >> subpixelBits }
	return max(ceil(o.top), 0), min(ceil(o.bottom), height)
}

// scan adds a triangle's fragments to the batch.
func (t *tile) scan(vertex *[3]uint32) {
	local := func(i int) point {
		p := t.geometry.points[vertex[i]]
		return point{p.x - t.origin.x, p.y - t.origin.y}
	}
	a, b, c := local(0), local(1), local(2)
	var o outline
	o.set(a, b, c)

	scale := subpixels / float32(area(a, b, c))
	run := &t.runs[t.runCount]
	run.Start, run.Vertex = int32(t.lanes), *vertex
	run.X, run.Y = float32(a.x)/subpixels, float32(a.y)/subpixels
	run.UX, run.UY = float32(c.y-a.y)*scale, float32(a.x-c.x)*scale
	run.VX, run.VY = float32(a.y-b.y)*scale, float32(b.x-a.x)*scale
	if t.masked {
		t.scanMasked(&o)
	} else {
		t.scanPixels(&o)
	}
	t.closeRun()
}

// closeRun ends the present triangle's run, if it has any lanes.
func (t *tile) closeRun() {
	run := &t.runs[t.runCount]
	run.End = int32(t.lanes)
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
func (t *tile) scanPixels(o *outline) {
	s := t.samples[0]
	lead, lanes := s.lead(), t.lanes
	first, end := o.rows(s, t.height)
	for row := first; row < end; row++ {
		left, right := o.columns(int32(row*subpixels)+s.y, lead, t.width)
		count := max(right-left, 0)
		if lanes+count > kernel.MaxRunEnd {
			t.lanes = lanes
			t.flushMidway()
			lanes = 0
		}
		// Eight pixels at a time, needed or not, since most rows are shorter.
		for i := 0; i == 0 || i < count; i += 8 {
			*(*[8]uint16)(t.pixels[lanes+i:]) = [8]uint16(pixelNumbers[uint(row*tileSize+left+i)%tilePixels:])
		}
		lanes += count
	}
	t.lanes = lanes
}

// pixelNumbers counts from 0, to be copied from.
var pixelNumbers = func() (numbers [tilePixels + 8]uint16) {
	for i := range numbers {
		numbers[i] = uint16(i)
	}
	return numbers
}()

// scanMasked is for several samples or for quads. It works on blocks of one
// pixel, or of 2 x 2, and keeps those in which any sample is covered.
func (t *tile) scanMasked(o *outline) {
	side := t.blockSide
	first, end := max(int(o.top)>>subpixelBits, 0)&-side, min(int(o.bottom+subpixels-1)>>subpixelBits, t.height)
	for row := first; row < end; row += side {
		var masks [2][tileSize]uint8
		from, to := tileSize, 0
		for dy := range min(side, t.height-row) {
			for _, s := range t.samples {
				y := int32((row+dy)*subpixels) + s.y
				if y < o.top || y >= o.bottom {
					continue
				}
				left, right := o.columns(y, s.lead(), t.width)
				for x := left; x < right; x++ {
					masks[dy][x] |= 1 << s.index
				}
				if left < right {
					from, to = min(from, left), max(to, right)
				}
			}
		}
		for x := from & -side; x < to; x += side {
			if t.lanes+4 > kernel.MaxRunEnd {
				t.flushMidway()
			}
			p := uint16(row*tileSize + x)
			if side == 1 && masks[0][x] != 0 {
				t.pixels[t.lanes], t.masks[t.lanes] = p, masks[0][x]
				t.lanes++
			} else if side == 2 && masks[0][x]|masks[0][x+1]|masks[1][x]|masks[1][x+1] != 0 {
				*(*[4]uint16)(t.pixels[t.lanes:]) = [4]uint16{p, p + 1, p + tileSize, p + tileSize + 1}
				*(*[4]uint8)(t.masks[t.lanes:]) = [4]uint8{masks[0][x], masks[0][x+1], masks[1][x], masks[1][x+1]}
				t.lanes += 4
			}
		}
	}
}
