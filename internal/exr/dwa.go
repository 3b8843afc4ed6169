package exr

import (
	"encoding/binary"
	"fmt"
)

// A dwaHeader starts a chunk, with the sizes of the four streams that follow its rules.
type dwaHeader struct {
	Version                      uint64
	PlainSize, PlainPacked       uint64
	ACPacked, DCPacked           uint64
	RunsPacked, RunsSize         uint64
	RunsExpanded                 uint64
	ACCount, DCCount, ACDeflated uint64
}

// dwaStreams is what is left to read of a chunk, without the entropy coding.
type dwaStreams struct {
	plain  []byte // whole channels
	planes []byte // whole channels, each split into planes of bytes, the lowest first
	ac, dc words  // cosine coefficients, as halves
}

// unpackDWA reads a chunk in which rules give each channel one of three schemes.
func (d *decoder) unpackDWA(packed []byte) error {
	var h dwaHeader
	size, err := binary.Decode(packed, le, &h)
	if err != nil {
		return errTruncated
	}
	if h.Version > 2 {
		return fmt.Errorf("unknown version %d", h.Version)
	}
	r := reader{rest: packed[size:]}
	plan, err := planDWA(&r, h.Version, d.file.channels)
	if err != nil {
		return err
	}
	s, err := d.expandStreams(&r, h, plan)
	if err != nil {
		return err
	}
	for _, group := range plan.lossy {
		if err := d.storeCosines(group, &s); err != nil {
			return err
		}
	}
	for _, c := range plan.plain {
		for y := range d.height {
			d.store(c, y, c.sample, s.plain)
			s.plain = s.plain[d.rowSize(c):]
		}
	}
	for _, c := range plan.runs {
		if d.wants(c) {
			d.storePlanes(c, s.planes)
		}
		s.planes = s.planes[d.rowSize(c)*d.height:]
	}
	return nil
}

func (d *decoder) expandStreams(r *reader, h dwaHeader, plan dwaPlan) (s dwaStreams, err error) {
	sizeOf := func(channels []*channel) (size uint64) {
		for _, c := range channels {
			size += uint64(d.unpackedSize(c.sample.size()))
		}
		return size
	}
	var blocks uint64
	for _, group := range plan.lossy {
		blocks += uint64(len(group) * d.blockCount())
	}
	if h.PlainSize != sizeOf(plan.plain) || h.RunsExpanded != sizeOf(plan.runs) || h.RunsSize > 2*h.RunsExpanded ||
		h.DCCount != blocks || h.ACCount < blocks || h.ACCount > 63*blocks || h.ACDeflated > 1 {
		return s, errCorrupt
	}
	take := func(r *reader, size uint64) []byte { return r.bytes(int(min(size, 1<<31-1))) }
	plain, ac, dc, runs := take(r, h.PlainPacked), take(r, h.ACPacked), take(r, h.DCPacked), take(r, h.RunsPacked)
	if r.short {
		return s, errTruncated
	}

	scratch, err := d.reserve(int64(h.PlainSize + h.RunsExpanded + h.RunsSize + 2*h.ACCount + 4*h.DCCount))
	if err != nil {
		return s, err
	}
	room := &reader{rest: scratch}
	s.plain, s.planes = take(room, h.PlainSize), take(room, h.RunsExpanded)
	s.ac, s.dc = take(room, 2*h.ACCount), take(room, 2*h.DCCount)
	inflatedRuns, splitDC := take(room, h.RunsSize), take(room, 2*h.DCCount)
	expandAC := d.huffman.decode
	if h.ACDeflated == 1 {
		expandAC = d.inflate
	}
	for _, step := range []struct {
		expand      func(out, packed []byte) error
		out, packed []byte
	}{
		{d.inflate, s.plain, plain},
		{expandAC, s.ac, ac},
		{d.inflate, splitDC, dc},
		{d.inflate, inflatedRuns, runs},
		{expandRuns, s.planes, inflatedRuns},
	} {
		if err := step.expand(step.out, step.packed); err != nil {
			return s, err
		}
	}
	accumulate(splitDC)
	interleave(s.dc, splitDC[:s.dc.len()], splitDC[s.dc.len():])
	return s, nil
}

func (d *decoder) storePlanes(c *channel, planes []byte) {
	row, size := resize(&d.row, d.rowSize(c)), c.sample.size()
	for y := range d.height {
		for plane := range size {
			for x, b := range planes[(plane*d.height+y)*d.width:][:d.width] {
				row[x*size+plane] = b
			}
		}
		d.store(c, y, c.sample, row)
	}
}
