package bc

// What BC6H and BC7 share.

// weightTables gives the weight in 1/64 of each index, by the indices' width.
var weightTables = [5][]int{
	2: {0, 21, 43, 64},
	3: {0, 9, 18, 27, 37, 46, 55, 64},
	4: {0, 4, 9, 13, 17, 21, 26, 30, 34, 38, 43, 47, 51, 55, 60, 64},
}

func interpolate(p, q, weight int) int { return (p*(64-weight) + q*weight + 32) >> 6 }

// A partition divides a block into subsets, each with its own pair of endpoints.
type partition struct {
	subsets string // a digit for each texel
	anchors [2]int // the texels besides texel 0 whose index is stored without its top bit
}

func (p *partition) subset(texel int) int { return int(p.subsets[texel] - '0') }

// readWeights reads an index for each texel and returns their weights.
func (p *partition) readWeights(s *bitstream, width int) (weights [texels]int) {
	table := weightTables[width]
	for i := range weights {
		if i == 0 || i == p.anchors[0] || i == p.anchors[1] {
			weights[i] = table[s.read(width-1)]
		} else {
			weights[i] = table[s.read(width)]
		}
	}
	return weights
}
