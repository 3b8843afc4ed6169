package scene

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/regress/regress/internal/config"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/scene/internal/gltf"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// A Map is what one of a shader's textures is given: a name such as "radiance", "dfg" or "base_color", a
// texture's file, or a built-in texture.
type Map string

// UnmarshalText refuses a name that is unknown.
func (m *Map) UnmarshalText(text []byte) error {
	*m = Map(text)
	_, err := m.name()
	return err
}

var materialMaps = map[string]gltf.Slot{
	"base_color": gltf.BaseColor, "emissive": gltf.Emissive, "metallic_roughness": gltf.MetallicRoughness,
	"normal": gltf.Normal, "occlusion": gltf.Occlusion,
}

const (
	radianceName   = "radiance"
	irradianceName = "irradiance"
	patternName    = "pattern"
)

// name is empty for a file or a built-in texture.
func (m Map) name() (string, error) {
	if filepath.Ext(string(m)) != "" || strings.HasPrefix(string(m), config.BuiltIn) {
		return "", nil
	}
	names := append(slices.Sorted(maps.Keys(materialMaps)), radianceName, irradianceName, dfgName, patternName)
	return pickName(names, string(m))
}

// sampler returns the object's own map, or else a texture that is bound once and shared by all objects.
func (d *shaderDrawer) sampler(m Map, o *object) (s *sampler.Sampler, err error) {
	name, err := m.name()
	if err != nil {
		return nil, err
	}
	if slot, isMaterials := materialMaps[name]; isMaterials && o.maps[slot] != nil {
		return o.maps[slot], nil
	}
	if d.shared[m] == nil {
		d.shared[m], err = d.bindShared(name, string(m), o)
	}
	return d.shared[m], err
}

func (d *shaderDrawer) bindShared(name, file string, o *object) (*sampler.Sampler, error) {
	c, b := o.c, d.binder
	switch name {
	case "":
		t, err := d.renderer.texture(file)
		if err != nil {
			return nil, err
		}
		return b.upload(t, c.Samplers.Material, 0)
	case radianceName:
		return b.bindBaked(envName, o.env.Radiance, c.Samplers.Env)
	case irradianceName:
		return b.bindBaked(irradianceName, o.env.Irradiance, oneLevel)
	case dfgName:
		table, err := d.renderer.table(c)
		if err != nil {
			return nil, err
		}
		return b.bindBaked(dfgName, table, c.Samplers.DFG)
	case patternName:
		if o.pattern == nil {
			return nil, fmt.Errorf("only a test pattern has the texture %q", patternName)
		}
		return o.pattern, nil
	}
	return neutralMap(materialMaps[name], c.Profile)
}

// neutralMap stands in for one that a material lacks, as it does in an engine.
func neutralMap(slot gltf.Slot, profile sampler.Profile) (*sampler.Sampler, error) {
	texel := white
	if slot == gltf.Normal {
		texel = vec.V4(0.5, 0.5, 1, 1)
	}
	image := texture.Paint(1, 1, func(_, _ int) vec.Vec4 { return texel })
	t, err := texture.New(texture.Format{Layout: texture.RGBA32F}, []*texture.Image{image})
	if err != nil {
		return nil, err
	}
	return sampler.Bind(t, sampler.State{Min: sampler.Nearest, Mag: sampler.Nearest, Mip: sampler.MipNone}, profile)
}
