// Package atlas holds a texture as floats, laid out for filtering in float32 on spans.
package atlas

import (
	"unsafe"

	"github.com/regress/regress/internal/pages"
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

// MaxLevels is the length of the mip chain of a texture 32768 texels wide.
const MaxLevels = 16

// Spares is how many texels at the start of an atlas belong to no level, and are its owner's to use.
const Spares = 2

// An Atlas is every level and layer of a texture, decoded, each with a border one texel wide. Whatever
// the address mode or cube face, a bilinear footprint is then four adjacent texels.
type Atlas struct {
	Shape
	Texels []vec.Vec4
	// Channels is how many of them are filtered, from 2 to 4. Otherwise blue is 0, and alpha 1.
	Channels int
}

// A Shape is where the levels of an atlas are.
type Shape struct {
	Start         [MaxLevels]int32
	Width, Height int32
	LastLevel     float32
}

// New returns a black atlas for a mip chain, which has those numbers of layers in its levels.
func New(width, height int, layers []int, channels int) *Atlas {
	a := &Atlas{Channels: channels}
	a.Width, a.Height, a.LastLevel = int32(width), int32(height), float32(len(layers)-1)
	total := Spares
	for level, count := range layers {
		a.Start[level] = int32(total)
		total += count * int(a.Level(int32(level)).Area())
	}
	a.Texels = make([]vec.Vec4, total)
	pages.PreferHuge(a.Texels)
	return a
}

// A Level is one size of an atlas, without its borders.
type Level struct{ Start, Width, Height int32 }

// Level returns one of the levels.
func (s *Shape) Level(level int32) Level {
	level &= MaxLevels - 1
	return Level{s.Start[level], max(s.Width>>level, 1), max(s.Height>>level, 1)}
}

// Stride is how far one row is from the next.
func (l Level) Stride() int32 { return l.Width + 2 }

// Area is how far one layer is from the next.
func (l Level) Area() int32 { return l.Stride() * (l.Height + 2) }

// Index returns where a texel is. Its column and row may be -1, or one past the last.
func (l Level) Index(layer, x, y int32) int32 {
	return l.Start + (layer*(l.Height+2)+y+1)*l.Stride() + x + 1
}

// Row returns row y, from -1 to the height, with a border texel at each end.
func (a *Atlas) Row(level, layer, y int) []vec.Vec4 {
	l := a.Level(int32(level))
	return a.Texels[l.Index(int32(layer), -1, int32(y)):][:l.Stride()]
}

// Bilinear filters each lane at (s, t), which are clamped to [0, 1], on a whole-numbered layer and level.
func (a *Atlas) Bilinear(stack *span.Stack, dst *span.Vec4, s, t, layer, level *span.Float) {
	defer stack.Release(stack.Mark())
	at, lanes := borrow(stack), Resize(dst, max(s.Len(), t.Len(), layer.Len(), level.Len()))
	locateOne(at, &a.Shape, s, t, layer, level, lanes)
	bilinear(dst, at, a.Texels, a.Channels, lanes)
	FillMissing(dst, a.Channels)
}

// Trilinear is Bilinear that blends the two levels around each lane's.
func (a *Atlas) Trilinear(stack *span.Stack, dst *span.Vec4, s, t, layer, level *span.Float) {
	defer stack.Release(stack.Mark())
	fine, coarse := borrow(stack), borrow(stack)
	lanes := Resize(dst, max(s.Len(), t.Len(), layer.Len(), level.Len()))
	locateTwo(fine, coarse, &a.Shape, s, t, layer, level, lanes)
	trilinear(dst, fine, coarse, level, a.Texels, a.Channels, lanes)
	FillMissing(dst, a.Channels)
}

// footprints are the first texels of two rows, and how far each lane's point lies across and down.
type footprints struct {
	top, bottom  [span.Width]int32
	across, down [span.Width]float32
}

// borrow takes four spans' memory, which is aligned and already in the cache.
func borrow(stack *span.Stack) *footprints { return (*footprints)(unsafe.Pointer(stack.Vec4())) }

// Resize gives each channel n lanes, and returns how many there are to fill.
func Resize(v *span.Vec4, n int) (lanes int) {
	for c := range v {
		lanes = len(v[c].Resize(n))
	}
	return lanes
}

// FillMissing sets the channels past those that were filtered.
func FillMissing(dst *span.Vec4, channels int) {
	for c := channels; c < len(dst); c++ {
		dst[c].Set([4]float32{3: 1}[c])
	}
}
