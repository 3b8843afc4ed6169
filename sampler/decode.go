package sampler

import (
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// storedRules give texels as the device decompresses them.
func (p *Profile) storedRules() texture.Rules {
	return texture.Rules{Stored: true, NVIDIAS3TC: p.Arithmetic == NVIDIA}
}

func (s *Sampler) decodeStored() [][]*texture.Image {
	levels := make([][]*texture.Image, len(s.texture.Levels))
	for level := range levels {
		for i := range s.texture.Surfaces(level) {
			levels[level] = append(levels[level], s.texture.Surface(level, i).Decode(s.profile.storedRules()))
		}
	}
	return levels
}

// filtered is the format as the filter sees it: plain, if a shader decodes the result.
func (s *Sampler) filtered() texture.Format {
	if s.profile.DecodeLast {
		return texture.Format{Layout: s.texture.Format.Layout}
	}
	return s.texture.Format
}

// decode turns a stored texel into the value that is filtered.
func (s *Sampler) decode(stored vec.Vec4) vec.Vec4 { return s.profile.light(stored, s.filtered()) }

// finish does any decoding that comes after the filter.
func (s *Sampler) finish(filtered vec.Vec4) vec.Vec4 {
	if s.profile.DecodeLast {
		return s.texture.Format.Light(filtered, s.profile.Curve)
	}
	return filtered
}

// inHardware reports whether the texture unit's own sRGB decoder is used.
func (p *Profile) inHardware(format texture.Format) bool {
	return format.SRGB && format.Packing == texture.Unpacked && p.Curve == texture.SRGB &&
		format.Precision() == texture.Unorm8
}

func (p *Profile) light(stored vec.Vec4, format texture.Format) vec.Vec4 {
	switch {
	case p.PolynomialSRGB && p.inHardware(format):
		return mapColor(stored, polynomialSRGB)
	case p.Arithmetic == NVIDIA && p.inHardware(format):
		return mapColor(stored, func(x float32) float32 { return nvidiaSRGB()[code(x)].value })
	}
	return format.Light(stored, p.Curve)
}

// GenerateMips completes a texture's chain as the profile's driver would.
func (p Profile) GenerateMips(t *texture.Texture) (*texture.Texture, error) {
	if t == nil {
		return nil, errNoTexture
	}
	p.Curve = texture.SRGB // whatever the shader does later
	return t.WithMips(texture.MipOptions{
		Downsampler: p.Mips, Encoded: p.EncodedMips,
		Decode: func(stored vec.Vec4) vec.Vec4 { return p.light(stored, t.Format) },
	})
}

func mapColor(texel vec.Vec4, f func(float32) float32) vec.Vec4 {
	return vec.V4(f(texel.X), f(texel.Y), f(texel.Z), texel.W)
}

func code(x float32) uint8 { return uint8(float32(vec.Clamp(x, 0, 1)*255) + 0.5) }

// polynomialSRGB is llvmpipe's approximation.
func polynomialSRGB(x float32) float32 {
	if code(x) <= 15 {
		return x / 12.6
	}
	return float32(x*(float32(x*(float32(x*0.3012)+0.6935))+0.003)) + 0.0023
}

func (s *Sampler) borderTexel() Texel {
	format := s.filtered()
	colour := format.Limit(s.state.Border)
	if s.profile.Arithmetic == NVIDIA && format.Integer() {
		colour = nvidiaIntegerBorder(s.state.Border, format)
	} else if s.profile.Arithmetic == NVIDIA {
		stored := nvidiaBorder(colour, format)
		return Texel{Border: true, Stored: stored, Decoded: s.decode(stored)}
	}
	return Texel{Border: true, Stored: colour, Decoded: colour}
}
