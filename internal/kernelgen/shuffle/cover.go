package shuffle

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const blockParameters = "batch *Batch, rows int, pixel, bit uint32"

var coverKernels = []kernel{
	{"cover", "dst *coverage, setup *Setup, k, rows int, y, lead, width float64", cover},
	{"listPixels", "batch *Batch, setup *Setup, next *int, sampleY int, lead, width float64", listPixels},
	{"appendQuads", blockParameters, func() { appendBlocks(2, 1) }},
	{"appendSampledQuads", blockParameters, func() { appendBlocks(2, 4) }},
	{"appendSampledPixels", blockParameters, func() { appendBlocks(1, 4) }},
}

func integer(name string) reg.Register { return ctx.Load(ctx.Param(name), ctx.GP64()) }

// copyOf returns a new general register, for an instruction that overwrites its operand.
func copyOf(x value) reg.GPVirtual {
	r := ctx.GP64()
	ctx.MOVQ(x, r)
	return r
}

func ofBatch(batch memory, field string) memory { return batch.Offset(offsetOf("scan.Batch", field)) }

// An outline is one triangle of a scan.Setup, with what cuts it into rows.
type outline struct {
	setup       memory
	k           reg.Register
	lead, width vector
}

// newOutline takes a half off the lead. A crossing less its lead is never whole, so rounding
// to the nearest then gives its ceiling.
func newOutline(k reg.Register) outline {
	return outline{pointer("setup"), k, apply(ctx.VSUBPD, double("lead"), fourDoubles(0.5)), double("width")}
}

func (o outline) field(name string, size uint8) memory {
	return o.setup.Offset(offsetOf("scan.Setup", name)).Idx(o.k, size)
}

// eachFourRows gives body where two edges cross the rows from y down, as whole numbers from 0 to the
// width. Both are 0 in a row that the triangle does not reach. It runs at least once.
func (o outline) eachFourRows(y vector, rows reg.Register, body func(long, short vector)) {
	const lessThan = 0x11
	subpixels := float64(valueOf("scan.subpixels"))
	y = apply(ctx.VADDPD, y, table[float64]("rowHeights", 0, subpixels, 2*subpixels, 3*subpixels))
	ctx.Label("rows")
	read := func(name string) vector { return unary(ctx.VBROADCASTSD, o.field(name, 8)) }
	above := func(height vector) vector {
		v := ctx.YMM()
		ctx.VCMPPD(operand.U8(lessThan), height, y, v)
		return v
	}
	edge := func(x, dy vector, slope string) vector {
		return apply(ctx.VADDPD, apply(ctx.VMULPD, dy, read(slope)), x)
	}
	topX, topY, middleY := apply(ctx.VSUBPD, read("topX"), o.lead), read("topY"), read("middleY")
	limit := and(apply(ctx.VANDNPS, above(topY), above(read("bottomY"))), o.width)
	belowTop := apply(ctx.VSUBPD, y, topY)
	long, upper := edge(topX, belowTop, "long"), edge(topX, belowTop, "upper")
	lower := edge(apply(ctx.VSUBPD, read("middleX"), o.lead), apply(ctx.VSUBPD, y, middleY), "lower")
	crossing := func(x vector) vector {
		x = apply(ctx.VMAXPD, apply(ctx.VMINPD, x, limit), constant(0))
		whole := ctx.XMM()
		ctx.VCVTPD2DQY(x, whole)
		return whole
	}
	body(crossing(long), crossing(choose(above(middleY), upper, lower)))
	ctx.VADDPD(fourDoubles(4*subpixels), y, y)
	ctx.SUBQ(operand.U8(4), rows)
	ctx.JG(operand.LabelRef("rows"))
}

func cover() {
	dst, ones := pointer("dst"), load(bits(math.MaxUint32))
	onwards := func(x vector) vector { return apply(ctx.VPSLLVQ, ones, unary(ctx.VPMOVZXDQ, x)) }
	o := newOutline(integer("k"))
	o.eachFourRows(double("y"), integer("rows"), func(long, short vector) {
		ctx.VMOVUPS(xor(onwards(long), onwards(short)), dst)
		ctx.ADDQ(operand.U8(vectorLen), dst.Base)
	})
}

func listPixels() {
	shift := operand.U8(valueOf("scan.SubpixelBits"))
	batch, next := pointer("batch"), pointer("next")
	o := newOutline(copyOf(next))
	lanes, runs, sampleY := copyOf(ofBatch(batch, "Lanes")), copyOf(ofBatch(batch, "runCount")), integer("sampleY")
	ctx.JMP(operand.LabelRef("test"))

	ctx.Label("triangle")
	firstRow := func(height string) reg.GPVirtual {
		row := ctx.GP64()
		ctx.MOVLQSX(o.field(height, 4), row)
		ctx.SUBQ(sampleY, row)
		ctx.ADDQ(operand.U32(1<<shift-1), row)
		ctx.SARQ(shift, row)
		return row
	}
	first, rows, zero := firstRow("top"), firstRow("bottom"), ctx.GP64()
	ctx.XORQ(zero, zero)
	ctx.TESTQ(first, first)
	ctx.CMOVQLT(zero, first)
	ctx.SUBQ(first, rows)
	row := uint32(tileSize())
	starts := narrow(ctx.VPSLLD, four(first), operand.U8(valueOf("scan.TileShift")))
	starts = narrow(ctx.VPADDD, starts, table[uint32]("rowStarts", 0, row, 2*row, 3*row))
	ctx.SHLQ(shift, first)
	ctx.ADDQ(sampleY, first)
	start := copyOf(lanes)
	o.eachFourRows(unary(ctx.VCVTDQ2PD, four(first)), rows, func(long, short vector) {
		left := narrow(ctx.VPMINSD, long, short)
		counts := narrow(ctx.VPSUBD, narrow(ctx.VPMAXSD, long, short), left)
		appendRows(ofBatch(batch, "Pixels").Idx(lanes, 2), lanes, narrow(ctx.VPADDD, left, starts), counts)
		ctx.VPADDD(bits(4*row), starts, starts)
	})

	offset := ctx.GP64()
	ctx.IMUL3Q(operand.U8(sizeOf("scan.run")), runs, offset)
	run := ofBatch(batch, "runs").Idx(offset, 1)
	ctx.MOVL(start.As32(), run.Offset(offsetOf("scan.run", "start")))
	ctx.MOVL(lanes.As32(), run.Offset(offsetOf("scan.run", "end")))
	k := o.k.(reg.GPVirtual).As32()
	ctx.MOVL(k, run.Offset(offsetOf("scan.run", "triangle")))
	ctx.CMPQ(start, lanes)
	ctx.ADCQ(operand.U8(0), runs) // unless it is empty
	ctx.INCQ(o.k)

	ctx.Label("test")
	ctx.CMPL(k, o.setup.Offset(offsetOf("scan.Setup", "count")))
	ctx.JGE(operand.LabelRef("done"))
	ctx.CMPQ(lanes, operand.U32(valueOf("scan.maxRunEnd")))
	ctx.JLT(operand.LabelRef("triangle"))
	ctx.Label("done")
	ctx.MOVQ(lanes, ofBatch(batch, "Lanes"))
	ctx.MOVQ(runs, ofBatch(batch, "runCount"))
	ctx.MOVQ(o.k, next)
}

// appendRows writes sixteen pixels for each of four rows, or if need be all, and lets the next overwrite the excess.
func appendRows(end memory, lanes reg.GPVirtual, firsts, counts vector) {
	shortRow := valueOf("scan.shortRow")
	counting := tableOf("counting", tileSize(), func(i int) uint16 { return uint16(i) })
	twice, packed := ctx.YMM(), ctx.GP64()
	ctx.VPSHUFB(table[uint32]("doubled", 0x01000100, 0x05040504, 0x09080908, 0x0d0c0d0c), firsts, twice.AsX())
	ctx.VINSERTI128(operand.U8(1), twice.AsX(), twice, twice)
	ctx.VMOVQ(narrow(ctx.VPACKUSDW, counts, counts), packed)
	write := func(pixels int) {
		for i := range 4 {
			first, count := apply(ctx.VPSHUFD, twice, operand.U8(0b01_01_01_01*i)), ctx.GP64()
			for at := 0; at < 2*pixels; at += vectorLen {
				ctx.VMOVUPS(apply(ctx.VPADDW, first, counting.Offset(at)), end.Offset(at))
			}
			ctx.MOVWQZX(packed.As16(), count)
			ctx.ADDQ(count, lanes)
			ctx.SHRQ(operand.U8(16), packed)
		}
	}
	long := narrow(ctx.VPCMPGTD, counts, bits(uint32(shortRow)))
	ctx.VTESTPS(long, long)
	ctx.JZ(operand.LabelRef("short"))
	write(tileSize())
	ctx.JMP(operand.LabelRef("written"))
	ctx.Label("short")
	write(shortRow)
	ctx.Label("written")
}

// appendBlocks writes 32 lanes for each stretch of a row that has blocks with some sample covered.
func appendBlocks(side, samples int) {
	batch, rows, pixel := pointer("batch"), integer("rows"), ctx.GP64()
	ctx.Load(ctx.Param("pixel"), pixel.As32())
	lanes, row := copyOf(ofBatch(batch, "Lanes")), memory{Base: ctx.GP64()}
	ctx.LEAQ(ofBatch(batch, "coverage"), row.Base)
	covered := func(sample, y int) memory { return row.Offset(sample*sizeOf("scan.coverage") + 8*y) }
	bit, most := unary(ctx.VPBROADCASTB, fourOf("bit")), copyOf(operand.U32(vectorLen/side))

	// A word has the stretch's pixels, in halves if it has two rows.
	place := func(lane int) (x, y int) { return lane/(side*side)*side + lane%side, lane / side % side }
	position := func(lane int) int { x, y := place(lane); return 16*y + x }
	name := fmt.Sprint("Of", side)
	byteOf := load(tableOf("byte"+name, vectorLen, func(lane int) uint8 { return uint8(position(lane) / 8) }))
	bitOf := load(tableOf("bit"+name, vectorLen, func(lane int) uint8 { return 1 << (position(lane) % 8) }))
	offsets := tableOf("pixel"+name, vectorLen, func(lane int) uint16 {
		x, y := place(lane)
		return uint16(y*tileSize() + x)
	})

	ctx.Label("row")
	some := copyOf(covered(0, 0))
	for i := 1; i < samples*side; i++ {
		ctx.ORQ(covered(i/side, i%side), some)
	}
	if side == 2 {
		odd := copyOf(some)
		ctx.SHRQ(operand.U8(1), odd)
		ctx.ORQ(odd, some)
		ctx.ANDQ(bits(0x55555555), some)
		ctx.LEAQ(memory{Base: some, Index: some, Scale: 2}, some)
	}

	ctx.Label("stretch")
	x, count := ctx.GP64(), ctx.GP64()
	ctx.TZCNTQ(some, x)
	ctx.SHRXQ(x, some, count)
	ctx.NOTQ(count)
	ctx.TZCNTQ(count, count)
	ctx.CMPQ(count, most)
	ctx.CMOVQGT(most, count)
	var masks vector
	for sample := range samples {
		word := ctx.GP64()
		ctx.SHRXQ(x, covered(sample, 0), word)
		if side == 2 {
			below := ctx.GP64()
			ctx.SHRXQ(x, covered(sample, 1), below)
			ctx.SHLL(operand.U8(16), below.As32())
			ctx.MOVWLZX(word.As16(), word.As32())
			ctx.ORL(below.As32(), word.As32())
		}
		own := and(apply(ctx.VPSHUFB, unary(ctx.VPBROADCASTD, lowest(word)), byteOf), bitOf)
		own = and(apply(ctx.VPCMPEQB, own, bitOf), bit)
		if sample > 0 {
			own = or(masks, shiftLeft(own, uint8(sample)))
		}
		masks = own
	}
	ctx.VMOVUPS(masks, ofBatch(batch, "Masks").Idx(lanes, 1))
	first := copyOf(pixel)
	ctx.ADDQ(x, first)
	firsts := unary(ctx.VPBROADCASTW, lowest(first))
	for at := 0; at < 2*vectorLen; at += vectorLen {
		ctx.VMOVUPS(apply(ctx.VPADDW, firsts, offsets.Offset(at)), ofBatch(batch, "Pixels").Offset(at).Idx(lanes, 2))
	}
	ctx.LEAQ(memory{Base: lanes, Index: count, Scale: uint8(side)}, lanes)
	ctx.ADDQ(count, x)
	done := ctx.GP64()
	ctx.BZHIQ(x, some, done)
	ctx.XORQ(done, some)
	ctx.JNZ(operand.LabelRef("stretch"))

	ctx.ADDQ(operand.U8(8*side), row.Base)
	ctx.ADDQ(operand.U32(side*tileSize()), pixel)
	ctx.SUBQ(operand.U8(side), rows)
	ctx.JG(operand.LabelRef("row"))
	ctx.MOVQ(lanes, ofBatch(batch, "Lanes"))
}
