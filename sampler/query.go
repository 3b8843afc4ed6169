package sampler

import "github.com/regress/regress/vec"

// query answers a QuerySize or a QueryLOD. An incomplete texture gives zeros.
func (s *Sampler) query(t *Trace, l Lookup) {
	switch {
	case s.black != nil:
		t.Note = s.black.Message
	case l.Kind == QuerySize:
		s.querySize(t, whole(l.LOD))
	default:
		s.queryLOD(t, l)
	}
}

func (s *Sampler) querySize(t *Trace, level int) {
	levels := s.top - s.state.BaseLevel + 1
	if level < 0 || level >= levels {
		t.Note = "there is no such level"
		t.setIntegers([4]int64{3: int64(levels)})
		return
	}
	t.Levels = [2]int{s.state.BaseLevel + level, s.state.BaseLevel + level}
	width, height, depth := s.texture.Size(t.Levels[0])
	if !s.isVolume() {
		depth = s.texture.Layers
	}
	t.setIntegers([4]int64{int64(width), int64(height), int64(depth), int64(levels)})
}

// queryLOD takes the steps of a lookup by gradients, up to its levels (OpenGL Shading Language 4.60 §8.9.1).
func (s *Sampler) queryLOD(t *Trace, l Lookup) {
	l.Kind, l.Bias = ByGradients, 0
	if s.profile.Arithmetic == NVIDIA {
		s.locateNVIDIA(t, l)
	} else {
		s.locateAndMeasure(t, l)
	}
	s.chooseLevels(t, l)
	const lowest = -32 // for gradients of 0. The APIs leave the limit open, and this is NVIDIA's
	level := float64(t.Levels[0]-s.state.BaseLevel) + t.Blend
	t.Result = vec.Vec4{X: float32(level), Y: float32(max(t.Biased, lowest))}
}
