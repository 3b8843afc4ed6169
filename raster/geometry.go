package raster

import (
	"fmt"
	"slices"

	"github.com/regress/regress/raster/internal/scan"
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

const (
	subpixelBits = scan.SubpixelBits
	subpixels    = 1 << subpixelBits
	tileSize     = 1 << scan.TileShift
	// guardBand is how far from the picture's centre, in pixels, a vertex may
	// lie unclipped. It keeps coordinates within the range in which a scan.Outline is exact.
	guardBand = 16384
)

// A point is a position in the picture, in subpixels.
type point = scan.Point

// area is twice a triangle's area, and positive if it runs clockwise in the picture.
func area(a, b, c point) int64 {
	return int64(b.X-a.X)*int64(c.Y-a.Y) - int64(b.Y-a.Y)*int64(c.X-a.X)
}

type viewport struct {
	width, height int
	across        int      // tiles in a row
	guard         vec.Vec2 // the guard band in device coordinates
}

func newViewport(width, height int) viewport {
	guard := vec.Vec2{X: 2 * guardBand / float32(width), Y: 2 * guardBand / float32(height)}
	return viewport{width, height, (width + tileSize - 1) / tileSize, guard}
}

func (v viewport) tiles() int { return v.across * ((v.height + tileSize - 1) / tileSize) }

// geometry is a draw's vertices after shading, followed by any that clipping made.
type geometry struct {
	scan.Projected
	varyings [][]float32
}

// A triangle is an entry in a tile's bin.
type triangle struct {
	draw    uint32
	a, b, c uint32 // not an array, which Go would keep out of registers
}

// A binner runs the geometry stage, and lists the triangles that touch each tile.
type binner struct {
	stack    span.Stack
	vertices Vertices
	view     viewport
	bins     [][]triangle

	// For each vertex of the present draw.
	clip    [4][]float32
	outside []planeSet
}

func (b *binner) reset(view viewport) {
	b.view, b.bins = view, resized(b.bins, view.tiles())
	for i := range b.bins {
		b.bins[i] = b.bins[i][:0]
	}
}

// resized returns s with length n, keeping its elements.
func resized[T any](s []T, n int) []T { return slices.Grow(s, max(0, n-len(s)))[:n] }

func (b *binner) add(index int, d *Draw, g *geometry) error {
	b.shade(d, g)
	b.project(g)
	xs, ys, outside := g.X, g.Y[:len(g.X)], b.outside[:len(g.X)] // clipping only appends to these
	for indices := d.Mesh.Indices; len(indices) >= 3; indices = indices[3:] {
		t, count := triangle{uint32(index), indices[0], indices[1], indices[2]}, uint(len(xs))
		if uint(t.a) >= count || uint(t.b) >= count || uint(t.c) >= count {
			return fmt.Errorf("draw %d: index %d is past the mesh's %d vertices", index, max(t.a, t.b, t.c), count)
		}
		if outside[t.a]|outside[t.b]|outside[t.c] != 0 {
			b.clipAndBin(t, d.Cull, g)
			continue
		}
		p, q, r := point{X: xs[t.a], Y: ys[t.a]}, point{X: xs[t.b], Y: ys[t.b]}, point{X: xs[t.c], Y: ys[t.c]}
		if d.Cull.keeps(area(p, q, r)) {
			b.bin(t, p, q, r)
		}
	}
	return nil
}

func (c Cull) keeps(area int64) bool { return area < 0 && c != CullFront || area > 0 && c != CullBack }

// shade runs the vertex shader over the mesh.
func (b *binner) shade(d *Draw, g *geometry) {
	count := len(d.Mesh.Attributes[0])
	g.Reset()
	g.varyings = resized(g.varyings, d.Varyings)
	for i := range g.varyings {
		g.varyings[i] = resized(g.varyings[i], count)
	}
	for i := range b.clip {
		b.clip[i] = resized(b.clip[i], count)
	}
	for start := 0; start < count; start += span.Width {
		end, s := min(start+span.Width, count), &b.stack
		s.Release(0)
		v := &b.vertices
		*v = Vertices{s.Floats(len(d.Mesh.Attributes)), s.Vec4(), s.Floats(d.Varyings), s}
		for i, attribute := range d.Mesh.Attributes {
			v.Attributes[i].Load(attribute[start:end])
		}
		d.Vertex(v)
		for i := range b.clip {
			v.Position[i].Store(b.clip[i][start:end])
		}
		for i := range g.varyings {
			v.Varyings[i].Store(g.varyings[i][start:end])
		}
	}
}

func (b *binner) position(i int) vec.Vec4 {
	return vec.V4(b.clip[0][i], b.clip[1][i], b.clip[2][i], b.clip[3][i])
}

// project divides the new vertices by w, and finds the clip planes that they are outside.
func (b *binner) project(g *geometry) {
	first, count := len(g.X), len(b.clip[0])
	b.outside = resized(b.outside, count)
	if g.Project(&b.clip, b.view.width, b.view.height) {
		clear(b.outside[first:])
		return
	}
	for i := first; i < count; i++ {
		b.outside[i] = b.view.planesOutside(b.position(i))
	}
}

// bin adds a triangle to each tile that its bounding box touches.
func (b *binner) bin(t triangle, p, q, r point) {
	const shift = subpixelBits + scan.TileShift
	left, right := max(min(p.X, q.X, r.X), 0)>>shift, min(max(p.X, q.X, r.X), int32(b.view.width*subpixels-1))>>shift
	top, bottom := max(min(p.Y, q.Y, r.Y), 0)>>shift, min(max(p.Y, q.Y, r.Y), int32(b.view.height*subpixels-1))>>shift
	for y := top; y <= bottom; y++ {
		for x := left; x <= right; x++ {
			bin := &b.bins[int(y)*b.view.across+int(x)]
			*bin = append(*bin, t)
		}
	}
}
