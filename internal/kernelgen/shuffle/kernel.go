package shuffle

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

var kernels = []kernel{
	{"cubeAddress", "dst, direction *span.Vec3, n int32", cubeAddress},
	{"footprints", "dst *span.Vec4, atlas *Atlas, s, t, layer, level *span.Float, n int32", footprints},
	{"bilinear", "dst *span.Vec4, atlas *Atlas, n int32", bilinear},
	{"trilinear", "dst, coarse *span.Vec4, blend *span.Float, atlas *Atlas, n int32", trilinear},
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
