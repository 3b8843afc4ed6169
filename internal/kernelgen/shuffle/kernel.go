package shuffle

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func kernels() {
	function("cubeAddress", "dst, direction *span.Vec3, n int32", cubeAddress)
	function("footprints", "dst *span.Vec4, atlas *Atlas, s, t, layer, level *span.Float, n int32", footprints)
	function("bilinear", "dst *span.Vec4, atlas *Atlas, n int32", bilinear)
	function("trilinear", "dst, coarse *span.Vec4, blend *span.Float, atlas *Atlas, n int32", trilinear)
	function("locate", "dst *Weights, runs []Run, pixels *[span.Width]uint16, dx, dy float32", locate)
	function("correct", "dst *Weights, runs []Run, weights *Weights, attribute []float32", correct)
	function("interpolate", "dst *span.Float, runs []Run, weights *Weights, attribute []float32", interpolate)
	function("pack", "table *Quantizer, dst *byte, red, green, blue, alpha *float32, n int", pack)
	function("gatherGGX", "sum *span.Vec4, normal *span.Vec3, lights *Light, count int, k *span.Float, n int32", gatherGGX)
}

const signBit = 0x80000000

func cubeAddress() {
	dst, direction := pointer("dst"), cursors("direction")
	eachVector(func(lane reg.GPVirtual) {
		x, y, z := at(direction, lane)
		ax, ay, az := abs(x), abs(y), abs(z)
		isX, isY := and(less(ay, ax), less(az, ax)), less(az, ay)
		pick := func(ifX, ifY, ifZ value) vector { return choose(isX, ifX, choose(isY, ifY, ifZ)) }
		major := pick(x, y, z)
		negative := less(major, constant(0))
		flip := and(negative, bits(signBit))
		minusY := xor(y, bits(signBit))
		sc := pick(xor(xor(z, bits(signBit)), flip), x, xor(x, flip))
		tc := pick(minusY, xor(z, flip), minusY)
		face := add(pick(constant(0), constant(2), constant(4)), and(negative, constant(1)))
		half := div(constant(0.5), abs(major))
		store(dst, lane, add(mul(sc, half), constant(0.5)), add(mul(tc, half), constant(0.5)), face)
	})
}

// The layout of kernel.Atlas.
const (
	atlasWidth, atlasHeight, atlasStart         = 0, 64, 128
	atlasLastLevel, atlasLastLayer, atlasTexels = 192, 196, 200
)

// A footprint is four adjacent texels. These are the spans that hold it: the indices of its
// rows, doubled because 8 is the largest scale, and how far the point lies across and down.
const topRow, bottomRow, across, down = 0, 1, 2, 3

// footprints is a pass of its own, so that the loads of the next wait on nothing.
func footprints() {
	dst, atlas := pointer("dst"), pointer("atlas")
	s, t, layer, level := newCursor(pointer("s")), newCursor(pointer("t")), newCursor(pointer("layer")), newCursor(pointer("level"))
	zero, one, half, lastLayer := load(constant(0)), load(constant(1)), load(constant(0.5)), broadcast(atlas.Offset(atlasLastLayer))
	type shape struct{ width, height, start, stride, area vector }
	shapeOf := func(level value) shape {
		l := toInt(clamp(level, zero, broadcast(atlas.Offset(atlasLastLevel))))
		upper := shiftLeft(l, 28)
		lookUp := func(table int) vector {
			return choose(upper, apply(ctx.VPERMPS, l, atlas.Offset(table+vectorLen)), apply(ctx.VPERMPS, l, atlas.Offset(table)))
		}
		w, h := lookUp(atlasWidth), lookUp(atlasHeight)
		stride := addInt(toInt(w), bits(2))
		return shape{w, h, lookUp(atlasStart), stride, mulInt(stride, addInt(toInt(h), bits(2)))}
	}
	locate := func(lane reg.GPVirtual, l shape) {
		x, y := add(mul(clamp(s.at(lane), zero, one), l.width), half), add(mul(clamp(t.at(lane), zero, one), l.height), half)
		column, row, face := toInt(x), toInt(y), toInt(clamp(layer.at(lane), zero, lastLayer))
		top := addInt(addInt(addInt(l.start, column), mulInt(face, l.area)), mulInt(row, l.stride))
		store(dst, lane, addInt(top, top), shiftLeft(addInt(top, l.stride), 1), sub(x, toFloat(column)), sub(y, toFloat(row)))
	}
	ctx.TESTQ(level.mask, level.mask)
	ctx.JNZ(operand.LabelRef("varying"))
	uniform := shapeOf(level.span)
	eachVector(func(lane reg.GPVirtual) { locate(lane, uniform) })
	ctx.JMP(operand.LabelRef("done"))
	ctx.Label("varying")
	eachVector(func(lane reg.GPVirtual) { locate(lane, shapeOf(level.span.Idx(lane, 4))) })
	ctx.Label("done")
}

func atlasTexelsOf(name string) memory {
	texels := memory{Base: ctx.GP64()}
	ctx.MOVQ(pointer(name).Offset(atlasTexels), texels.Base)
	return texels
}

// filterer returns a function that filters the footprints of lanes i and i+4. Loading
// whole texels and transposing the results is faster than 16 gathers.
func filterer(texels, footprints memory, lane reg.GPVirtual) func(i int) vector {
	held := func(component int) memory { return footprints.Offset(component*floatSize).Idx(lane, 4) }
	fx, fy := load(held(across)), load(held(down))
	return func(i int) vector {
		share := permute(fx, uint8(0x55*i))
		row := func(which int) vector {
			low, high := ctx.GP64(), ctx.GP64()
			ctx.MOVL(held(which).Offset(4*i), low.As32())
			ctx.MOVL(held(which).Offset(4*i+16), high.As32())
			pair := func(offset int) vector {
				v := ctx.YMM()
				ctx.VBROADCASTF128(texels.Offset(offset).Idx(low, 8), v)
				ctx.VINSERTF128(operand.U8(1), texels.Offset(offset).Idx(high, 8), v, v)
				return v
			}
			return lerp(pair(0), pair(16), share)
		}
		return lerp(row(topRow), row(bottomRow), permute(fy, uint8(0x55*i)))
	}
}

func bilinear() {
	dst, texels := pointer("dst"), atlasTexelsOf("atlas")
	eachVector(func(lane reg.GPVirtual) {
		filter := filterer(texels, dst, lane)
		store(dst, lane, transpose([4]vector{filter(0), filter(1), filter(2), filter(3)})...)
	})
}

func trilinear() {
	dst, coarse, blend, texels := pointer("dst"), pointer("coarse"), newCursor(pointer("blend")), atlasTexelsOf("atlas")
	eachVector(func(lane reg.GPVirtual) {
		first, second, share := filterer(texels, dst, lane), filterer(texels, coarse, lane), blend.at(lane)
		var filtered [4]vector
		for i := range filtered {
			filtered[i] = lerp(first(i), second(i), permute(share, uint8(0x55*i)))
		}
		store(dst, lane, transpose(filtered)...)
	})
}

// transpose turns four texels into four channels, in each half of the registers.
func transpose(v [4]vector) []vector {
	rg01, ba01 := apply(ctx.VUNPCKLPS, v[0], v[1]), apply(ctx.VUNPCKHPS, v[0], v[1])
	rg23, ba23 := apply(ctx.VUNPCKLPS, v[2], v[3]), apply(ctx.VUNPCKHPS, v[2], v[3])
	return []vector{
		apply(ctx.VUNPCKLPD, rg01, rg23), apply(ctx.VUNPCKHPD, rg01, rg23),
		apply(ctx.VUNPCKLPD, ba01, ba23), apply(ctx.VUNPCKHPD, ba01, ba23),
	}
}

func pack() {
	const darkestBits = (127 - 24) << 23
	table, dst := pointer("table"), pointer("dst")
	colour, alpha := []memory{pointer("red"), pointer("green"), pointer("blue")}, pointer("alpha")
	spilled := alignedLocal(3 * vectorLen)
	eachVector(func(lane reg.GPVirtual) {
		var x [3]vector
		for c := range x { // all the indices first, so that the loads overlap
			x[c] = subInt(clamp(colour[c].Idx(lane, 4), bits(darkestBits), constant(1)), bits(darkestBits))
			ctx.VMOVUPS(x[c], spilled.Offset(c*vectorLen))
		}
		opacity := clamp(alpha.Idx(lane, 4), constant(0), constant(1))
		pixel, lit := shiftLeft(toInt(add(mul(opacity, constant(255)), constant(0.5))), 24), or(or(x[0], x[1]), x[2])
		ctx.VPTEST(lit, lit)
		ctx.JZ(operand.LabelRef("black")) // as most backgrounds are
		for c := range x {
			sum := addInt(gather(table, spilled.Offset(c*vectorLen)), and(x[c], bits(0xffff)))
			ctx.VORPS(shiftRight(and(sum, bits(0xff0000)), uint8(16-8*c)), pixel, pixel)
		}
		ctx.Label("black")
		ctx.PREFETCHT1(dst.Offset(planeRow).Idx(lane, 4)) // for the next tile
		store(dst, lane, pixel)
	})
}

// gather indexes a table by the upper half of each lane. VPGATHERDD is no faster on AMD,
// and several times slower on Intel processors with the fix for Downfall.
func gather(table, lanes memory) (entries vector) {
	for i := range 8 {
		at := ctx.GP64()
		ctx.MOVWLZX(lanes.Offset(4*i+2), at.As32())
		entry := broadcast(table.Idx(at, 4))
		if i > 0 {
			ctx.VPBLENDD(operand.U8(1<<i), entry, entries, entry)
		}
		entries = entry
	}
	return entries
}

func dot3(x, y, z, a, b, c value) vector { return add(add(mul(x, a), mul(y, b)), mul(z, c)) }

const lightSize = 28

func gatherGGX() {
	dst, normal, sharpness := pointer("sum"), cursors("normal"), newCursor(pointer("k"))
	eachVector(func(lane reg.GPVirtual) {
		x, y, z := at(normal, lane)
		k := sharpness.at(lane)
		var sum [4]vector
		for c := range sum {
			sum[c] = load(constant(0))
		}
		light, left := pointer("lights"), ctx.Load(ctx.Param("count"), ctx.GP64())
		ctx.Label("light")
		dx, dy, dz := sub(x, broadcast(light)), sub(y, broadcast(light.Offset(4))), sub(z, broadcast(light.Offset(8)))
		q := dot3(dx, dy, dz, dx, dy, dz)
		d := add(mul(q, k), constant(1))
		weight := div(greater(sub(constant(2), q), constant(0)), mul(d, d))
		for c := range sum {
			ctx.VADDPS(mul(broadcast(light.Offset(12+4*c)), weight), sum[c], sum[c])
		}
		ctx.ADDQ(operand.U8(lightSize), light.Base)
		ctx.DECQ(left)
		ctx.JNZ(operand.LabelRef("light"))
		store(dst, lane, sum[:]...)
	})
}
