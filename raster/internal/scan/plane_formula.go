//go:build formula

package scan

import (
	"github.com/regress/regress/internal/lane"
)

//formula:kernel avx512
func fill(values []float32, value float32) {
	for i := range lane.Each(len(values)) {
		values[i] = value
	}
}

//formula:kernel avx512
func fillCodes(c *Codes, pixel uint32) {
	for i := range lane.Each(tilePixels) {
		lane.StoreCodes(&c[i], pixel)
	}
}

//formula:kernel avx512
func average(p, q, r, s *Plane) {
	for i := range lane.Each(tilePixels) {
		p[i] = ((p[i] + q[i]) + (r[i] + s[i])) * 0.25
	}
}

// findBeyond takes depths as rows of 16, and marks the columns in which some depth is not less than a limit.
//
//formula:kernel
func findBeyond(beyond *[16]int32, depths []float32, rows int, limit float32) {
	for i := range lane.Each(16) {
		found := int32(0)
		for row := range rows {
			found |= lane.If[int32](depths[16*row+i] < limit, 0, 1)
		}
		beyond[i] = found
	}
}
