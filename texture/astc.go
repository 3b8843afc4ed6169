package texture

import "fmt"

const astcMagic = "\x13\xab\xa1\x5c"

const astcHeaderSize = 16

// astcSide returns the 24-bit length of a file's texture along an axis.
func astcSide(header []byte, axis int) uint32 { return le.Uint32(header[6+3*axis:]) >> 8 }

// readASTC reads the file that astcenc writes: a block's size, three 24-bit sides, and one level.
func readASTC(data []byte) (*Texture, error) {
	if len(data) < astcHeaderSize {
		return nil, errTruncated
	}
	if data[6] != 1 {
		return nil, fmt.Errorf("3D blocks (%d x %d x %d) are not supported; "+
			"convert it with: astcenc -dl IN.astc OUT.ktx", data[4], data[5], data[6])
	}
	format := Format{Layout: astcLayout(int(data[4]), int(data[5]))}
	t := shaped(format, astcSide(data, 0), astcSide(data, 1), astcSide(data, 2), 1, 1)
	t.Label = Unlabelled
	return t, t.takeLevels(data[astcHeaderSize:], 1)
}
