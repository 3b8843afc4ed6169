package span

import (
	"math"
	"slices"
	"testing"
	"unsafe"

	"pgregory.net/rapid"

	"github.com/regress/regress/internal/lane"
	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/vec"
)

func TestMain(m *testing.M) { testenv.Seeded(m) }

func TestSpansFillWholeCacheLines(t *testing.T) {
	if size, stack := unsafe.Sizeof(Float{}), unsafe.Sizeof(Stack{}); size%64 != 0 || stack%64 != 0 {
		t.Errorf("a span has %d bytes, and a stack %d", size, stack)
	}
}

func TestSpansOfEachTypeCanShareMemory(t *testing.T) {
	f, i := Float{}, Int{}
	if unsafe.Sizeof(i) != unsafe.Sizeof(f) || unsafe.Sizeof(Mask{}) != unsafe.Sizeof(f) ||
		unsafe.Offsetof(i.n) != unsafe.Offsetof(f.n) || unsafe.Offsetof(i.mask) != unsafe.Offsetof(f.mask) {
		t.Error("their layouts differ")
	}
}

type (
	operands = [6]Float
	scalars  = [6]float32
)

func times(a, b float32) float32 { return float32(a * b) }

func inner(a, b []float32) float32 { return times(a[0], b[0]) + times(a[1], b[1]) + times(a[2], b[2]) }

func unless[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

func logarithm(x float32) float32 { return lane.Log2(vec.Clamp(x, 0x1p-126, math.MaxFloat32)) }

func rounding(f func(float64) float64) func(scalars) float32 {
	return func(v scalars) float32 { return float32(f(float64(v[0]))) }
}

// Each operation writes over its first operand, beside its definition for one lane.
var operations = map[string]struct {
	run  func(v *operands)
	lane func(v scalars) float32
}{
	"Add": {func(v *operands) { v[0].Add(&v[0], &v[1]) }, func(v scalars) float32 { return v[0] + v[1] }},
	"Sub": {func(v *operands) { v[0].Sub(&v[0], &v[1]) }, func(v scalars) float32 { return v[0] - v[1] }},
	"Mul": {func(v *operands) { v[0].Mul(&v[0], &v[1]) }, func(v scalars) float32 { return v[0] * v[1] }},
	"Div": {func(v *operands) { v[0].Div(&v[0], &v[1]) }, func(v scalars) float32 { return v[0] / v[1] }},
	"MulAdd": {func(v *operands) { v[0].MulAdd(&v[0], &v[1], &v[2]) },
		func(v scalars) float32 { return times(v[0], v[1]) + v[2] }},
	"Affine": {func(v *operands) { v[0].Affine(&v[0], 0.3, 7) },
		func(v scalars) float32 { return times(v[0], 0.3) + 7 }},
	"Lerp": {func(v *operands) { v[0].Lerp(&v[0], &v[1], &v[2]) },
		func(v scalars) float32 { return vec.Lerp(v[0], v[1], v[2]) }},
	"Min": {func(v *operands) { v[0].Min(&v[0], &v[1]) },
		func(v scalars) float32 { return unless(v[0] < v[1], v[0], v[1]) }},
	"Max": {func(v *operands) { v[0].Max(&v[0], &v[1]) },
		func(v scalars) float32 { return unless(v[0] > v[1], v[0], v[1]) }},
	"Clamp": {func(v *operands) { v[0].Clamp(&v[0], 0, 2) }, func(v scalars) float32 { return vec.Clamp(v[0], 0, 2) }},
	"IfLess": {func(v *operands) { v[0].IfLess(&v[0], &v[1], &v[2], &v[3]) },
		func(v scalars) float32 { return unless(v[0] < v[1], v[2], v[3]) }},
	"Abs":   {func(v *operands) { v[0].Abs(&v[0]) }, func(v scalars) float32 { return vec.Abs(v[0]) }},
	"Floor": {func(v *operands) { v[0].Floor(&v[0]) }, func(v scalars) float32 { return vec.Floor(v[0]) }},
	"Neg":   {func(v *operands) { v[0].Neg(&v[0]) }, func(v scalars) float32 { return -v[0] }},
	"Ceil":  {func(v *operands) { v[0].Ceil(&v[0]) }, rounding(math.Ceil)},
	"Trunc": {func(v *operands) { v[0].Trunc(&v[0]) }, rounding(math.Trunc)},
	"Round": {func(v *operands) { v[0].RoundToEven(&v[0]) }, rounding(math.RoundToEven)},
	"Sqrt":  {func(v *operands) { v[0].Sqrt(&v[0]) }, func(v scalars) float32 { return vec.Sqrt(v[0]) }},
	"Log2":  {func(v *operands) { v[0].Log2(&v[0]) }, func(v scalars) float32 { return logarithm(v[0]) }},
	"Copy":  {func(v *operands) { v[0].Copy(&v[1]) }, func(v scalars) float32 { return v[1] }},
	"Map":   {func(v *operands) { v[0].Map(&v[0], vec.Exp2) }, func(v scalars) float32 { return vec.Exp2(v[0]) }},
	"Dot": {func(v *operands) { v[0].Dot((*Vec3)(v[:3]), (*Vec3)(v[3:])) },
		func(v scalars) float32 { return inner(v[:3], v[3:]) }},
	"Plane": {
		func(v *operands) { v[0].Plane((*Vec3)(v[:3]), vec.V4(0.1, 2, 3, 4)) },
		func(v scalars) float32 { return inner(v[:3], []float32{0.1, 2, 3}) + 4 },
	},
	"Normalize": {
		func(v *operands) { (*Vec3)(v[:3]).Normalize((*Vec3)(v[:3])) },
		func(v scalars) float32 { return v[0] * (1 / vec.Sqrt(inner(v[:3], v[:3])+0x1p-126)) },
	},
	"Quadric": {
		func(v *operands) { v[0].Quadric((*Vec3)(v[:3]), &Quadric{1.1, 2, 3, 4, 5, 6, 7, 8, 9, 10}) },
		func(v scalars) float32 {
			x, y, z := inner(v[:3], []float32{1.1, 2, 3})+4, times(v[1], 5)+times(v[2], 6)+7, times(v[2], 8)+9
			return inner(v[:3], []float32{x, y, z}) + 10
		},
	},
}

var awkward = rapid.OneOf(rapid.Float32Range(-4, 4), rapid.Float32(),
	rapid.SampledFrom([]float32{0, float32(math.Copysign(0, -1)), float32(math.NaN()),
		float32(math.Inf(1)), float32(math.Inf(-1)), 1e-42, 2.5, -0.5}))

func TestEverySetGivesTheDefinitionsBits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, pool := rapid.IntRange(1, Width).Draw(t, "lanes"), rapid.SliceOfN(awkward, 31, 31).Draw(t, "values")
		var in operands
		for k := range in {
			in[k].Set(pool[k])
			if rapid.Bool().Draw(t, "varying") {
				for i := range in[k].Resize(n) {
					in[k].Resize(n)[i] = pool[(i*(k+1)+k)%len(pool)]
				}
			}
		}
		for name, op := range operations {
			for set := range testenv.Sets() {
				out := in
				op.run(&out)
				for i := range n {
					lane := scalars{in[0].At(i), in[1].At(i), in[2].At(i), in[3].At(i), in[4].At(i), in[5].At(i)}
					want := op.lane(lane)
					if got := out[0].At(i); !testenv.SameBits(got, want) {
						t.Fatalf("%s in %v, lane %d: got %g, want %g", name, set, i, got, want)
					}
				}
			}
		}
	})
}

func TestDerivatives(t *testing.T) {
	for name, c := range map[string]struct {
		run  func(z, x *Float) *Float
		want []float32
	}{
		"DDX":     {(*Float).DDX, []float32{2, 2, 2, 2, -1, -1, -1, -1}},
		"DDY":     {(*Float).DDY, []float32{7, 7, 7, 7, 2, 2, 2, 2}},
		"DDXFine": {(*Float).DDXFine, []float32{2, 2, 92, 92, -1, -1, 48, 48}},
		"DDYFine": {(*Float).DDYFine, []float32{7, 97, 7, 97, 2, 51, 2, 51}},
	} {
		for set := range testenv.Sets() {
			var x Float
			x.Load(slices.Repeat([]float32{1, 3, 8, 100, 0, -1, 2, 50}, 5))
			if got := c.run(&x, &x).Values(40); !slices.Equal(got, slices.Repeat(c.want, 5)) {
				t.Errorf("%s in %v: got %v", name, set, got)
			}
			if got := c.run(&x, x.Set(3)); got.Len() != 0 || got.At(9) != 0 {
				t.Errorf("%s in %v: a uniform span changes by %g", name, set, got.At(9))
			}
		}
	}
}

func TestLog2KeepsItsStatedError(t *testing.T) {
	for bits := uint32(1 << 23); bits < 255<<23; bits += 9973 {
		x := math.Float32frombits(bits)
		want := math.Log2(float64(x))
		if got := logarithm(x); math.Abs(float64(got)-want) > 2e-7+math.Abs(want)*0x1p-24 {
			t.Fatalf("log2(%g) = %g, want %g", x, got, want)
		}
	}
}

func TestUniformSpansSpreadAndSum(t *testing.T) {
	var x Float
	if sum := x.Set(2).Sum(7); sum != 14 {
		t.Errorf("sum = %g", sum)
	}
	if lanes := x.Values(100); lanes[99] != 2 || x.Len() != 100 || x.Sum(99) != 198 {
		t.Errorf("lanes = %v", lanes)
	}
}
