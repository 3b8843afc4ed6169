package scene

import (
	"context"
	"fmt"
	"image"
	"slices"
	"sync"

	"github.com/regress/regress/raster"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/vec"
)

// A Fragment is one run of a shader at a pixel.
type Fragment struct {
	Coverage uint8 // the samples that it writes
	Color    vec.Vec4
	Lookups  []Lookup
}

// A Lookup is a trace with the name of its sampler.
type Lookup struct {
	Sampler string
	sampler.Trace
}

// A tracer collects the lookups of some lanes of the batch that is being shaded. It holds one batch, so its frame is
// drawn on one thread, and by one caller at a time.
type tracer struct {
	inUse     sync.Mutex
	lanes     []int
	fragments []Fragment // for each of lanes
}

func (t *tracer) observer(name string) sampler.Observer {
	return func(lookups sampler.Lookups) {
		for i, lane := range t.lanes {
			t.fragments[i].Lookups = append(t.fragments[i].Lookups, Lookup{name, lookups.Trace(lane)})
		}
	}
}

// watch returns draws that tell seen of each wanted fragment, and give it the colour that seen returns.
func (t *tracer) watch(draws []raster.Draw, wanted func(image.Point) bool, seen func(Fragment) vec.Vec4) []raster.Draw {
	draws = slices.Clone(draws)
	for i, d := range draws {
		draws[i].Fragment = func(f *raster.Fragments) {
			t.lanes = t.lanes[:0]
			for lane := range f.Len() {
				if f.Coverage(lane) != 0 && wanted(f.Pixel(lane)) {
					t.lanes = append(t.lanes, lane)
				}
			}
			t.fragments = make([]Fragment, len(t.lanes))
			d.Fragment(f)
			for k, lane := range t.lanes {
				t.fragments[k].Coverage, t.fragments[k].Color = f.Coverage(lane), f.Color.At(lane)
				for c, value := range seen(t.fragments[k]).Array() {
					f.Color[c].Values(f.Len())[lane] = value
				}
			}
		}
	}
	return draws
}

// Trace returns the fragments that are shaded at a pixel, in order, with all their lookups.
func (r *Renderer) Trace(ctx context.Context, c Case, pixel image.Point) (fragments []Fragment, err error) {
	t := new(tracer)
	frame, err := r.prepare(ctx, &c, t)
	if err != nil {
		return nil, err
	}
	if size := frame.Size(); !pixel.In(image.Rect(0, 0, size.Width, size.Height)) {
		return nil, fmt.Errorf("pixel %v is outside the picture of %d x %d", pixel, size.Width, size.Height)
	}
	frame.draws = t.watch(frame.draws, pixel.Eq, func(f Fragment) vec.Vec4 {
		fragments = append(fragments, f)
		return f.Color
	})
	err = frame.draw(ctx, func(raster.Row) {})
	return fragments, err
}
