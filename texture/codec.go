package texture

import (
	"fmt"
	"math"
	"sync"

	"github.com/regress/regress/internal/quantize"
	"github.com/regress/regress/vec"
)

// A Codec reads and writes single texels of an uncompressed format, without allocating.
//
// Channels are the bits of float32s, in linear light, or of 32-bit integers if the format is an integer one.
// Missing colours read 0, and missing alpha 1. A format with depth or stencil has the depth's float32 in
// channel 0 and the stencil's integer in channel 1, and Write replaces both. Write rounds to the nearest
// value that the format holds, so a finite value stays finite.
type Codec struct {
	Size  int // of a texel, in bytes
	Read  func(src []byte) [4]uint32
	Write func(dst []byte, texel [4]uint32)
}

// Codec returns the format's codec. A compressed format has none.
func (f Format) Codec() (Codec, error) {
	switch _, known := layouts[f.Layout]; {
	case !known:
		return Codec{}, fmt.Errorf("unknown texel format %q", f.Layout)
	case f.Compressed():
		return Codec{}, fmt.Errorf("%v is compressed, so its texels cannot be read or written one at a time", f)
	case f.Layout == stencilAlone:
		return depthLayout{bytes: 1, precision: Float, stencil: bitField{'s', 0, 8}}.codec(), nil
	case f.HasDepth():
		return depthLayouts[f.Layout].codec(), nil
	case f.Integer():
		return integerLayouts[f.Layout].codec(), nil
	}
	return f.colourCodec(), nil
}

var srgbCodes = sync.OnceValue(func() *quantize.Table { return quantize.New(SRGB.Threshold) })

// roundToSRGB8 encodes a colour as the nearest 8-bit codes, over 255.
func roundToSRGB8(t vec.Vec4) vec.Vec4 {
	codes := srgbCodes()
	return vec.V4(unorm8[codes.Code(t.X)], unorm8[codes.Code(t.Y)], unorm8[codes.Code(t.Z)], t.W)
}

func (f Format) colourCodec() Codec {
	l := colourLayouts[f.Layout]
	encode := func(t vec.Vec4) vec.Vec4 { return t }
	switch {
	case f.Packing != Unpacked:
		encode = f.Packing.pack
	case f.SRGB && l.precision == Unorm8 && len(f.Layout.fields()) < 2: // a byte for each channel
		encode = roundToSRGB8
	case f.SRGB:
		encode = SRGB.EncodeColor
	case f.Layout == R11G11B10F:
		l = perWord(4, 3, Half, decodeR11G11B10F, keepingSpecials)
	}
	bits, float := math.Float32bits, math.Float32frombits
	return Codec{
		Size: l.bytes,
		Read: func(src []byte) [4]uint32 {
			t := f.Light(l.read(src), SRGB)
			return [4]uint32{bits(t.X), bits(t.Y), bits(t.Z), bits(t.W)}
		},
		Write: func(dst []byte, t [4]uint32) {
			l.write(dst, encode(vec.V4(float(t[0]), float(t[1]), float(t[2]), float(t[3]))))
		},
	}
}

// keepingSpecials is encodeR11G11B10F for a GPU, which stores infinity and NaN as they are.
func keepingSpecials(texel vec.Vec4) uint32 {
	word := encodeR11G11B10F(texel)
	for c, f := range [...]bitField{{'r', 0, 11}, {'g', 11, 11}, {'b', 22, 10}} {
		all, exponent := uint32(1)<<f.bits-1, uint32(31)<<(f.bits-5)
		if x := texel.Array()[c]; math.IsNaN(float64(x)) {
			word |= all << f.shift
		} else if x > math.MaxFloat32 {
			word = word&^(all<<f.shift) | exponent<<f.shift
		}
	}
	return word
}

func (n integerLayout) codec() Codec {
	size := n.bytes()
	return Codec{
		Size: size,
		Read: func(src []byte) [4]uint32 {
			t := n.read(src)
			return [4]uint32{uint32(t[0]), uint32(t[1]), uint32(t[2]), uint32(t[3])}
		},
		Write: func(dst []byte, texel [4]uint32) {
			var whole [4]int64
			for c, bits := range texel {
				whole[c] = int64(bits)
				if n.signed {
					whole[c] = int64(int32(bits))
				}
			}
			clear(dst[:size])
			n.write(dst, whole)
		},
	}
}

func (d depthLayout) codec() Codec {
	top := uint32(1<<d.depth.bits - 1)
	return Codec{
		Size: d.bytes,
		Read: func(src []byte) [4]uint32 {
			depth := d.depth.read(src)
			if d.precision != Float {
				depth = math.Float32bits(float32(depth) / float32(top))
			}
			return [4]uint32{depth, d.stencil.read(src), 0, math.Float32bits(1)}
		},
		Write: func(dst []byte, texel [4]uint32) {
			depth := texel[0]
			if d.precision != Float {
				depth = toUnorm(math.Float32frombits(depth), top)
			}
			clear(dst[:d.bytes])
			d.depth.write(dst, depth)
			d.stencil.write(dst, texel[1])
		},
	}
}
