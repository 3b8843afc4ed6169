package gfxreconstruct

import "github.com/pierrec/lz4/v4"

func expandLZ4(data []byte, size int) ([]byte, error) {
	const greatestRatio = 255
	out := make([]byte, min(size, greatestRatio*len(data)))
	n, err := lz4.UncompressBlock(data, out)
	return out[:max(n, 0)], err
}
