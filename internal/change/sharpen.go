package change

import (
	"fmt"
	"image"
)

// unsharpKernels are binomial blurs, of about the radii that sharpening filters have.
var unsharpKernels = [][]int{{1, 2, 1}, {1, 4, 6, 4, 1}}

var unsharpAmounts = []float32{0.5, 0.75, 1, 1.5, 2}

// sharpening looks for an unsharp mask. The detail score misses one on a flat drawing, where it has only
// outlines to work on. It must fit closely, since turning anti-aliasing off also steepens those.
func (s *survey) sharpening() (best candidate, found bool) {
	if weightOf(s.changed) < fewestChanged || s.edgeExtent < leastSharpened {
		return candidate{}, false
	}
	few := s.thinned(3)
	best.left = 1
	for _, kernel := range unsharpKernels {
		blurs := map[image.Point][3]float32{}
		for _, amount := range unsharpAmounts {
			detail := fmt.Sprintf("as by an unsharp mask of amount %g", amount)
			a := few.candidate(Sharper, detail, aFewNumbers, func(one *sample) pixel {
				at := image.Pt(one.x, one.y)
				if _, ok := blurs[at]; !ok {
					blurs[at] = s.golden.blurred(at, kernel)
				}
				return unsharp(one.golden.shown(), blurs[at], amount)
			})
			if a.cost() < best.cost() {
				best = a
			}
		}
	}
	return best, best.left <= mostLeftByMask && best.broken <= mostBrokenByMask
}

// blurred returns the premultiplied colour at a pixel under a separable kernel.
func (p *picture) blurred(at image.Point, kernel []int) (codes [3]float32) {
	var sums [3]int
	reach, total := len(kernel)/2, 0
	for j, down := range kernel {
		for i, across := range kernel {
			near := p.nearest(at.X+i-reach, at.Y+j-reach).shown()
			for c := range sums {
				sums[c] += down * across * int(near.code(c))
			}
			total += down * across
		}
	}
	for c, sum := range sums {
		codes[c] = float32(sum) / float32(total)
	}
	return codes
}

func unsharp(p pixel, blurred [3]float32, amount float32) pixel {
	code := func(channel int) uint8 {
		sharp := float32(p.code(channel))
		return min(toCode((sharp+float32(amount*(sharp-blurred[channel])))/white), p.alpha())
	}
	return rgba(code(0), code(1), code(2), p.alpha())
}
