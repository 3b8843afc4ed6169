package texture

import (
	"fmt"
	"slices"
	"strings"

	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/texture/internal/astc"
	"github.com/regress/regress/texture/internal/bc"
	"github.com/regress/regress/texture/internal/etc"
	"github.com/regress/regress/texture/internal/pvrtc"
	"github.com/regress/regress/vec"
)

// astcBlocks are the 2D footprints, in the order in which every API numbers them.
var astcBlocks = [...][2]int{
	{4, 4}, {5, 4}, {5, 5}, {6, 5}, {6, 6}, {8, 5}, {8, 6},
	{8, 8}, {10, 5}, {10, 6}, {10, 8}, {10, 10}, {12, 10}, {12, 12},
}

// hdrSuffix ends the name of an ASTC layout that is decoded with the HDR profile.
const hdrSuffix = "hdr"

func astcLayout(width, height int) Layout { return Layout(fmt.Sprintf("astc%dx%d", width, height)) }

func (f Format) isPVRTC() bool { return strings.HasPrefix(string(f.Layout), "pvrtc") }

type blockDecoder func(dst []vec.Vec4, block []byte, format Format, rules Rules)

// sameEverywhere adapts a decoder that depends on neither the format nor the device.
func sameEverywhere(decode func([]vec.Vec4, []byte)) blockDecoder {
	return func(dst []vec.Vec4, block []byte, _ Format, _ Rules) { decode(dst, block) }
}

func blockLayouts() map[Layout]layout {
	s3tc := func(decode func([]vec.Vec4, []byte, bc.Rounding)) blockDecoder {
		return func(dst []vec.Vec4, block []byte, _ Format, rules Rules) {
			if rules.NVIDIAS3TC {
				decode(dst, block, bc.NVIDIA)
			} else {
				decode(dst, block, bc.Exact)
			}
		}
	}
	all := map[Layout]layout{
		"bc1":       blocks(4, 4, 8, 3, Unorm8, s3tc(bc.DecodeBC1)).encodedBy(bc.EncodeBC1),
		"bc1a":      blocks(4, 4, 8, 4, Unorm8, s3tc(bc.DecodeBC1A)).encodedBy(bc.EncodeBC1A),
		"bc2":       blocks(4, 4, 16, 4, Unorm8, s3tc(bc.DecodeBC2)),
		"bc3":       blocks(4, 4, 16, 4, Unorm8, s3tc(bc.DecodeBC3)).encodedBy(bc.EncodeBC3),
		"bc7":       blocks(4, 4, 16, 4, Unorm8, sameEverywhere(bc.DecodeBC7)).encodedBy(bc.EncodeBC7),
		"etc1":      blocks(4, 4, 8, 3, Unorm8, sameEverywhere(etc.DecodeRGB)),
		"etc2rgb":   blocks(4, 4, 8, 3, Unorm8, sameEverywhere(etc.DecodeRGB)),
		"etc2rgba1": blocks(4, 4, 8, 4, Unorm8, sameEverywhere(etc.DecodeRGBA1)),
		"etc2rgba":  blocks(4, 4, 16, 4, Unorm8, sameEverywhere(etc.DecodeRGBA)),
		"pvrtc2":    pvrtcLayout(2, 3),
		"pvrtc2a":   pvrtcLayout(2, 4),
		"pvrtc4":    pvrtcLayout(4, 3),
		"pvrtc4a":   pvrtcLayout(4, 4),
	}
	for suffix, precision := range map[Layout]Precision{"": Unorm16, "s": Snorm} {
		signed := func(decode func([]vec.Vec4, []byte, bool)) blockDecoder {
			return func(dst []vec.Vec4, block []byte, _ Format, _ Rules) { decode(dst, block, precision == Snorm) }
		}
		all["bc4"+suffix] = blocks(4, 4, 8, 1, precision, signed(bc.DecodeBC4))
		all["bc5"+suffix] = blocks(4, 4, 16, 2, precision, signed(bc.DecodeBC5))
		all["bc6h"+suffix] = blocks(4, 4, 16, 3, Half, signed(bc.DecodeBC6H))
		all["eacr11"+suffix] = blocks(4, 4, 8, 1, precision, signed(etc.DecodeR11))
		all["eacrg11"+suffix] = blocks(4, 4, 16, 2, precision, signed(etc.DecodeRG11))
	}
	for _, size := range astcBlocks {
		width, height := size[0], size[1]
		ldr := func(dst []vec.Vec4, block []byte, format Format, _ Rules) {
			if format.SRGB {
				astc.Decode(dst, block, width, height, astc.SRGB)
			} else {
				astc.Decode(dst, block, width, height, astc.LDR)
			}
		}
		hdr := func(dst []vec.Vec4, block []byte, _ Format, _ Rules) {
			astc.Decode(dst, block, width, height, astc.HDR)
		}
		name := astcLayout(width, height)
		all[name] = blocks(width, height, 16, 4, Unorm8, ldr)
		all[name+hdrSuffix] = blocks(width, height, 16, 4, Half, hdr)
	}
	return all
}

func blocks(width, height, bytes, channels int, precision Precision, decode blockDecoder) layout {
	return layout{width, height, bytes, channels, precision, func(dst *Image, s Surface, top int, rules Rules) {
		texels, data := make([]vec.Vec4, width*height), s.Data[s.Format.Bytes(s.Width, top):]
		for y := 0; y < dst.Height; y += height {
			for x := 0; x < dst.Width; x, data = x+width, data[bytes:] {
				decode(texels, data[:bytes], s.Format, rules)
				for row := range min(height, dst.Height-y) {
					copy(dst.Row(y + row)[x:], texels[row*width:][:width])
				}
			}
		}
	}, nil}
}

// encodedBy gives a 4 x 4 layout an encoder. Blocks past the edge repeat the last texels.
func (l layout) encodedBy(encode func(block []byte, src []vec.Vec4)) layout {
	l.encode = func(dst []byte, src *Image) {
		across := ceilDiv(src.Width, 4)
		parallel.For(ceilDiv(src.Height, 4), func(y int) {
			var texels [16]vec.Vec4
			for x := range across {
				for i := range texels {
					texels[i] = src.At(min(4*x+i%4, src.Width-1), min(4*y+i/4, src.Height-1))
				}
				encode(dst[(y*across+x)*l.blockBytes:][:l.blockBytes], texels[:])
			}
		})
	}
	return l
}

func pvrtcLayout(bits, channels int) layout {
	return layout{16 / bits, 4, 8, channels, Unorm8, func(dst *Image, s Surface, top int, _ Rules) {
		for y := range min(dst.Height, s.Height-top) {
			pvrtc.DecodeRow(dst.Row(y), s.Data, s.Width, s.Height, top+y, bits)
		}
		if channels == 3 {
			for i := range dst.Pix {
				dst.Pix[i].W = 1
			}
		}
	}, nil}
}

// detectHDR is for containers that have one name for both of ASTC's profiles.
func (t *Texture) detectHDR() {
	l, hasHDR := layouts[t.Format.Layout+hdrSuffix]
	if !hasHDR || t.Format.SRGB {
		return
	}
	for block := range slices.Chunk(t.Levels[0], l.blockBytes) {
		if astc.IsHDR(block, l.blockWidth, l.blockHeight) {
			t.Format.Layout += hdrSuffix
			return
		}
	}
}
