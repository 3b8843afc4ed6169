package fit

import (
	"fmt"
	"slices"

	"github.com/regress/regress/scene"
	"github.com/regress/regress/vec"
)

// hole is the choice that black points are holes, left by NaN. A candidate with it leaves them out of its misfit.
func (s *search) hole() *choice { return s.holes.forms[0].bySettings("") }

// solveHoles proposes the choice of holes, if any sphere has enough black pixels.
func (s *search) solveHoles() []hypothesis {
	for k := range s.fine.spheres() {
		if black := s.fine.shot.BlackPixels(k); slices.Max(black[:]) >= leastHole {
			return []hypothesis{{s.hole()}}
		}
	}
	return nil
}

// withHoles returns the best candidate whose only fault is holes, if it reproduces the rest of the shot. Where most
// spheres are black, a candidate that merely draws them dark costs less, however badly it fits the others.
func (s *search) withHoles() *Explanation {
	for _, l := range s.best {
		if len(l.faults) == 1 && l.faults[0].row == s.holes {
			if e := s.explanation(l.candidate); e.Reproduced && len(e.Findings) == 1 {
				return e
			}
		}
	}
	return nil
}

// holesIn describes the pixels in which a channel is black, though the predicted codes have it lit all over the sphere.
// It leaves out a sharp reflection with dark detail, which may be darker between the points.
func (m *model) holesIn(predicted []patch, read []float32, readback scene.Readback) string {
	pixels, spheres := 0, 0
	v := m.view(readback)
	for k, codes := range predicted {
		darkest := [3]float32{255, 255, 255}
		for i, code := range codes {
			darkest[i%3] = min(darkest[i%3], code)
		}
		seen, _ := readBack(readback, m.sweep, k, vec.Vec3{})
		most, margin := 0, float32(holeMargin*v.lit[k].meanDistance(v.codes[k], codes, 1))
		for channel, black := range asDrawn(readback, m.shot.BlackPixels(seen)) {
			isDetailed := read[k] < m.detail.narrowest && darkest[channel] < plainShare*mean(codes)
			if black >= leastHole && darkest[channel] >= litCodes+margin && !isDetailed {
				most = max(most, black)
			}
		}
		pixels += most
		spheres += min(most, 1)
	}
	if spheres < min(2, m.spheres()) {
		return ""
	}
	return fmt.Sprintf("%d pixels are black in a channel or all, in %d of the spheres", pixels, spheres)
}
