package pbr

import (
	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

// A Mapping gives the level of a prefiltered cube that stands for roughness r.
// Below, L is the cube's last level and S its size.
type Mapping uint8

const (
	MapLinear   Mapping = iota // L r
	MapSquare                  // L r²
	MapSqrt                    // L √r
	MapFilament                // L r (2 - r)
	MapUE4                     // log₂S - 2 + 1.2 log₂r
)

var mappingNames = enum.Names[Mapping]{"linear", "square", "sqrt", "filament", "ue4"}

func (m Mapping) String() string { return mappingNames.Name(m) }

// UnmarshalText reads a mapping's name.
func (m *Mapping) UnmarshalText(text []byte) error { return mappingNames.Parse(m, text) }

// level sets dst, which must not be r, to the level for each roughness.
func (m Mapping) level(dst, r *span.Float, c Cube) *span.Float {
	last := float32(c.Levels - 1)
	switch m {
	case MapSquare:
		return dst.Affine(dst.Mul(r, r), last, 0)
	case MapSqrt:
		return dst.Affine(dst.Sqrt(r), last, 0)
	case MapFilament:
		return dst.Mul(r, dst.Affine(r, -last, 2*last))
	case MapUE4:
		return dst.Affine(dst.Log2(dst.Clamp(r, 0.001, 1)), 1.2, vec.Log2(float32(c.Size))-2)
	}
	return dst.Affine(r, last, 0)
}

// Roughness returns what a level is filtered for: the inverse of the Bake mapping.
func (c Cube) Roughness(level int) float32 {
	var r, reached span.Float
	levelOf := func(roughness float32) float32 { return c.Bake.level(&reached, r.Set(roughness), c).At(0) }
	if levelOf(0) >= float32(level) {
		return 0
	}
	lo, hi := float32(0), float32(1)
	if levelOf(hi) <= float32(level) {
		return hi
	}
	for range 24 {
		if middle := (lo + hi) / 2; levelOf(middle) < float32(level) {
			lo = middle
		} else {
			hi = middle
		}
	}
	return hi
}
