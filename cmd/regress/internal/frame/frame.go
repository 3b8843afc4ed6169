// Package frame is the state at each draw of a captured frame: what the program samples, through which view and
// sampler, and into which target. Readers fill it and know no rules; rules read it and know no tool.
package frame

import (
	"cmp"
	"math/bits"
	"strconv"
	"strings"

	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/sampler"
)

// A Draw is one draw or dispatch.
type Draw struct {
	Number  int    // from 1, in the order in which draws run; the Recorder sets it
	Call    int64  // the tool's own number for the call, or 0 if it has none
	Marker  string // the innermost debug group
	API     sampler.API
	Curves  Curves // of the shader that writes the targets
	Uses    []Use
	Targets []Target
}

// A Use is a texture that a draw's program samples.
type Use struct {
	Uniform string // the shader's name for it, if that is known
	Slot    string // such as "unit 2" or "set 0, binding 3"
	View    View
	// State is the sampler's, and in OpenGL also the texture's level range, which counts from the view's first level.
	State   sampler.State
	Sampler string // what holds that state, such as "sampler 7"; empty if the texture does
	// Unpaired says that no sampler is known to read the view, so that State means nothing.
	Unpaired bool
	Lookups  Lookups
	Doubt    string // why the draw may not read it in this way after all; empty if it surely does
}

// A Target is a level that a draw writes.
type Target struct {
	Slot    string // such as "colour 0" or "depth"
	View    View   // its first level is the one that is written
	Encodes bool   // the hardware encodes what is written as sRGB
	Storage bool   // it is written by image stores, and is no attachment
}

// ColourSlot names a colour target. Every reader must name it alike, since rules and comparisons go by the name.
func ColourSlot(i int) string { return "colour " + strconv.Itoa(i) }

// A View is a run of an image's levels, read as some shape and format.
type View struct {
	Image  *Image
	Shape  Shape
	Format Format // SRGB is set only if reads are decoded
	First  int
	Count  int // 0 for all the rest
}

// Last returns the view's last level, counted in the image.
func (v View) Last() int {
	if v.Count == 0 {
		return v.Image.Levels - 1
	}
	return min(v.First+v.Count, v.Image.Levels) - 1
}

// An Image is a texture's storage. It is the same pointer for as long as it lives.
type Image struct {
	Label string // the program's name for it
	ID    string // the capture's, such as "texture 12"
	Storage
	History
}

// Storage is what was allocated for an image.
type Storage struct {
	Width, Height, Depth int
	Levels               int  // how many there are; 0 if that is not known
	Mutable              bool // OpenGL's levels were given one by one, so that the chain may be incomplete
	LacksFace            bool // it is such a cube, and its base level has not all six
	Window               bool // it is shown on the screen
	Assumed              bool // Levels is only what the sampler needs, since the capture does not say
}

// FullChain returns the number of levels down to 1 x 1.
func (s Storage) FullChain() int { return bits.Len(uint(max(s.Width, s.Height, s.Depth, 1))) }

// History is what has been done to an image so far.
type History struct {
	Tracked  bool   // Written is the whole truth, since every call from the image's making was seen
	Written  Levels // by uploads, copies, clears and draws
	Zeros    Levels // found to hold only zeros, and not written since
	Viewed   Levels // that some draw had in a view
	Sampled  Levels // that some draw's sampler could reach
	Rendered bool   // it was drawn to, or attached to be
	Linear   bool   // it holds light that was decoded from sRGB and not encoded again
	Look     Look
}

// Write records that levels were written.
func (h *History) Write(levels Levels) {
	h.Written |= levels
	h.Zeros &^= levels
}

// CopyFrom records that texels were copied from another image.
func (h *History) CopyFrom(source *Image) {
	h.Rendered = h.Rendered || source.Rendered
	h.Linear = h.Linear || source.Linear
}

// Empty returns the levels that are known to hold nothing.
func (h History) Empty() Levels {
	if h.Tracked && h.Written != 0 { // with no write at all, it came by a way that the capture does not show
		return ^h.Written
	}
	return h.Zeros
}

// MaxSide is more than any device allows an image, in texels or in layers.
const MaxSide = 1 << 17

// MaxLevels is more than any device allows an image.
const MaxLevels = 32

// Levels is a set of mip levels.
type Levels uint32

// AllLevels holds every level.
const AllLevels = ^Levels(0)

// Span returns the levels from first to last.
func Span(first, last int) Levels {
	first, last = max(first, 0), min(last, MaxLevels-1)
	if first > last {
		return 0
	}
	return AllLevels >> (MaxLevels - 1 - last) &^ (1<<first - 1)
}

// Level returns the set of one level.
func Level(n int) Levels { return Span(n, n) }

// First returns the lowest level of a set that is not empty.
func (l Levels) First() int { return bits.TrailingZeros32(uint32(l)) }

// Last returns the highest level, or -1 if there is none.
func (l Levels) Last() int { return bits.Len32(uint32(l)) - 1 }

// Count returns how many levels there are.
func (l Levels) Count() int { return bits.OnesCount32(uint32(l)) }

// String lists the runs of levels, as "1 to 3, 5".
func (l Levels) String() string {
	var runs []string
	for l != 0 {
		first := l.First()
		last := first + (^(l >> first)).First() - 1
		runs = append(runs, strconv.Itoa(first))
		if last > first {
			runs[len(runs)-1] += " to " + strconv.Itoa(last)
		}
		l &^= Span(first, last)
	}
	return cmp.Or(strings.Join(runs, ", "), "none")
}

// A Shape is how a view is addressed.
type Shape uint8

const (
	Flat Shape = iota
	FlatArray
	Cube
	CubeArray
	Volume
	Line
	LineArray
	Rectangle  // OpenGL's, with coordinates in texels
	Unfiltered // a buffer, or a multisampled or external image, to which no sampler state applies
)

var shapeNames = enum.Names[Shape]{
	"2D", "2D array", "cube", "cube array", "3D", "1D", "1D array", "rectangle", "unfiltered",
}

func (s Shape) String() string { return shapeNames.Name(s) }

// IsCube reports whether it is addressed by a direction.
func (s Shape) IsCube() bool { return s == Cube || s == CubeArray }

// Lookups is the set of ways in which a shader reads a texture. It is empty if the shader was not seen.
type Lookups uint8

const (
	ByGradients Lookups = 1 << iota // texture, Sample, textureGrad
	AtLevel                         // textureLod or SampleLevel, at a level that is not plainly 0
	AtBase                          // the same at level 0, or a gather
	Fetched                         // texelFetch, Load
	Compared                        // with a depth reference, beside one of the above
)

// Filters reports whether a sampler's filters may apply.
func (l Lookups) Filters() bool { return l != Fetched }

// WantsMips reports whether the sampler may be asked for a level past the base.
func (l Lookups) WantsMips() bool { return l == 0 || l&(ByGradients|AtLevel) != 0 }
