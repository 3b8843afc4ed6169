//go:build formula

package span

import (
	"github.com/regress/regress/internal/lane"
	"github.com/regress/regress/vec"
)

// tinySquare keeps Normalize from dividing by zero.
const tinySquare = 0x1p-126

//formula:kernel
func normalize(z, x *Vec3, n int) {
	for i := range lane.Backward(n) {
		v := x.At(i)
		z.Put(i, v.Scale(1/vec.Sqrt(v.Dot(v)+tinySquare)))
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
		v := p.At(i)
		a := v.X*q.XX + v.Y*q.XY + v.Z*q.XZ + q.X
		b := v.Y*q.YY + v.Z*q.YZ + q.Y
		c := v.Z*q.ZZ + q.Z
		z.Put(i, v.X*a+v.Y*b+v.Z*c+q.One)
	}
}
