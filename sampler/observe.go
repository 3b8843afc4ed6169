package sampler

// An Observer is shown each span of lookups before it is done, and must not keep it.
type Observer func(Lookups)

// Observed returns a sampler that gives the same results, and tells an observer.
func (s *Sampler) Observed(observer Observer) *Sampler {
	observed := *s
	observed.observer = observer
	return &observed
}

// Lookups is a span of lookups, as an Observer sees it.
type Lookups struct {
	sampler *Sampler
	request Request
}

// Trace returns how one lane's lookup goes.
func (ls Lookups) Trace(lane int) Trace { return ls.sampler.Trace(ls.request.at(lane)) }

// at returns one lane of a request that has been filled in.
func (r *Request) at(lane int) Lookup {
	l := Lookup{
		Kind: r.Kind, Coord: r.Coord.At(lane), Layer: r.Layer.At(lane), LOD: r.LOD.At(lane), Bias: r.Bias.At(lane),
		Offset: r.Offset, Channel: r.Channel,
	}
	if r.DX != nil {
		l.DX, l.DY = r.DX.At(lane), r.DY.At(lane)
	} else if r.Kind == ByGradients || r.Kind == QueryLOD {
		quad := lane &^ 3
		l.DX, l.DY = r.Coord.At(quad+1).Sub(r.Coord.At(quad)), r.Coord.At(quad+2).Sub(r.Coord.At(quad))
	}
	if r.Ref != nil {
		l.Ref = Against(r.Ref.At(lane))
	}
	return l
}
