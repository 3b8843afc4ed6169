package metric

import "image"

// squareSide is that of the squares in which detail is measured.
const squareSide = 16

// A square compares the fine detail of a small part of two pictures, by the size of their Laplacians.
type square struct {
	power        [2]int // each picture's mean square of the Laplacian, which is mostly that of its outlines
	texturePower [2]int // the same away from outlines
	isTextured   bool   // in either picture, detail that is no outline fills half of it
	// difference is the mean size of the difference in luma, and drift is its mean, in sixteenths of a code.
	difference, drift int
}

// lumas are those of a square and a ring round it.
type lumas [squareSide + 2][squareSide + 2]int32

// luma is Rec. 601's, over a grey against which both black and white can be seen.
func (v *view) luma(pixel uint32) int32 {
	const backdrop = 100
	luma := int32(77*(pixel&0xff)+150*(pixel>>8&0xff)+29*(pixel>>16&0xff)+128) >> 8 // the weights in 256ths
	if pixel>>24 == fullScale || v.light {
		return luma
	}
	return backdrop + (luma-backdrop)*int32(pixel>>24)/fullScale
}

func (l *lumas) load(v *view, k int, corner image.Point) {
	for j := range l {
		row := v.row(k, min(max(corner.Y+j-1, 0), v.bounds.Dy()-1))
		for i := range l[j] {
			at := min(max(4*(corner.X+i-1), 0), len(row)-4)
			l[j][i] = v.luma(le.Uint32(row[at : at+4]))
		}
	}
}

// A grain holds the size of a square's Laplacian at each pixel, and the range of the five pixels that it reads.
type grain [squareSide * squareSide]struct{ laplacian, step int32 }

func (g *grain) set(l *lumas) {
	for j := range squareSide {
		upper, row, lower := &l[j], &l[j+1], &l[j+2]
		for i := range squareSide {
			left, here, right := row[i], row[i+1], row[i+2]
			above, below := upper[i+1], lower[i+1]
			out := &g[j*squareSide+i]
			out.laplacian = abs(4*here - left - right - above - below)
			out.step = max(here, left, right, above, below) - min(here, left, right, above, below)
		}
	}
}

// powers returns the mean square of the Laplacian, and of its part that is no outline
// in either picture. It also says whether that part fills half of the square.
func (g *grain) powers(other *grain) (power, texturePower int, isTextured bool) {
	filled := 0
	for i := range g {
		laplacian := int(g[i].laplacian)
		power += laplacian * laplacian
		if max(g[i].step, other[i].step) >= outlineStep {
			laplacian = 0
		}
		texturePower += laplacian * laplacian
		if laplacian >= leastTexture {
			filled++
		}
	}
	return power / len(g), texturePower / len(g), filled >= len(g)/2
}

// square leaves the powers at 0 if the pictures hardly differ.
func (v *view) square(corner image.Point) (s square) {
	var want, got lumas
	want.load(v, 0, corner)
	got.load(v, 1, corner)
	s.difference, s.drift = meanDifference(&want, &got)
	if !s.hasChanged() {
		return s
	}
	var grains [2]grain
	grains[0].set(&want)
	grains[1].set(&got)
	for k := range grains {
		power, texturePower, isTextured := grains[k].powers(&grains[1-k])
		s.power[k], s.texturePower[k], s.isTextured = power, texturePower, s.isTextured || isTextured
	}
	return s
}

func (s square) hasChanged() bool { return s.difference >= 16*leastChange }

// meanDifference weighs by a tent, so that an edge which is smeared across the square's border is not drift.
func meanDifference(want, got *lumas) (size, signed int) {
	total := 0
	for j := range want {
		for i := range want[j] {
			weight, difference := min(i+1, len(want)-i)*min(j+1, len(want)-j), int(got[j][i]-want[j][i])
			size += weight * abs(difference)
			signed += weight * difference
			total += weight
		}
	}
	return 16 * size / total, 16 * signed / total
}
