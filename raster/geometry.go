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
	// subpixelsToTile is the shift from a coordinate to its tile's.
	subpixelsToTile = subpixelBits + scan.TileShift
	// guardBand is how far from the picture's centre, in pixels, a vertex may
	// lie unclipped. It keeps coordinates within the range in which a scan.Setup is exact.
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
type triangle = scan.Triangle

// A binner runs the geometry stage, and lists the triangles that touch each tile.
type binner struct {
	stack    span.Stack
	vertices Vertices
	view     viewport
	bins     [][]triangle

	// For draws with a Pipeline.
	front  *frontEnd
	labels [][]label // of their triangles in each bin
	held   int       // bytes of their vertices and bins

	// For each vertex of the present draw.
	clip    [4][]float32
	outside []planeSet
}

func (b *binner) reset(view viewport, piped bool) {
	b.view, b.bins = view, resized(b.bins, view.tiles())
	for i := range b.bins {
		b.bins[i] = b.bins[i][:0]
	}
	if piped {
		b.labels, b.held = resized(b.labels, view.tiles()), 0
		for i := range b.labels {
			b.labels[i] = b.labels[i][:0]
		}
	}
}

// resized returns s with length n, keeping its elements.
func resized[T any](s []T, n int) []T { return slices.Grow(s, max(0, n-len(s)))[:n] }

func (b *binner) add(index int, d *Draw, g *geometry) error {
	if err := b.shade(d, g); err != nil {
		return err
	}
	whole := b.project(g)
	xs, ys, outside := g.X, g.Y[:len(g.X)], b.outside[:len(g.X)] // clipping only appends to these
	// Compared as unsigned, a coordinate below 0 is beyond these too, which saves a test.
	width, height := uint32(b.view.width*subpixels), uint32(b.view.height*subpixels)
	indices, count := d.Mesh.Indices, uint(len(xs))
	for i := 2; i < len(indices); i += 3 {
		t := triangle{Draw: uint32(index), A: indices[i-2], B: indices[i-1], C: indices[i]}
		if uint(t.A) >= count || uint(t.B) >= count || uint(t.C) >= count {
			return fmt.Errorf("draw %d: index %d is past the mesh's %d vertices", index, max(t.A, t.B, t.C), count)
		}
		if !whole && outside[t.A]|outside[t.B]|outside[t.C] != 0 {
			b.clipAndBin(t, d.Cull, g)
			continue
		}
		p, q, r := point{X: xs[t.A], Y: ys[t.A]}, point{X: xs[t.B], Y: ys[t.B]}, point{X: xs[t.C], Y: ys[t.C]}
		switch {
		case !d.Cull.keeps(area(p, q, r)):
		case inOneTile(p, q, r) && uint32(p.X) < width && uint32(p.Y) < height: // as most are
			b.addTo(p.X>>subpixelsToTile, p.Y>>subpixelsToTile, t)
		default:
			b.bin(t, p, q, r)
		}
	}
	return nil
}

// inOneTile reports whether three points agree in every bit above those of a place within a tile.
func inOneTile(p, q, r point) bool {
	return ((p.X^q.X)|(p.X^r.X)|(p.Y^q.Y)|(p.Y^r.Y))>>subpixelsToTile == 0
}

func (c Cull) keeps(area int64) bool { return area < 0 && c != CullFront || area > 0 && c != CullBack }

// shade runs the vertex shader over the mesh.
func (b *binner) shade(d *Draw, g *geometry) error {
	count := len(d.Mesh.Attributes[0])
	g.Truncate(0)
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
		*v = Vertices{Attributes: s.Floats(len(d.Mesh.Attributes)), Position: s.Vec4(), Varyings: s.Floats(d.Varyings)}
		v.Stack, v.lanes = s, end-start
		for i, attribute := range d.Mesh.Attributes {
			v.Attributes[i].Load(attribute[start:end])
		}
		d.Vertex(v)
		if v.err != nil {
			return v.err
		}
		for i := range b.clip {
			v.Position[i].Store(b.clip[i][start:end])
		}
		for i := range g.varyings {
			v.Varyings[i].Store(g.varyings[i][start:end])
		}
	}
	return nil
}

func (b *binner) position(i int) vec.Vec4 {
	return vec.V4(b.clip[0][i], b.clip[1][i], b.clip[2][i], b.clip[3][i])
}

// project divides the new vertices by w, and finds the clip planes that they are outside.
// It reports whether they are all in the picture.
func (b *binner) project(g *geometry) bool {
	first, count := len(g.X), len(b.clip[0])
	b.outside = resized(b.outside, count)
	if g.Append(&b.clip, first, scan.NewViewport(0, 0, float32(b.view.width), float32(b.view.height))) {
		clear(b.outside[first:])
		return true
	}
	for i := first; i < count; i++ {
		b.outside[i] = b.view.planesOutside(b.position(i))
	}
	return false
}

// bin adds a triangle to each tile that it may touch.
func (b *binner) bin(t triangle, p, q, r point) {
	left, right := max(min(p.X, q.X, r.X), 0), min(max(p.X, q.X, r.X), int32(b.view.width*subpixels-1))
	top, bottom := max(min(p.Y, q.Y, r.Y), 0), min(max(p.Y, q.Y, r.Y), int32(b.view.height*subpixels-1))
	large := min(right-left, bottom-top) > tileSize*subpixels
	for y := top >> subpixelsToTile; y <= bottom>>subpixelsToTile; y++ {
		for x := left >> subpixelsToTile; x <= right>>subpixelsToTile; x++ {
			if !large || reaches(p, q, r, x, y) {
				b.addTo(x, y, t)
			}
		}
	}
}

// reaches reports whether no edge of a triangle has a whole tile outside it.
func reaches(p, q, r point, column, row int32) bool {
	if area(p, q, r) < 0 {
		q, r = r, q
	}
	inside := func(from, to point) bool {
		x, y := column, row // of the corner that is farthest inside
		if to.Y < from.Y {
			x++
		}
		if to.X > from.X {
			y++
		}
		return area(from, to, point{X: x << subpixelsToTile, Y: y << subpixelsToTile}) >= 0
	}
	return inside(p, q) && inside(q, r) && inside(r, p)
}

func (b *binner) addTo(column, row int32, t triangle) {
	bin := &b.bins[int(row)*b.view.across+int(column)]
	*bin = append(*bin, t)
}
