package quantize_test

import (
	"math"
	"testing"

	"github.com/regress/regress/internal/quantize"
	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

func TestPackRoundsAsTheCurveDoes(t *testing.T) {
	for curve, encode := range map[texture.Curve]func(float64) float64{
		texture.NoCurve: func(x float64) float64 { return x },
		texture.Gamma22: func(x float64) float64 { return math.Pow(x, 1/2.2) },
		texture.SRGB: func(x float64) float64 {
			if x <= 0.0031308 {
				return 12.92 * x
			}
			return 1.055*math.Pow(x, 1/2.4) - 0.055
		},
	} {
		values := []float32{float32(math.NaN()), -1, 0, 1, 2, float32(math.Inf(1))}
		for bucket := uint32(0); bucket < 1<<16; bucket += 1 << 6 { // of every sign and exponent, and NaNs
			for _, bits := range []uint32{bucket << 16, bucket<<16 + 1, bucket<<16 - 1} {
				values = append(values, math.Float32frombits(bits))
			}
		}
		for code := 1; code < 256; code++ {
			threshold := curve.Threshold(code)
			values = append(values, threshold, math.Nextafter32(threshold, 0), float32(code)/255)
		}
		for set := range testenv.Sets() {
			got := make([]byte, 4*len(values))
			quantize.New(curve.Threshold).Pack(got, values, values, values, values)
			for i, x := range values {
				clamped := float64(vec.Clamp(x, 0, 1))
				code := byte(math.Round(255 * encode(clamped)))
				alphaError := math.Abs(float64(got[4*i+3]) - 255*clamped)
				if [3]byte(got[4*i:]) != [3]byte{code, code, code} || alphaError > 0.5001 {
					t.Fatalf("%v, %v: %g gives %v, want code %d", set, curve, x, got[4*i:4*i+4], code)
				}
			}
		}
	}
}

func TestPackKeepsChannelsInOrder(t *testing.T) {
	const pixels = 19
	var channels [4][pixels]float32
	for i := range 4 * pixels {
		channels[i%4][i/4] = float32(i) / 255
	}
	for set := range testenv.Sets() {
		got := make([]byte, 4*pixels+1)
		q := quantize.New(texture.NoCurve.Threshold)
		q.Pack(got, channels[0][:], channels[1][:], channels[2][:], channels[3][:])
		for i, code := range got {
			if int(code) != i%(4*pixels) {
				t.Fatalf("%v: byte %d is %d", set, i, code)
			}
		}
	}
}

func TestPackFindsOneColouredPixelAmongGreys(t *testing.T) {
	const pixels = 32
	q := quantize.New(texture.NoCurve.Threshold)
	for odd := range 4 * pixels {
		var channels [4][pixels]float32
		channels[odd%4][odd/4] = 1
		for set := range testenv.Sets() {
			var got, want [4 * pixels]byte
			want[odd] = 255
			q.Pack(got[:], channels[0][:], channels[1][:], channels[2][:], channels[3][:])
			if got != want {
				t.Fatalf("%v: with only byte %d set, got %v", set, odd, got)
			}
		}
	}
}
