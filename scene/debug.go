package scene

import (
	"slices"

	"github.com/regress/regress/internal/enum"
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

// colour returns what a debug view shows for a fragment.
func (v View) colour(f Fragment) vec.Vec4 {
	if v == ViewNaN {
		switch sum := f.Color.XYZ().Dot(vec.V3(0.25, 0.5, 0.25)); {
		case sum != sum: // NaN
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
