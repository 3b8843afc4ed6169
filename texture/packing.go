package texture

import (
	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/vec"
)

// A Packing holds light brighter than 1 in 8-bit RGBA, with a scale in alpha.
// Filtering such texels before they are unpacked gives wrong values.
type Packing uint8

const (
	Unpacked    Packing = iota
	RGBM                // 5 a rgb, as in Galacean
	RGBMSquared         // (8 a rgb)², as in PlayCanvas
	RGBD                // rgb^2.2 / a, as in Babylon.js
	PackedRGBE          // the bytes of rgb times 2^(the byte of a - 136), as in Radiance
)

var packingNames = enum.Names[Packing]{"none", "rgbm", "rgbm-squared", "rgbd", "rgbe"}

func (p Packing) String() string { return packingNames.Name(p) }

// MarshalText returns the packing's name.
func (p Packing) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText reads a packing's name.
func (p *Packing) UnmarshalText(text []byte) error { return packingNames.Parse(p, text) }

func (p Packing) unpack(t vec.Vec4) vec.Vec4 {
	rgb := t.XYZ()
	switch p {
	case RGBM:
		rgb = rgb.Scale(5 * t.W)
	case RGBMSquared:
		rgb = rgb.Scale(8 * t.W).Mul(rgb.Scale(8 * t.W))
	case RGBD:
		rgb = Gamma22.DecodeColor(t).XYZ().Scale(1 / max(t.W, 1./255))
	case PackedRGBE:
		rgb = rgb.Scale(255).Scale(vec.Exp2(float32(t.W*255) - 136))
	}
	return rgb.Vec4(1)
}

func (p Packing) pack(t vec.Vec4) vec.Vec4 {
	limit := func(x float32) float32 { return vec.Clamp(x, 0, 1e30) }
	rgb := vec.V3(limit(t.X), limit(t.Y), limit(t.Z))
	if p == RGBMSquared {
		// From here it is packed as RGBM, whose range is 5 and not 8.
		rgb = vec.V3(vec.Sqrt(rgb.X), vec.Sqrt(rgb.Y), vec.Sqrt(rgb.Z)).Scale(5. / 8)
	}
	peak := max(rgb.X, rgb.Y, rgb.Z)
	switch p {
	case RGBD:
		a := vec.Clamp(vec.Floor(255/peak), 1, 255) / 255
		return Gamma22.EncodeColor(rgb.Scale(a).Vec4(a))
	case PackedRGBE:
		var b [4]byte
		writeRGBE(b[:], t)
		return vec.V4(float32(b[0])/255, float32(b[1])/255, float32(b[2])/255, float32(b[3])/255)
	default:
		// Alpha is the least code that holds the peak: the ceiling of 255 peak/5.
		a := vec.Clamp(-vec.Floor(-peak*51), 1, 255) / 255
		return rgb.Scale(1 / (5 * a)).Vec4(a)
	}
}
