package metric

import "github.com/regress/regress/vec"

const shapeRadius = 3

// shapeWindow is a Gaussian of sigma 1.6, which sums to 1.
var shapeWindow = [2*shapeRadius + 1]float32{0.044, 0.117, 0.211, 0.256, 0.211, 0.117, 0.044}

// shape measures how far the pictures show different things. It is the part of their difference that
// a small shift and a small blur cannot make, over the contrast there.
func (p *patch) shape() float32 {
	p.blur(shapeRadius + 1)
	var fit leastSquares
	var level spread
	for y, down := range shapeWindow {
		for x, across := range shapeWindow {
			i, j, weight := patchRadius-shapeRadius+x, patchRadius-shapeRadius+y, float32(across*down)
			here, left, right := p.mean(i, j), p.mean(i-1, j), p.mean(i+1, j)
			above, below := p.mean(i, j-1), p.mean(i, j+1)
			laplacian := left + right + above + below - float32(4*here)
			fit.add(weight, right-left, below-above, laplacian, p.blurred[1][j][i]-p.blurred[0][j][i])
			level.add(weight, here)
		}
	}
	return vec.Sqrt(fit.residual()) / (level.deviation() + shapeFloor)
}

// leastSquares fits a difference with three terms. It holds their weighted products, on and above the diagonal.
type leastSquares [4][4]float32

func (m *leastSquares) add(weight, a, b, c, difference float32) {
	wa, wb, wc := float32(weight*a), float32(weight*b), float32(weight*c)
	m[0][0] += float32(wa * a)
	m[0][1] += float32(wa * b)
	m[0][2] += float32(wa * c)
	m[0][3] += float32(wa * difference)
	m[1][1] += float32(wb * b)
	m[1][2] += float32(wb * c)
	m[1][3] += float32(wb * difference)
	m[2][2] += float32(wc * c)
	m[2][3] += float32(wc * difference)
	m[3][3] += float32(weight * difference * difference)
}

// total is the mean square of the difference.
func (m *leastSquares) total() float32 { return m[3][3] }

// residual is the mean square that the fit leaves, by elimination. A ridge keeps the terms' factors small.
func (m leastSquares) residual() float32 {
	ridge := float32(shapeRidge*m.total()) + 1
	for a := range 3 {
		for b := a + 1; b < 4; b++ {
			factor := m[a][b] / (m[a][a] + ridge)
			for c := b; c < 4; c++ {
				m[b][c] -= float32(factor * m[a][c])
			}
		}
	}
	return max(m[3][3], 0)
}

// A spread gathers values whose weights sum to 1.
type spread struct{ mean, power float32 }

func (s *spread) add(weight, value float32) {
	s.mean += float32(weight * value)
	s.power += float32(weight * value * value)
}

func (s spread) deviation() float32 { return vec.Sqrt(max(s.power-float32(s.mean*s.mean), 0)) }
