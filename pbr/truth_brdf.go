package pbr

import (
	"math"

	"github.com/regress/regress/span"
)

// A BRDF is a renderer's reading of the metallic-roughness material. Each has
// one GGX lobe that scatters once, with F0 = mix(0.04, base colour, metallic).
type BRDF uint8

const (
	// GLTF is glTF 2.0 appendix B: height-correlated Smith, Schlick's Fresnel,
	// and Lambert weighted by 1 - F(v·h).
	GLTF BRDF = iota
	// Cycles34 is Cycles 3.4's Principled BSDF: separable Smith, the Fresnel
	// curve of glass even for metals, and Burley's diffuse.
	Cycles34
)

// leastRoughness is a mirror to the eye, and keeps D finite.
const leastRoughness = 0.005

// A reflector is a BRDF at a span of points, with the terms that no light changes.
type reflector struct {
	Surface
	brdf          BRDF
	f0, albedo    *span.Vec3  // the albedo is the diffuse one, over π
	alpha2, rest  *span.Float // α² and 1 - α²
	nv, rootV, fv *span.Float // n·v, its root, and its Schlick weight
}

// at borrows spans from the stack for as long as the reflector is in use.
func (b BRDF) at(stack *span.Stack, s Surface) reflector {
	r := reflector{
		Surface: s, brdf: b, f0: stack.Vec3(), albedo: stack.Vec3(),
		alpha2: stack.Float(), rest: stack.Float(), nv: stack.Float(), rootV: stack.Float(), fv: stack.Float(),
	}
	defer stack.Release(stack.Mark())
	x := stack.Float()
	for k := range r.f0 {
		r.f0[k].Lerp(x.Set(dielectricF0), &s.BaseColor[k], s.Metallic)
	}
	r.albedo.Scale(s.BaseColor, x.Affine(s.Metallic, -1/math.Pi, 1/math.Pi))
	x.Clamp(s.Roughness, leastRoughness, 1)
	r.rest.Affine(r.alpha2.Mul(x.Mul(x, x), x), -1, 1)
	r.root(r.rootV, r.nv.Clamp(r.nv.Dot(s.Normal, s.View), 1e-4, 1))
	schlickWeight(r.fv, x.Copy(r.nv))
	return r
}

// root sets dst to √(α² + (1 - α²) cos²), of which Smith's terms are made.
func (r *reflector) root(dst, cos *span.Float) *span.Float {
	return dst.Sqrt(dst.MulAdd(dst.Mul(cos, cos), r.rest, r.alpha2))
}

// overVisibility sets dst to 4 (n·v) (n·l)/G.
func (r *reflector) overVisibility(stack *span.Stack, dst, nl *span.Float) *span.Float {
	defer stack.Release(stack.Mark())
	rootL, x := r.root(dst, nl), stack.Float()
	if r.brdf == Cycles34 {
		return dst.Mul(dst.Add(nl, rootL), x.Add(r.nv, r.rootV))
	}
	return dst.Add(dst.MulAdd(r.nv, rootL, x.Mul(nl, r.rootV)), dst)
}

// fresnel sets dst to the weight w in F = mix(F0, 1, w).
func (r *reflector) fresnel(stack *span.Stack, dst, vh *span.Float) *span.Float {
	defer stack.Release(stack.Mark())
	if r.brdf == GLTF {
		return schlickWeight(dst, stack.Float().Copy(vh))
	}
	// Walter et al. 2007, equation 22, for an index of 1.5.
	g, plus, minus := dst, stack.Float(), stack.Float()
	g.Sqrt(g.Affine(g.Mul(vh, vh), 1, 1.5*1.5-1))
	a := dst.Div(minus.Sub(g, vh), plus.Add(g, vh))
	b := plus.Div(plus.Affine(plus.Mul(plus, vh), 1, -1), minus.Affine(minus.Mul(minus, vh), 1, 1))
	dst.Mul(a.Mul(a, a), b.Affine(b.Mul(b, b), 0.5, 0.5))
	return dst.Affine(dst, 1/(1-dielectricF0), -dielectricF0/(1-dielectricF0))
}

// diffuse sets dst to the diffuse term times n·l, over the albedo.
func (r *reflector) diffuse(stack *span.Stack, dst, nl, vh, fresnel *span.Float) {
	defer stack.Release(stack.Mark())
	x := stack.Float()
	if r.brdf == GLTF {
		dst.Mul(nl, x.Affine(fresnel, dielectricF0-1, 1-dielectricF0))
		return
	}
	// Burley 2015, equation 4, factors as (1 + k FL) (1 + k FV), with k = 2 r (v·h)² - 1/2.
	k, one := stack.Float(), stack.Uniform(1)
	k.Affine(k.Mul(k.Mul(vh, vh), r.Roughness), 2, -0.5)
	x.Affine(nl, -1, 1)
	fl := dst.Mul(dst.Mul(dst.Mul(x, x), dst), x)
	dst.Mul(dst.Mul(dst.MulAdd(k, fl, one), x.MulAdd(k, r.fv, one)), nl)
}
