package texture

import (
	"bytes"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/x448/float16"

	"github.com/regress/regress/vec"
)

func TestCommonLayoutsEqualTheGeneralLoops(t *testing.T) {
	for name := range commonLayouts {
		general := colourLayouts[name].layout()
		random := rand.New(rand.NewPCG(1, 2))
		img := Paint(64, 64, func(int, int) vec.Vec4 {
			return vec.V4(random.Float32(), random.Float32()*3-1, random.Float32(), random.Float32())
		})
		got, want := make([]byte, 64*64*general.blockBytes), make([]byte, 64*64*general.blockBytes)
		layouts[name].encode(got, img)
		general.encode(want, img)
		if !bytes.Equal(got, want) {
			t.Errorf("%s is encoded differently", name)
		}
		for _, format := range []Format{{Layout: name}, {Layout: name, SRGB: true}} {
			s, rules := Surface{format, 64, 64, want}, Rules{Curve: Gamma22}
			general.decode(img, s, 0, rules)
			for y, row := range s.Rows(rules) {
				for x, texel := range row {
					if texel != format.Light(img.At(x, y), rules.Curve) {
						t.Fatalf("%v: texel (%d, %d) is decoded differently", format, x, y)
					}
				}
			}
		}
	}
}

func TestHalvesRoundAsTheLibraryDoes(t *testing.T) {
	for tie := uint32(0); tie < math.Float32bits(65504); tie += 1 << 12 {
		for _, bits := range [...]uint32{tie, tie + 1, tie + 1<<12 - 1} {
			if x := math.Float32frombits(bits); toHalf(x) != float16.Fromfloat32(x).Bits() {
				t.Fatalf("%g gives %#x", x, toHalf(x))
			}
		}
	}
}
