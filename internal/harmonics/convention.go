package harmonics

import (
	"math"

	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/vec"
)

// A Convention is what a file's numbers stand for.
type Convention uint8

const (
	AsFileSays Convention = iota
	Regress
	Cmgen
	CmgenRadiance
	CmgenIrradiance
	Three
	Babylon
)

// Names has the name of each convention.
var Names = enum.Names[Convention]{"auto", "regress", "cmgen", "cmgen-radiance", "cmgen-irradiance", "three", "babylon"}

func (c Convention) String() string { return Names.Name(c) }

// MarshalText returns the convention's name.
func (c Convention) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText reads one of Names.
func (c *Convention) UnmarshalText(text []byte) error { return Names.Parse(c, text) }

// A quantity is what coefficients are of.
type quantity uint8

const (
	shaderWeights quantity = iota // those of a Set
	radiance                      // on orthonormal harmonics
	irradiance                    // on the same
	// monomials are x, y, z, xx, yy, zz, yz, zx and xy, for irradiance/π that has met the cosine lobe a second time.
	// Babylon.js undoes that before it shades.
	monomials
)

var (
	cmgenAxes   = Axes{plusZ, plusY, plusX.Scale(-1)}
	babylonAxes = Axes{plusZ, plusY, plusX}
)

var conventions = [...]struct {
	quantity quantity
	phase    bool // Condon and Shortley's, which negates the harmonics of odd order
	axes     Axes
}{
	Regress:         {shaderWeights, false, unturned},
	Cmgen:           {shaderWeights, false, cmgenAxes},
	CmgenRadiance:   {radiance, true, cmgenAxes},
	CmgenIrradiance: {irradiance, true, cmgenAxes},
	Three:           {radiance, false, unturned},
	Babylon:         {monomials, false, babylonAxes},
}

// cosineLobe is what turns each band of radiance into irradiance/π (Ramamoorthi and Hanrahan 2001, equation 8).
var cosineLobe = [3]float32{1, 2. / 3, 1. / 4}

// Axes returns the axes that the convention's tool bakes in.
func (c Convention) Axes() Axes { return conventions[c].axes }

// Set returns what a file's numbers mean, in the tool's own axes.
func (c Convention) Set(numbers [count]vec.Vec3) (s Set) {
	rules := conventions[c]
	switch rules.quantity {
	case shaderWeights:
		return numbers
	case monomials:
		x, y, z, xx, yy, zz := numbers[0], numbers[1], numbers[2], numbers[3], numbers[4], numbers[5]
		yz, zx, xy := numbers[6], numbers[7], numbers[8]
		mean := xx.Add(yy).Add(zz).Scale(1. / 3)
		twice := Set{mean, y, z, x, xy, yz, zz.Sub(mean).Scale(0.5), zx, xx.Sub(yy).Scale(0.5)}
		return s.plus(twice, [3]float32{1, 1 / cosineLobe[1], 1 / cosineLobe[2]})
	}
	for i, colour := range numbers {
		factor := 1 / vec.Sqrt(4*math.Pi*meanSquares[i]) // makes the weight orthonormal
		if rules.quantity == radiance {
			factor *= cosineLobe[bands[i]]
		} else {
			factor /= math.Pi
		}
		if rules.phase && i%2 == 1 { // an odd place is an odd order
			factor = -factor
		}
		s[i] = colour.Scale(factor)
	}
	return s
}
