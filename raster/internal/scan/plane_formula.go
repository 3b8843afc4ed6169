//go:build formula

package scan

import (
	"github.com/regress/regress/internal/lane"
)

//formula:kernel avx512
func fill(p *Plane, value float32) {
	for i := range lane.Each(tilePixels) {
		p[i] = value
	}
}

//formula:kernel avx512
func average(p, q, r, s *Plane) {
	for i := range lane.Each(tilePixels) {
		p[i] = ((p[i] + q[i]) + (r[i] + s[i])) * 0.25
	}
}
