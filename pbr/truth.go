package pbr

import (
	"context"
	"math"

	"github.com/regress/regress/pbr/internal/ggx"
	"github.com/regress/regress/span"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// Truth lights surfaces by the lighting integral itself, with no split sum and
// no random numbers.
//
// GGX is D = α²/(π d²), with d = 1 - (1 - α²) (n·h)². Truth cuts its peak off at
// some d = c. What is left is too wide to fall between a fixed set of point lights,
// and is summed over them along with the diffuse term. The peak has no tail, so
// a few filtered samples of the environment cover it.
type Truth struct {
	brdf   BRDF
	layers []layer
}

// NewTruth prepares an equirectangular panorama, a cube or a cross.
func NewTruth(ctx context.Context, panorama *texture.Texture, brdf BRDF) (*Truth, error) {
	cube, err := project(ctx, panorama, truthSize)
	if err != nil {
		return nil, err
	}
	layers, err := newLayers(cube)
	if err != nil {
		return nil, err
	}
	return &Truth{brdf, layers}, nil
}

// Shade sets dst to the light that leaves the surface towards the eye.
func (t *Truth) Shade(stack *span.Stack, dst *span.Vec3, s Surface) {
	defer stack.Release(stack.Mark())
	r := t.brdf.at(stack, s)
	sum, c := stack.Vec3().Set(vec.Vec3{}), stack.Float()
	for i := range t.layers {
		l := &t.layers[i]
		// Out of the plane of incidence, a lobe narrows with n·v.
		const grazing = 0.4
		c.Div(stack.Uniform(l.resolves), c.Clamp(r.nv, grazing, 1))
		c.Mul(c, c)
		r.addLights(stack, sum, l.lights, c)
		r.addPeak(stack, sum, l, c)
	}
	for i := range dst {
		dst[i].Copy(&sum[i])
	}
}

// addLights adds all that the lights reflect, but for the peak of D where d < c.
func (r *reflector) addLights(stack *span.Stack, sum *span.Vec3, lights []ggx.Light, c *span.Float) {
	defer stack.Release(stack.Mark())
	nl, vh, d, weight, fresnel, x := stack.Float(), stack.Float(), stack.Float(), stack.Float(), stack.Float(), stack.Float()
	specular, diffuse := stack.Vec3().Set(vec.Vec3{}), stack.Vec3().Set(vec.Vec3{})
	one, power := stack.Uniform(1), stack.Float()
	nv := stack.Float().Dot(r.Normal, r.View) // unclamped, or n·h could pass 1 where the normal faces away
	normals, metal := enclose(r.Normal), r.Metallic.Len() == 0 && r.Metallic.At(0) == 1
	for _, l := range lights {
		if normals.centre.Dot(l.Direction)+normals.radius < 0 {
			continue // below every lane's horizon
		}
		nl.Clamp(nl.Plane(r.Normal, l.Direction.Vec4(0)), 0, 1)
		// (v·h)² = (1 + v·l)/2, and n·h = (n·l + n·v)/(2 v·h).
		vh2 := vh.Clamp(vh.Plane(r.View, l.Direction.Vec4(1).Scale(0.5)), 1e-7, 1)
		slope := x.Div(x.Affine(r.rest, -0.25, 0), vh2)
		d.Max(d.MulAdd(d.Mul(d.Add(nl, nv), d), slope, one), c)
		r.fresnel(stack, fresnel, vh.Sqrt(vh2))

		weight.Div(nl, d.Mul(d.Mul(d, d), r.overVisibility(stack, weight, nl)))
		for k, p := range l.Power.XYZ().Array() {
			specular[k].MulAdd(x.Affine(x.Lerp(&r.f0[k], one, fresnel), p, 0), weight, &specular[k])
		}
		if !metal {
			r.diffuse(stack, weight, nl, vh, fresnel)
			for k, p := range l.Power.XYZ().Array() {
				diffuse[k].MulAdd(power.Set(p), weight, &diffuse[k])
			}
		}
	}
	sum.ScaleAdd(specular, x.Affine(r.alpha2, 1/math.Pi, 0), sum)
	sum.Add(sum, diffuse.Mul(diffuse, r.albedo))
}

// enclose returns a cone round every lane, with a margin for rounding.
func enclose(directions *span.Vec3) cone {
	n := max(directions.Len(), 1)
	c := cone{centre: vec.V3(directions[0].Sum(n), directions[1].Sum(n), directions[2].Sum(n)).Scale(1 / float32(n))}
	for i := range n {
		c.radius = max(c.radius, directions.At(i).Sub(c.centre).Length()+1e-4)
	}
	return c
}
