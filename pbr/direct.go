package pbr

import (
	"math"

	"github.com/x448/float16"

	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

// A Directional is a light from one direction, shaded by glTF's BRDF.
type Directional struct {
	Direction  vec.Vec3 // a unit vector towards the light
	Irradiance vec.Vec3 // on a surface that faces it
	// Half rounds the steps of the GGX term to half precision and flushes
	// subnormals, as a phone's mediump does. Below a roughness of about 0.1 it then divides by zero.
	Half bool
}

func toHalf(x float32) float32 {
	if vec.Abs(x) < 0x1p-14 {
		return 0
	}
	return float16.Fromfloat32(x).Float32()
}

// Add adds the light that the surface reflects to dst.
func (d Directional) Add(stack *span.Stack, dst *span.Vec3, s Surface) {
	defer stack.Release(stack.Mark())
	rounded := func(x *span.Float) *span.Float {
		if d.Half {
			return x.Map(x, toHalf)
		}
		return x
	}
	cosine := func(a, b *span.Vec3) *span.Float {
		x := stack.Float()
		return x.Clamp(x.Dot(a, b), 0, 1)
	}
	l, h, one := stack.Vec3().Set(d.Direction), stack.Vec3(), stack.Uniform(1)
	h.Normalize(h.Add(l, s.View))
	nl, nv, nh, fresnel := cosine(s.Normal, l), cosine(s.Normal, s.View), cosine(s.Normal, h), schlickWeight(stack.Float(), cosine(s.View, h))

	a2, lobe, x := stack.Float(), stack.Float(), stack.Float()
	rounded(a2.Mul(rounded(a2.Mul(s.Roughness, s.Roughness)), a2))
	if !d.Half {
		a2.Clamp(a2, 1e-7, 1) // a mirror would show a point light in no pixel, or as infinity
	}
	rounded(lobe.MulAdd(rounded(nh.Mul(rounded(nh), nh)), a2, x.Sub(one, nh)))
	rounded(lobe.Div(a2, rounded(lobe.Affine(rounded(lobe.Mul(lobe, lobe)), math.Pi, 0))))
	root := func(c *span.Float) *span.Float {
		r := stack.Float()
		return r.Sqrt(r.Lerp(a2, one, r.Mul(c, c)))
	}
	lobe.Div(lobe, x.Affine(x.MulAdd(nl, root(nv), x.Mul(nv, root(nl))), 2, 1e-9)) // times the height-correlated visibility

	glass, dielectric, metal := stack.Float().Affine(fresnel, 1-dielectricF0, dielectricF0), stack.Float(), stack.Float()
	for c, irradiance := range d.Irradiance.Array() {
		dielectric.MulAdd(glass, lobe, dielectric.Mul(dielectric.Affine(&s.BaseColor[c], 1/math.Pi, 0), x.Sub(one, glass)))
		metal.Mul(lobe, metal.Lerp(&s.BaseColor[c], one, fresnel))
		dst[c].MulAdd(metal.Lerp(dielectric, metal, s.Metallic), x.Affine(nl, irradiance, 0), &dst[c])
	}
}
