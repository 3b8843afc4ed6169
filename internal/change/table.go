package change

import (
	"sync"

	"github.com/regress/regress/internal/quantize"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// A table takes one code to another.
type table [white + 1]uint8

// tableOf tabulates a curve from 0..1 to 0..1.
func tableOf(curve func(float32) float32) *table {
	var t table
	for code := range t {
		t[code] = toCode(curve(float32(code) / white))
	}
	return &t
}

func toCode(x float32) uint8 { return uint8(float32(vec.Clamp(x, 0, 1)*white) + 0.5) }

// through predicts each channel by its own table.
func through(red, green, blue *table) prediction {
	return func(s *sample) pixel {
		return rgba(red[s.golden.code(0)], green[s.golden.code(1)], blue[s.golden.code(2)], s.golden.alpha()).shown()
	}
}

// lights holds the linear light of each sRGB code.
var lights = sync.OnceValue(func() *[white + 1]float32 {
	var light [white + 1]float32
	for code := range light {
		light[code] = texture.SRGB.Decode(float32(code) / white)
	}
	return &light
})

var quantizer = sync.OnceValue(func() *quantize.Table { return quantize.New(texture.SRGB.Threshold) })

// encode returns the sRGB code of some light.
func encode(light float32) uint8 { return quantizer().Code(light) }
