package metric

import "image"

// squareSide is that of the squares in which detail is measured.
const squareSide = 16

// A square compares the fine detail of a small part of two pictures, by the size of their Laplacians.
type square struct {
	power        [2]int // each picture's mean square, which outlines rule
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
	luma, alpha := int32(77*(pixel&0xff)+150*(pixel>>8&0xff)+29*(pixel>>16&0xff)+128)>>8, int32(pixel>>24)
	if alpha == fullScale || v.light {
		return luma
	}
	return backdrop + (luma-backdrop)*alpha/fullScale
}

func (l *lumas) load(v *view, k int, corner image.Point) {
	for j := range l {
		row := v.row(k, min(max(corner.Y+j-1, 0), v.bounds.Dy()-1))
		for i := range l[j] {
			l[j][i] = v.luma(le.Uint32(row[min(max(4*(corner.X+i-1), 0), len(row)-4):]))
		}
	}
}

// cross returns the size of the Laplacian at a pixel, and the range of the five that it reads.
func (l *lumas) cross(i, j int) (laplacian, step int32) {
	here, left, right, above, below := l[j][i], l[j][i-1], l[j][i+1], l[j-1][i], l[j+1][i]
	return abs(4*here - left - right - above - below),
		max(here, left, right, above, below) - min(here, left, right, above, below)
}

func (v *view) square(corner image.Point) (s square) {
	var want, got lumas
	want.load(v, 0, corner)
	got.load(v, 1, corner)
	var textured [2]int
	for j := 1; j <= squareSide; j++ {
		for i := 1; i <= squareSide; i++ {
			a, wantStep := want.cross(i, j)
			b, gotStep := got.cross(i, j)
			for k, laplacian := range [2]int32{a, b} {
				s.power[k] += int(laplacian * laplacian)
				if max(wantStep, gotStep) < outlineStep {
					s.texturePower[k] += int(laplacian * laplacian)
					textured[k] += int(min(laplacian/leastTexture, 1))
				}
			}
		}
	}
	const pixels = squareSide * squareSide
	for k := range s.power {
		s.power[k] /= pixels
		s.texturePower[k] /= pixels
	}
	s.isTextured = max(textured[0], textured[1]) >= pixels/2
	s.difference, s.drift = meanDifference(&want, &got)
	return s
}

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
