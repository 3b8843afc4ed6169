package scan

const (
	// SubpixelBits is the number of fraction bits in a Point.
	SubpixelBits = 8
	// TileShift is log2 of the side of a tile. A pixel in a tile is numbered y<<TileShift | x.
	TileShift = 6
	// MaxSamples is the most that a pixel has.
	MaxSamples = 8
	// MaxTriangles is how many a Setup holds.
	MaxTriangles = 512

	subpixels  = 1 << SubpixelBits
	tileSize   = 1 << TileShift
	tilePixels = tileSize * tileSize
)

// A Point is a position in subpixels, at most 2^24 from the origin.
type Point struct{ X, Y int32 }

// A Triangle is the numbers of a draw and of three of its vertices. It has some area.
type Triangle struct {
	Draw    uint32
	A, B, C uint32 // not an array, which Go would keep out of registers
}

// perTriangle has a spare cache line, which keeps a triangle's values out of each other's cache sets.
type perTriangle[T any] [MaxTriangles + 16]T

// A Setup is triangles, relative to a tile, ready to be cut into rows and interpolated over.
type Setup struct {
	// Samples with top <= y < bottom and left <= x < right are covered, which is the top-left rule.
	// Here x is in pixels, and y in subpixels.
	topX, topY, middleX, middleY, bottomY perTriangle[float64]
	long, upper, lower                    perTriangle[float64] // slopes: top to bottom, to the middle, and from it
	top, bottom                           perTriangle[int32]

	vertex [3]perTriangle[uint32]
	x, y   perTriangle[float32] // of vertex 0, in pixels
	ux, uy perTriangle[float32] // gradient of u, the weight of vertex 1
	vx, vy perTriangle[float32] // gradient of v, the weight of vertex 2

	count, width int32
	_            [56]byte // keeps what follows aligned to a cache line
}

// Set takes up to MaxTriangles, whose vertex numbers have been checked, for a tile of that many pixels.
func (s *Setup) Set(triangles []Triangle, v *Projected, corner Point, width, height int) {
	_ = s.top[len(triangles):MaxTriangles]
	s.count, s.width = int32(len(triangles)), int32(width)
	setUp(s, triangles, v.X, v.Y, corner.X, corner.Y, int32(height*subpixels))
}
