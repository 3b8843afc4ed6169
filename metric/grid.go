package metric

import (
	"image"
	"iter"
	"slices"
)

// A Grid divides a picture into regions. Each list runs from 0 to the picture's size.
type Grid struct{ X, Y []int }

// Tiles returns a grid of regions that are as near a size as fits evenly.
func Tiles(picture image.Point, size int) Grid {
	divide := func(length int) []int {
		edges := make([]int, max(1, (length+size/2)/size)+1)
		for i := range edges {
			edges[i] = i * length / (len(edges) - 1)
		}
		return edges
	}
	return Grid{divide(picture.X), divide(picture.Y)}
}

// Columns returns how many regions make a row.
func (g Grid) Columns() int { return len(g.X) - 1 }

// Len returns the number of regions.
func (g Grid) Len() int { return g.Columns() * (len(g.Y) - 1) }

// Region returns the bounds of region i.
func (g Grid) Region(i int) image.Rectangle {
	column, row := i%g.Columns(), i/g.Columns()
	return image.Rect(g.X[column], g.Y[row], g.X[column+1], g.Y[row+1])
}

func divides(edges []int, length int) bool {
	for i := 1; i < len(edges); i++ {
		if edges[i] < edges[i-1] {
			return false
		}
	}
	return len(edges) > 1 && edges[0] == 0 && edges[len(edges)-1] == length
}

// interval returns which of the intervals between some edges holds a position.
func interval(edges []int, position int) int {
	beyond, _ := slices.BinarySearch(edges, position+1)
	return beyond - 1
}

// holding returns the index of the region that holds a pixel.
func (g Grid) holding(pixel image.Point) int {
	return interval(g.Y, pixel.Y)*g.Columns() + interval(g.X, pixel.X)
}

// cut returns the part of an area that lies in each region, with the region's index.
func (g Grid) cut(area image.Rectangle) iter.Seq2[int, image.Rectangle] {
	return func(yield func(int, image.Rectangle) bool) {
		first, last := interval(g.X, area.Min.X), interval(g.X, area.Max.X-1)
		for row := interval(g.Y, area.Min.Y); g.Y[row] < area.Max.Y; row++ {
			for i := row*g.Columns() + first; i <= row*g.Columns()+last; i++ {
				if part := g.Region(i).Intersect(area); !part.Empty() && !yield(i, part) {
					return
				}
			}
		}
	}
}

func area(r image.Rectangle) int { return r.Dx() * r.Dy() }

// blocks returns how many blocks of a size it takes to cover a length.
func blocks(length, size int) int { return (length + size - 1) / size }
