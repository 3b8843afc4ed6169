package pbr

import (
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

// dielectricF0 is the reflectance at normal incidence for an index of 1.5.
const dielectricF0 = 0.04

// A Surface is a span of points to light, with glTF's metallic-roughness material.
type Surface struct {
	Normal, View        *span.Vec3 // unit vectors; View points at the eye
	BaseColor           *span.Vec3 // linear
	Metallic, Roughness *span.Float

	// F0 is what the dielectric reflects at normal incidence, from 0 to 1, and Specular is the weight of its
	// reflection at every angle, as in glTF's KHR_materials_specular. If they are nil, they are 0.04 and 1.
	F0       *span.Vec3
	Specular *span.Float

	Position *span.Vec3 // only [Lights] need it
}

// len returns the number of lanes, or 0 if all is uniform.
func (s *Surface) len() int {
	n := max(s.Normal.Len(), s.View.Len(), s.BaseColor.Len(), s.Metallic.Len(), s.Roughness.Len())
	if s.F0 != nil {
		n = max(n, s.F0.Len())
	}
	if s.Specular != nil {
		n = max(n, s.Specular.Len())
	}
	return n
}

func (s *Surface) hasOwnDielectric() bool { return s.F0 != nil || s.Specular != nil }

// completed returns the surface with an F0 and a Specular, which the stack may lend.
func (s Surface) completed(stack *span.Stack) Surface {
	s.check()
	if s.F0 == nil {
		s.F0 = stack.Vec3().Set(vec.V3(dielectricF0, dielectricF0, dielectricF0))
	}
	if s.Specular == nil {
		s.Specular = stack.Uniform(1)
	}
	return s
}

func (s *Surface) check() {
	need(s.Normal != nil, "Surface", "Normal")
	need(s.View != nil, "Surface", "View")
	need(s.BaseColor != nil, "Surface", "BaseColor")
	need(s.Metallic != nil, "Surface", "Metallic")
	need(s.Roughness != nil, "Surface", "Roughness")
}
