package picture

import (
	"encoding/binary"
	"image"
	"math"
	"slices"

	"github.com/x448/float16"

	"github.com/regress/regress/internal/exr"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

var le = binary.LittleEndian

const idLayout texture.Layout = "rgb16"

// idColours gives each id a colour of its own, so that 1000 is as far from 1001 as from any other, while
// an outline that moves by part of a pixel is forgiven as in any picture. The id 0 is black.
func idColours(l exr.Layer, texels []byte) []byte {
	colours := make([]byte, 0, len(texels)/l.TexelSize()*6)
	for sample := range slices.Chunk(texels, l.TexelSize()) {
		var id float64
		switch {
		case l.IsInteger():
			id = float64(le.Uint32(sample))
		case l.IsHalf():
			id = float64(float16.Frombits(le.Uint16(sample)).Float32())
		default:
			id = float64(math.Float32frombits(le.Uint32(sample)))
		}
		hash := scramble(id)
		colours = le.AppendUint16(le.AppendUint32(colours, uint32(hash)), uint16(hash>>32))
	}
	return colours
}

// scramble is the finalizer of SplitMix64, on a number's bits. There is one zero and one NaN.
func scramble(id float64) uint64 {
	x := math.Float64bits(id)
	switch {
	case id == 0:
		return 0
	case math.IsNaN(id):
		x = math.MaxUint64
	}
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// The narrowest range that is stretched to full contrast, as a share of the depth itself.
// With a narrower one, a change in the last bit would show as a whole code.
const narrowestFloat, narrowestHalf = 1.0 / 64, 1.0 / 4

// stretchDepths maps two depth layers alike onto the light that scores are made for. Those see a change of about
// 2% at any scale, which suits distances. A depth buffer's values may all lie between 0.99 and 1,
// so a narrow range is spread out first. Zero, which stands for no depth, stays black.
func stretchDepths(want, got *texture.Texture) (*texture.Texture, *texture.Texture) {
	a, b := depths(want), depths(got)
	near, far := float32(math.MaxFloat32), float32(0)
	for _, values := range [][]float32{a, b} {
		for _, depth := range values {
			if depth != 0 && vec.Finite(depth) {
				near, far = min(near, vec.Abs(depth)), max(far, vec.Abs(depth))
			}
		}
	}
	if far == 0 {
		return want, got
	}
	// The nearest depth becomes 1/4. A power of two scales exactly, so no two depths become one.
	unit, offset := 2*powerOfTwoAbove(near), float32(0)
	if far-near < near/2 {
		narrowest := float32(narrowestFloat)
		if want.Format.Precision() == texture.Half || got.Format.Precision() == texture.Half {
			narrowest = narrowestHalf
		}
		unit = powerOfTwoAbove(max(far-near, near*narrowest))
		offset = near - float32(unit/4)
	}
	size := image.Pt(want.Width, want.Height)
	return flat("l32f", size, stretch(a, offset, unit)), flat("l32f", size, stretch(b, offset, unit))
}

func depths(t *texture.Texture) []float32 {
	values := make([]float32, 0, t.Width*t.Height)
	for _, row := range t.Surface(0, 0).Rows(texture.Rules{}) {
		for _, texel := range row {
			values = append(values, texel.X)
		}
	}
	return values
}

// powerOfTwoAbove returns the least one above x, kept well within the range of a float32.
func powerOfTwoAbove(x float32) float32 {
	const most = 100
	_, exponent := math.Frexp(float64(x))
	return float32(math.Ldexp(1, min(max(exponent, -most), most)))
}

func stretch(depths []float32, offset, unit float32) []byte {
	texels := make([]byte, 0, 4*len(depths))
	for _, depth := range depths {
		switch {
		case depth > 0:
			depth = (depth - offset) / unit
		case depth < 0:
			depth = (depth + offset) / unit
		}
		texels = le.AppendUint32(texels, math.Float32bits(depth))
	}
	return texels
}
