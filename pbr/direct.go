package pbr

import (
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

// Add adds the light that the surface reflects to dst. The stack may be nil if the surface has no F0 or Specular.
func (d Directional) Add(stack *span.Stack, dst *span.Vec3, s Surface) {
	s.check()
	n := max(dst.Len(), s.len())
	if s.hasOwnDielectric() {
		defer stack.Release(stack.Mark())
		s = s.completed(stack)
		addDirectionalOfDielectric(dst, s.Normal, s.View, s.BaseColor, s.F0, s.Specular, s.Metallic, s.Roughness, &d, n)
	} else {
		addDirectional(dst, s.Normal, s.View, s.BaseColor, s.Metallic, s.Roughness, &d, n)
	}
	dst.Resize(n)
}
