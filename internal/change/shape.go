package change

import "github.com/regress/regress/vec"

// The shape score looks at a window of this radius, after a blur of radius 1 and derivatives of radius 1.
const (
	shapeRadius = 4
	patchRadius = shapeRadius + 2
	patchSide   = 2*patchRadius + 1
)

// shapeWindow is a Gaussian of sigma 2.3, which sums to 1.
var shapeWindow = [2*shapeRadius + 1]float32{0.04, 0.078, 0.125, 0.166, 0.182, 0.166, 0.125, 0.078, 0.04}

type patch [patchSide][patchSide]float32

// blurredPatch returns the luma round a pixel under a 1-2-1 blur. Its outermost ring is not valid.
func (p *picture) blurredPatch(x, y int) (blurred patch) {
	var across [patchSide][patchSide]int
	for j := range across {
		var row [patchSide]int
		for i := range row {
			row[i] = p.nearest(x+i-patchRadius, y+j-patchRadius).luma()
		}
		for i := 1; i < patchSide-1; i++ {
			across[j][i] = row[i-1] + 2*row[i] + row[i+1]
		}
	}
	for j := 1; j < patchSide-1; j++ {
		for i := 1; i < patchSide-1; i++ {
			blurred[j][i] = float32(float32(across[j-1][i]+2*across[j][i]+across[j+1][i]) / 16)
		}
	}
	return blurred
}

// shape measures how far the pictures show different things round a pixel. It is the part of their difference that
// a small shift and a small blur cannot make, over the contrast there. Another glyph scores about 0.5.
func (p *pair) shape(x, y int) float32 {
	golden, shot := p.golden.blurredPatch(x, y), p.shot.blurredPatch(x, y)
	mean := func(i, j int) float32 { return float32((golden[j][i] + shot[j][i]) / 2) }

	// The moments of two gradients, the Laplacian and the difference.
	var moments [4][4]float32
	var level, power float32
	for j := 2; j < patchSide-2; j++ {
		for i := 2; i < patchSide-2; i++ {
			weight := float32(shapeWindow[i-2] * shapeWindow[j-2])
			here, left, right, above, below := mean(i, j), mean(i-1, j), mean(i+1, j), mean(i, j-1), mean(i, j+1)
			laplacian := left + right + above + below - float32(4*here)
			terms := [4]float32{right - left, below - above, laplacian, shot[j][i] - golden[j][i]}
			for a := range terms {
				weighted := float32(weight * terms[a])
				for b := a; b < len(terms); b++ {
					moments[a][b] += float32(weighted * terms[b])
				}
			}
			level += float32(weight * here)
			power += float32(weight * here * here)
		}
	}
	// Elimination leaves the least-squares residual in the last moment. The ridge keeps the shift and the blur small.
	ridge := float32(shapeRidge*moments[3][3]) + 1
	for a := range 3 {
		for b := a + 1; b < 4; b++ {
			factor := moments[a][b] / (moments[a][a] + ridge)
			for c := b; c < 4; c++ {
				moments[b][c] -= float32(factor * moments[a][c])
			}
		}
	}
	deviation := vec.Sqrt(max(power-float32(level*level), 0))
	return vec.Sqrt(max(moments[3][3], 0)) / (deviation + contrastFloor)
}
