//go:build formula

package quantize

import (
	"github.com/regress/regress/internal/lane"
)

//formula:kernel avx512
func pack(pixels [][4]byte, q *Table, r, g, b, a []float32, n int) {
	for i := range lane.Each(n) {
		lane.StoreCodes(&pixels[i], q.pixel(r[i], g[i], b[i], a[i]))
	}
}
