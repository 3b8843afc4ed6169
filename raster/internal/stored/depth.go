package stored

import (
	"encoding/binary"
	"image"
	"math"

	"github.com/regress/regress/raster/internal/scan"
	"github.com/regress/regress/texture"
)

// Stencils are one sample's stencil values in a tile.
type Stencils [tilePixels]uint8

// A DepthFormat is the format of a depth and stencil attachment. A tile holds its depths as its codec reads
// them, so they compare as their codes do.
type DepthFormat struct {
	HasDepth, HasStencil bool
	Steps                float32 // from 0 to 1 in fixed point, or 0 for floats

	layout texture.Layout
	codec  texture.Codec
}

const steps16, steps24 = 1<<16 - 1, 1<<24 - 1

var le = binary.LittleEndian

// NewDepthFormat takes a format that has depth or stencil, and its codec.
func NewDepthFormat(format texture.Format, codec texture.Codec) DepthFormat {
	f := DepthFormat{HasDepth: format.HasDepth(), HasStencil: format.HasStencil(), layout: format.Layout, codec: codec}
	switch format.Precision() {
	case texture.Unorm16:
		f.Steps = steps16
	case texture.Unorm24:
		f.Steps = steps24
	}
	return f
}

// Fill sets every pixel.
func (f *DepthFormat) Fill(depths *scan.Plane, stencils *Stencils, texel [4]uint32) {
	depth := math.Float32frombits(texel[0])
	if f.Steps != 0 {
		depth = rounded(depth, f.Steps)
	}
	depths.Fill(depth)
	stencils[0] = uint8(texel[1])
	repeat(stencils[:], 1)
}

// Load reads an area of a surface.
func (f *DepthFormat) Load(depths *scan.Plane, stencils *Stencils, s *texture.Surface, area image.Rectangle) {
	for y := range area.Dy() {
		src := row(s, f.codec.Size, area, y)
		depth, stencil := depths[y*tileSize:][:area.Dx()], stencils[y*tileSize:][:area.Dx()]
		switch f.layout {
		case "d32f":
			for x := range depth {
				depth[x] = math.Float32frombits(le.Uint32(src[4*x:]))
			}
		case "d16":
			for x := range depth {
				depth[x] = float32(le.Uint16(src[2*x:])) / steps16
			}
		case "d24s8":
			for x := range depth {
				word := le.Uint32(src[4*x:])
				depth[x], stencil[x] = float32(word&steps24)/steps24, uint8(word>>24)
			}
		default:
			for x := range depth {
				texel := f.codec.Read(src[x*f.codec.Size:])
				depth[x], stencil[x] = math.Float32frombits(texel[0]), uint8(texel[1])
			}
		}
	}
}

// Save is the reverse of Load.
func (f *DepthFormat) Save(depths *scan.Plane, stencils *Stencils, s *texture.Surface, area image.Rectangle) {
	for y := range area.Dy() {
		dst := row(s, f.codec.Size, area, y)
		depth, stencil := depths[y*tileSize:][:area.Dx()], stencils[y*tileSize:][:area.Dx()]
		switch f.layout {
		case "d32f":
			for x, z := range depth {
				le.PutUint32(dst[4*x:], math.Float32bits(z))
			}
		case "d16":
			for x, z := range depth {
				le.PutUint16(dst[2*x:], uint16(code(z, steps16)))
			}
		case "d24s8":
			for x, z := range depth {
				le.PutUint32(dst[4*x:], uint32(code(z, steps24))|uint32(stencil[x])<<24)
			}
		default:
			for x, z := range depth {
				f.codec.Write(dst[x*f.codec.Size:], [4]uint32{math.Float32bits(z), uint32(stencil[x])})
			}
		}
	}
}
