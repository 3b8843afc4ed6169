package scene

import (
	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/pbr"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/span"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// Material says how a shader gets its inputs wrong, in the order of its fields. The zero value gets them right.
type Material struct {
	SwapMetallicRoughness bool          `key:"swap_metallic_roughness"`
	SRGBData              bool          `key:"srgb_data"` // metallic and roughness are decoded as sRGB
	InvertRoughness       bool          `key:"invert_roughness"`
	RoughnessPower        float32       `key:"roughness_power" range:"0 20" zero:"1 changes nothing"`
	MaxRoughness          sampler.Limit `key:"max_roughness"`
	NoMetallic            bool          `key:"no_metallic"`
	Channels              Channels      `key:"channels"` // of the base colour
	NormalLength          float32       `key:"normal_length" range:"0 100" zero:"1 changes nothing"`
}

// Read returns a surface as the shader takes it. What it changes is lent by the stack.
func (m *Material) Read(stack *span.Stack, s pbr.Surface) pbr.Surface {
	if m.SwapMetallicRoughness {
		s.Metallic, s.Roughness = s.Roughness, s.Metallic
	}
	if m.SRGBData {
		s.Metallic = stack.Float().Map(s.Metallic, texture.SRGB.Decode)
		s.Roughness = stack.Float().Map(s.Roughness, texture.SRGB.Decode)
	}
	if m.InvertRoughness {
		s.Roughness = stack.Float().Affine(s.Roughness, -1, 1)
	}
	if power := m.RoughnessPower; power != 0 {
		s.Roughness = stack.Float().Map(s.Roughness, func(r float32) float32 { return vec.Pow(r, power) })
	}
	if m.MaxRoughness != (sampler.Limit{}) {
		s.Roughness = stack.Float().Clamp(s.Roughness, 0, max(m.MaxRoughness.Value(), 0))
	}
	if m.NoMetallic {
		s.Metallic = stack.Uniform(0)
	}
	if m.Channels != RGB {
		swapped := stack.Vec3()
		for c, from := range m.Channels.Sources() {
			swapped[c].Copy(&s.BaseColor[from])
		}
		s.BaseColor = swapped
	}
	if m.NormalLength != 0 {
		s.Normal = stack.Vec3().Scale(s.Normal, stack.Uniform(m.NormalLength))
	}
	return s
}

// Channels is an order of red, green and blue.
type Channels uint8

// RGB is the right order.
const RGB Channels = 0

var channelNames = enum.Names[Channels]{"rgb", "bgr", "grb", "rbg", "gbr", "brg"}

func (c Channels) String() string { return channelNames.Name(c) }

// UnmarshalText reads an order such as "bgr".
func (c *Channels) UnmarshalText(text []byte) error { return channelNames.Parse(c, text) }

// Sources returns the channel that each of red, green and blue is taken from.
func (c Channels) Sources() [3]int {
	return [...][3]int{{0, 1, 2}, {2, 1, 0}, {1, 0, 2}, {0, 2, 1}, {1, 2, 0}, {2, 0, 1}}[c]
}
