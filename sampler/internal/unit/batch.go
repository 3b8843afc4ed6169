package unit

import (
	"iter"
	"slices"
	"sync"

	"github.com/regress/regress/internal/atlas"
)

// lanes is how many go through the passes together: few enough for a batch to stay in the first-level cache.
const lanes = 64

type (
	doubles = [lanes]float64
	floats  = [lanes]float32
	ints    = [lanes]int32
	// A summary has the greatest of something in every sixteenth lane.
	summary = [16]int32
)

// A batch is what the passes hand each other.
type batch struct {
	// Of each lookup.
	at, dx, dy [3]doubles // on the face
	axis       [3]doubles // along which taps are spread
	asked      doubles
	probes     doubles // under NVIDIA's rules, log₂ of the axis's length in 256ths
	blend      doubles
	share      [2]doubles // of each level
	sum        [2][4]doubles
	level      [2]ints
	surface    ints // the layer and face
	nearest    ints // not 0 if that is the filter
	diagonals  ints // not 0 if NVIDIA's unit measures them
	ref        floats
	rows       [2]nvidiaRow
	taps       [2]summary // that each level needs

	// Of the present tap.
	corner  [3]doubles // the first texel, before address modes
	weights [4]doubles
	pairs   [3][2]ints // the two texels along each axis, after them
	index   [4]ints
	words   [4][lanes]uint32 // of codes
	texels  [4][4]floats     // by place in the quad, and channel
	steps   [4]floats        // to which NVIDIA's unit cuts each channel, where texels carry their own
	across  [2]floats        // in float32, the shares of the right and the lower texels

	call
}

// A call is what is the same for all lanes of a request.
type call struct {
	offset              [3]float64
	lowest, highest     float64
	byGradients, single bool // single: no lane reads more than one texel
	_                   [22]byte
}

func (r *Request) call() call {
	offset := [3]float64{float64(r.Offset[0]), float64(r.Offset[1]), float64(r.Offset[2])}
	return call{offset: offset, lowest: float64(r.Lowest), highest: float64(r.Highest), byGradients: r.ByGradients}
}

var batches = sync.Pool{New: func() any { return new(batch) }}

// A job is a batch at work on some lanes of a request.
type job struct {
	*Unit
	*batch
	first, n int
}

// jobs cuts a request into batches, and gives the result its length.
func (u *Unit) jobs(dst Result, r *Request) iter.Seq[job] {
	return func(yield func(job) bool) {
		b := batches.Get().(*batch)
		defer batches.Put(b)
		b.call = r.call()
		n := r.lanes()
		total := atlas.Resize(dst.Floats, n)
		if dst.Integers != nil {
			for c := range dst.Integers {
				dst.Integers[c].Resize(n)
			}
		}
		for first := 0; first < total; first += lanes {
			if !yield(job{u, b, first, min(lanes, total-first)}) {
				return
			}
		}
	}
}

func greatest(s *summary) int { return int(slices.Max(s[:])) }
