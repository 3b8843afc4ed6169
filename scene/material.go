package scene

import (
	"slices"

	"github.com/regress/regress/pbr"
	"github.com/regress/regress/raster"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/scene/internal/gltf"
	"github.com/regress/regress/scene/internal/shade"
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

// A partShader shades one part of a model (glTF 2.0, §3.9). Its varyings are the
// mesh's attributes in world space, with the position taken from the eye. Those
// before firstVarying are left out.
type partShader struct {
	gltf.Part
	eye          *viewpoint
	lighting     *surfaceShader
	down         float32 // 1 if the framebuffer's y runs down the picture, else -1
	firstVarying int
	samplers     partSamplers
}

// draws returns one draw for each side that shows, the back first.
func (p *partShader) draws() (draws []raster.Draw) {
	normals, determinant := p.World.Cofactors()
	front, back := raster.CullBack, raster.CullFront
	handedness := float32(1)
	if determinant < 0 { // a mirrored node winds the other way
		front, back = back, front
		handedness = -1
	}
	// Normals are normalized later, so their matrix is scaled to keep them from overflowing or vanishing.
	if largest := max(normals[0].XYZ().Length(), normals[1].XYZ().Length(), normals[2].XYZ().Length()); largest > 0 {
		k := handedness / largest
		normals = vec.Scaling(vec.V3(k, k, k)).Mul(normals)
	}
	if p.Material.Unlit { // which reads neither the position nor the normal
		p.firstVarying = p.Normal + 3
	}
	textured := slices.ContainsFunc(p.samplers[:], func(s *sampler.Sampler) bool { return s != nil })
	d := raster.Draw{
		Mesh: &p.Mesh, Varyings: len(p.Mesh.Attributes) - p.firstVarying, Vertex: p.vertexShader(normals, handedness),
		Derivatives: p.Normal == 0 || p.lighting.engine.Rim != pbr.NoRim || textured,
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
		v.Position.Transform(clip, vec3At(v.Attributes, 0))
		if p.Material.Unlit {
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
	m := p.Material.Maps[slot]
	if p.UV[m.UVSet] == 0 {
		return f.Stack.Vec3().Set(vec.Vec3{})
	}
	uv := f.Varyings[p.UV[m.UVSet]-p.firstVarying:]
	return shade.Coordinates(f.Stack.Vec3(), &uv[0], &uv[1], &m.Transform)
}

// texel returns a slot's lookup, or white if it has no texture.
func (p *partShader) texel(f *raster.Fragments, slot gltf.Slot) *span.Vec4 {
	texel := f.Stack.Vec4()
	if p.samplers[slot] == nil {
		return texel.Set(white)
	}
	defer f.Stack.Release(f.Stack.Mark())
	p.samplers[slot].SampleQuads(f.Stack, texel, p.coordinates(f, slot))
	return texel
}

// shade takes the side as 1 for the front and -1 for the back.
func (p *partShader) shade(f *raster.Fragments, side float32) {
	m, stack, colour := p.Material, f.Stack, f.Color.XYZ()
	texel, base := p.texel(f, gltf.BaseColor), colour
	if !m.Unlit {
		base = stack.Vec3()
	}
	for c := range base {
		p.baseColor(f, &base[c], texel, c)
	}
	alpha := &f.Color[3]
	switch m.Alpha {
	case gltf.Opaque:
		alpha.Set(1)
	case gltf.Mask:
		p.baseColor(f, alpha, texel, 3)
		alpha.IfLess(alpha, stack.Uniform(m.AlphaCutoff), stack.Uniform(0), stack.Uniform(1))
	case gltf.Blend:
		p.baseColor(f, alpha, texel, 3)
	}
	if m.Unlit {
		return
	}

	s := pbr.Surface{BaseColor: base, View: p.view(f), Normal: p.normal(f, side), Position: vec3At(f.Varyings, 0)}
	packed := p.texel(f, gltf.MetallicRoughness)
	s.Roughness = stack.Float().Affine(&packed[1], m.Roughness, 0)
	s.Metallic = stack.Float().Affine(&packed[2], m.Metallic, 0)
	s.Metallic.Clamp(s.Metallic, 0, 1)
	if m.Dielectric != nil {
		s.F0, s.Specular = p.dielectric(f)
	}
	var open *span.Float
	if p.samplers[gltf.Occlusion] != nil {
		occlusion := p.texel(f, gltf.Occlusion)
		open = stack.Float().Affine(&occlusion[0], m.OcclusionStrength, 1-m.OcclusionStrength)
	}
	p.lighting.light(stack, colour, s, open)
	if m.Emissive != (vec.Vec3{}) {
		glow := stack.Vec3().Mul(p.texel(f, gltf.Emissive).XYZ(), stack.Vec3().Set(m.Emissive))
		colour.Add(colour, glow)
	}
}

// baseColor sets dst to channel c of the texel, times the material's factor and the vertices' colour.
func (p *partShader) baseColor(f *raster.Fragments, dst *span.Float, texel *span.Vec4, c int) {
	dst.Affine(&texel[c], p.Material.BaseColor.Array()[c], 0)
	if p.Color != 0 {
		dst.Mul(dst, &f.Varyings[p.Color-p.firstVarying+c])
	}
}

// dielectric follows KHR_materials_specular.
func (p *partShader) dielectric(f *raster.Fragments) (f0 *span.Vec3, specular *span.Float) {
	d := p.Material.Dielectric
	f0 = p.texel(f, gltf.SpecularColor).XYZ()
	for c, factor := range d.F0.Array() {
		f0[c].Affine(&f0[c], factor, 0)
		f0[c].Clamp(&f0[c], 0, 1)
	}
	specular = &p.texel(f, gltf.Specular)[3]
	specular.Affine(specular, d.Specular, 0)
	return f0, specular.Clamp(specular, 0, 1)
}

func (p *partShader) view(f *raster.Fragments) *span.Vec3 {
	if p.eye.orthographic {
		return f.Stack.Vec3().Set(p.eye.view[2].XYZ())
	}
	return shade.View(f.Stack.Vec3(), vec3At(f.Varyings, 0))
}

func (p *partShader) normal(f *raster.Fragments, side float32) *span.Vec3 {
	stack, normal, position := f.Stack, f.Stack.Vec3(), vec3At(f.Varyings, 0)
	defer stack.Release(stack.Mark())
	if p.Normal != 0 {
		normal.Normalize(vec3At(f.Varyings, p.Normal))
	} else { // the cross product faces the eye, so this is the front's normal
		shade.FlatNormal(normal, stack.Vec3().DDX(position), stack.Vec3().DDY(position), side*p.down)
	}
	if p.samplers[gltf.Normal] != nil {
		texel, scale := p.texel(f, gltf.Normal).XYZ(), p.Material.NormalScale
		if p.Tangent != 0 {
			shade.Bump(normal, texel, scale, (*span.Vec4)(f.Varyings[p.Tangent:]))
		} else {
			shade.BumpWithoutTangent(stack, normal, texel, scale, position, p.coordinates(f, gltf.Normal))
		}
	}
	if side != 1 {
		normal.Scale(normal, stack.Uniform(side))
	}
	return normal
}
