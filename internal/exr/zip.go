package exr

import (
	"io"

	"github.com/klauspost/compress/zlib"
)

// ZIP and RLE both pack the same thing: the low bytes of all 16-bit words, then
// the high bytes, each stored as its difference from the one before, plus 128.

func (d *decoder) unpackZIP(packed []byte) error { return d.unpackDifferences(packed, d.inflate) }
func (d *decoder) unpackRLE(packed []byte) error { return d.unpackDifferences(packed, expandRuns) }

func (d *decoder) unpackDifferences(packed []byte, expand func(out, packed []byte) error) error {
	split, err := d.reserve(d.size())
	if err != nil {
		return err
	}
	if err := expand(split, packed); err != nil || d.dryRun {
		return err
	}
	accumulate(split)
	low, high := split[:len(split)/2], split[len(split)/2:]
	if d.file.isHalfColour() {
		d.storeHalfColour(low, high)
		return nil
	}
	for y, c := range d.rows {
		n := d.rowSize(c) / 2
		if d.wants(c) {
			row := resize(&d.row, 2*n)
			interleave(row, low, high)
			d.store(c, y, c.sample, row)
		}
		low, high = low[n:], high[n:]
	}
	return nil
}

// accumulate sums eight bytes at a time: the even ones and the odd ones each in 16-bit lanes, which cannot overflow.
func accumulate(differences []byte) {
	const lanes, lowBytes, bias = 0x0001000100010001, 0x00ff00ff00ff00ff, 0x8080808080808080
	sum := uint64(128)
	for ; len(differences) >= 8; differences = differences[8:] {
		eight := le.Uint64(differences) ^ bias
		odd := eight >> 8 & lowBytes
		pairs := (eight&lowBytes + odd) * lanes // each lane gets the sum of itself and those below
		afterOdd := pairs + sum*lanes
		le.PutUint64(differences, (afterOdd-odd)&lowBytes|afterOdd&lowBytes<<8)
		sum = (sum + pairs>>48) & 0xff
	}
	for i, difference := range differences {
		sum += uint64(difference - 128)
		differences[i] = byte(sum)
	}
}

func interleave(out words, low, high []byte) {
	for ; len(out) >= 8 && len(low) >= 4 && len(high) >= 4; out, low, high = out[8:], low[4:], high[4:] {
		le.PutUint64(out, spread(le.Uint32(low))|spread(le.Uint32(high))<<8)
	}
	for i := range out.len() {
		out.set(i, uint16(low[i])|uint16(high[i])<<8)
	}
}

// spread puts a zero byte after each of four.
func spread(four uint32) uint64 {
	x := uint64(four)
	x = (x | x<<16) & 0x0000ffff0000ffff
	return (x | x<<8) & 0x00ff00ff00ff00ff
}

// inflate fills out from a zlib stream, which must hold exactly that much.
func (d *decoder) inflate(out, packed []byte) (err error) {
	if len(out) == 0 {
		return nil
	}
	d.deflated.Reset(packed)
	if used, ok := d.inflater.(zlib.Resetter); ok {
		err = used.Reset(&d.deflated, nil)
	} else {
		d.inflater, err = zlib.NewReader(&d.deflated)
	}
	if err != nil {
		d.inflater = nil
		return errCorrupt
	}
	// Reading on to the end verifies the checksum.
	var excess [1]byte
	for n := 0; err == nil; out = out[n:] {
		if len(out) > 0 {
			n, err = d.inflater.Read(out)
		} else if n, err = d.inflater.Read(excess[:]); n > 0 {
			return errTooMuch
		}
	}
	switch {
	case err != io.EOF:
		return errCorrupt
	case len(out) > 0:
		return errTooLittle
	}
	return nil
}

// expandRuns fills out. A signed count n precedes -n literals, or a byte that appears n+1 times.
func expandRuns(out, packed []byte) error {
	for len(packed) > 0 {
		count, size := int(int8(packed[0]))+1, 1
		if count <= 0 {
			count, size = 1-count, 1-count
		}
		switch {
		case 1+size > len(packed):
			return errTruncated
		case count > len(out):
			return errTooMuch
		}
		for i := copy(out, packed[1:1+size]); i < count; i++ {
			out[i] = packed[1]
		}
		out, packed = out[count:], packed[1+size:]
	}
	if len(out) > 0 {
		return errTooLittle
	}
	return nil
}
