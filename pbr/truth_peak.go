package pbr

import (
	"math"

	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

const (
	peakSamples = 40
	goldenAngle = 2.399963229728653
)

// addPeak adds what addLights leaves out: the share 1 - d²/c² of D, where d < c.
//
// Half vectors lie on a Fibonacci spiral with density D (n·h). A share u of them
// has d below α²/(1 - (1 - α²) u), and there sin²θ = u d. Each reads the level whose
// texels are as large as its own solid angle (Křivánek and Colbert 2008).
func (r *reflector) addPeak(stack *span.Stack, sum *span.Vec3, l *layer, c *span.Float) {
	defer stack.Release(stack.Mark())
	one, x, nh := stack.Uniform(1), stack.Float(), stack.Float()
	samples := peakSamples
	if r.Roughness.Len() == 0 && r.Roughness.At(0) <= leastRoughness {
		samples = 1 // they would all read the same texel
	}
	each := stack.Float() // the share of D that a sample stands for
	each.Clamp(each.Div(each.Sub(one, each.Div(r.alpha2, c)), x.Sub(one, r.alpha2)), 0, 1)
	if each.Affine(each, 1/float32(samples), 0).Sum(max(each.Len(), 1)) == 0 {
		return // the lights resolve every lobe
	}
	// Any tangent will do, so long as the axis is no flat surface's normal.
	h, radiance := stack.Vec3(), stack.Vec4()
	tangent := stack.Vec3().Cross(stack, r.Normal, h.Set(vec.V3(0.31, 0.93, -0.19)))
	bitangent := stack.Vec3().Cross(stack, r.Normal, tangent.Normalize(tangent))
	d, vh, weight := stack.Float(), stack.Float(), stack.Float()
	for i := range samples {
		u := weight.Affine(each, float32(i)+0.5, 0)
		d.Div(r.alpha2, d.MulAdd(x.Sub(r.alpha2, one), u, one))
		nh.Sqrt(nh.Sub(one, x.Mul(u, d)))
		sinTheta := u.Sqrt(x)
		sin, cos := vec.SinCos(float32(i) * goldenAngle)
		h.Scale(r.Normal, nh)
		h.ScaleAdd(tangent, x.Affine(sinTheta, cos, 0), h)
		h.ScaleAdd(bitangent, x.Affine(sinTheta, sin, 0), h)
		vh.Clamp(vh.Dot(r.View, h), 0, 1)
		light := h.Sub(h.Scale(h, x.Add(vh, vh)), r.View)

		// The sample's solid angle is this weight over D.
		weight.Affine(weight.Div(weight.Mul(each, vh), nh), 4, 0)
		texels := x.Affine(x.Div(x.Mul(x.Mul(d, d), weight), r.alpha2), math.Pi/texelSolidAngle, 0)
		const sharpen = 0.5 // levels, since trilinear filtering spreads a texel
		l.radiance.SampleLevel(stack, radiance, light, x.Affine(x.Log2(texels), 0.5, -sharpen))

		nl := nh.Clamp(nh.Dot(r.Normal, light), 0, 1)
		weight.Mul(weight, x.Sub(one, x.Mul(x.Div(d, c), x)))
		weight.Div(weight.Mul(weight, nl), r.overVisibility(stack, x, nl))
		fresnel := r.fresnel(stack, d, vh)
		for k := range sum {
			sum[k].MulAdd(x.Mul(x.Lerp(&r.f0[k], one, fresnel), weight), &radiance[k], &sum[k])
		}
	}
}
