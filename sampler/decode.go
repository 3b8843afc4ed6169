package sampler

import (
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

func (s *Sampler) decodeStored() [][]*texture.Image {
	levels := make([][]*texture.Image, len(s.texture.Levels))
	for level := range levels {
		for i := range s.texture.Surfaces(level) {
			levels[level] = append(levels[level], s.texture.Surface(level, i).Decode(texture.AsStored))
		}
	}
	return levels
}

// decode turns a stored texel into the value that is filtered.
func (s *Sampler) decode(stored vec.Vec4) vec.Vec4 {
	if !s.texture.Format.SRGB || s.profile.DecodeLast {
		return stored
	}
	return s.profile.decodeSRGB(stored, s.texture.Format)
}

func (p *Profile) decodeSRGB(stored vec.Vec4, format texture.Format) vec.Vec4 {
	switch {
	case p.PolynomialSRGB:
		return mapColor(stored, polynomialSRGB)
	case p.Arithmetic == NVIDIA && format.Precision() == texture.Unorm8:
		return mapColor(stored, func(x float32) float32 { return nvidiaSRGB()[code(x)].value })
	}
	return texture.SRGB.DecodeColor(stored)
}

// GenerateMips completes a texture's chain as the profile's driver would.
func (p Profile) GenerateMips(t *texture.Texture) (*texture.Texture, error) {
	return t.WithMips(texture.MipOptions{Downsampler: p.Mips, Decode: func(stored vec.Vec4) vec.Vec4 { return p.decodeSRGB(stored, t.Format) }})
}

// finish does any decoding that comes after the filter.
func (s *Sampler) finish(filtered vec.Vec4) vec.Vec4 {
	if s.texture.Format.SRGB && s.profile.DecodeLast {
		return texture.SRGB.DecodeColor(filtered)
	}
	return filtered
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

// borderTexel gives the border colour the format's channels and range (OpenGL 4.6 §8.14.2).
func (s *Sampler) borderTexel() Texel {
	format, values := s.texture.Format, s.state.Border.Array()
	for c, missing := range [...]float32{0, 0, 0, 1} {
		switch {
		case c >= format.Channels():
			values[c] = missing
		case format.Precision() < texture.Snorm:
			values[c] = vec.Clamp(values[c], 0, 1)
		case format.Precision() == texture.Snorm:
			values[c] = vec.Clamp(values[c], -1, 1)
		}
	}
	colour := vec.V4(values[0], values[1], values[2], values[3])
	if s.profile.Arithmetic == NVIDIA {
		stored := nvidiaBorder(colour, format)
		return Texel{Border: true, Stored: stored, Decoded: s.decode(stored)}
	}
	return Texel{Border: true, Stored: colour, Decoded: colour}
}
