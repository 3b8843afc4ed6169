package shuffle

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

var stripKernels = []kernel{
	{"columns", "dst *Columns, want, got *[5]PixelRow, n int", columns},
	{"cells", "dst *[Cells]Cell, columns *Columns, n int", cells},
	{"peaks", "dst *Peaks, columns *Columns, rows uint32, n int", peaks},
}

// eachWord repeats a 16-bit number in both halves of a lane.
const eachWord = 0x00010001

// columnsAt returns a row of the strip.Columns at base.
func columnsAt(base memory, field string, row int) memory {
	return base.Offset(offsetOf("strip.Columns", field) + row*sizeOf("strip.PixelRow"))
}

// fold applies op to count values, from the first to the last.
func fold(op func(...value), count int, item func(i int) value) vector {
	v := load(item(0))
	for i := 1; i < count; i++ {
		v = apply(op, v, item(i))
	}
	return v
}

func addWords(x, y value) vector { return apply(ctx.VPADDW, x, y) }
func subWords(x, y value) vector { return apply(ctx.VPSUBW, x, y) }

// binomial weighs three vectors of words by 1, 2 and 1.
func binomial(item func(i int) value) vector {
	middle := load(item(1))
	return addWords(addWords(addWords(middle, middle), item(0)), item(2))
}

func columns() {
	dst, pictures := pointer("dst"), [2]memory{pointer("want"), pointer("got")}
	eachVector(func(lane reg.GPVirtual) {
		at := func(k, row int) memory { return pictures[k].Offset(row*sizeOf("strip.PixelRow")).Idx(lane, 4) }
		for k := range pictures {
			row := func(i int) value { return at(k, i) }
			store(columnsAt(dst, "low", k), lane, fold(ctx.VPMINUB, 5, row))
			store(columnsAt(dst, "high", k), lane, fold(ctx.VPMAXUB, 5, row))
		}
		for k, field := range []string{"fall", "rise"} {
			lead := func(row int) vector { return apply(ctx.VPSUBUSB, at(k, row), at(1-k, row)) }
			two := apply(ctx.VPMINUB, lead(2), lead(3))
			store(columnsAt(dst, field, 0), lane, apply(ctx.VPMINUB, two, lead(1)))
			store(columnsAt(dst, field, 1), lane, two)
		}
		for half := range 2 {
			words := func(k, i int) vector { return unary(ctx.VPMOVZXBW, at(k, 1+i).Offset(16*half)) }
			difference := binomial(func(i int) value { return subWords(words(1, i), words(0, i)) })
			ctx.VMOVUPS(difference, columnsAt(dst, "difference", 0).Offset(half*vectorLen).Idx(lane, 8))
		}
	})
}

// widen returns the four pixels in one half of a vector of bytes as words.
func widen(v vector, half int) vector {
	if half == 0 {
		return unary(ctx.VPMOVZXBW, v.AsX())
	}
	upper := ctx.XMM()
	ctx.VEXTRACTI128(operand.U8(1), v, upper)
	return unary(ctx.VPMOVZXBW, upper)
}

// cells sums a vector of eight pixels into the Cell of the same size.
func cells() {
	dst, src, pad := pointer("dst"), pointer("columns"), valueOf("strip.Pad")
	difference := columnsAt(src, "difference", 0)
	eachVector(func(lane reg.GPVirtual) {
		across := func(op func(...value), field string, row, count int) vector {
			first := columnsAt(src, field, row).Offset(4 * (pad - (count-1)/2))
			return fold(op, count, func(i int) value { return first.Offset(4*i).Idx(lane, 4) })
		}
		contrast := fold(ctx.VPMINUB, 2, func(k int) value {
			return apply(ctx.VPSUBB, across(ctx.VPMAXUB, "high", k, 5), across(ctx.VPMINUB, "low", k, 5))
		})
		rise, fall := across(ctx.VPMINUB, "rise", 0, 3), across(ctx.VPMINUB, "fall", 0, 3)
		shared := or(across(ctx.VPMINUB, "rise", 1, 2), across(ctx.VPMINUB, "fall", 1, 2)) // one of them is 0
		thin := apply(ctx.VPADDUSB, shared, apply(ctx.VPSUBB, shared, or(rise, fall)))
		excess := fold(ctx.VPADDW, 2, func(half int) value {
			blurred := binomial(func(i int) value { return difference.Offset(8*(pad+4*half+i-1)).Idx(lane, 8) })
			nearby := widen(contrast, half)
			beyond := func(estimate vector, share string) vector {
				return apply(ctx.VPSUBUSW, estimate, apply(ctx.VPMULLW, nearby, bits(uint32(valueOf(share))*eachWord)))
			}
			return apply(ctx.VPMAXUW, beyond(unary(ctx.VPABSW, blurred), "strip.blurredShare"),
				beyond(shiftLeft(widen(thin, half), 4), "strip.thinShare"))
		})
		drift := fold(ctx.VPADDW, 2, func(half int) value { return subWords(widen(rise, half), widen(fall, half)) })

		// Eight pixels' excess is at most 32640, so words hold the sums.
		lower, upper := ctx.YMM(), ctx.YMM()
		ctx.VPERM2I128(operand.U8(0x20), drift, excess, lower)
		ctx.VPERM2I128(operand.U8(0x31), drift, excess, upper)
		pairs := addWords(lower, upper)
		sums := addWords(pairs, permute(pairs, 0x4e))
		store(dst, lane, addInt(shiftRight(apply(ctx.VPUNPCKLWD, sums, sums), 16), dst.Idx(lane, 4)))
	})
}

// peaks counts its lanes in pairs of words.
func peaks() {
	dst, src, pad := pointer("dst"), pointer("columns"), valueOf("strip.Pad")
	difference := columnsAt(src, "difference", 0)
	given := ctx.XMM()
	ctx.VMOVD(ctx.Load(ctx.Param("rows"), ctx.GP32()), given)
	rows, cellSize := broadcast(given), bits(uint32(valueOf("strip.CellSize"))*eachWord)
	eachVector(func(lane reg.GPVirtual) {
		blurred := binomial(func(i int) value { return difference.Offset(8*(pad+i-1)).Idx(lane, 4) })
		placed := or(apply(ctx.VPMULLW, unary(ctx.VPABSW, blurred), cellSize), rows)
		store(dst, lane, apply(ctx.VPMAXUW, placed, dst.Idx(lane, 4)))
	})
}
