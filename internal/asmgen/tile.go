package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func tileKernels() {
	function("cover", "dst *Coverage, outline *Outline, y, lead, width float64, rows int", cover)
	function("testQuads", "batch *Batch, stored *Plane, depth *span.Float, bit, written uint32, failed *uint32", testQuads)
	function("storeQuads", "batch *Batch, dst *[4]Plane, colour *span.Vec4, bit uint32", storeQuads)
	function("storeLanes", "batch *Batch, dst *[4]Plane, colour *span.Vec4, bit uint32", storeLanes)
	function("average", "p, q, r, s *Plane, n int", average)
}

// The layouts of kernel.Outline, Batch and Plane.
const (
	edgeX, edgeSlope, edgeY, edgeSize = 0, 8, 16, 24
	outlineBottom                     = 3*edgeSize + 4
	batchMasks, batchLanes            = 512, 768
	planeRow                          = 4 << tileShift
	planeSize                         = planeRow<<tileShift + 64
)

func doubles(values ...float64) memory {
	at := ctx.StaticGlobal(fmt.Sprintf("doubles%.0f", values[0]))
	ctx.DataAttributes(attr.RODATA | attr.NOPTR)
	for _, x := range values {
		ctx.AppendDatum(operand.U64(math.Float64bits(x)))
	}
	return at
}

// cover takes four rows at a time.
func cover() {
	const subpixels, lessThan, up = 256, 0x11, 10
	dst, outline, rows := pointer("dst"), pointer("outline"), ctx.Load(ctx.Param("rows"), ctx.GP64())
	double := func(from value) vector { return unary(ctx.VBROADCASTSD, from) }
	parameter := func(name string) vector { return double(ctx.Load(ctx.Param(name), ctx.XMM())) }
	y, lead, width := apply(ctx.VADDPD, parameter("y"), doubles(0, subpixels, 2*subpixels, 3*subpixels)), parameter("lead"), parameter("width")
	step, bottom := doubles(4*subpixels, 4*subpixels, 4*subpixels, 4*subpixels), ctx.XMM()
	ctx.VBROADCASTSS(outline.Offset(outlineBottom), bottom)
	end, zero, ones := unary(ctx.VCVTDQ2PD, bottom), load(constant(0)), load(bits(math.MaxUint32))
	ctx.Label("rows")
	above := func(height vector) vector {
		v := ctx.YMM()
		ctx.VCMPPD(operand.U8(lessThan), height, y, v)
		return v
	}
	var x, from [3]vector
	for i := range x {
		edge := outline.Offset(i * edgeSize)
		from[i] = double(edge.Offset(edgeY))
		x[i] = apply(ctx.VADDPD, apply(ctx.VMULPD, apply(ctx.VSUBPD, y, from[i]), double(edge.Offset(edgeSlope))), double(edge.Offset(edgeX)))
	}
	short := choose(above(from[2]), x[1], x[2])
	onwards := func(x vector) vector { // the pixels from x on
		x = apply(ctx.VMAXPD, apply(ctx.VMINPD, apply(ctx.VSUBPD, x, lead), width), zero)
		ctx.VROUNDPD(operand.U8(up), x, x)
		whole := ctx.XMM()
		ctx.VCVTTPD2DQY(x, whole)
		return apply(ctx.VPSLLVQ, ones, unary(ctx.VPMOVZXDQ, whole))
	}
	within := apply(ctx.VANDNPS, above(from[0]), above(end))
	ctx.VMOVUPS(and(xor(onwards(x[0]), onwards(short)), within), dst)
	ctx.VADDPD(step, y, y)
	ctx.ADDQ(operand.U8(vectorLen), dst.Base)
	ctx.SUBQ(operand.U8(4), rows)
	ctx.JG(operand.LabelRef("rows"))
}

// eachLane runs body on every step-th lane of a batch, with its pixel limited by a mask.
func eachLane(batch memory, step uint8, pixelMask uint32, body func(lane, pixel reg.GPVirtual)) {
	lane, pixel, lanes := ctx.GP64(), ctx.GP64(), ctx.GP64()
	ctx.MOVQ(batch.Offset(batchLanes), lanes)
	ctx.XORQ(lane, lane)
	ctx.JMP(operand.LabelRef("test"))
	ctx.Label("lane")
	ctx.MOVWQZX(batch.Idx(lane, 2), pixel)
	ctx.ANDQ(operand.U32(pixelMask), pixel)
	body(lane, pixel)
	ctx.ADDQ(operand.U8(step), lane)
	ctx.Label("test")
	ctx.CMPQ(lane, lanes)
	ctx.JLT(operand.LabelRef("lane"))
}

const anyPixel, evenPixel = 1<<(2*tileShift) - 1, anyPixel &^ (1<<tileShift | 1)

// narrow is apply for half a register.
func narrow(op func(...value), x, y value) vector {
	v := ctx.XMM()
	op(y, x, v)
	return v
}

func fourOf(name string) vector {
	v := ctx.XMM()
	ctx.VMOVD(ctx.Load(ctx.Param(name), ctx.GP32()), v)
	ctx.VPBROADCASTD(v, v)
	return v
}

// quadMasks returns a quad's masks, and all ones in the lanes that have the bit.
func quadMasks(batch memory, lane reg.GPVirtual, bit vector) (masks, covered vector) {
	masks = ctx.XMM()
	ctx.VPMOVZXBD(batch.Offset(batchMasks).Idx(lane, 1), masks)
	return masks, narrow(ctx.VPCMPEQD, narrow(ctx.VANDPS, masks, bit), bit)
}

func loadQuad(at memory) vector {
	v := ctx.XMM()
	ctx.VMOVQ(at, v)
	ctx.VMOVHPS(at.Offset(planeRow), v, v)
	return v
}

// replaceQuad stores fresh where the condition holds, and old elsewhere.
func replaceQuad(at memory, condition vector, fresh value, old vector) {
	ctx.VBLENDVPS(condition, fresh, old, old)
	ctx.VMOVLPS(old, at)
	ctx.VMOVHPS(old, at.Offset(planeRow))
}

func testQuads() {
	batch, stored, depth, bit, written := pointer("batch"), pointer("stored"), pointer("depth"), fourOf("bit"), fourOf("written")
	hidden := narrow(ctx.VXORPS, bit, bit)
	eachLane(batch, 4, evenPixel, func(lane, pixel reg.GPVirtual) {
		masks, covered := quadMasks(batch, lane, bit)
		old, passes := loadQuad(stored.Idx(pixel, 4)), ctx.XMM()
		ctx.VCMPPS(operand.U8(0x1e), depth.Idx(lane, 4), old, passes) // GT_OQ
		fails := narrow(ctx.VANDNPS, passes, covered)
		ctx.VORPS(fails, hidden, hidden)
		replaceQuad(stored.Idx(pixel, 4), narrow(ctx.VANDPS, narrow(ctx.VANDPS, covered, written), passes), depth.Idx(lane, 4), old)
		masks = narrow(ctx.VXORPS, masks, narrow(ctx.VANDPS, fails, bit))
		ctx.VMOVD(narrow(ctx.VPSHUFB, masks, bits(0x0c080400)), batch.Offset(batchMasks).Idx(lane, 1))
	})
	failed := ctx.GP32()
	ctx.VMOVMSKPS(hidden, failed)
	ctx.MOVL(failed, pointer("failed"))
}

func storeQuads() {
	batch, dst, colour, bit := pointer("batch"), pointer("dst"), pointer("colour"), fourOf("bit")
	eachLane(batch, 4, evenPixel, func(lane, pixel reg.GPVirtual) {
		_, covered := quadMasks(batch, lane, bit)
		for c := range 4 {
			at := dst.Offset(c*planeSize).Idx(pixel, 4)
			replaceQuad(at, covered, colour.Offset(c*floatSize).Idx(lane, 4), loadQuad(at))
		}
	})
}

// storeLanes sends a lane that is not covered to the planes' spare line, so that it needs no branch.
func storeLanes() {
	batch, dst, colour, bit := pointer("batch"), pointer("dst"), pointer("colour"), ctx.GP32()
	ctx.Load(ctx.Param("bit"), bit)
	spare := ctx.GP64()
	ctx.MOVQ(operand.U32(anyPixel+1), spare)
	eachLane(batch, 1, anyPixel, func(lane, pixel reg.GPVirtual) {
		ctx.TESTB(bit.As8(), batch.Offset(batchMasks).Idx(lane, 1))
		ctx.CMOVQEQ(spare, pixel)
		for c := range 4 {
			x := ctx.GP32()
			ctx.MOVL(colour.Offset(c*floatSize).Idx(lane, 4), x)
			ctx.MOVL(x, dst.Offset(c*planeSize).Idx(pixel, 4))
		}
	})
}

func average() {
	p, q, r, s := pointer("p"), pointer("q"), pointer("r"), pointer("s")
	eachVector(func(lane reg.GPVirtual) {
		store(p, lane, mul(add(add(p.Idx(lane, 4), q.Idx(lane, 4)), add(r.Idx(lane, 4), s.Idx(lane, 4))), constant(0.25)))
	})
}
