package shuffle

import "github.com/mmcloughlin/avo/operand"

var pngKernels = []kernel{
	{"undoPaeth", "row []byte, residuals, above *byte, step int, opaque uint32", undoPaeth},
	{"undoUp", "row []byte, residuals, above *byte, step int, opaque uint32", undoUp},
}

// undoUp takes four pixels at a time, and reads 16 bytes of residuals for them whatever the step.
func undoUp() {
	row, residuals, above, opaque := sliceBase("row"), pointer("residuals"), pointer("above"), fourOf("opaque")
	end, step, i := ctx.Load(ctx.Param("row").Len(), ctx.GP64()), ctx.Load(ctx.Param("step"), ctx.GP64()), ctx.GP64()
	orders, order := ctx.GP64(), ctx.XMM()
	ctx.SHLQ(operand.U8(2), step)
	ctx.LEAQ(table[uint32]("spreads",
		0x03020100, 0x06050403, 0x09080706, 0x0c0b0a09,
		0x03020100, 0x07060504, 0x0b0a0908, 0x0f0e0d0c), orders)
	ctx.VMOVUPS(memory{Base: orders, Disp: -48}.Idx(step, 4), order) // the first four for a step of 3
	ctx.XORQ(i, i)
	ctx.Label("pixels")
	packed := ctx.XMM()
	ctx.VMOVUPS(residuals, packed)
	sum := narrow(ctx.VPADDB, narrow(ctx.VPSHUFB, packed, order), above.Idx(i, 1))
	ctx.VMOVUPS(narrow(ctx.VORPS, sum, opaque), row.Idx(i, 1))
	ctx.ADDQ(step, residuals.Base)
	ctx.ADDQ(operand.U8(16), i)
	ctx.CMPQ(i, end)
	ctx.JLT(operand.LabelRef("pixels"))
}

// undoPaeth keeps a pixel's bytes in 16-bit lanes. Each pixel waits for the one to its
// left, so the order of operations is chosen to put only five between them.
func undoPaeth() {
	row, residuals, above := sliceBase("row"), pointer("residuals"), pointer("above")
	end, step, i := ctx.Load(ctx.Param("row").Len(), ctx.GP64()), ctx.Load(ctx.Param("step"), ctx.GP64()), ctx.GP64()
	widen := func(from memory) vector {
		v := ctx.XMM()
		ctx.VMOVD(from, v)
		ctx.VPMOVZXBW(v, v)
		return v
	}
	a, c, opaque := ctx.XMM(), ctx.XMM(), ctx.XMM()
	ctx.VMOVD(ctx.Load(ctx.Param("opaque"), ctx.GP32()), opaque)
	ctx.VPXOR(a, a, a)
	ctx.VPXOR(c, c, c)
	ctx.XORQ(i, i)
	ctx.Label("pixel")
	b := widen(above.Idx(i, 1))
	mark := narrow(ctx.VPSUBW, narrow(ctx.VPADDW, narrow(ctx.VPADDW, c, c), narrow(ctx.VPSUBW, c, b)), a)
	low, high := narrow(ctx.VPMINSW, a, b), narrow(ctx.VPMAXSW, a, b)
	toLow := narrow(ctx.VANDNPS, narrow(ctx.VPCMPGTW, high, mark), narrow(ctx.VPSUBB, low, c))
	toHigh := narrow(ctx.VANDNPS, narrow(ctx.VPCMPGTW, mark, low), narrow(ctx.VPSUBB, high, c))
	ctx.VPADDB(toHigh, narrow(ctx.VPADDB, narrow(ctx.VPADDB, widen(residuals), c), toLow), a)
	ctx.VMOVD(narrow(ctx.VORPS, narrow(ctx.VPACKUSWB, a, a), opaque), row.Idx(i, 1))
	ctx.VMOVDQA(b, c)
	ctx.ADDQ(step, residuals.Base)
	ctx.ADDQ(operand.U8(4), i)
	ctx.CMPQ(i, end)
	ctx.JLT(operand.LabelRef("pixel"))
}
