//go:build formula

package pbr

import (
	"math"

	"github.com/regress/regress/internal/lane"
	"github.com/regress/regress/vec"
)

// These are terms that several shaders share.

func square(x float32) float32 { return x * x }

func fourth(x float32) float32 { return square(square(x)) }

func grey(x float32) vec.Vec3 { return vec.V3(x, x, x) }

// log2 takes any number, as span.Float.Log2 does.
func log2(x float32) float32 { return lane.Log2(lane.Clamp(x, 0x1p-126, math.MaxFloat32)) }

// schlickWeight is (1 - cos)⁵, the weight w in F = mix(F0, 1, w).
func schlickWeight(cos float32) float32 {
	x := lane.Saturate(1 - cos)
	return x * fourth(x)
}

func greatest(v vec.Vec3) float32 { return lane.Max(lane.Max(v.X, v.Y), v.Z) }

// A dielectric reflects weight times mix(F0, 1, w), as in KHR_materials_specular.
type dielectric struct {
	f0     vec.Vec3
	weight float32
}

// withMetal returns the one reflector that stands for a mix of the dielectric and a metal.
func (d dielectric) withMetal(base vec.Vec3, metallic float32) dielectric {
	weight := vec.Lerp(d.weight, 1, metallic)
	return dielectric{d.f0.Lerp(base, metallic/lane.Max(weight, 1e-9)), weight}
}
