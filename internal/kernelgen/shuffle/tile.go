package shuffle

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

var tileKernels = []kernel{
	{"testQuads", "batch *Batch, stored *Plane, depth *span.Float, bit, written uint32, failed *uint32", testQuads},
	{"testLanes", "batch *Batch, stored *Plane, depth *span.Float, bit uint32, hidden *bool", testLanes},
	{"storeQuads", "batch *Batch, dst *[4]Plane, colour *span.Vec4, bit uint32", func() { storeQuads(4) }},
	{"storeQuadCodes", "batch *Batch, dst *Codes, colour *[4*span.Width]byte, bit uint32", func() { storeQuads(1) }},
	{"storeLanes", "batch *Batch, dst *[4]Plane, colour *span.Vec4, bit uint32", storeLanes},
}

func tileSize() int { return valueOf("scan.tileSize") }

// planeRow is the bytes from a pixel to the one below it.
func planeRow() int { return 4 * tileSize() }

func anyPixel() uint32  { return uint32(valueOf("scan.tilePixels") - 1) }
func evenPixel() uint32 { return anyPixel() &^ uint32(tileSize()|1) }

// eachLane runs body on every step-th lane of a batch, with its pixel limited by a mask.
func eachLane(batch memory, step uint8, pixelMask uint32, body func(lane, pixel reg.GPVirtual)) {
	lane, pixel, lanes := ctx.GP64(), ctx.GP64(), ctx.GP64()
	ctx.MOVQ(ofBatch(batch, "Lanes"), lanes)
	ctx.XORQ(lane, lane)
	ctx.JMP(operand.LabelRef("test"))
	ctx.Label("lane")
	ctx.MOVWQZX(ofBatch(batch, "Pixels").Idx(lane, 2), pixel)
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

// lowest returns half a register that starts with the low 32 bits of a general one.
func lowest(x reg.GPVirtual) vector {
	v := ctx.XMM()
	ctx.VMOVD(x.As32(), v)
	return v
}

func four(x reg.GPVirtual) vector {
	v := lowest(x)
	ctx.VPBROADCASTD(v, v)
	return v
}

func fourOf(name string) vector {
	x := ctx.GP64()
	ctx.Load(ctx.Param(name), x.As32())
	return four(x)
}

// quadMasks returns a quad's masks, and all ones in the lanes that have the bit.
func quadMasks(batch memory, lane reg.GPVirtual, bit vector) (masks, covered vector) {
	masks = ctx.XMM()
	ctx.VPMOVZXBD(ofBatch(batch, "Masks").Idx(lane, 1), masks)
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
	batch, stored, depth := pointer("batch"), pointer("stored"), pointer("depth")
	bit, written := fourOf("bit"), fourOf("written")
	hidden := narrow(ctx.VXORPS, bit, bit)
	eachLane(batch, 4, evenPixel(), func(lane, pixel reg.GPVirtual) {
		masks, covered := quadMasks(batch, lane, bit)
		old, passes := loadQuad(stored.Idx(pixel, 4)), ctx.XMM()
		ctx.VCMPPS(operand.U8(0x1e), depth.Idx(lane, 4), old, passes) // GT_OQ
		fails := narrow(ctx.VANDNPS, passes, covered)
		ctx.VORPS(fails, hidden, hidden)
		replaced := narrow(ctx.VANDPS, narrow(ctx.VANDPS, covered, written), passes)
		replaceQuad(stored.Idx(pixel, 4), replaced, depth.Idx(lane, 4), old)
		masks = narrow(ctx.VXORPS, masks, narrow(ctx.VANDPS, fails, bit))
		ctx.VMOVD(narrow(ctx.VPSHUFB, masks, bits(0x0c080400)), ofBatch(batch, "Masks").Idx(lane, 1))
	})
	failed := ctx.GP32()
	ctx.VMOVMSKPS(hidden, failed)
	ctx.MOVL(failed, pointer("failed"))
}

// testLanes always writes. A lane that passes, as most do, takes no branch but the loop's.
func testLanes() {
	batch, stored, depth := pointer("batch"), pointer("stored"), pointer("depth")
	hidden, bit := pointer("hidden"), ctx.GP32()
	ctx.Load(ctx.Param("bit"), bit)
	var mask memory
	eachLane(batch, 1, anyPixel(), func(lane, pixel reg.GPVirtual) {
		z := ctx.XMM()
		mask = ofBatch(batch, "Masks").Idx(lane, 1)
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

func storeQuads(planes int) {
	batch, dst, colour, bit := pointer("batch"), pointer("dst"), pointer("colour"), fourOf("bit")
	eachLane(batch, 4, evenPixel(), func(lane, pixel reg.GPVirtual) {
		_, covered := quadMasks(batch, lane, bit)
		for c := range planes {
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
		ctx.TESTB(bit.As8(), ofBatch(batch, "Masks").Idx(lane, 1))
		ctx.CMOVQEQ(spare, pixel)
		for c := range 4 {
			x := ctx.GP32()
			ctx.MOVL(colour.Offset(c*floatSize).Idx(lane, 4), x)
			ctx.MOVL(x, dst.Offset(c*sizeOf("scan.Plane")).Idx(pixel, 4))
		}
	})
}
