package astc

// readWeights gives each texel a weight from 0 to 64 in each of the grid's planes
// ("Weight Decoding", "Weight Infill").
func (g grid) readWeights(dst *[2][maxTexels]uint8, b bitString, width, height int) {
	// The slack is for neighbours beyond the last row and column, whose share is 0.
	var stored [maxWeights + 2*(maxSide+1)]uint8
	g.weightRange.read(stored[:g.count()], b.reversed(), &weightLevels()[g.weightRange])

	right, down := g.planes, g.planes*g.width
	stepX, stepY := gridStep(width, g.width), gridStep(height, g.height)
	for y := range height {
		row, fy := gridPosition(y, stepY)
		for x := range width {
			column, fx := gridPosition(x, stepX)
			both := (fx*fy + 8) >> 4
			for plane := range g.planes {
				at := row*down + column*right + plane
				sum := int(stored[at])*(16-fx-fy+both) + int(stored[at+right])*(fx-both) +
					int(stored[at+down])*(fy-both) + int(stored[at+down+right])*both
				dst[plane][y*width+x] = uint8((sum + 8) >> 4)
			}
		}
	}
}

// gridStep returns the distance between texels, in 1/1024 of that between weights.
func gridStep(texels, weights int) int { return (1024 + texels/2) / (texels - 1) * (weights - 1) }

// gridPosition returns the weight before a texel, and how many sixteenths lie between them.
func gridPosition(texel, step int) (index, fraction int) {
	position := (texel*step + 32) >> 6
	return position >> 4, position & 15
}
