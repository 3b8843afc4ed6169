// Package metric turns two pictures into numbers, for the whole and for each
// region of a grid. It passes no verdict: package golden does that.
//
// Pictures are compared as 8-bit codes with straight alpha. The numbers are the
// same on every machine.
package metric

import (
	"fmt"
	"image"

	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/texture"
)

// A Score is how alike two pictures are over some area.
type Score struct {
	// SSIM is Wang et al. 2004 on unrounded Rec. 601 luma, with an 11-tap
	// Gaussian of sigma 1.5 and population covariance. 1 means identical.
	SSIM float64 `json:"ssim"`
	// Color is the mean error of the worst channel, in codes, once what
	// anti-aliasing and dithering could explain is taken off. Alpha counts.
	Color float64 `json:"color"`
	// Pixels is how many differ at all. Two that are both wholly transparent do not.
	Pixels int `json:"pixels"`
}

// Scores are those of the whole picture and of each region.
type Scores struct {
	// The whole picture's SSIM leaves out a border of 5 pixels, as scikit-image
	// does, unless that is all of it. Regions mirror the picture at its edges.
	Score
	Regions []Score // row by row
}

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

// A SizeError says that two pictures cannot be compared.
type SizeError struct{ Want, Got image.Point }

func (e *SizeError) Error() string {
	return fmt.Sprintf("the size is %d x %d, but should be %d x %d", e.Got.X, e.Got.Y, e.Want.X, e.Want.Y)
}

// Compare scores got against want.
func Compare(want, got image.Image, grid Grid) (Scores, error) {
	size := want.Bounds().Size()
	if got.Bounds().Size() != size {
		return Scores{}, &SizeError{size, got.Bounds().Size()}
	}
	if want.Bounds().Empty() || !divides(grid.X, size.X) || !divides(grid.Y, size.Y) {
		return Scores{}, fmt.Errorf("the grid does not divide a picture of %d x %d", size.X, size.Y)
	}
	p := pair{[2][]byte{codes(want), codes(got)}, size.X, size.Y}

	// Bands depend only on the grid, so the sums do not depend on the threads.
	const bandHeight = 96
	var bands []band
	for row := range len(grid.Y) - 1 {
		for top := grid.Y[row]; top < grid.Y[row+1]; top += bandHeight {
			bands = append(bands, band{row: row, top: top, bottom: min(top+bandHeight, grid.Y[row+1])})
		}
	}
	parallel.For(len(bands), func(i int) { bands[i].measure(&p, grid.X) })

	var whole, inner tally
	regions := make([]tally, grid.Len())
	for _, b := range bands {
		inner.add(b.inner)
		for column, t := range b.columns {
			whole.add(t)
			regions[b.row*grid.Columns()+column].add(t)
		}
	}
	scores := Scores{Score: whole.score()}
	if inner.area > 0 {
		scores.SSIM = inner.score().SSIM
	}
	for _, t := range regions {
		scores.Regions = append(scores.Regions, t.score())
	}
	return scores, nil
}

// A pair is two pictures of one size, as RGBA codes.
type pair struct {
	pix           [2][]byte
	width, height int
}

func codes(img image.Image) []byte {
	t := texture.FromImage(img)
	if t.Format.Layout == texture.RGBA8 {
		return t.Levels[0]
	}
	wide := t.Levels[0]
	narrow := make([]byte, len(wide)/2)
	for i := range narrow {
		narrow[i] = byte((int(wide[2*i]) | int(wide[2*i+1])<<8 + 128) / 257)
	}
	return narrow
}

// row returns row y of each picture, mirrored beyond the top and bottom.
func (p *pair) row(y int) (want, got []byte) {
	start := 4 * p.width * mirror(y, p.height)
	return p.pix[0][start:][:4*p.width], p.pix[1][start:][:4*p.width]
}

func mirror(i, length int) int {
	i = (i%(2*length) + 2*length) % (2 * length)
	return min(i, 2*length-1-i)
}

// A tally is sums over some pixels.
type tally struct {
	ssim, color  float64
	pixels, area int
}

func (t *tally) add(u tally) {
	*t = tally{t.ssim + u.ssim, t.color + u.color, t.pixels + u.pixels, t.area + u.area}
}

func (t tally) score() Score {
	if t.area == 0 {
		return Score{SSIM: 1}
	}
	return Score{t.ssim / float64(t.area), t.color / float64(t.area), t.pixels}
}

// A band is some rows of pixels within one row of the grid.
type band struct {
	row, top, bottom int
	columns          []tally
	inner            tally // SSIM alone, without the border
}

func (b *band) measure(p *pair, edges []int) {
	b.columns = make([]tally, len(edges)-1)
	structure, colour := newSSIM(p, b.top), newColourError(p, b.top)
	for y := b.top; y < b.bottom; y++ {
		ssim, color := structure.next(), colour.next()
		want, got := p.row(y)
		for i := range b.columns {
			from, to := edges[i], edges[i+1]
			b.columns[i].add(tally{sum(ssim[from:to]), sum(color[from:to]), differing(want[4*from:4*to], got[4*from:4*to]), to - from})
		}
		if y >= radius && y < p.height-radius && p.width > 2*radius {
			b.inner.add(tally{ssim: sum(ssim[radius : p.width-radius]), area: p.width - 2*radius})
		}
	}
}

func sum(values []float32) (total float64) {
	for _, v := range values {
		total += float64(v)
	}
	return total
}

func differing(want, got []byte) (count int) {
	for i := 0; i < len(want); i += 4 {
		if a, b := [4]byte(want[i:]), [4]byte(got[i:]); a != b && a[3]|b[3] != 0 {
			count++
		}
	}
	return count
}
