package pbr

import (
	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/internal/power"
	"github.com/regress/regress/vec"
)

// A Tone is a curve from linear light to linear display values, both Rec. 709.
type Tone uint8

const (
	NoTone            Tone = iota
	Reinhard               // c/(1 + c)
	ACES                   // Hill's fit, after dividing by 0.6 as three.js does
	ACESHill               // that fit as it stands
	ACESNarkowicz          // his fit of 2016
	Neutral                // Khronos PBR Neutral
	AgX                    // three.js's fit; Blender's own table differs
	Exponential            // 1 - 2^(-1.59 c), Babylon.js's standard
	Cineon                 // Hejl and Burgess-Dawson's fit, with its power of 2.2 undone
	Uncharted              // Hable's, with white at 11.2: PlayCanvas's filmic
	Hejl                   // Hable's form with other constants, as PlayCanvas has it
	ReinhardLuminance      // c/(1 + luminance)
)

var toneNames = enum.Names[Tone]{
	"none", "reinhard", "aces", "aces-hill", "aces-narkowicz", "neutral", "agx", "exponential", "cineon", "uncharted",
	"hejl", "reinhard-luminance",
}

// Tones returns every curve, NoTone first.
func Tones() []Tone { return toneNames.Values() }

func (t Tone) String() string { return toneNames.Name(t) }

// UnmarshalText reads a curve's name.
func (t *Tone) UnmarshalText(text []byte) error { return toneNames.Parse(t, text) }

type matrix [9]float32

func (m *matrix) apply(c vec.Vec3) vec.Vec3 {
	return vec.V3(c.Dot(vec.V3(m[0], m[1], m[2])), c.Dot(vec.V3(m[3], m[4], m[5])), c.Dot(vec.V3(m[6], m[7], m[8])))
}

var (
	acesIn      = matrix{0.59719, 0.35458, 0.04823, 0.07600, 0.90834, 0.01566, 0.02840, 0.13383, 0.83777}
	acesOut     = matrix{1.60475, -0.53108, -0.07367, -0.10208, 1.10813, -0.00605, -0.00327, -0.07276, 1.07602}
	toRec2020   = matrix{0.6274, 0.3293, 0.0433, 0.0691, 0.9195, 0.0113, 0.0164, 0.0880, 0.8956}
	agxInset    = matrix{0.856627, 0.095121, 0.048252, 0.137319, 0.761242, 0.101439, 0.111898, 0.076799, 0.811302}
	agxOutset   = matrix{1.127101, -0.110607, -0.016494, -0.141330, 1.157824, -0.016494, -0.141330, -0.110607, 1.251936}
	fromRec2020 = matrix{1.6605, -0.5876, -0.0728, -0.1246, 1.1329, -0.0083, -0.0182, -0.1006, 1.1187}
)

var agxDecoding = power.New(float64(float32(2.2)), 1, 0)

func each(c vec.Vec3, f func(float32) float32) vec.Vec3 { return vec.V3(f(c.X), f(c.Y), f(c.Z)) }

// polynomial takes its coefficients from the highest power down.
func polynomial(x float32, coefficients ...float32) (sum float32) {
	for _, c := range coefficients {
		sum = float32(sum*x) + c
	}
	return sum
}

// Map applies the curve.
func (t Tone) Map(c vec.Vec3) vec.Vec3 {
	switch t {
	case Reinhard:
		return each(c, func(x float32) float32 { return x / (1 + x) })
	case ReinhardLuminance:
		return c.Scale(1 / (1 + c.Dot(vec.V3(0.2126, 0.7152, 0.0722))))
	case ACES:
		return ACESHill.Map(c.Scale(1 / 0.6))
	case ACESHill:
		return acesOut.apply(each(acesIn.apply(c), func(x float32) float32 {
			return polynomial(x, 1, 0.0245786, -0.000090537) / polynomial(x, 0.983729, 0.432951, 0.238081)
		}))
	case ACESNarkowicz:
		return each(c, func(x float32) float32 {
			return polynomial(x, 2.51, 0.03, 0) / polynomial(x, 2.43, 0.59, 0.14)
		})
	case Exponential:
		return each(c, func(x float32) float32 { return 1 - vec.Exp2(float32(-1.590579*x)) })
	case Cineon:
		return each(c, func(x float32) float32 {
			x = max(x-0.004, 0)
			return vec.Pow(polynomial(x, 6.2, 0.5, 0)/polynomial(x, 6.2, 1.7, 0.06), 2.2)
		})
	case Uncharted:
		return each(c, func(x float32) float32 { return hable(x, 0.15, 0.5, 0.02) / hable(11.2, 0.15, 0.5, 0.02) })
	case Hejl:
		return each(c, func(x float32) float32 { return 1.25 * hable(max(x-0.004, 0), 0.22, 0.3, 0.01) })
	case Neutral:
		return neutral(c)
	case AgX:
		return agx(c)
	}
	return c
}

// agx compresses each channel by a sigmoid of its logarithm, between primaries that are moved towards white.
func agx(c vec.Vec3) vec.Vec3 {
	const darkestStop, stops = -12.47393, 16.5 // from 10 below middle grey, 0.18, to 6.5 above
	sigmoid := func(x float32) float32 {
		share := vec.Clamp((vec.Log2(max(x, 1e-10))-darkestStop)/stops, 0, 1)
		return polynomial(share, 15.5, -40.14, 31.96, -6.868, 0.4298, 0.1191, -0.00232)
	}
	decode := func(x float32) float32 { return agxDecoding.At(float64(max(x, 0))) }
	inset := agxInset.apply(toRec2020.apply(c))
	encoded := agxOutset.apply(each(inset, sigmoid))
	return fromRec2020.apply(each(encoded, decode))
}

// hable is the curve of "Filmic Tonemapping Operators" (2010), with C = 0.1, D = 0.2 and F = 0.3.
func hable(x, a, b, e float32) float32 {
	return polynomial(x, a, float32(0.1*b), float32(0.2*e))/polynomial(x, a, b, 0.06) - e/0.3
}

// neutral is Khronos PBR Neutral. With m the least channel, up to 0.08, it takes off a toe of m - 6.25 m².
// Then a peak p above k = 0.76 is shown as 1 - (1 - k)²/(p + 1 - 2k), and fades to white at the rate 0.15.
func neutral(c vec.Vec3) vec.Vec3 {
	toe := polynomial(min(c.X, c.Y, c.Z, 0.08), -6.25, 1, 0)
	c = c.Sub(vec.V3(toe, toe, toe))
	peak := max(c.X, c.Y, c.Z)
	if peak < 0.76 {
		return c
	}
	shown := 1 - 0.0576/(peak-0.52)
	return c.Scale(shown/peak).Lerp(vec.V3(shown, shown, shown), 1-1/polynomial(peak-shown, 0.15, 1))
}
