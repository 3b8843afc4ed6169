// Package scan has the rasterizer's inner loops: from vertices to covered pixels, and from those into a tile.
package scan

import (
	"encoding/binary"
	"slices"

	"github.com/regress/regress/span"
)

const (
	// maxRunEnd is the last lane at which a run may end, unless it is the only one. Kernels take 16
	// lanes at a time from the start of each, and let the next overwrite the excess.
	maxRunEnd = span.Width - 16
	// queued is the most lanes that can wait: a batch, a whole tile, and what the assembly overruns by.
	queued = span.Width + tilePixels + 2*tileSize
)

// A run is consecutive lanes that belong to one triangle of a Setup.
type run struct{ start, end, triangle int32 }

// A Batch says where each lane of a span goes in a tile. Lanes take effect in
// order, because two of them may hit the same pixel.
type Batch struct {
	Pixels   [queued]uint16
	Masks    [queued]uint8 // the samples that each lane covers, sample s in bit s
	Lanes    int
	runCount int
	runs     [maxRunEnd + 1]run   // in order, with no gaps
	coverage [MaxSamples]coverage // of the present triangle
	Quads    bool                 // each four lanes are a block of 2 x 2 pixels at even coordinates, in reading order
}

func (b *Batch) full() bool { return b.Lanes >= maxRunEnd }

// addRun ends the batch with a run, unless that is empty.
func (b *Batch) addRun(start, end, triangle int) {
	b.runs[b.runCount] = run{int32(start), int32(end), int32(triangle)}
	// The sign bit of start-end is 1 unless the run is empty. A branch on that would often be mispredicted.
	b.runCount += int(uint32(start-end) >> 31)
	b.Lanes = end
}

// coverAll has each lane cover one sample. It writes eight masks, and then doubles them by copying.
func (b *Batch) coverAll(sample uint8) {
	eight := uint64(0x0101010101010101) << sample
	binary.LittleEndian.PutUint64(b.Masks[:], eight)
	for done := 8; done < b.Lanes; done *= 2 {
		copy(b.Masks[done:b.Lanes], b.Masks[:done])
	}
}

// Drain cuts the lanes into spans, and calls use with the batch as each in turn.
// If more are to come, those that do not fill a span stay.
func (b *Batch) Drain(more bool, use func()) {
	total, taken := b.Lanes, 0
	for b.full() || !more && b.Lanes > 0 {
		last := &b.runs[b.runCount-1]
		if last.start > 0 {
			b.Lanes = min(b.Lanes, maxRunEnd)
		}
		b.Lanes = min(b.Lanes, span.Width)
		last.end = int32(b.Lanes)
		taken += b.Lanes
		triangle := int(last.triangle) // which all the rest belong to
		use()

		next := min(total-taken, span.Width)
		copy(b.Pixels[:next], b.Pixels[taken:])
		copy(b.Masks[:next], b.Masks[taken:])
		b.runCount = 0
		b.addRun(0, next, triangle)
	}
}

// DropHidden closes up the batch over the pixels, or whole quads, that have no sample left.
func (b *Batch) DropHidden() {
	runs, kept := b.runs[:b.runCount], 0
	b.runCount = 0
	for _, r := range runs {
		start := kept
		if b.Quads {
			kept = b.keepQuads(r, kept)
		} else {
			kept = b.keepPixels(r, kept)
		}
		b.addRun(start, kept, int(r.triangle))
	}
}

// keepQuads moves the quads of a run that have a sample left down to lane kept, and returns the lane after them.
// Every quad is copied, and a hidden one is then overwritten, so that the copy waits for no branch.
func (b *Batch) keepQuads(r run, kept int) int {
	for i := r.start; i < r.end; i += 4 {
		masks := [4]uint8(b.Masks[i:])
		*(*[4]uint16)(b.Pixels[kept:]), *(*[4]uint8)(b.Masks[kept:]) = [4]uint16(b.Pixels[i:]), masks
		if masks != [4]uint8{} {
			kept += 4
		}
	}
	return kept
}

// keepPixels is keepQuads for single pixels.
func (b *Batch) keepPixels(r run, kept int) int {
	for i := r.start; i < r.end; i++ {
		b.Pixels[kept], b.Masks[kept] = b.Pixels[i], b.Masks[i]
		if b.Masks[i] != 0 {
			kept++
		}
	}
	return kept
}

// Whole reports whether each lane covers all four samples or none.
// A mask is 0 or 15 just when it equals 15 times its lowest bit, which can be tested on eight masks at once.
func (b *Batch) Whole() bool {
	masks := b.Masks[:b.Lanes]
	for ; len(masks) >= 8; masks = masks[8:] {
		if eight := binary.LittleEndian.Uint64(masks); eight&0x0101010101010101*15 != eight {
			return false
		}
	}
	return !slices.ContainsFunc(masks, func(mask uint8) bool { return mask&1*15 != mask })
}
