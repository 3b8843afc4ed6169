package scene

import (
	"github.com/regress/regress/pbr"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/scene/internal/gltf"
	"github.com/regress/regress/shader"
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

// A frameState is what all the objects of a frame share.
type frameState struct {
	c *Case
	viewpoint
	size Size
	env  *pbr.Environment
	// toEnv turns the whole world, so that a shader's directions are the environment's with no matrix of its own.
	toEnv vec.Mat4
}

// An object is what one draw of the user's shaders shows.
type object struct {
	*frameState
	part     gltf.Part
	material gltf.Material // as the case misreads it
	maps     partSamplers
	pattern  *sampler.Sampler
}

// toClipSpace takes our clip space, which is Vulkan's, to each API's.
var toClipSpace = [...]vec.Mat4{
	shader.Vulkan:   vec.Identity(),
	shader.OpenGL:   {{X: 1}, {Y: -1}, {Z: 2, W: -1}, {W: 1}},
	shader.Direct3D: {{X: 1}, {Y: -1}, {Z: 1}, {W: 1}},
}

func (o *object) model() vec.Mat4      { return o.toEnv.Mul(o.part.World) }
func (o *object) viewMatrix() vec.Mat4 { return o.view.Mul(o.toEnv.Transpose()) }
func (o *object) modelView() vec.Mat4  { return o.view.Mul(o.part.World) }

func (o *object) inverseView() vec.Mat4 {
	turn := o.view
	turn[0].W, turn[1].W, turn[2].W = 0, 0, 0
	return o.toEnv.Mul(vec.Translation(o.eye)).Mul(turn.Transpose())
}

// normalMatrix is the inverse transpose.
func normalMatrix(m vec.Mat4) vec.Mat4 {
	cofactors, determinant := m.Cofactors()
	if determinant == 0 {
		return cofactors
	}
	k := 1 / determinant
	return vec.Scaling(vec.V3(k, k, k)).Mul(cofactors)
}

func (o *object) uvMatrix() vec.Mat4 {
	m := vec.Identity()
	if base := o.material.Maps[gltf.BaseColor]; base != nil {
		m[0], m[1] = base.Transform[0].Vec4(0), base.Transform[1].Vec4(0)
	}
	return m
}

func (o *object) isOrthographic() float32 {
	if o.orthographic {
		return 1
	}
	return 0
}

func (o *object) alphaCutoff() float32 {
	if o.material.Alpha != gltf.Mask {
		return 0
	}
	return o.material.AlphaCutoff
}

// readFactors returns a material whose factors have been through [Material.Read].
func (m *Material) readFactors(stack *span.Stack, material gltf.Material) gltf.Material {
	defer stack.Release(stack.Mark())
	s := m.Read(stack, pbr.Surface{
		Normal: stack.Vec3().Set(vec.Vec3{}), BaseColor: stack.Vec3().Set(material.BaseColor.XYZ()),
		Metallic: stack.Uniform(material.Metallic), Roughness: stack.Uniform(material.Roughness),
	})
	material.BaseColor = s.BaseColor.At(0).Vec4(material.BaseColor.W)
	material.Metallic, material.Roughness = s.Metallic.At(0), s.Roughness.At(0)
	return material
}
