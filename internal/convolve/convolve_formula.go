//go:build formula

package convolve

import (
	"github.com/regress/regress/internal/lane"
)

// A lane keeps several sums, so that no addition waits for the one before.
const (
	sums  = 8
	lanes = Block / sums
)

//formula:kernel avx512
func convolve(dst, src, taps []float32, step, blocks int) {
	for block := range blocks {
		to, from := dst[block*Block:], src[block*Block:]
		for i := range lane.Each(lanes) {
			var sum [sums]float32
			for k, tap := range taps {
				row := from[k*step:]
				for j := range sum {
					sum[j] += row[i+j*lanes] * tap
				}
			}
			for j := range sum {
				to[i+j*lanes] = sum[j]
			}
		}
	}
}
