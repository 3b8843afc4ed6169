package pbr

import (
	"math"
	"math/bits"

	"github.com/regress/regress/internal/cubemap"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/span"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// fastTaps is how many a texel takes in the real-time filter.
const fastTaps = 32

// pyramid halves a cube again and again, down to 1 x 1.
func pyramid(source faces) (*sampler.Sampler, error) {
	levels := []faces{source}
	for size := source[0].Width / 2; size > 0; size /= 2 {
		finer, err := cubemap.Bind(levels[len(levels)-1])
		if err != nil {
			return nil, err
		}
		levels = append(levels, halveByBSpline(finer, size))
	}
	return cubemap.Bind(levels...)
}

// halveByBSpline makes a level from the one above it, with the quadratic B-spline of Manson and Sloan 2016.
// Four bilinear taps t at points p, each 3/4 of a finer texel from the centre, give
//
//	Σ t/8 + Σ t J / (2 Σ J), where the Jacobian J is |p|³.
func halveByBSpline(finer *sampler.Sampler, size int) faces {
	return cubemap.Paint(size, func(stack *span.Stack, dst *span.Vec3, face texture.Face, centre *span.Vec3) {
		across, down, _ := face.Axes()
		sum, weighted := stack.Vec3().Set(vec.Vec3{}), stack.Vec3().Set(vec.Vec3{})
		total := stack.Uniform(0)
		mark := stack.Mark()
		for _, sign := range [...][2]float32{{-1, -1}, {1, -1}, {-1, 1}, {1, 1}} {
			stack.Release(mark)
			offset := across.Scale(sign[0]).Add(down.Scale(sign[1])).Scale(0.75 / float32(size))
			at := stack.Vec3().Add(centre, stack.Vec3().Set(offset))
			tap := stack.Vec4()
			finer.SampleLevel(stack, tap, at, stack.Uniform(0))
			squared := stack.Float().Dot(at, at)
			jacobian := stack.Float().Mul(squared, stack.Float().Sqrt(squared))
			sum.Add(sum, tap.XYZ())
			weighted.ScaleAdd(tap.XYZ(), jacobian, weighted)
			total.Add(total, jacobian)
		}
		dst.Scale(sum, stack.Uniform(0.125))
		dst.ScaleAdd(weighted, stack.Float().Div(stack.Uniform(0.5), total), dst)
	})
}

// A fastTap is one importance sample of the GGX lobe, in a frame about the normal.
type fastTap struct {
	right, up, nl float32 // the direction l
	level         float32 // of the pyramid
}

// importanceSamples returns the taps for one level. Half vectors are Hammersley points with the density D (n·h).
// They stop at 45 degrees, so that no tap is wasted below the horizon: that keeps a share 1/(1 + α²) of them.
func importanceSamples(sourceSize, size int, roughness float32) []fastTap {
	a2 := float32(roughness * roughness * roughness * roughness)
	texelAngle := 4 * math.Pi / float32(6*sourceSize*sourceSize)
	finestLevel := vec.Log2(float32(sourceSize/size)) - 1 // a finer one would alias at this size
	taps := make([]fastTap, fastTaps)
	if a2 == 0 {
		taps = taps[:1] // a mirror's are all alike
	}
	for i := range taps {
		u := (float32(i) + 0.5) / fastTaps / (1 + a2)
		nh2 := (1 - u) / (1 + float32((a2-1)*u))
		nl := nh2 + nh2 - 1
		side := vec.Sqrt(max(0, 1-float32(nl*nl)))
		sin, cos := vec.SinCos(2 * math.Pi * float32(bits.Reverse32(uint32(i))) / (1 << 32))

		// The density of l is D/4, where D = α²/(π d²).
		d := float32(nh2*(a2-1)) + 1
		solidAngle := 4 * math.Pi * d * d / max(a2, 1e-12) / (1 + a2) / fastTaps
		level := max(vec.Log2(solidAngle/texelAngle)/2, finestLevel)
		taps[i] = fastTap{right: side * cos, up: side * sin, nl: nl, level: level}
	}
	return taps
}

// fastFilter approximates Manson and Sloan's gather. Where they have optimised tables of taps, this has
// importance samples, each read from the level that matches its solid angle. A texel is
//
//	Σ pyramid(l) (n·l) / Σ (n·l).
func fastFilter(source faces) (func(size int, roughness float32) faces, error) {
	blurred, err := pyramid(source)
	if err != nil {
		return nil, err
	}
	return func(size int, roughness float32) faces {
		taps := importanceSamples(source[0].Width, size, roughness)
		return cubemap.Paint(size, func(stack *span.Stack, dst *span.Vec3, face texture.Face, n *span.Vec3) {
			across, _, _ := face.Axes()
			n.Normalize(n)
			up := stack.Vec3().Cross(stack, n, stack.Vec3().Set(across))
			up.Normalize(up)
			right := stack.Vec3().Cross(stack, up, n)

			dst.Set(vec.Vec3{})
			total := float32(0)
			mark := stack.Mark()
			for _, tap := range taps {
				stack.Release(mark)
				nl := stack.Uniform(tap.nl)
				l := stack.Vec3().Scale(n, nl)
				l.ScaleAdd(right, stack.Uniform(tap.right), l)
				l.ScaleAdd(up, stack.Uniform(tap.up), l)
				radiance := stack.Vec4()
				blurred.SampleLevel(stack, radiance, l, stack.Uniform(tap.level))
				dst.ScaleAdd(radiance.XYZ(), nl, dst)
				total += tap.nl
			}
			dst.Scale(dst, stack.Uniform(1/total))
		})
	}, nil
}
