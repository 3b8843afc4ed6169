// Package astc decodes two-dimensional ASTC blocks of low and high dynamic range.
//
// Titles in quotes are sections of the ASTC chapter of the Khronos Data Format
// Specification. Three-dimensional blocks and decode_rgb9e5 are left out.
package astc

import (
	"slices"

	"github.com/regress/regress/vec"
)

// A Profile is what the specification calls an operation mode. It belongs to a
// whole texture, and no block records it.
type Profile uint8

const (
	// LDR gives 8-bit codes over 255, as decode_unorm8 does. Illegal blocks and
	// texels of high dynamic range are opaque magenta.
	LDR Profile = iota
	// SRGB is LDR with the rounding of sRGB formats. The curve is not undone.
	SRGB
	// HDR gives float16 values. For illegal blocks the specification allows
	// magenta or four NaNs; they are NaNs here, as in astcenc.
	HDR
)

const (
	maxSide       = 12
	maxTexels     = maxSide * maxSide
	maxPartitions = 4
)

// Decode writes the width x height texels of a 16-byte block to dst, in reading
// order. The footprint is one of the format's, from 4 x 4 to 12 x 12.
func Decode(dst []vec.Vec4, block []byte, width, height int, p Profile) {
	dst = dst[:width*height]
	b := load(block)
	if colour, hdr, ok := voidExtent(b); ok {
		fill(dst, p.constant(colour, hdr))
		return
	}
	l, ok := parseLayout(b, width, height)
	if !ok {
		fill(dst, p.errorColour())
		return
	}

	var (
		lines      [maxPartitions]line
		partitions [maxTexels]uint8
		weights    [2][maxTexels]uint8
	)
	l.readLines(&lines, b, p)
	l.grid.readWeights(&weights, b, width, height)
	if l.partitions > 1 {
		partition(&partitions, l.partitions, l.seed, width, height)
	}
	for i := range dst {
		w := int(weights[0][i])
		perChannel := rgba{w, w, w, w}
		if l.grid.planes == 2 {
			perChannel[l.secondPlane] = int(weights[1][i])
		}
		dst[i] = lines[partitions[i]].at(&perChannel, p)
	}
}

// IsHDR reports whether a block is legal and needs the HDR profile: it has an
// HDR endpoint mode, or is a void extent of float16 values.
func IsHDR(block []byte, width, height int) bool {
	b := load(block)
	if _, hdr, ok := voidExtent(b); ok {
		return hdr
	}
	l, ok := parseLayout(b, width, height)
	return ok && slices.ContainsFunc(l.modes[:l.partitions], endpointMode.isHDR)
}

func fill(dst []vec.Vec4, colour vec.Vec4) {
	for i := range dst {
		dst[i] = colour
	}
}
