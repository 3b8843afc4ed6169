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

func accumulate(differences []byte) {
	sum := byte(128)
	for i, difference := range differences {
		sum += difference - 128
		differences[i] = sum
	}
}

func interleave(out words, low, high []byte) {
	for i := range out.len() {
		out.set(i, uint16(low[i])|uint16(high[i])<<8)
	}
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
