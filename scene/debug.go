package scene

import (
	"context"
	"fmt"
	"image"
	"slices"

	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/raster"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/vec"
)

// A View is what a picture shows of each fragment. The debug views are of its
// main lookup: the environment's in a sweep, and otherwise its first texture's.
type View uint8

const (
	ViewColor   View = iota
	ViewLOD          // the level that was read: red is 0, then orange, yellow, green, cyan, blue, violet, white
	ViewFace         // red, green and blue for +X, +Y and +Z, and their complements opposite
	ViewClamped      // red where max_lod lowered the LOD, blue where min_lod raised it, else green
	ViewNaN          // magenta for NaN and cyan for infinity, over the picture in grey
)

var viewNames = enum.Names[View]{"color", "lod", "face", "clamped", "nan"}

func (v View) String() string { return viewNames.Name(v) }

// UnmarshalText reads a view's name.
func (v *View) UnmarshalText(text []byte) error { return viewNames.Parse(v, text) }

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

// A spy collects the lookups of some lanes. It needs the frame drawn on one thread.
type spy struct {
	lanes     []int
	fragments []Fragment // for each of lanes
}

func (s *spy) observer(name string) sampler.Observer {
	return func(lookups sampler.Lookups) {
		for i, lane := range s.lanes {
			s.fragments[i].Lookups = append(s.fragments[i].Lookups, Lookup{name, lookups.Trace(lane)})
		}
	}
}

// watch returns draws that tell seen of each wanted fragment, and give it the colour that seen returns.
func (s *spy) watch(draws []raster.Draw, wanted func(image.Point) bool, seen func(Fragment) vec.Vec4) []raster.Draw {
	draws = slices.Clone(draws)
	for i, d := range draws {
		draws[i].Fragment = func(f *raster.Fragments) {
			s.lanes = s.lanes[:0]
			for lane := range f.Len() {
				if f.Coverage(lane) != 0 && wanted(f.Pixel(lane)) {
					s.lanes = append(s.lanes, lane)
				}
			}
			s.fragments = make([]Fragment, len(s.lanes))
			d.Fragment(f)
			for k, lane := range s.lanes {
				s.fragments[k].Coverage, s.fragments[k].Color = f.Coverage(lane), f.Color.At(lane)
				for c, value := range seen(s.fragments[k]).Array() {
					f.Color[c].Values(f.Len())[lane] = value
				}
			}
		}
	}
	return draws
}

func (v View) colour(f Fragment) vec.Vec4 {
	if v == ViewNaN {
		switch sum := f.Color.XYZ().Dot(vec.V3(0.25, 0.5, 0.25)); {
		case sum != sum:
			return vec.V4(1, 0, 1, 1)
		case !vec.Finite(sum):
			return vec.V4(0, 1, 1, 1)
		default:
			return grey(min(sum, 1) / 2)
		}
	}
	i := slices.IndexFunc(f.Lookups, func(l Lookup) bool { return l.Sampler != dfgName })
	if i < 0 || f.Lookups[i].Note != "" {
		return grey(0.1)
	}
	switch t := f.Lookups[i]; {
	case v == ViewLOD:
		last := len(rainbow) - 1
		return rainbow[min(t.Levels[0], last)].Lerp(rainbow[min(t.Levels[1], last)], float32(t.Blend))
	case v == ViewFace:
		return faceColors[t.Face]
	case t.Clamped < t.Biased:
		return vec.V4(1, 0, 0, 1)
	case t.Clamped > max(t.Biased, 0):
		return vec.V4(0, 0.1, 1, 1)
	}
	return vec.V4(0, 0.4, 0, 1)
}

// Trace returns the fragments that are shaded at a pixel, in order, with all their lookups.
func (r *Renderer) Trace(ctx context.Context, c Case, pixel image.Point) (fragments []Fragment, err error) {
	s := new(spy)
	frame, err := r.prepare(ctx, &c, s)
	if err != nil {
		return nil, err
	}
	if size := frame.Size(); !pixel.In(image.Rect(0, 0, size.Width, size.Height)) {
		return nil, fmt.Errorf("pixel %v is outside the picture of %d x %d", pixel, size.Width, size.Height)
	}
	frame.draws = s.watch(frame.draws, pixel.Eq, func(f Fragment) vec.Vec4 {
		fragments = append(fragments, f)
		return f.Color
	})
	err = frame.draw(ctx, func(raster.Row) {})
	return fragments, err
}
