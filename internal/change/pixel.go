package change

import (
	"encoding/binary"
	"fmt"
)

const white = 255

// A pixel is red, green, blue and alpha, as 8-bit codes from its low byte up. An array would not stay in a register.
type pixel uint32

const (
	transparent pixel = 0
	opaqueBlack pixel = 0xff000000
	opaqueWhite pixel = 0xffffffff
)

func rgba(r, g, b, a uint8) pixel { return pixel(r) | pixel(g)<<8 | pixel(b)<<16 | pixel(a)<<24 }

func pixelOf(bytes []byte) pixel { return pixel(binary.LittleEndian.Uint32(bytes)) }

func (p pixel) code(channel int) uint8 { return uint8(p >> (8 * uint(channel))) }

func (p pixel) alpha() uint8 { return uint8(p >> 24) }

// shown returns a pixel of straight alpha with its colour premultiplied, so that what is hidden does not count.
func (p pixel) shown() pixel {
	if p >= opaqueBlack { // alpha is the top byte, so this means opaque
		return p
	}
	return p.premultiplied()
}

func (p pixel) premultiplied() pixel {
	return rgba(scaled(p.code(0), p.alpha()), scaled(p.code(1), p.alpha()), scaled(p.code(2), p.alpha()), p.alpha())
}

func scaled(code, by uint8) uint8 { return uint8((int(code)*int(by) + white/2) / white) }

// distance is the largest difference in any channel.
func distance(a, b pixel) int {
	return max(apart(a.code(0), b.code(0)), apart(a.code(1), b.code(1)),
		apart(a.code(2), b.code(2)), apart(a.alpha(), b.alpha()))
}

func apart(a, b uint8) int { return abs(int(a) - int(b)) }

func abs(n int) int { return max(n, -n) }

// luma is Rec. 601's, with its weights in 256ths. A pixel that is not opaque is seen over a grey, against which both
// black and white show.
func (p pixel) luma() int {
	const backdrop = 100
	luma := int(77*(p&0xff)+150*(p>>8&0xff)+29*(p>>16&0xff)+128) >> 8
	if p >= opaqueBlack {
		return luma
	}
	return backdrop + (luma-backdrop)*int(p>>24)/white
}

// lerp goes t/256 of the way from one pixel to another. It blends two channels in each multiplication: with the bytes
// between them masked off, each has 16 bits for its product.
func lerp(a, b pixel, t int) pixel {
	const even, half = 0x00ff00ff, 0x00800080
	near, far := pixel(256-t), pixel(t)
	redAndBlue := (a&even*near + b&even*far + half) >> 8 & even
	greenAndAlpha := (a>>8&even*near + b>>8&even*far + half) &^ even
	return redAndBlue | greenAndAlpha
}

func (p pixel) String() string {
	switch p.alpha() {
	case 0:
		return "transparent"
	case white:
		return fmt.Sprintf("#%02x%02x%02x", p.code(0), p.code(1), p.code(2))
	}
	return fmt.Sprintf("#%02x%02x%02x%02x", p.code(0), p.code(1), p.code(2), p.alpha())
}
