package pbr

import (
	"math"
	"math/bits"

	"github.com/regress/regress/sampler"
	"github.com/regress/regress/span"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// fastTaps is how many a texel takes in the real-time filter.
const fastTaps = 32

// pyramid halves a cube with the quadratic B-spline of Manson and Sloan 2016, down to 1 x 1.
func pyramid(source faces) (*sampler.Sampler, error) {
	levels := []faces{source}
	for size := source[0].Width / 2; size > 0; size /= 2 {
		finer, err := bindCube(levels[len(levels)-1])
		if err != nil {
			return nil, err
		}
		levels = append(levels, paintCube(size, func(stack *span.Stack, dst *span.Vec3, face texture.Face, centre *span.Vec3) {
			across, down, _ := face.Axes()
			sum, weighted, total := stack.Vec3().Set(vec.Vec3{}), stack.Vec3().Set(vec.Vec3{}), stack.Uniform(0)
			mark := stack.Mark()
			for k := range 4 {
				stack.Release(mark)
				corner := across.Scale(float32(k%2*2 - 1)).Add(down.Scale(float32(k/2*2 - 1)))
				at, tap := stack.Vec3().Add(centre, stack.Vec3().Set(corner.Scale(0.75/float32(size)))), stack.Vec4()
				finer.SampleLevel(stack, tap, at, stack.Uniform(0))
				squared := stack.Float().Dot(at, at)
				jacobian := stack.Float().Mul(squared, stack.Float().Sqrt(squared))
				sum.Add(sum, tap.XYZ())
				weighted.ScaleAdd(tap.XYZ(), jacobian, weighted)
				total.Add(total, jacobian)
			}
			// Each tap weighs 1/8 and half of its share of the Jacobians.
			dst.Scale(sum, stack.Uniform(0.125))
			dst.ScaleAdd(weighted, stack.Float().Div(stack.Uniform(0.5), total), dst)
		}))
	}
	return bindCube(levels...)
}

// fastFilter approximates that paper's gather. Where it has optimised tables of
// taps, this has importance samples, each read from the level that matches its solid angle.
func fastFilter(source faces) (func(size int, roughness float32) faces, error) {
	blurred, err := pyramid(source)
	texelAngle := 4 * math.Pi / float32(6*source[0].Width*source[0].Width)
	return func(size int, roughness float32) faces {
		a2 := float32(roughness * roughness * roughness * roughness)
		return paintCube(size, func(stack *span.Stack, dst *span.Vec3, face texture.Face, n *span.Vec3) {
			across, _, _ := face.Axes()
			n.Normalize(n)
			up := stack.Vec3().Cross(stack, n, stack.Vec3().Set(across))
			up.Normalize(up)
			right := stack.Vec3().Cross(stack, up, n)
			at, tap, k := stack.Vec3(), stack.Vec4(), stack.Float()
			dst.Set(vec.Vec3{})
			total := float32(0)
			for i := range fastTaps {
				// Half vectors up to 45 degrees, so that no tap is wasted below the horizon.
				u := (float32(i) + 0.5) / fastTaps / (1 + a2)
				cos2 := (1 - u) / (1 + float32((a2-1)*u))
				nl, d := cos2+cos2-1, float32(cos2*(a2-1))+1
				sin, cos := vec.SinCos(2 * math.Pi * float32(bits.Reverse32(uint32(i))) / (1 << 32))
				side := vec.Sqrt(max(0, 1-float32(nl*nl)))
				at.Scale(n, k.Set(nl))
				at.ScaleAdd(right, k.Set(side*cos), at)
				at.ScaleAdd(up, k.Set(side*sin), at)
				solidAngle := 4 * math.Pi * d * d / max(a2, 1e-12) / (1 + a2) / fastTaps
				blurred.SampleLevel(stack, tap, at, k.Set(max(vec.Log2(solidAngle/texelAngle)/2, vec.Log2(float32(source[0].Width/size))-1)))
				dst.ScaleAdd(tap.XYZ(), k.Set(nl), dst)
				if total += nl; a2 == 0 {
					break
				}
			}
			dst.Scale(dst, k.Set(1/total))
		})
	}, err
}
