package scene

import (
	"slices"

	"github.com/regress/regress/pbr"
	"github.com/regress/regress/raster"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/scene/internal/gltf"
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

// A partShader shades one part of a model (glTF 2.0, §3.9). Its varyings are the
// mesh's attributes in world space, with the position taken from the eye. Those
// before firstVarying are left out.
type partShader struct {
	gltf.Part
	eye          *viewpoint
	lighting     *lighter
	down         float32 // 1 if the framebuffer's y runs down the picture, else -1
	firstVarying int
	samplers     [len(gltf.Material{}.Maps)]*sampler.Sampler
}

// draws returns one draw for each side that shows, the back first.
func (p *partShader) draws() (draws []raster.Draw) {
	normals, determinant := p.World.Cofactors()
	front, back, handedness := raster.CullBack, raster.CullFront, float32(1)
	if determinant < 0 { // a mirrored node winds the other way
		front, back, handedness = back, front, -1
	}
	if largest := max(normals[0].XYZ().Length(), normals[1].XYZ().Length(), normals[2].XYZ().Length()); largest > 0 {
		k := handedness / largest
		normals = vec.Scaling(vec.V3(k, k, k)).Mul(normals)
	}
	if p.Material.Unlit { // which reads neither the position nor the normal
		p.firstVarying = p.Normal + 3
	}
	d := raster.Draw{
		Mesh: &p.Mesh, Varyings: len(p.Mesh.Attributes) - p.firstVarying, Vertex: p.vertexShader(normals, handedness),
		Derivatives: p.Normal == 0 || p.lighting.engine.Rim != pbr.NoRim || slices.ContainsFunc(p.samplers[:], func(s *sampler.Sampler) bool { return s != nil }),
		Discards:    p.Material.Alpha == gltf.Mask,
	}
	if p.Material.Alpha == gltf.Blend {
		d.Blend, d.Depth = true, raster.DepthTestOnly
	}
	if p.Material.DoubleSided {
		d.Cull, d.Fragment = back, func(f *raster.Fragments) { p.shade(f, -1) }
		draws = append(draws, d)
	}
	d.Cull, d.Fragment = front, func(f *raster.Fragments) { p.shade(f, 1) }
	return append(draws, d)
}

func vec3At(spans []span.Float, start int) *span.Vec3 { return (*span.Vec3)(spans[start:]) }

func (p *partShader) vertexShader(normals vec.Mat4, handedness float32) raster.VertexShader {
	clip, fromEye := p.eye.projection.Mul(p.eye.view.Mul(p.World)), vec.Translation(p.eye.eye.Scale(-1)).Mul(p.World)
	tangents := p.World
	tangents[0].W, tangents[1].W, tangents[2].W = 0, 0, 0
	return func(v *raster.Vertices) {
		for i := range v.Varyings {
			v.Varyings[i].Copy(&v.Attributes[p.firstVarying+i])
		}
		if v.Position.Transform(clip, vec3At(v.Attributes, 0)); p.Material.Unlit {
			return
		}
		transform := func(start int, m vec.Mat4) *span.Vec3 {
			for c := range 3 {
				v.Varyings[start+c].Plane(vec3At(v.Attributes, start), m[c])
			}
			return vec3At(v.Varyings, start)
		}
		transform(0, fromEye)
		if p.Normal != 0 {
			vec3At(v.Varyings, p.Normal).Normalize(transform(p.Normal, normals))
		}
		if p.Tangent != 0 {
			vec3At(v.Varyings, p.Tangent).Normalize(transform(p.Tangent, tangents))
			v.Varyings[p.Tangent+3].Affine(&v.Attributes[p.Tangent+3], handedness, 0)
		}
	}
}

// coordinates returns where a slot's texture is read.
func (p *partShader) coordinates(f *raster.Fragments, slot gltf.Slot) *span.Vec3 {
	m, uv := p.Material.Maps[slot], f.Stack.Vec3().Set(vec.Vec3{})
	if start := p.UV[m.UVSet]; start != 0 {
		start -= p.firstVarying
		for c, row := range m.Transform {
			uv[c].MulAdd(&f.Varyings[start+1], uv[2].Set(row.Y), uv[c].Affine(&f.Varyings[start], row.X, row.Z))
		}
	}
	uv[2].Set(0)
	return uv
}

// texel returns a slot's lookup, or white if it has no texture.
func (p *partShader) texel(f *raster.Fragments, slot gltf.Slot) *span.Vec4 {
	texel := f.Stack.Vec4().Set(white)
	if s := p.samplers[slot]; s != nil {
		defer f.Stack.Release(f.Stack.Mark())
		s.SampleQuads(f.Stack, texel, p.coordinates(f, slot))
	}
	return texel
}

// shade takes the side as 1 for the front and -1 for the back.
func (p *partShader) shade(f *raster.Fragments, side float32) {
	m, stack, base := p.Material, f.Stack, p.texel(f, gltf.BaseColor)
	for c, factor := range m.BaseColor.Array() {
		if base[c].Affine(&base[c], factor, 0); p.Color != 0 {
			base[c].Mul(&base[c], &f.Varyings[p.Color-p.firstVarying+c])
		}
	}
	switch alpha := &f.Color[3]; m.Alpha {
	case gltf.Opaque:
		alpha.Set(1)
	case gltf.Mask:
		alpha.IfLess(&base[3], stack.Uniform(m.AlphaCutoff), stack.Uniform(0), stack.Uniform(1))
	case gltf.Blend:
		alpha.Copy(&base[3])
	}
	colour := f.Color.XYZ()
	if m.Unlit {
		colour.Scale(base.XYZ(), stack.Uniform(1))
		return
	}

	view := stack.Vec3().Set(p.eye.view[2].XYZ())
	if !p.eye.orthographic {
		view.Normalize(view.Scale(vec3At(f.Varyings, 0), stack.Uniform(-1)))
	}
	normal, packed := p.normal(f, side), p.texel(f, gltf.MetallicRoughness)
	metallic := packed[2].Clamp(packed[2].Affine(&packed[2], m.Metallic, 0), 0, 1)
	var open *span.Float
	if p.samplers[gltf.Occlusion] != nil {
		open = &p.texel(f, gltf.Occlusion)[0]
		open.Affine(open, m.OcclusionStrength, 1-m.OcclusionStrength)
	}
	p.lighting.light(stack, colour, pbr.Surface{
		Normal: normal, View: view, BaseColor: base.XYZ(), Metallic: metallic, Roughness: packed[1].Affine(&packed[1], m.Roughness, 0),
	}, open)
	if m.Emissive != (vec.Vec3{}) {
		glow := p.texel(f, gltf.Emissive).XYZ()
		colour.Add(colour, glow.Mul(glow, stack.Vec3().Set(m.Emissive)))
	}
}

func (p *partShader) normal(f *raster.Fragments, side float32) *span.Vec3 {
	stack, n := f.Stack, f.Stack.Vec3()
	defer stack.Release(stack.Mark())
	position, sign := vec3At(f.Varyings, 0), stack.Uniform(side)
	if p.Normal != 0 {
		n.Normalize(vec3At(f.Varyings, p.Normal))
	} else { // flat: from a normal that faces the eye
		n.Normalize(n.Cross(stack, stack.Vec3().Normalize(stack.Vec3().DDY(position)), stack.Vec3().Normalize(stack.Vec3().DDX(position))))
		n.Scale(n, stack.Uniform(side*p.down))
	}
	if p.samplers[gltf.Normal] != nil {
		tangent, bitangent := p.tangents(f, n)
		bump, scale := p.texel(f, gltf.Normal), p.Material.NormalScale
		n.Scale(n, bump[2].Affine(&bump[2], 2, -1))
		n.ScaleAdd(tangent, bump[0].Affine(&bump[0], 2*scale, -scale), n)
		n.Normalize(n.ScaleAdd(bitangent, bump[1].Affine(&bump[1], 2*scale, -scale), n))
	}
	return n.Scale(n, sign)
}

// tangents returns the directions in which a normal map's red and green point:
// the mesh's, or else those in which u grows and v shrinks.
func (p *partShader) tangents(f *raster.Fragments, n *span.Vec3) (tangent, bitangent *span.Vec3) {
	stack := f.Stack
	tangent, bitangent = stack.Vec3(), stack.Vec3()
	defer stack.Release(stack.Mark())
	if p.Tangent != 0 {
		bitangent.Cross(stack, n, tangent.Normalize(vec3At(f.Varyings, p.Tangent)))
		return tangent, bitangent.Scale(bitangent, &f.Varyings[p.Tangent+3])
	}
	position, uv := vec3At(f.Varyings, 0), p.coordinates(f, gltf.Normal)
	px, py, ux, uy := stack.Vec3().DDX(position), stack.Vec3().DDY(position), stack.Vec3().DDX(uv), stack.Vec3().DDY(uv)
	zero, one, minusOne, k, sign := stack.Uniform(0), stack.Uniform(1), stack.Uniform(-1), stack.Float(), stack.Float()
	sign.IfLess(sign.Mul(&ux[0], &uy[1]), k.Mul(&uy[0], &ux[1]), minusOne, one) // of the determinant
	along := func(dst *span.Vec3, c int) *span.Vec3 {                           // ∂p/∂u for c = 1, and -∂p/∂v for c = 0
		return dst.Scale(dst.ScaleAdd(py, k.Sub(zero, &ux[c]), dst.Scale(px, &uy[c])), sign)
	}
	along(tangent, 1)
	tangent.Normalize(tangent.ScaleAdd(n, k.Sub(zero, k.Dot(n, tangent)), tangent))
	up := along(stack.Vec3(), 0)
	bitangent.Cross(stack, n, tangent)
	return tangent, bitangent.Scale(bitangent, k.IfLess(k.Dot(bitangent, up), zero, minusOne, one))
}
