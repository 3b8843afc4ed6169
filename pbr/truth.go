package pbr

import (
	"context"
	"errors"
	"fmt"

	"github.com/regress/regress/internal/cubemap"
	"github.com/regress/regress/span"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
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
	if err := cubemap.CheckSource(ctx, panorama); err != nil {
		return nil, err
	}
	if brdf > Cycles34 {
		return nil, fmt.Errorf("%d is not a BRDF", brdf)
	}
	cube, err := cubemap.Project(ctx, panorama, truthSize)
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
	if t == nil || t.layers == nil {
		panic(errors.New("pbr: the Truth did not come from NewTruth"))
	}
	s = s.completed(stack)
	n := s.len()
	sum := stack.Vec3().Set(vec.Vec3{})
	for i := range t.layers {
		l := &t.layers[i]
		addLights(sum, s.Normal, s.View, s.BaseColor, s.F0, s.Specular, s.Metallic, s.Roughness,
			l.lights, l.resolves, t.brdf, n)
		t.addPeak(stack, sum.Resize(n), &s, l)
	}
	for c := range dst {
		dst[c].Copy(&sum[c])
	}
}
