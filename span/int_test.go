package span

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/regress/regress/internal/testenv"
)

// An intOperation may be given its first operand as its result. Floats and truths pass through it as their bits.
type intOperation struct {
	run  func(z, x, y *Int) *Int
	lane func(x, y int32) int32
}

func onUnsigned(f func(x, y uint32) uint32) func(x, y int32) int32 {
	return func(x, y int32) int32 { return int32(f(uint32(x), uint32(y))) }
}

func unary(run func(z, x *Int) *Int, lane func(x int32) int32) intOperation {
	return intOperation{func(z, x, _ *Int) *Int { return run(z, x) }, func(x, _ int32) int32 { return lane(x) }}
}

func toFloat(bits int32) float32 { return math.Float32frombits(uint32(bits)) }

func toBits(x float32) int32 { return int32(math.Float32bits(x)) }

func fromFloat(run func(z *Int, x *Float) *Int, least, most float64) intOperation {
	return unary(func(z, x *Int) *Int { return run(z, x.AsFloat()) }, func(bits int32) int32 {
		x := float64(toFloat(bits))
		if math.IsNaN(x) {
			return 0
		}
		return int32(int64(min(max(x, least), most)))
	})
}

func fromInt(run func(z *Float, x *Int) *Float, lane func(x int32) float32) intOperation {
	return unary(func(z, x *Int) *Int { return run(z.AsFloat(), x).AsInt() },
		func(x int32) int32 { return toBits(lane(x)) })
}

func intComparison(run func(z *Mask, x, y *Int) *Mask, lane func(x, y int32) bool) intOperation {
	return intOperation{
		func(z, x, y *Int) *Int { return &run(maskOf(z), x, y).bits },
		func(x, y int32) int32 { return truth(lane(x, y)) },
	}
}

func floatComparison(run func(z *Mask, x, y *Float) *Mask, lane func(x, y float32) bool) intOperation {
	return intComparison(func(z *Mask, x, y *Int) *Mask { return run(z, x.AsFloat(), y.AsFloat()) },
		func(x, y int32) bool { return lane(toFloat(x), toFloat(y)) })
}

// logic takes negative numbers for true.
func logic(run func(z, x, y *Mask) *Mask, lane func(x, y bool) bool) intOperation {
	var zero Int
	var a, b Mask
	return intComparison(func(z *Mask, x, y *Int) *Mask { return run(z, a.LessInt(x, &zero), b.LessInt(y, &zero)) },
		func(x, y int32) bool { return lane(x < 0, y < 0) })
}

func divide[T int32 | uint32](x, y T) T {
	if y == 0 {
		return ^T(0)
	}
	return x / y
}

func remainder[T int32 | uint32](x, y T) T {
	if y == 0 {
		return x
	}
	return x % y
}

var intOperations = map[string]intOperation{
	"Add":         {(*Int).Add, func(x, y int32) int32 { return x + y }},
	"Sub":         {(*Int).Sub, func(x, y int32) int32 { return x - y }},
	"Mul":         {(*Int).Mul, func(x, y int32) int32 { return x * y }},
	"Div":         {(*Int).Div, divide[int32]},
	"DivUnsigned": {(*Int).DivUnsigned, onUnsigned(divide)},
	"Rem":         {(*Int).Rem, remainder[int32]},
	"RemUnsigned": {(*Int).RemUnsigned, onUnsigned(remainder)},
	"Neg":         unary((*Int).Neg, func(x int32) int32 { return -x }),
	"Abs":         unary((*Int).Abs, func(x int32) int32 { return int32(int64(math.Abs(float64(x)))) }),
	"Min":         {(*Int).Min, func(x, y int32) int32 { return min(x, y) }},
	"MinUnsigned": {(*Int).MinUnsigned, onUnsigned(func(x, y uint32) uint32 { return min(x, y) })},
	"Max":         {(*Int).Max, func(x, y int32) int32 { return max(x, y) }},
	"MaxUnsigned": {(*Int).MaxUnsigned, onUnsigned(func(x, y uint32) uint32 { return max(x, y) })},
	"And":         {(*Int).And, func(x, y int32) int32 { return x & y }},
	"AndNot":      {(*Int).AndNot, func(x, y int32) int32 { return x &^ y }},
	"Or":          {(*Int).Or, func(x, y int32) int32 { return x | y }},
	"Xor":         {(*Int).Xor, func(x, y int32) int32 { return x ^ y }},
	"Not":         unary((*Int).Not, func(x int32) int32 { return ^x }),
	"Copy":        {func(z, _, y *Int) *Int { return z.Copy(y) }, func(_, y int32) int32 { return y }},

	"ShiftLeft":          {(*Int).ShiftLeft, func(x, y int32) int32 { return x << (uint32(y) % 32) }},
	"ShiftRight":         {(*Int).ShiftRight, func(x, y int32) int32 { return x >> (uint32(y) % 32) }},
	"ShiftRightUnsigned": {(*Int).ShiftRightUnsigned, onUnsigned(func(x, y uint32) uint32 { return x >> (y % 32) })},

	"FromFloat":         fromFloat((*Int).FromFloat, math.MinInt32, math.MaxInt32),
	"FromFloatUnsigned": fromFloat((*Int).FromFloatUnsigned, 0, math.MaxUint32),
	"FromInt":           fromInt((*Float).FromInt, func(x int32) float32 { return float32(x) }),
	"FromUnsigned":      fromInt((*Float).FromUnsigned, func(x int32) float32 { return float32(uint32(x)) }),

	"Less":         floatComparison((*Mask).Less, func(x, y float32) bool { return x < y }),
	"LessEqual":    floatComparison((*Mask).LessEqual, func(x, y float32) bool { return x <= y }),
	"Equal":        floatComparison((*Mask).Equal, func(x, y float32) bool { return x == y }),
	"LessInt":      intComparison((*Mask).LessInt, func(x, y int32) bool { return x < y }),
	"LessUnsigned": intComparison((*Mask).LessUnsigned, func(x, y int32) bool { return uint32(x) < uint32(y) }),
	"EqualInt":     intComparison((*Mask).EqualInt, func(x, y int32) bool { return x == y }),

	"MaskAnd":    logic((*Mask).And, func(x, y bool) bool { return x && y }),
	"MaskAndNot": logic((*Mask).AndNot, func(x, y bool) bool { return x && !y }),
	"MaskOr":     logic((*Mask).Or, func(x, y bool) bool { return x || y }),
	"MaskXor":    logic((*Mask).Xor, func(x, y bool) bool { return x != y }),
	"MaskNot":    logic(func(z, x, _ *Mask) *Mask { return z.Not(x) }, func(x, _ bool) bool { return !x }),
	"MaskSelect": logic(func(z, x, y *Mask) *Mask { return z.Select(x, y, z.Set(true)) },
		func(x, y bool) bool { return !x || y }),
	"Select": {
		func(z, x, y *Int) *Int { return z.Select(new(Mask).LessInt(x, y), x, y) },
		func(x, y int32) int32 { return min(x, y) },
	},
}

var awkwardInt = rapid.OneOf(rapid.Int32(), rapid.Int32Range(-40, 40), rapid.Map(awkward, toBits),
	rapid.SampledFrom([]int32{
		0, -1, math.MinInt32, math.MaxInt32, 1<<24 + 1, math.MinInt32 + 129,
		toBits(0x1p31), toBits(0x1p31 - 0x1p7), toBits(-0x1p31), toBits(0x1p32), toBits(0x1p32 - 0x1p8),
	}))

func TestIntsAndMasksGiveTheDefinitionsBits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, pool := rapid.IntRange(1, Width).Draw(t, "lanes"), rapid.SliceOfN(awkwardInt, 16, 16).Draw(t, "values")
		var x, y Int
		x.Set(pool[0])
		y.Set(pool[1])
		for k, operand := range []*Int{&x, &y} {
			if rapid.Bool().Draw(t, "varying") {
				for i := range operand.Values(n) {
					operand.Put(i, pool[i>>(4*k)%16]) // every pair
				}
			}
		}
		for name, op := range intOperations {
			for set := range testenv.Sets() {
				z := x
				if op.run(&z, &z, &y) != &z || z.Len() > max(x.Len(), y.Len()) {
					t.Fatalf("%s of %d and %d lanes gives %d, or another span", name, x.Len(), y.Len(), z.Len())
				}
				for i, got := range z.Values(n) {
					if want := op.lane(x.At(i), y.At(i)); got != want {
						t.Fatalf("%s(%#x, %#x) in %v is %#x, want %#x", name, x.At(i), y.At(i), set, got, want)
					}
				}
			}
		}
	})
}

func TestAnyAllAndNoneSeeExactlyTheirLanes(t *testing.T) {
	for _, usual := range []bool{false, true} {
		masks := []*Mask{new(Mask).Set(usual)}
		for _, odd := range []int{0, 1, 15, 16, 100, Width - 1} {
			lanes := slices.Repeat([]bool{usual}, Width)
			lanes[odd] = !usual
			masks = append(masks, new(Mask).Copy(new(Mask).Load(lanes)))
		}
		for k, m := range masks {
			for n, count := 0, 0; n <= Width; n++ {
				if m.Any(n) != (count > 0) || m.All(n) != (count == n) || m.None(n) != (count == 0) {
					t.Fatalf("mask %d, %d of %d: any %v, all %v, none %v", k, count, n, m.Any(n), m.All(n), m.None(n))
				}
				if m.At(n) {
					count++
				}
			}
		}
	}
}

func TestAUniformMaskKeepsItsChoiceUniform(t *testing.T) {
	var stack Stack
	varying := stack.Int().Load([]int32{1, 2, 3})
	if z := stack.Int().Select(stack.Mask().Set(false), varying, stack.Int().Set(7)); z.Len() != 0 || z.At(2) != 7 {
		t.Errorf("got %d lanes, with %d", z.Len(), z.At(2))
	}
}
