package astc

import (
	"math/bits"

	"github.com/x448/float16"

	"github.com/regress/regress/vec"
)

// A line holds the colours of a partition, between two 16-bit endpoints
// ("Weight Application").
type line struct {
	from, to    rgba
	logChannels int // how many of the first channels are logarithms: 0, 3 or 4
}

func newLine(mode endpointMode, v *[8]int, p Profile) (l line) {
	switch {
	case !mode.isHDR():
		l.from, l.to = ldrEndpoints(mode, v)
	case p != HDR: // only this partition is in error, not the block
		l.from = rgba{255, 0, 255, 255}
		l.to = l.from
	default:
		l.from, l.to = hdrEndpoints(mode, v)
		l.logChannels = 4
		if mode == hdrRGBWithLDRAlpha {
			l.logChannels = 3
		}
	}
	for c := range l.from {
		scale, offset := 257, 0
		if c < l.logChannels {
			scale = 16
		} else if p == SRGB {
			scale, offset = 256, 128
		}
		l.from[c], l.to[c] = l.from[c]*scale+offset, l.to[c]*scale+offset
	}
	return l
}

// at returns the colour at a weight from 0 to 64 for each channel.
func (l *line) at(weights *rgba, p Profile) vec.Vec4 {
	var colour rgba
	for c, w := range weights {
		colour[c] = (l.from[c]*(64-w) + l.to[c]*w + 32) >> 6
	}
	return p.texel(&colour, l.logChannels)
}

// constant returns the colour of a void extent.
func (p Profile) constant(colour rgba, hdr bool) vec.Vec4 {
	switch {
	case !hdr:
		return p.texel(&colour, 0)
	case p == HDR:
		return halves(colour)
	}
	return p.errorColour()
}

func (p Profile) errorColour() vec.Vec4 {
	if p == HDR {
		const nan = 0xFFFF // the pattern that the specification recommends
		return halves(grey(nan, nan))
	}
	return vec.V4(1, 0, 1, 1)
}

// texel converts a 16-bit colour to the profile's precision.
func (p Profile) texel(colour *rgba, logChannels int) vec.Vec4 {
	if p != HDR {
		code := func(c int) float32 { return float32(colour[c]>>8) / 255 }
		return vec.V4(code(0), code(1), code(2), code(3))
	}
	var half rgba
	for c, value := range colour {
		if c < logChannels {
			half[c] = halfFromLog(value)
		} else {
			half[c] = halfFromUnorm(value)
		}
	}
	return halves(half)
}

func halves(colour rgba) vec.Vec4 {
	half := func(c int) float32 { return float16.Frombits(uint16(colour[c])).Float32() }
	return vec.V4(half(0), half(1), half(2), half(3))
}

// halfFromLog bends the mantissa along three segments that approximate 2^x, and
// stops at the largest finite float16.
func halfFromLog(value int) int {
	exponent, m := value>>11, value&0x7FF
	mantissa := max(3*m, 4*m-512, 5*m-2048) >> 3
	return min(exponent<<10+mantissa, 0x7BFF)
}

// halfFromUnorm returns value / 65536 rounded towards zero, but 1 for the last code.
func halfFromUnorm(value int) int {
	if value == 0xFFFF {
		return 0x3C00
	}
	// The leading 1 carries into the exponent. Values below 4 have none, and are subnormal.
	length := max(bits.Len(uint(value)), 3)
	return (length-3)<<10 + value<<11>>length
}
