package kernel

import (
	"math"
	"math/rand/v2"
	"testing"
	"unsafe"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/span"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

func TestLayoutsAreWhatTheAssemblyAssumes(t *testing.T) {
	got := [...]uintptr{unsafe.Offsetof(Atlas{}.start), unsafe.Offsetof(Atlas{}.texels), unsafe.Sizeof(Run{}), unsafe.Offsetof(Run{}.UX), unsafe.Sizeof(Light{})}
	if want := [...]uintptr{128, 200, 44, 28, 28}; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

// wild fills spans with values around [0, scale], among them ties, NaN and infinities.
func wild(random *rand.Rand, n int, scale float32, spans []span.Float) {
	special := []float32{0, 1, -1, 0.5, float32(math.NaN()), float32(math.Inf(1)), float32(math.Inf(-1)), 1e30}
	for k := range spans {
		lanes := spans[k].Resize(n)
		for i := range lanes {
			if lanes[i] = (random.Float32()*2 - 0.6) * scale; random.IntN(3) == 0 {
				lanes[i] = special[random.IntN(len(special))]
			}
		}
		if random.IntN(5) == 0 {
			spans[k].Set(lanes[0])
		}
	}
}

func TestAssemblyEqualsTwins(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	atlas := NewAtlas(600, 5, 10, 3, 4)
	for i := range atlas.texels {
		atlas.texels[i] = vec.V4(random.Float32(), random.Float32(), random.Float32(), random.Float32())
	}
	lights, stack := make([]Light, 20), new(span.Stack)
	for i := range lights {
		lights[i] = Light{atlas.texels[i].XYZ().Normalize(), atlas.texels[20+i]}
	}
	for range 300 {
		n := 1 + random.IntN(MaxRunEnd)
		var in [4]span.Float
		wild(random, n, 1, in[:2])
		wild(random, n, 10, in[2:])
		var pixels [span.Width]uint16
		for i := range pixels {
			pixels[i] = uint16(random.IntN(1 << (2 * TileShift)))
		}
		var runs []Run
		for start := int32(0); start < int32(n); start = runs[len(runs)-1].End {
			f := random.Float32
			runs = append(runs, Run{start, min(start+1+random.Int32N(40), int32(n)), [3]uint32{random.Uint32N(5), 1, 4}, f(), f(), f(), f(), f(), f()})
		}
		for name, run := range map[string]func(out *span.Vec4){
			"Bilinear":    func(out *span.Vec4) { atlas.Bilinear(out, &in[0], &in[1], &in[2], &in[3]) },
			"Trilinear":   func(out *span.Vec4) { atlas.Trilinear(stack, out, &in[0], &in[1], &in[2], &in[3]) },
			"CubeAddress": func(out *span.Vec4) { CubeAddress(out.XYZ(), (*span.Vec3)(in[:3])) },
			"GatherGGX":   func(out *span.Vec4) { GatherGGX(out, finite(in[:3]), lights, new(span.Float).Abs(&finite(in[1:])[2])) },
			"Weights": func(out *span.Vec4) {
				var screen Weights
				attribute := []float32{1, 2.5, 3, 0.7, 9}
				screen.Locate(runs, &pixels, 0.375, 0.125)
				(*Weights)(out[:2]).Correct(runs, &screen, attribute)
				screen.Interpolate(&out[2], runs, attribute)
			},
		} {
			var fast, portable span.Vec4
			run(&fast)
			testenv.Portable(func() { run(&portable) })
			for i := range 4 * n {
				if a, b := fast[i%4].At(i/4), portable[i%4].At(i/4); a != b && (a == a || b == b) {
					t.Fatalf("%s, lane %d, component %d: assembly %g, twin %g", name, i/4, i%4, a, b)
				}
			}
		}
	}
}

func finite(spans []span.Float) *span.Vec3 {
	var v span.Vec3
	for c := range v {
		v[c].Clamp(&spans[c], -1, 1)
	}
	return &v
}

func TestQuantizerRoundsAsTheCurveDoes(t *testing.T) {
	for curve, encode := range map[texture.Curve]func(float64) float64{
		texture.NoCurve: func(x float64) float64 { return x },
		texture.Gamma22: func(x float64) float64 { return math.Pow(x, 1/2.2) },
		texture.SRGB: func(x float64) float64 {
			return map[bool]float64{true: 12.92 * x, false: 1.055*math.Pow(x, 1/2.4) - 0.055}[x <= 0.0031308]
		},
	} {
		values := []float32{float32(math.NaN()), -1, 0, 1, 2, float32(math.Inf(1))}
		values = append(values, make([]float32, 16)...) // a whole vector of black
		for code := 1; code < 256; code++ {
			values = append(values, curve.Threshold(code), math.Nextafter32(curve.Threshold(code), 0), float32(code)/255)
		}
		check := func() {
			got := make([]byte, 4*len(values))
			NewQuantizer(curve.Threshold).Pack(got, values, values, values, values)
			for i, x := range values {
				clamped := float64(vec.Clamp(x, 0, 1))
				code := byte(math.Round(255 * encode(clamped)))
				if [3]byte(got[4*i:]) != [3]byte{code, code, code} || math.Abs(float64(got[4*i+3])-255*clamped) > 0.5001 {
					t.Fatalf("%v: %g gives %v, want code %d", curve, x, got[4*i:4*i+4], code)
				}
			}
		}
		check()
		testenv.Portable(check)
	}
}
