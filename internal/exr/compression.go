package exr

import (
	"errors"
	"fmt"
)

type compression struct {
	name      string
	rows      int                          // in a chunk of scanlines
	bestRatio int64                        // no valid chunk shrinks by more
	unpack    func(*decoder, []byte) error // nil if it is not supported
}

const (
	deflateRatio = 1032          // 258 bytes from two bits
	runRatio     = 64            // 128 bytes from two
	huffmanRatio = 2*255*8/9 + 1 // 255 words from nine bits
	dctRatio     = 8 * 8 * 4 / 2 // a block of floats from one half
	zipCode      = 3
)

// compressions is indexed by the compression attribute.
var compressions = [...]compression{
	{"uncompressed", 1, 1, (*decoder).unpackRaw},
	{"RLE", 1, runRatio, (*decoder).unpackRLE},
	{"ZIPS", 1, deflateRatio, (*decoder).unpackZIP},
	zipCode: {"ZIP", 16, deflateRatio, (*decoder).unpackZIP},
	{"PIZ", 32, huffmanRatio, (*decoder).unpackPIZ},
	{"PXR24", 16, deflateRatio * 4 / 3, (*decoder).unpackPXR24},
	{name: "B44"},
	{name: "B44A"},
	{"DWAA", 32, deflateRatio * dctRatio, (*decoder).unpackDWA},
	{"DWAB", 256, deflateRatio * dctRatio, (*decoder).unpackDWA},
	{name: "HTJ2K256"},
	{name: "HTJ2K32"},
}

var (
	errTruncated = errors.New("truncated")
	errCorrupt   = errors.New("corrupt data")
	errTooLittle = errors.New("too little data for the stated size")
	errTooMuch   = errors.New("too much data for the stated size")
)

func (c compression) checkSizes(packed, unpacked int64) error {
	switch {
	case packed > unpacked: // a writer would have stored it raw
		return errTooMuch
	case packed*c.bestRatio < unpacked:
		return fmt.Errorf("%d bytes of %s data cannot expand to %d", packed, c.name, unpacked)
	}
	return nil
}
