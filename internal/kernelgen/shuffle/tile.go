package shuffle

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

var tileKernels = []kernel{
	{"cover", "dst *Coverage, outline *Outline, y, lead, width float64, rows int", cover},
	{"list", "batch *Batch, outline *Outline, y, lead, width float64, rows int, start uint32, fitted *bool", list},
	{"testQuads", "batch *Batch, stored *Plane, depth *span.Float, bit, written uint32, failed *uint32", testQuads},
	{"testLanes", "batch *Batch, stored *Plane, depth *span.Float, bit uint32, hidden *bool", testLanes},
	{"storeQuads", "batch *Batch, dst *[4]Plane, colour *span.Vec4, bit uint32", storeQuads},
	{"storeLanes", "batch *Batch, dst *[4]Plane, colour *span.Vec4, bit uint32", storeLanes},
}

func tileSize() int { return valueOf("scan.tileSize") }

// planeRow is the bytes from a pixel to the one below it.
func planeRow() int { return 4 * tileSize() }

func anyPixel() uint32  { return uint32(valueOf("scan.tilePixels") - 1) }
func evenPixel() uint32 { return anyPixel() &^ uint32(tileSize()|1) }

// eachFourRows gives body where the rows' two edges cross them, as whole numbers
// from 0 to the width. Both are 0 in a row that the triangle does not reach.
func eachFourRows(body func(long, short vector)) {
	const lessThan, up = 0x11, 10
	subpixels := float64(valueOf("scan.subpixels"))
	outline, rows := pointer("outline"), ctx.Load(ctx.Param("rows"), ctx.GP64())
	y, lead, width := apply(ctx.VADDPD, double("y"), table[float64]("rowHeights", 0, subpixels, 2*subpixels, 3*subpixels)), double("lead"), double("width")
	step, bottom := fourDoubles(4*subpixels), ctx.XMM()
	ctx.VBROADCASTSS(outline.Offset(offsetOf("scan.Outline", "Bottom")), bottom)
	end := unary(ctx.VCVTDQ2PD, bottom)
	ctx.Label("rows")
	above := func(height vector) vector {
		v := ctx.YMM()
		ctx.VCMPPD(operand.U8(lessThan), height, y, v)
		return v
	}
	var x, from [3]vector
	for i := range x {
		edge := outline.Offset(offsetOf("scan.Outline", "edges") + i*sizeOf("scan.edge"))
		from[i] = unary(ctx.VBROADCASTSD, edge.Offset(offsetOf("scan.edge", "y")))
		x[i] = apply(ctx.VADDPD, apply(ctx.VMULPD, apply(ctx.VSUBPD, y, from[i]), unary(ctx.VBROADCASTSD, edge.Offset(offsetOf("scan.edge", "slope")))), unary(ctx.VBROADCASTSD, edge.Offset(offsetOf("scan.edge", "x"))))
	}
	limit := and(apply(ctx.VANDNPS, above(from[0]), above(end)), width)
	crossing := func(x vector) vector {
		x = apply(ctx.VMAXPD, apply(ctx.VMINPD, apply(ctx.VSUBPD, x, lead), limit), constant(0))
		ctx.VROUNDPD(operand.U8(up), x, x)
		whole := ctx.XMM()
		ctx.VCVTTPD2DQY(x, whole)
		return whole
	}
	body(crossing(x[0]), crossing(choose(above(from[2]), x[1], x[2])))
	ctx.VADDPD(step, y, y)
	ctx.SUBQ(operand.U8(4), rows)
	ctx.JG(operand.LabelRef("rows"))
}

func cover() {
	dst, ones := pointer("dst"), load(bits(math.MaxUint32))
	onwards := func(x vector) vector { return apply(ctx.VPSLLVQ, ones, unary(ctx.VPMOVZXDQ, x)) }
	eachFourRows(func(long, short vector) {
		ctx.VMOVUPS(xor(onwards(long), onwards(short)), dst)
		ctx.ADDQ(operand.U8(vectorLen), dst.Base)
	})
}

// list writes sixteen pixels for each row, and lets the next overwrite the excess.
func list() {
	shortRow, maxRunEnd, row := uint32(valueOf("scan.shortRow")), valueOf("scan.MaxRunEnd"), uint32(tileSize())
	batch, lanes, fitted, spilled := pointer("batch"), ctx.GP64(), pointer("fitted"), alignedLocal(vectorLen)
	ctx.MOVQ(batch.Offset(offsetOf("scan.Batch", "Lanes")), lanes)
	starts := narrow(ctx.VPADDD, fourOf("start"), table[uint32]("rowStarts", 0, row, 2*row, 3*row))
	counting := load(table[uint16]("counting", 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))
	eachFourRows(func(long, short vector) {
		left := narrow(ctx.VPMINSD, long, short)
		counts := narrow(ctx.VPSUBD, narrow(ctx.VPMAXSD, long, short), left)
		tooLong := narrow(ctx.VPCMPGTD, counts, bits(shortRow))
		ctx.VTESTPS(tooLong, tooLong)
		ctx.JNZ(operand.LabelRef("done"))
		firsts := narrow(ctx.VPADDD, left, starts)
		ctx.VMOVUPS(narrow(ctx.VORPS, firsts, narrow(ctx.VPSLLD, firsts, operand.U8(16))), spilled)
		ctx.VMOVUPS(counts, spilled.Offset(16))
		for i := range 4 {
			ctx.VMOVUPS(apply(ctx.VPADDW, broadcast(spilled.Offset(4*i)), counting), batch.Offset(offsetOf("scan.Batch", "Pixels")).Idx(lanes, 2))
			ctx.ADDL(spilled.Offset(16+4*i), lanes.As32())
		}
		ctx.CMPQ(lanes, operand.U32(maxRunEnd))
		ctx.JG(operand.LabelRef("done"))
		ctx.VPADDD(bits(4*row), starts, starts)
	})
	ctx.MOVQ(lanes, batch.Offset(offsetOf("scan.Batch", "Lanes")))
	ctx.MOVB(operand.U8(1), fitted)
	ctx.Label("done")
}

// eachLane runs body on every step-th lane of a batch, with its pixel limited by a mask.
func eachLane(batch memory, step uint8, pixelMask uint32, body func(lane, pixel reg.GPVirtual)) {
	lane, pixel, lanes := ctx.GP64(), ctx.GP64(), ctx.GP64()
	ctx.MOVQ(batch.Offset(offsetOf("scan.Batch", "Lanes")), lanes)
	ctx.XORQ(lane, lane)
	ctx.JMP(operand.LabelRef("test"))
	ctx.Label("lane")
	ctx.MOVWQZX(batch.Offset(offsetOf("scan.Batch", "Pixels")).Idx(lane, 2), pixel)
	ctx.ANDQ(operand.U32(pixelMask), pixel)
	body(lane, pixel)
	ctx.ADDQ(operand.U8(step), lane)
	ctx.Label("test")
	ctx.CMPQ(lane, lanes)
	ctx.JLT(operand.LabelRef("lane"))
}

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
	ctx.VPMOVZXBD(batch.Offset(offsetOf("scan.Batch", "Masks")).Idx(lane, 1), masks)
	return masks, narrow(ctx.VPCMPEQD, narrow(ctx.VANDPS, masks, bit), bit)
}

func loadQuad(at memory) vector {
	v := ctx.XMM()
	ctx.VMOVQ(at, v)
	ctx.VMOVHPS(at.Offset(planeRow()), v, v)
	return v
}

// replaceQuad stores fresh where the condition holds, and old elsewhere.
func replaceQuad(at memory, condition vector, fresh value, old vector) {
	ctx.VBLENDVPS(condition, fresh, old, old)
	ctx.VMOVLPS(old, at)
	ctx.VMOVHPS(old, at.Offset(planeRow()))
}

func testQuads() {
	batch, stored, depth, bit, written := pointer("batch"), pointer("stored"), pointer("depth"), fourOf("bit"), fourOf("written")
	hidden := narrow(ctx.VXORPS, bit, bit)
	eachLane(batch, 4, evenPixel(), func(lane, pixel reg.GPVirtual) {
		masks, covered := quadMasks(batch, lane, bit)
		old, passes := loadQuad(stored.Idx(pixel, 4)), ctx.XMM()
		ctx.VCMPPS(operand.U8(0x1e), depth.Idx(lane, 4), old, passes) // GT_OQ
		fails := narrow(ctx.VANDNPS, passes, covered)
		ctx.VORPS(fails, hidden, hidden)
		replaceQuad(stored.Idx(pixel, 4), narrow(ctx.VANDPS, narrow(ctx.VANDPS, covered, written), passes), depth.Idx(lane, 4), old)
		masks = narrow(ctx.VXORPS, masks, narrow(ctx.VANDPS, fails, bit))
		ctx.VMOVD(narrow(ctx.VPSHUFB, masks, bits(0x0c080400)), batch.Offset(offsetOf("scan.Batch", "Masks")).Idx(lane, 1))
	})
	failed := ctx.GP32()
	ctx.VMOVMSKPS(hidden, failed)
	ctx.MOVL(failed, pointer("failed"))
}

// testLanes always writes. A lane that passes, as most do, takes no branch but the loop's.
func testLanes() {
	batch, stored, depth, hidden, bit := pointer("batch"), pointer("stored"), pointer("depth"), pointer("hidden"), ctx.GP32()
	ctx.Load(ctx.Param("bit"), bit)
	var mask memory
	eachLane(batch, 1, anyPixel(), func(lane, pixel reg.GPVirtual) {
		z := ctx.XMM()
		mask = batch.Offset(offsetOf("scan.Batch", "Masks")).Idx(lane, 1)
		ctx.TESTB(bit.As8(), mask)
		ctx.JZ(operand.LabelRef("next"))
		ctx.VMOVSS(depth.Idx(lane, 4), z)
		old := ctx.XMM()
		ctx.VMOVSS(stored.Idx(pixel, 4), old)
		ctx.VUCOMISS(z, old)
		ctx.JLS(operand.LabelRef("fails"))
		ctx.VMOVSS(z, stored.Idx(pixel, 4))
		ctx.Label("next")
	})
	ctx.JMP(operand.LabelRef("done"))
	ctx.Label("fails")
	ctx.XORB(bit.As8(), mask)
	ctx.MOVB(operand.U8(1), hidden)
	ctx.JMP(operand.LabelRef("next"))
	ctx.Label("done")
}

func storeQuads() {
	batch, dst, colour, bit := pointer("batch"), pointer("dst"), pointer("colour"), fourOf("bit")
	eachLane(batch, 4, evenPixel(), func(lane, pixel reg.GPVirtual) {
		_, covered := quadMasks(batch, lane, bit)
		for c := range 4 {
			at := dst.Offset(c*sizeOf("scan.Plane")).Idx(pixel, 4)
			replaceQuad(at, covered, colour.Offset(c*floatSize).Idx(lane, 4), loadQuad(at))
		}
	})
}

// storeLanes sends a lane that is not covered to the planes' spare line, so that it needs no branch.
func storeLanes() {
	batch, dst, colour, bit := pointer("batch"), pointer("dst"), pointer("colour"), ctx.GP32()
	ctx.Load(ctx.Param("bit"), bit)
	spare := ctx.GP64()
	ctx.MOVQ(operand.U32(anyPixel()+1), spare)
	eachLane(batch, 1, anyPixel(), func(lane, pixel reg.GPVirtual) {
		ctx.TESTB(bit.As8(), batch.Offset(offsetOf("scan.Batch", "Masks")).Idx(lane, 1))
		ctx.CMOVQEQ(spare, pixel)
		for c := range 4 {
			x := ctx.GP32()
			ctx.MOVL(colour.Offset(c*floatSize).Idx(lane, 4), x)
			ctx.MOVL(x, dst.Offset(c*sizeOf("scan.Plane")).Idx(pixel, 4))
		}
	})
}
