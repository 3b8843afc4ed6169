//go:build formula

package unit

import (
	"math"

	"github.com/regress/regress/internal/lane"
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

// A power is a power of two with its reciprocal, so that dividing by it is a product.
type power struct{ value, reciprocal float64 }

func powerOf(value float64) power {
	return power{value, math.Float64frombits(2046<<52 - math.Float64bits(value))}
}

// leadingBit is the power of two at or below a size. Zero and infinity give something harmless.
func leadingBit(size float64) float64 {
	return math.Float64frombits(math.Float64bits(lane.Clamp(size, 0x1p-400, 0x1p400)) & (0x7ff << 52))
}

// quantum is the last place of a size when it is cut to that many significant bits.
func quantum(size float64, bits int) power {
	return powerOf(math.Float64frombits(math.Float64bits(leadingBit(size)) - uint64(bits-1)<<52))
}

// cut rounds towards zero to a multiple of q.
func cut(x float64, q power) float64 { return math.Trunc(x*q.reciprocal) * q.value }

// chop cuts x to that many significant bits.
func chop(x float64, bits int) float64 {
	return math.Float64frombits(math.Float64bits(x) &^ (1<<(53-bits) - 1))
}

// signed gives a size the sign of another number.
func signed(size, sign float64) float64 {
	return math.Float64frombits(math.Float64bits(size) | math.Float64bits(sign)&(1<<63))
}

// scale10 multiplies in 10 significant bits, adding 7/8 of a last place first.
func scale10(x, factor float64) float64 {
	q := powerOf(quantum(math.Abs(x), 10).value * leadingBit(math.Abs(factor)))
	product := chop(x, 10) * factor
	return signed(chop(math.Floor(math.Abs(product)*q.reciprocal+0.875)*q.value, 10), product)
}

// add10 aligns its terms at 11 bits and keeps 10.
func add10(a, b float64) float64 {
	q := quantum(lane.Max(math.Abs(a), math.Abs(b)), 11)
	return chop(cut(a, q)+cut(b, q), 10)
}

// elevenSixteenths stands for 1/√2, and rounds at 11 bits.
func elevenSixteenths(size float64) float64 {
	q := quantum(size, 11)
	return roundUp(size*q.reciprocal*(11./16)) * q.value
}

// nvidiaLength is the greatest component, 11/32 of the middle one and a quarter of the least.
func nvidiaLength(v triple, volume bool) float64 {
	a, b, c := math.Abs(v[0]), math.Abs(v[1]), math.Abs(v[2])
	high, low := lane.Max(a, b), lane.Min(a, b)
	if !volume {
		return chop(high+elevenSixteenths(low)*0.5, 10)
	}
	middle := lane.Max(low, lane.Min(high, c))
	return chop(lane.Max(high, c)+elevenSixteenths(middle)*0.5+lane.Min(low, c)*0.25, 10)
}

// nvidiaLog2 is in 256ths.
func nvidiaLog2(t *NVIDIATables, x float64) float64 {
	m, exponent := split(lane.Max(x, 1e-30))
	return (exponent-1)*256 + float64(t.Log2[int32(m*512)&0xff])
}

// ontoCube scales a direction so that its largest component is about ±1. One NaN spoils all three.
func ontoCube(d vec.Vec3) vec.Vec3 {
	greater := func(x, y float32) float32 { return lane.If(x != x, x, lane.Max(x, y)) }
	return d.Scale(1 / greater(greater(vec.Abs(d.X), vec.Abs(d.Y)), vec.Abs(d.Z)))
}

// unfoldedStep is the way from a point on a face to a direction, along the unfolded cube.
func unfoldedStep(f face, from triple, to vec.Vec3, other face) (step triple, sameFace bool) {
	at := widen(f.components(ontoCube(to)))
	crossed := f.components(vec.V3(other.pick(1, 0, 0), other.pick(0, 1, 0), other.pick(0, 0, 1))).Array()
	sameAxis, sameSide := crossed[2] != 0, f.negative == other.negative
	for k := range 2 {
		step[k] = (lane.If(crossed[k] != 0, at[k]*(2-at[2]), at[k]) - from[k]) * 0.5
		step[k] = lane.If(sameAxis && !sameSide, 1000, step[k]) // the opposite face gives the last level
	}
	return step, sameAxis && sameSide
}

//formula:kernel
func locateNVIDIA(b *batch, r *Rules, coord, dx, dy *span.Vec3, layer *span.Float, first, n int) {
	for i := range lane.Each(n) {
		direction := received(r, coord.At(first+i))
		f := faceOf(direction, r.TiesToX)
		at := widen(f.components(ontoCube(direction)))
		store(&b.at, i, triple{lane.Clamp((at[0]+1)*0.5, 0, 1), lane.Clamp((at[1]+1)*0.5, 0, 1)})
		b.surface[i] = int32(f.surface(r, layer.At(first+i)))
		if b.byGradients {
			right, below := direction.Add(dx.At(first+i)), direction.Add(dy.At(first+i))
			across, staysAcross := unfoldedStep(f, at, right, faceOf(right, r.TiesToX))
			down, staysDown := unfoldedStep(f, at, below, faceOf(below, r.TiesToX))
			store(&b.dx, i, across)
			store(&b.dy, i, down)
			b.diagonals[i] = lane.If[int32](staysAcross && staysDown, 1, 0)
		}
	}
}

// measureNVIDIA takes the longest of the gradients and their two diagonals for the axis.
//
//formula:kernel avx512
func measureNVIDIA(b *batch, r *Rules, t *NVIDIATables, n int) {
	texels := scale(r, 0)
	each := func(axes int) {
		for i := range lane.Each(n) {
			var candidates [4]triple
			for k := range axes {
				x, y := scale10(tame(b.dx[k][i]), texels[k]), scale10(tame(b.dy[k][i]), texels[k])
				candidates[0][k], candidates[1][k] = x, y
				for d, sum := range [2]float64{add10(x, y), add10(x, -y)} {
					diagonal := signed(chop(elevenSixteenths(math.Abs(sum)), 10), sum)
					candidates[2+d][k] = lane.If(b.diagonals[i] != 0, diagonal, 0)
				}
			}
			dx, dy := candidates[0], candidates[1]
			axis, longest := dx, nvidiaLength(dx, axes == 3)
			for _, other := range candidates[1:] {
				if length := nvidiaLength(other, axes == 3); length > longest {
					axis, longest = other, length
				}
			}
			major := nvidiaLog2(t, longest)
			area := math.Abs(add10(scale10(dx[0], dy[1]), -scale10(dx[1], dy[0])))
			minor := lane.Max(lane.Min(nvidiaLog2(t, area)-major, major), major-r.NVIDIA.AnisotropyLog2)
			b.asked[i], b.probes[i], b.axis[0][i], b.axis[1][i] = minor*(1./256), major, axis[0], axis[1]
		}
	}
	if r.Volume {
		each(3)
	} else {
		each(2)
	}
}

// layRows spaces the taps 2^LOD texels apart on the finer level, and one texel on the coarser.
//
//formula:kernel
func layRows(b *batch, r *Rules, t *NVIDIATables, n int) {
	for i := range lane.Each(n) {
		// The number of taps ignores bias and clamps. They are never closer than a texel of level 0.
		ratio := lane.Max(b.probes[i]-256*lane.Max(b.asked[i], -r.NVIDIA.BaseLevel), 0)
		blend, direction := b.share[1][i], unitVector([2]float64{b.axis[0][i], b.axis[1][i]})
		ratios := [2]float64{ratio, lane.Max(ratio+blend-256, 0)}
		stretches := [2]float64{float64(t.Stretch[min(uint32(int32(blend)), 256)]), 1}
		for which, ratio := range ratios {
			row, entry := &b.rows[which], min(uint32(int32(ratio)), mostRatio)
			row.pairs[i], row.inner[i], row.unit[i] = t.Pairs[entry], t.Inner[entry], float32(TapUnit(ratio))
			for k, x := range direction {
				// A lone pair is half a step to each side.
				lone := roundUp(x * ((256 - float64(t.Reciprocal[entry])) * (1. / 128)))
				row.step[k][i] = float32(math.Floor(lane.If(ratio < 256, lone, x)*stretches[which]) * (1. / 64))
			}
			noteTaps(b, which, i, n, b.share[which][i], float64(t.Pairs[entry]))
		}
	}
}

// unitVector is in 64ths, from the axis cut to 4 bits.
func unitVector(axis [2]float64) (unit [2]float64) {
	q := quantum(lane.Max(math.Abs(axis[0]), math.Abs(axis[1])), 4)
	for k, x := range axis {
		cell := math.Abs(x) * q.reciprocal
		unit[k] = lane.If(cell >= 0.25, math.Floor(cell)+0.5, 0)
	}
	length := lane.Max(math.Sqrt(unit[0]*unit[0]+unit[1]*unit[1]), 1)
	for k := range unit {
		unit[k] = signed(roundUp(64*unit[k]/length), axis[k])
	}
	return unit
}
