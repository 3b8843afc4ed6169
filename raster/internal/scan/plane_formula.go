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

//formula:kernel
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
