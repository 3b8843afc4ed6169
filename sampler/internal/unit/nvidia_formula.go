//go:build formula

package unit

import (
	"math"

	"github.com/regress/regress/internal/lane"
	"github.com/regress/regress/vec"
)

// shareNVIDIA divides 256 units between the levels.
//
//formula:kernel avx512
func shareNVIDIA(b *batch, r *Rules, n int) {
	for i := range lane.Each(n) {
		b.level[1][i] = min(b.level[0][i]+1, r.LastLevel)
		blend := roundUp(256 * b.blend[i])
		b.blend[i] = blend * (1. / 256)
		for which, share := range [2]float64{256 - blend, blend} {
			b.share[which][i] = share
			noteTaps(b, which, i, n, share, 1)
		}
	}
}

func nvidiaCoordinate(x float64) float64 { return math.Floor(x*0x1p21) * 0x1p-21 }

// nvidiaCorner turns a coordinate in texels into one from the first texel's centre, in 256ths.
func nvidiaCorner(x float64) float64 { return roundUp(x*256)*(1./256) - 0.5 }

// tapOfRow returns where a tap of an anisotropic lookup is, its whole number of units, and what one is worth.
func tapOfRow(row *nvidiaRow, i, pair, side int, levelShare float64) (offset triple, share, unit float64) {
	pairs, inner, whole := float64(row.pairs[i]), float64(row.inner[i]), float64(row.unit[i])
	upTo := func(k float64) float64 { // the weight of the k innermost pairs; the last takes what is left
		return roundUp(lane.If(k >= pairs, whole*0.5, k*inner) * (levelShare * (1. / 256)))
	}
	k := float64(pair)
	for axis := range row.step {
		offset[axis] = float64(side) * float64(row.step[axis][i]) * (k + 0.5)
	}
	return offset, upTo(k+1) - upTo(k), powerOf(whole).reciprocal
}

// weighNVIDIA divides a whole number of units among the texels of one quad. With no anisotropy, side is 0.
//
//formula:kernel avx512
func weighNVIDIA(b *batch, r *Rules, which, pair, side, slice, n int) {
	weighEach(b, r, which, n, func(i, axes int) (nearest, linear quad, scales [2]float64) {
		level, offset, share, unit := b.level[which][i], triple{}, b.share[which][i], 1./256
		if side != 0 {
			offset, share, unit = tapOfRow(&b.rows[which], i, pair, side, share)
		}
		var at, fraction triple
		for k, texels := range scale(r, level) {
			at[k] = nvidiaCoordinate(b.at[k][i])*texels + offset[k]
			x := clampCoordinate(nvidiaCorner(at[k])+b.offset[k], float64(sizeAt(r.Size[k], level)), r.Modes[k])
			linear.corner[k] = math.Floor(x)
			fraction[k] = x - linear.corner[k]
		}
		nearest = nearestQuad(b, r, at, level, slice, share)
		linear.corner[2] += float64(slice)
		if axes == 3 && r.Volume {
			near := roundUp((1 - fraction[2]) * share)
			share = lane.Pick(slice == 0, near, share-near)
		}
		right := roundUp(fraction[0] * share)
		left := share - right
		topLeft, bottomRight := roundUp(left*(1-fraction[1])), roundUp(right*fraction[1])
		linear.weights = [4]float64{topLeft, right - bottomRight, left - topLeft, bottomRight}
		return nearest, linear, [2]float64{unit, unit}
	})
}

// clampCoordinate acts on the coordinate, so it takes the fraction away too.
func clampCoordinate(x, size float64, mode Mode) float64 {
	switch mode {
	case Repeat, Mirror, Border:
		return x
	case Seamless:
		return lane.Clamp(x, -0.5, size-0.5)
	case Clamp:
		return lane.Clamp(x, 0, size-1)
	}
	return lane.Clamp(x, -size, size-1)
}

// untag takes the steps out of the colours, and keeps the largest of each quad.
//
//formula:kernel
func untag(b *batch, n int) {
	eachCount(b, n, func(i, count int) {
		for c := range 3 {
			var exponent uint32
			for k := range count {
				bits := math.Float32bits(b.texels[k][c][i])
				b.texels[k][c][i], exponent = math.Float32frombits(bits&^tagBits), max(exponent, bits&tagBits)
			}
			b.steps[c][i] = math.Float32frombits(exponent << 23)
		}
	})
}

//formula:kernel avx512
func addNVIDIA(b *batch, f *NVIDIAFormat, c, n int) {
	add := func(i, count int, term func(value float64) float64) {
		sum := b.sum[0][c][i]
		for k := range count {
			sum += term(float64(b.texels[k][c][i])) * b.weights[k][i]
		}
		b.sum[0][c][i] = sum
	}
	if f.Fixed {
		eachCount(b, n, func(i, count int) {
			add(i, count, func(value float64) float64 { return roundUp(value * f.GreatestCode) })
		})
		return
	}
	eachCount(b, n, func(i, count int) {
		var step float64
		if f.OwnSteps {
			step = float64(b.steps[c][i])
		} else {
			var largest float32
			for k := range count {
				largest = lane.Max(vec.Abs(b.texels[k][c][i]), largest)
			}
			step = leadingBit(float64(largest)) * (f.LastPlace * (1. / 16)) // four bits more than the result has
			if f.Graded {
				graded := float32(FinestSRGBStep)
				for _, grade := range f.Grades {
					graded = lane.If(largest >= grade, graded+graded, graded)
				}
				step = float64(graded)
			}
		}
		q := powerOf(lane.Max(step, 0x1p-200))
		add(i, count, func(value float64) float64 { return cut(value, q) })
	})
}

//formula:kernel
func roundNVIDIA(sum *doubles, f *NVIDIAFormat, n int) {
	if f.Fixed {
		for i := range lane.Each(n) {
			sum[i] = lane.Pick(f.Chops, chop(sum[i], 24), roundUp(sum[i])) / f.GreatestCode
		}
		return
	}
	for i := range lane.Each(n) {
		total := sum[i]
		q := powerOf(lane.Max(leadingBit(math.Abs(total))*f.LastPlace, f.Finest))
		sum[i] = signed(roundUp(math.Abs(total)*q.reciprocal)*q.value, total)
	}
}

// nvidiaUnorm converts a number from 0 to 1 to a fixed-point format, from four more bits, halves down.
func nvidiaUnorm(x, codes float64) float64 {
	if codes == 0x1p24 && x < 1./16 { // those bits cannot tell 2^24 from 2^24 - 1 here, and halves go up
		return roundUp(x*codes) / (codes - 1)
	}
	return math.Ceil(cut(x, powerOf(1/(16*codes)))*(codes-1)-0.5) / (codes - 1)
}
