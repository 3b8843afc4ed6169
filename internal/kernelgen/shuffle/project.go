package shuffle

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
)

// The layout of kernel.Projected, whose three slices come first.
const sliceSize, projectedPerspective = 24, 72

// project takes four vertices at a time.
func project() {
	const farthest, notEqual, atLeast, atMost = 1 << 23, 0x04, 0x1d, 0x12
	projected, clip := pointer("v"), pointer("clip")
	i, end := ctx.Load(ctx.Param("first"), ctx.GP64()), ctx.Load(ctx.Param("end"), ctx.GP64())
	element := func(slices memory, which int, size uint8) memory {
		base := ctx.GP64()
		ctx.MOVQ(slices.Offset(which*sliceSize), base)
		return memory{Base: base}.Idx(i, size)
	}
	four := func(from value) vector {
		v := ctx.XMM()
		ctx.VMOVUPS(from, v)
		return v
	}
	compare := func(x vector, relation uint8, y value) vector {
		v := ctx.XMM()
		ctx.VCMPPS(operand.U8(relation), y, x, v)
		return v
	}
	halves := [2]vector{double("halfWidth"), double("halfHeight")}
	one, inside, perspective := four(constant(1)), four(bits(math.MaxUint32)), four(constant(0))
	ctx.Label("vertices")
	x, y, z, w := four(element(clip, 0, 4)), four(element(clip, 1, 4)), four(element(clip, 2, 4)), four(element(clip, 3, 4))
	within := func(x vector, relation uint8, y value) { ctx.VANDPS(compare(x, relation, y), inside, inside) }
	within(z, atLeast, constant(0))
	within(z, atMost, w)
	within(w, atLeast, constant(0x1p-60))
	within(w, atMost, constant(math.MaxFloat32))
	ctx.VORPS(compare(w, notEqual, one), perspective, perspective)
	ctx.VMOVUPS(narrow(ctx.VDIVPS, z, w), element(projected, 1, 4))
	ctx.VMOVUPS(narrow(ctx.VDIVPS, one, w), element(projected, 2, 4))
	snapped, wide := [2]vector{ctx.XMM(), ctx.XMM()}, unary(ctx.VCVTPS2PD, w)
	for c, coordinate := range [2]vector{x, y} {
		within(narrow(ctx.VANDPS, coordinate, bits(0x7fffffff)), atMost, w)
		at := apply(ctx.VMULPD, apply(ctx.VADDPD, apply(ctx.VDIVPD, unary(ctx.VCVTPS2PD, coordinate), wide), fourDoubles(1)), halves[c])
		ctx.VCVTPD2DQY(apply(ctx.VMINPD, apply(ctx.VMAXPD, at, fourDoubles(-farthest)), fourDoubles(farthest)), snapped[c])
	}
	points := element(projected, 0, 8)
	ctx.VMOVUPS(narrow(ctx.VUNPCKLPS, snapped[0], snapped[1]), points)
	ctx.VMOVUPS(narrow(ctx.VUNPCKHPS, snapped[0], snapped[1]), points.Offset(16))
	ctx.ADDQ(operand.U8(4), i)
	ctx.CMPQ(i, end)
	ctx.JLT(operand.LabelRef("vertices"))

	some, inPicture := ctx.GP8(), pointer("inPicture")
	ctx.VTESTPS(perspective, perspective)
	ctx.SETNE(some)
	ctx.ORB(some, projected.Offset(projectedPerspective))
	ctx.VTESTPS(bits(signBit), inside)
	ctx.SETCS(inPicture)
}
