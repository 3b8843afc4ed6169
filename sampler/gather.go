package sampler

import (
	"math"

	"github.com/regress/regress/vec"
)

// gatherOrder is where in a quad each component of a gather comes from.
var gatherOrder = [4]int{2, 3, 1, 0}

// gather reads the base level's quad four times, each with all the weight on one texel (OpenGL 4.6 §8.14.2).
// So the texel that is missing at a cube's corner is the mean of the other three, as it is for the filter.
func (s *Sampler) gather(t *Trace, l Lookup) {
	first, channel := s.firstGathered(t, l), min(max(l.Channel, 0), 3)
	if t.Comparison != NoComparison {
		channel = 0
	}
	var result [4]float32
	for c, k := range gatherOrder {
		start := len(t.Texels)
		texel := s.gatherOne(t, first, k)
		if t.Integer {
			t.Integers[c] = s.integerSum(t, t.Texels[start:], channel)
		} else if t.Comparison == NoComparison {
			texel = s.finish(texel)
		}
		result[c] = texel.Array()[channel]
	}
	t.Result = vec.V4(result[0], result[1], result[2], result[3])
	if t.Integer {
		t.setIntegers(t.Integers)
	}
}

// gatherOne adds the k-th texel of a quad, and returns its value.
func (s *Sampler) gatherOne(t *Trace, first Place, k int) vec.Vec4 {
	q, start := quad{first: first}, len(t.Texels)
	if s.profile.Arithmetic != NVIDIA {
		q.weights[k] = 1
		s.addQuad(t, q, 1, third)
		return weightedSum(t.Texels[start:])
	}
	q.weights[k] = 256
	var sum nvidiaSum
	sum.addQuad(s, t, q, 256)
	return sum.result(s.summed(t))
}

// integerSum is one channel of a single texel, or the mean of the three at a cube's corner.
func (s *Sampler) integerSum(t *Trace, texels []Texel, channel int) int64 {
	sum := 0.0
	for _, texel := range texels {
		sum += times(float64(s.integers(t, texel)[channel]), texel.Weight)
	}
	if s.profile.Arithmetic == NVIDIA {
		return int64(math.Floor(sum))
	}
	return int64(round(sum))
}

// firstGathered locates a gather, and returns the first texel of its quad.
func (s *Sampler) firstGathered(t *Trace, l Lookup) Place {
	level := s.state.BaseLevel
	t.Levels = [2]int{level, level}
	var at triple
	if s.profile.Arithmetic == NVIDIA {
		s.locateNVIDIA(t, Lookup{Coord: l.Coord})
		at = s.inTexels(level, nvidiaCoordinates(t))
		at[0], at[1] = nvidiaCorner(at[0]), nvidiaCorner(at[1])
	} else {
		s.locate(t, l)
		at = s.inTexels(level, triple{t.U, t.V, t.W})
		at[0], at[1] = at[0]-0.5, at[1]-0.5
	}
	return t.place(level, int(math.Floor(at[0])), int(math.Floor(at[1])), int(math.Floor(at[2])))
}
