package gltf

import (
	"cmp"
	"fmt"

	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/vec"
)

var defaultMaterial = Material{BaseColor: vec.V4(1, 1, 1, 1), Metallic: 1, Roughness: 1}

func (r *reader) readMaterial(source *material) (*Material, error) {
	pbr, specular := &source.PBRMetallicRoughness, &source.Extensions.Specular
	m := &Material{
		BaseColor: v4(or(pbr.BaseColorFactor, [4]float32{1, 1, 1, 1})),
		Metallic:  or(pbr.MetallicFactor, 1), Roughness: or(pbr.RoughnessFactor, 1),
		Emissive:          v3(source.EmissiveFactor).Scale(or(source.Extensions.Emissive.EmissiveStrength, 1)),
		NormalScale:       or(or(source.NormalTexture, textureInfo{}).Scale, 1),
		OcclusionStrength: or(or(source.OcclusionTexture, textureInfo{}).Strength, 1),
		AlphaCutoff:       or(source.AlphaCutoff, 0.5),
		DoubleSided:       source.DoubleSided, Unlit: source.Extensions.Unlit != nil,
		Dielectric: source.dielectric(),
	}
	if source.AlphaMode != "" {
		modes := enum.Names[AlphaMode]{"OPAQUE", "MASK", "BLEND"}
		if err := modes.Parse(&m.Alpha, []byte(source.AlphaMode)); err != nil {
			return nil, fmt.Errorf("alphaMode: %w", err)
		}
	}
	for slot, info := range [slots]*textureInfo{
		BaseColor: pbr.BaseColorTexture, Emissive: source.EmissiveTexture,
		MetallicRoughness: pbr.MetallicRoughnessTexture,
		Normal:            source.NormalTexture, Occlusion: source.OcclusionTexture,
		Specular: specular.SpecularTexture, SpecularColor: specular.SpecularColorTexture,
	} {
		if info == nil || m.Unlit && Slot(slot) != BaseColor {
			continue
		}
		var err error
		if m.Maps[slot], err = r.readMap(info); err != nil {
			return nil, fmt.Errorf("the %v texture: %w", Slot(slot), err)
		}
	}
	return m, nil
}

// dielectric is nil if the extensions say nothing but their defaults, as many exporters have them do.
func (m *material) dielectric() *Dielectric {
	const usualIOR = 1.5
	specular, white := &m.Extensions.Specular, [3]float32{1, 1, 1}
	ior := max(or(m.Extensions.IOR.IOR, usualIOR), 0) // 0 stands for infinity, and gives the same F0
	weight, colour := or(specular.SpecularFactor, 1), or(specular.SpecularColorFactor, white)
	textured := specular.SpecularTexture != nil || specular.SpecularColorTexture != nil
	if ior == usualIOR && weight == 1 && colour == white && !textured {
		return nil
	}
	root := (ior - 1) / (ior + 1)
	return &Dielectric{F0: v3(colour).Scale(float32(root * root)), Specular: weight}
}

func (r *reader) readMap(info *textureInfo) (*Map, error) {
	source, err := at(r.Textures, "textures", info.Index)
	if err != nil {
		return nil, err
	}
	image := cmp.Or(source.Extensions.Basis.Source, source.Extensions.WebP.Source, source.Source)
	if image == nil {
		r.warn(fmt.Sprintf("textures[%d] has no image, and is ignored", info.Index))
		return nil, nil
	}
	transform := &info.Extensions.Transform
	sin, cos := vec.SinCos(transform.Rotation)
	scale := or(transform.Scale, [2]float32{1, 1})
	m := &Map{UVSet: or(transform.TexCoord, info.TexCoord), Transform: [2]vec.Vec3{
		vec.V3(cos*scale[0], sin*scale[1], transform.Offset[0]),
		vec.V3(-sin*scale[0], cos*scale[1], transform.Offset[1]),
	}}
	if m.UVSet < 0 || m.UVSet >= maxUVSets {
		return nil, fmt.Errorf("texCoord %d is outside the limits of 0 to %d", m.UVSet, maxUVSets-1)
	}
	if m.Texture, err = r.findImage(*image); err != nil {
		return nil, err
	}
	m.Name = r.Images[*image].name(fmt.Sprintf("images[%d]", *image))
	if source.Sampler == nil {
		return m, nil
	}
	s, err := at(r.Samplers, "samplers", *source.Sampler)
	if err == nil {
		m.State, err = sampler.FromGL(s.MinFilter, s.MagFilter, s.WrapS, s.WrapT)
	}
	return m, err
}
