package texture

import (
	"math"
	"sync"

	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/internal/power"
	"github.com/regress/regress/vec"
)

// A Curve relates linear light to encoded values, both from 0 to 1.
type Curve uint8

const (
	SRGB    Curve = iota // IEC 61966-2-1
	Gamma22              // a power of 2.2, as many shaders have it
	NoCurve
	Cheap // a cubic to decode, and to encode the standard's power with no linear toe: they are not inverses
	Twice // the standard curve, applied twice over
)

var curveNames = enum.Names[Curve]{"srgb", "gamma22", "none", "cheap", "twice"}

func (c Curve) String() string { return curveNames.Name(c) }

// MarshalText returns the curve's name.
func (c Curve) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText reads a curve's name.
func (c *Curve) UnmarshalText(text []byte) error { return curveNames.Parse(c, text) }

func (c Curve) decode(x float64) float64 {
	switch {
	case c == NoCurve:
		return x
	case c == Gamma22:
		return vec.Pow(max(x, 0), 2.2)
	case c == Twice:
		return SRGB.decode(SRGB.decode(x))
	case c == Cheap: // Ian Taylor's fit
		return x * (float64(x*(float64(x*0.305306011)+0.682171111)) + 0.012522878)
	case x <= 0.04045:
		return x / 12.92
	}
	return srgbPower(x)
}

func srgbPower(x float64) float64 { return vec.Pow((x+0.055)/1.055, 2.4) }

var (
	srgbEncoding    = power.New(1/2.4, 1.055, -0.055)
	srgbDecoding    = power.New(2.4, 1, 0)
	gamma22Encoding = power.New(float64(float32(1/2.2)), 1, 0)
	gamma22Decoding = power.New(2.2, 1, 0)
)

// Encode returns the encoded value of linear x.
func (c Curve) Encode(x float32) float32 {
	switch {
	case c == NoCurve:
		return x
	case c == Gamma22:
		return gamma22Encoding.At(float64(max(x, 0)))
	case c == Twice:
		return SRGB.Encode(SRGB.Encode(x))
	case c == SRGB && x <= 0.0031308:
		return float32(x * 12.92)
	}
	return max(srgbEncoding.At(float64(max(x, 0))), 0)
}

// decodedCodes has each curve's value for each 8-bit code.
var decodedCodes = sync.OnceValue(func() (table [][256]float32) {
	table = make([][256]float32, len(curveNames))
	for c := range table {
		for code := range table[c] {
			table[c][code] = float32(Curve(c).decode(float64(code) / 255))
		}
	}
	return table
})

// Decode returns the linear value of encoded x.
func (c Curve) Decode(x float32) float32 {
	switch code := toUnorm(x, 255); {
	case unorm8[uint8(code)] == x: // most values came from 8 bits, and a table is faster than a power
		return decodedCodes()[c][code]
	case c == Gamma22:
		return gamma22Decoding.At(float64(max(x, 0)))
	case c == SRGB && float64(x) > 0.04045:
		return srgbDecoding.At((float64(x) + 0.055) / 1.055)
	}
	return float32(c.decode(float64(x)))
}

// DecodeColor decodes a texel's colour, and leaves its alpha alone.
func (c Curve) DecodeColor(t vec.Vec4) vec.Vec4 {
	return vec.V4(c.Decode(t.X), c.Decode(t.Y), c.Decode(t.Z), t.W)
}

// EncodeColor encodes a texel's colour, and leaves its alpha alone.
func (c Curve) EncodeColor(t vec.Vec4) vec.Vec4 {
	return vec.V4(c.Encode(t.X), c.Encode(t.Y), c.Encode(t.Z), t.W)
}

// Threshold returns the least linear value that rounds to an 8-bit code, from 1 to 255.
func (c Curve) Threshold(code int) float32 {
	exact := c.decode((float64(code) - 0.5) / 255)
	if c == Cheap {
		exact = srgbPower((float64(code) - 0.5) / 255)
	}
	if x := float32(exact); float64(x) >= exact {
		return x
	}
	return math.Nextafter32(float32(exact), 1)
}
