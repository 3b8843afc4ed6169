package diagnose

import (
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

const (
	largestHalf = 65504
	mostSampled = 1 << 15 // texels that are kept, which is plenty for telling a normal map or a cut-out
)

// texelStats are sums and counts over the texels of some surfaces, as stored.
type texelStats struct {
	sum                  [4]float64
	count                [4]int
	nonFinite, overflows int
	largest, leastAlpha  float32
	// sample has about one texel in every stride, and none if that is 0.
	sample       []vec.Vec4
	stride, skip int
}

// measureTexels returns the statistics of the first face and layer of level 0, with a sample of its texels, and those
// of everything else.
func measureTexels(t *texture.Texture) (first, rest texelStats) {
	first.leastAlpha, rest.leastAlpha = 1, 1
	first.stride = 1 + t.Width*t.Height*t.Depth/mostSampled
	for level := range t.Levels {
		for i := range t.Surfaces(level) {
			if level == 0 && i < t.Depth {
				first.add(t.Surface(level, i))
			} else {
				rest.add(t.Surface(level, i))
			}
		}
	}
	return first, rest
}

func (c *texelStats) add(s texture.Surface) {
	for _, row := range s.Rows(texture.AsStored) {
		for _, texel := range row {
			for i, value := range texel.Array() {
				if vec.Finite(value) {
					c.sum[i] += float64(value)
					c.count[i]++
				} else {
					c.nonFinite++
				}
			}
			if texel.W < c.leastAlpha {
				c.leastAlpha = texel.W
			}
			if s.Format.Packing != texture.Unpacked {
				texel = s.Format.Light(texel, texture.SRGB)
			}
			c.trackLargest(texel)
		}
		c.keepSample(row)
	}
}

func (c *texelStats) trackLargest(texel vec.Vec4) {
	var largest float32
	for _, value := range texel.XYZ().Array() {
		if size := vec.Abs(value); size > largest && vec.Finite(size) {
			largest = size
		}
	}
	if largest > c.largest {
		c.largest = largest
	}
	if largest > largestHalf {
		c.overflows++
	}
}

func (c *texelStats) keepSample(row []vec.Vec4) {
	if c.stride == 0 {
		return
	}
	for c.skip < len(row) {
		c.sample = append(c.sample, row[c.skip])
		// Steps are scrambled by Knuth's multiplicative hash, since even ones could keep in step with a pattern.
		scrambled := uint32(len(c.sample)) * 2654435761 >> 8
		c.skip += 1 + int(scrambled)%(2*c.stride-1)
	}
	c.skip -= len(row)
}
