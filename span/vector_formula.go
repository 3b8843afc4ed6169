//go:build formula

package span

import (
	"github.com/regress/regress/internal/lane"
	"github.com/regress/regress/vec"
)

//formula:kernel
func normalize(z, x *Vec3, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, lane.Normalize(x.At(i)))
	}
}

//formula:kernel avx512
func dot(z *Float, x, y *Vec3, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, x.At(i).Dot(y.At(i)))
	}
}

//formula:kernel avx512
func plane(z *Float, p *Vec3, row *vec.Vec4, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, p.At(i).Dot(row.XYZ())+row.W)
	}
}

//formula:kernel avx512
func quadric(z *Float, p *Vec3, q *Quadric, n int) {
	for i := range lane.Backward(n) {
		z.Put(i, q.At(p.At(i)))
	}
}
