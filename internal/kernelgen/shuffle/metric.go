package shuffle

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func metricKernels() {
	function("convolve", "dst, src, taps []float32, step int", convolve)
	function("moments", "dst *Moments, want, got *PixelRow, n int", moments)
	function("blur", "dst *Moments, window *Window, weights *[6]float32, n int", blur)
	function("dissimilarity", "dst, sums *[Strip]float32, means *Moments, n int", dissimilarity)
	function("columns", "dst *Columns, want, got *[5]PixelRow, n int", columns)
	function("cells", "dst *[StripCells]Cell, columns *Columns, n int", cells)
	function("peaks", "dst *Peaks, columns *Columns, rows uint32, n int", peaks)
	function("differing", "counts *int32, want, got *byte, n int", differing)
	function("power", "dst, x, y *float32, n int", power)
}

// The layouts of kernel.PixelRow, Moments and Columns, whose rows are all of one size.
const (
	pad, rowSize            = 8, 4 * 144
	lowRows, highRows       = 0, 2 * rowSize
	riseRows, fallRows      = 4 * rowSize, 6 * rowSize
	differenceRow           = 8 * rowSize
	blurredShare, thinShare = 5, 8
	grey                    = 128
	ssimC1, ssimC2          = (0.01 * 255) * (0.01 * 255), (0.03 * 255) * (0.03 * 255)
	eachWord, evenBytesMask = 0x00010001, 0x00ff00ff
)

func convolve() {
	dst, src, taps := sliceBase("dst"), sliceBase("src"), sliceBase("taps")
	left, count := ctx.Load(ctx.Param("dst").Len(), ctx.GP64()), ctx.Load(ctx.Param("taps").Len(), ctx.GP64())
	step := ctx.Load(ctx.Param("step"), ctx.GP64())
	ctx.SHLQ(operand.U8(2), step)

	ctx.Label("block")
	var sums [8]vector
	for i := range sums {
		sums[i] = ctx.YMM()
		ctx.VMOVUPS(constant(0), sums[i])
	}
	from, k := ctx.GP64(), ctx.GP64()
	ctx.MOVQ(src.Base, from)
	ctx.XORQ(k, k)
	ctx.Label("tap")
	tap := broadcast(taps.Idx(k, 4))
	for i, sum := range sums {
		ctx.VADDPS(mul(tap, memory{Base: from, Disp: i * vectorLen}), sum, sum)
	}
	ctx.ADDQ(step, from)
	ctx.INCQ(k)
	ctx.CMPQ(k, count)
	ctx.JLT(operand.LabelRef("tap"))

	for i, sum := range sums {
		ctx.VMOVUPS(sum, dst.Offset(i*vectorLen))
	}
	ctx.ADDQ(operand.U32(len(sums)*vectorLen), src.Base)
	ctx.ADDQ(operand.U32(len(sums)*vectorLen), dst.Base)
	ctx.SUBQ(operand.U8(len(sums)*8), left)
	ctx.JGT(operand.LabelRef("block"))
}

func square(x vector) vector { return mul(x, x) }

func moments() {
	dst, want, got := pointer("dst"), pointer("want"), pointer("got")
	eachVector(func(lane reg.GPVirtual) {
		luma := func(row memory) vector {
			pixels := load(row.Idx(lane, 4))
			redBlue := apply(ctx.VPMADDWD, and(pixels, bits(evenBytesMask)), bits(114<<16|299))
			green := apply(ctx.VPMADDWD, apply(ctx.VPSRLW, pixels, operand.U8(8)), bits(587))
			return mul(toFloat(subInt(addInt(redBlue, green), bits(1000*grey))), constant(0.001))
		}
		a, b := luma(want), luma(got)
		for i, v := range []vector{a, b, add(square(a), square(b)), square(sub(a, b))} {
			ctx.VMOVUPS(v, dst.Offset(i*rowSize).Idx(lane, 4))
		}
	})
}

func blur() {
	const radius = 5
	var weights [radius + 1]vector
	given := pointer("weights")
	for i := range weights {
		weights[i] = broadcast(given.Offset(4 * i))
	}
	var rows [2*radius + 1]memory
	window := pointer("window")
	for i := range rows {
		rows[i].Base = ctx.GP64()
		ctx.MOVQ(window.Offset(8*i), rows[i].Base)
	}
	dst := pointer("dst")
	eachVector(func(lane reg.GPVirtual) {
		sum := mul(rows[radius].Idx(lane, 4), weights[radius])
		for i := range radius {
			sum = add(sum, mul(add(rows[i].Idx(lane, 4), rows[2*radius-i].Idx(lane, 4)), weights[i]))
		}
		store(dst, lane, sum)
	})
}

func dissimilarity() {
	dst, sums, means := pointer("dst"), pointer("sums"), pointer("means")
	one := load(constant(1))
	eachVector(func(lane reg.GPVirtual) {
		mean := func(i int) vector { return load(means.Offset(i*rowSize).Idx(lane, 4)) }
		a, b := mean(0), mean(1)
		shift := square(sub(a, b))
		variances, mismatch := sub(mean(2), add(square(a), square(b))), sub(mean(3), shift)
		energy := add(square(add(a, constant(grey))), square(add(b, constant(grey))))
		luminance, structure := sub(one, div(shift, add(energy, constant(ssimC1)))), sub(one, div(mismatch, add(variances, constant(ssimC2))))
		store(dst, lane, add(sub(one, mul(luminance, structure)), sums.Idx(lane, 4)))
	})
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
		at := func(k, row int) memory { return pictures[k].Offset(row*rowSize).Idx(lane, 4) }
		for k := range pictures {
			row := func(i int) value { return at(k, i) }
			store(dst.Offset(lowRows+k*rowSize), lane, fold(ctx.VPMINUB, 5, row))
			store(dst.Offset(highRows+k*rowSize), lane, fold(ctx.VPMAXUB, 5, row))
		}
		for k, offset := range []int{fallRows, riseRows} {
			lead := func(row int) vector { return apply(ctx.VPSUBUSB, at(k, row), at(1-k, row)) }
			two := apply(ctx.VPMINUB, lead(2), lead(3))
			store(dst.Offset(offset), lane, apply(ctx.VPMINUB, two, lead(1)))
			store(dst.Offset(offset+rowSize), lane, two)
		}
		for half := range 2 {
			words := func(k, i int) vector { return unary(ctx.VPMOVZXBW, at(k, 1+i).Offset(16*half)) }
			difference := binomial(func(i int) value { return subWords(words(1, i), words(0, i)) })
			ctx.VMOVUPS(difference, dst.Offset(differenceRow+half*vectorLen).Idx(lane, 8))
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
	dst, src := pointer("dst"), pointer("columns")
	eachVector(func(lane reg.GPVirtual) {
		across := func(op func(...value), row, count int) vector {
			return fold(op, count, func(i int) value { return src.Offset(row+4*(pad+i-(count-1)/2)).Idx(lane, 4) })
		}
		contrast := fold(ctx.VPMINUB, 2, func(k int) value {
			return apply(ctx.VPSUBB, across(ctx.VPMAXUB, highRows+k*rowSize, 5), across(ctx.VPMINUB, lowRows+k*rowSize, 5))
		})
		rise, fall := across(ctx.VPMINUB, riseRows, 3), across(ctx.VPMINUB, fallRows, 3)
		shared := or(across(ctx.VPMINUB, riseRows+rowSize, 2), across(ctx.VPMINUB, fallRows+rowSize, 2)) // one of them is 0
		thin := apply(ctx.VPADDUSB, shared, apply(ctx.VPSUBB, shared, or(rise, fall)))
		excess := fold(ctx.VPADDW, 2, func(half int) value {
			blurred := binomial(func(i int) value { return src.Offset(differenceRow+8*(pad+4*half+i-1)).Idx(lane, 8) })
			nearby := widen(contrast, half)
			beyond := func(estimate vector, share uint32) vector {
				return apply(ctx.VPSUBUSW, estimate, apply(ctx.VPMULLW, nearby, bits(share*eachWord)))
			}
			return apply(ctx.VPMAXUW, beyond(unary(ctx.VPABSW, blurred), blurredShare), beyond(shiftLeft(widen(thin, half), 4), thinShare))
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
	dst, src := pointer("dst"), pointer("columns")
	given := ctx.XMM()
	ctx.VMOVD(ctx.Load(ctx.Param("rows"), ctx.GP32()), given)
	rows := broadcast(given)
	eachVector(func(lane reg.GPVirtual) {
		blurred := binomial(func(i int) value { return src.Offset(differenceRow+8*(pad+i-1)).Idx(lane, 4) })
		placed := or(apply(ctx.VPSLLW, unary(ctx.VPABSW, blurred), operand.U8(3)), rows)
		store(dst, lane, apply(ctx.VPMAXUW, placed, dst.Idx(lane, 4)))
	})
}

func differing() {
	counts, want, got := pointer("counts"), pointer("want"), pointer("got")
	eachVector(func(lane reg.GPVirtual) {
		a, b := load(want.Idx(lane, 4)), load(got.Idx(lane, 4))
		alike := or(apply(ctx.VPCMPEQD, a, b), apply(ctx.VPCMPEQD, shiftRight(or(a, b), 24), bits(0))) // -1 if so
		store(counts, lane, addInt(addInt(alike, bits(1)), counts.Idx(lane, 4)))
	})
}

func power() {
	const smallest, rootHalf, rounder, log2Scale, mantissaLen = 0x1p-126, 0x3f3504f3, 0x1.8p23, 2 / math.Ln2, 23
	horner := func(x vector, coefficients ...float32) vector {
		sum := load(constant(coefficients[0]))
		for _, c := range coefficients[1:] {
			sum = add(mul(sum, x), constant(c))
		}
		return sum
	}
	dst, x, y := pointer("dst"), pointer("x"), pointer("y")
	eachVector(func(lane reg.GPVirtual) {
		base := load(x.Idx(lane, 4))
		exponent := shiftRight(subInt(base, bits(rootHalf)), mantissaLen)
		mantissa := subInt(base, shiftLeft(exponent, mantissaLen))
		s := div(sub(mantissa, constant(1)), add(mantissa, constant(1)))
		series := horner(square(s), log2Scale/7, log2Scale/5, log2Scale/3, log2Scale)
		log2 := mul(add(mul(series, s), toFloat(exponent)), y.Idx(lane, 4))

		whole := add(log2, constant(rounder))
		t := mul(sub(log2, sub(whole, constant(rounder))), constant(math.Ln2))
		sum := horner(t, 1.0/720, 1.0/120, 1.0/24, 1.0/6, 0.5, 1, 1)
		store(dst, lane, and(addInt(sum, shiftLeft(whole, mantissaLen)), less(constant(smallest), base)))
	})
}
