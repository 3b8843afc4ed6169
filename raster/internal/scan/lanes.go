package scan

import (
	"image"
	"unsafe"

	"github.com/regress/regress/span"
)

// Spread gives each lane the value of its triangle, which is numbered as in the Setup.
// The span is uniform if they are all the same.
func (b *Batch) Spread(dst *span.Int, value func(triangle int) int32) {
	runs := b.runs[:b.runCount]
	first := value(int(runs[0].triangle))
	for len(runs) > 0 && value(int(runs[0].triangle)) == first {
		runs = runs[1:]
	}
	dst.Set(first)
	if len(runs) == 0 {
		return
	}
	lanes := dst.Values(b.Lanes)
	for _, r := range runs {
		x := value(int(r.triangle))
		for i := r.start; i < r.end; i++ {
			lanes[i] = x
		}
	}
}

// Provoking returns the first vertex of a triangle.
func (s *Setup) Provoking(triangle int) uint32 { return s.vertex[0][triangle] }

// LocateEach sets w to the screen-space weights at an offset from each pixel's centre.
func (b *Batch) LocateEach(w *Weights, s *Setup, dx, dy *span.Float) {
	locateEach(w, s, b.runs[:b.runCount], b.Pixels[:], dx, dy)
}

// InterpolateOne is Interpolate for one attribute.
func (b *Batch) InterpolateOne(dst *span.Float, w *Weights, s *Setup, attribute []float32) {
	dst.Resize(b.Lanes)
	interpolateOne(dst, w, s, b.runs[:b.runCount], attribute)
}

// Coordinates sets x and y to where a sample of each pixel is in the picture, given the tile's corner.
func (b *Batch) Coordinates(x, y *span.Float, corner image.Point, sample Point) {
	x.Resize(b.Lanes)
	y.Resize(b.Lanes)
	left, top := corner.X*subpixels+int(sample.X), corner.Y*subpixels+int(sample.Y)
	coordinates(x, y, b.Pixels[:b.Lanes], float32(left)/subpixels, float32(top)/subpixels)
}

// Scissor takes every sample out of the lanes that are outside a rectangle of the tile.
func (b *Batch) Scissor(r image.Rectangle) {
	for i, p := range b.Pixels[:b.Lanes] {
		if !image.Pt(int(p%tileSize), int(p/tileSize)).In(r) {
			b.Masks[i] = 0
		}
	}
}

// Layers numbers each covered lane by how many earlier ones hit its pixel, and returns how many layers
// that makes. The lanes of one layer can take effect all at once.
func (b *Batch) Layers(layer *[span.Width]uint8) (layers int) {
	if b.runCount == 1 { // a triangle does not overlap itself
		clear(layer[:])
		return 1
	}
	var hits [tilePixels]uint8
	for i, p := range b.Pixels[:b.Lanes] {
		if b.Masks[i] != 0 {
			layer[i] = hits[p%tilePixels]
			hits[p%tilePixels]++
			layers = max(layers, int(layer[i])+1)
		}
	}
	return layers
}

// Load is the reverse of Store, for every lane.
func (b *Batch) Load(colour *span.Vec4, src *[4]Plane) {
	for c := range colour {
		lanes := colour[c].Resize(b.Lanes)
		for i, p := range b.Pixels[:len(lanes)] {
			lanes[i] = src[c][p%tilePixels]
		}
	}
}

// KeepShown closes up a value for each lane, as DropHidden is about to close up the lanes.
func (b *Batch) KeepShown(values *[span.Width]uint8) {
	step, kept := 1, 0
	if b.Quads {
		step = 4
	}
	for i := 0; i < b.Lanes; i += step {
		if b.Masks[i] != 0 || b.Quads && [4]uint8(b.Masks[i:]) != [4]uint8{} {
			for k := range step {
				values[kept+k] = values[i+k]
			}
			kept += step
		}
	}
}

// Bits returns the same memory as integers.
func Bits(values []float32) []int32 {
	return unsafe.Slice((*int32)(unsafe.Pointer(unsafe.SliceData(values))), len(values))
}
