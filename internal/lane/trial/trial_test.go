package trial

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/vec"
)

var awkward = []float64{0, math.Copysign(0, -1), math.NaN(), math.Inf(1), math.Inf(-1), 1e-42, 1, 0.5, -2.5, 1.5, 3e38}

func randomInputs(random *rand.Rand) (*Inputs, []vec.Vec4) {
	number := func() float64 {
		if random.IntN(4) == 0 {
			return awkward[random.IntN(len(awkward))]
		}
		return 3 * random.NormFloat64()
	}
	integer := func() int32 { return int32(random.Uint32()) >> random.IntN(32) }
	in := &Inputs{Scale: random.Float64(), Count: random.Int32N(4), Mode: uint8(random.IntN(4))}
	in.On = random.IntN(2) == 0
	for i := range Lanes {
		in.X[i], in.Y[i], in.Wide[i] = float32(number()), float32(number()), number()
		in.I[i], in.J[i], in.Bytes[i], in.Halves[i] = integer(), integer(), uint8(integer()), uint16(integer())
		in.Codes[i] = [4]byte{byte(i), byte(integer()), 255, byte(integer())}
		in.Eight[i%8], in.Sixteen[i%16] = float32(number()), integer()
	}
	for i := range in.Table {
		in.Table[i] = vec.Vec2{X: float32(i), Y: random.Float32()}
	}
	for i := range in.Large {
		in.Large[i] = int32(^i)
	}
	texels := make([]vec.Vec4, 2+random.IntN(20))
	for i := range texels {
		texels[i] = vec.V4(random.Float32(), random.Float32(), random.Float32(), random.Float32())
	}
	return in, texels
}

func TestEverySetDoesWhatGoDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		in, texels := randomInputs(random)
		compare(t, "arithmetic", func(out *Outputs) { arithmetic(out, in) },
			func(i int) Results { return Arithmetic(in, i) })
		compare(t, "lookups", func(out *Outputs) { lookups(out, in, texels) },
			func(i int) Results { return Lookups(in, texels, i) })
		compare(t, "control", func(out *Outputs) { control(out, in, texels) },
			func(i int) Results { return Control(in, texels, i) })
	}
}

func compare(t *testing.T, name string, kernel func(*Outputs), plain func(i int) Results) {
	var want Outputs
	for i := range Lanes {
		want.Put(i, plain(i))
	}
	for set := range testenv.Sets() {
		var got Outputs
		kernel(&got)
		for i := range Lanes {
			for k := range got.Floats {
				if x, y := got.Floats[k][i], want.Floats[k][i]; !testenv.SameBits(x, y) {
					t.Fatalf("%s in %v: float %d of lane %d is %g, want %g", name, set, k, i, x, y)
				}
				if x, y := got.Ints[k][i], want.Ints[k][i]; x != y {
					t.Fatalf("%s in %v: int %d of lane %d is %#x, want %#x", name, set, k, i, x, y)
				}
			}
			for k := range got.Doubles {
				if x, y := got.Doubles[k][i], want.Doubles[k][i]; !testenv.SameBits(x, y) {
					t.Fatalf("%s in %v: double %d of lane %d is %g, want %g", name, set, k, i, x, y)
				}
			}
		}
		if got.Codes != want.Codes {
			t.Fatalf("%s in %v: the codes are %v, want %v", name, set, got.Codes, want.Codes)
		}
	}
}
