package kernel

import (
	"math"
	"math/rand/v2"
	"testing"
	"unsafe"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

func TestLayoutsAreWhatTheAssemblyAssumes(t *testing.T) {
	got := [...]uintptr{unsafe.Offsetof(Atlas{}.start), unsafe.Offsetof(Atlas{}.texels)}
	if want := [...]uintptr{128, 200}; got != want {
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
	stack := new(span.Stack)
	for range 300 {
		n := 1 + random.IntN(span.Width)
		var in [4]span.Float
		wild(random, n, 1, in[:2])
		wild(random, n, 10, in[2:])
		for name, run := range map[string]func(out *span.Vec4){
			"Bilinear":    func(out *span.Vec4) { atlas.Bilinear(out, &in[0], &in[1], &in[2], &in[3]) },
			"Trilinear":   func(out *span.Vec4) { atlas.Trilinear(stack, out, &in[0], &in[1], &in[2], &in[3]) },
			"CubeAddress": func(out *span.Vec4) { CubeAddress(out.XYZ(), (*span.Vec3)(in[:3])) },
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
