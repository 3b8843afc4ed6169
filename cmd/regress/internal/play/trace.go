package play

import (
	"image"
	"math"

	"github.com/regress/regress/sampler"
	"github.com/regress/regress/shader"
	"github.com/regress/regress/texture"
)

// maxTraced limits the fragments and lookups of a trace together.
const maxTraced = 10000

// A Fragment is one run of a fragment shader at the traced pixel.
type Fragment struct {
	Line      int // of the draw
	Lookups   []Lookup
	Outputs   []Output
	Discarded bool
}

// A Lookup is one of a fragment's.
type Lookup struct {
	Texture string // as the shader names it
	Line    int    // or 0 if that is unknown
	Trace   sampler.Trace
}

// An Output is what a shader gave for an attachment, before any blending.
type Output struct {
	Buffer   string
	Channels []float64
}

// A tracer needs no lock, since one goroutine at a time has any pixel.
type tracer struct {
	line      int // of the present draw
	fragments []Fragment
	lookups   []Lookup // of the fragment to come
	items     int
	full      bool
}

func (t *tracer) hasRoom() bool {
	t.items++
	t.full = t.items > maxTraced
	return !t.full
}

func (t *tracer) watch(pixel image.Point, l *pipeline) *shader.Watch {
	return &shader.Watch{
		Pixel: pixel,
		Lookup: func(texture string, line int, trace sampler.Trace) {
			if t.hasRoom() {
				t.lookups = append(t.lookups, Lookup{texture, line, trace})
			}
		},
		Fragment: func(outputs [][4]float32, discarded bool) {
			if !t.hasRoom() && t.lookups == nil {
				return
			}
			f := Fragment{Line: t.line, Lookups: t.lookups, Discarded: discarded}
			if discarded {
				outputs = nil
			}
			for i := range min(len(outputs), len(l.Colours)) {
				f.Outputs = append(f.Outputs, Output{l.Colours[i].Buffer.Name, channels(outputs[i], l.formats[i])})
			}
			t.fragments, t.lookups = append(t.fragments, f), nil
		},
	}
}

// channels returns those that the format has, as numbers.
func channels(output [4]float32, format texture.Format) (values []float64) {
	for _, x := range output[:format.Channels()] {
		switch format.Precision() {
		case texture.Uint:
			values = append(values, float64(math.Float32bits(x)))
		case texture.Sint:
			values = append(values, float64(int32(math.Float32bits(x))))
		default:
			values = append(values, float64(x))
		}
	}
	return values
}
