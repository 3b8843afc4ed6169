package metric

import (
	"image"

	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/metric/internal/strip"
)

// The colour error is the worse of a strip.Cell's two differences, each a mean
// over a window of 2 x 2 blocks. Windows overlap by half, so no fault is hidden
// by where it falls. Excess finds patches and lines in small windows. It forgives
// a faint tint on a texture, so drift finds that, in windows large enough for a
// moved reflection's rise and fall to cancel.
const (
	cellSize    = strip.CellSize
	excessBlock = 1 // cells a side
	driftBlock  = 4
)

// A field has a value for each cell of a picture.
type field[T any] struct {
	values        []T
	columns, rows int
	stride        int
}

func (f field[T]) at(x, y int) *T { return &f.values[y/cellSize*f.stride+x/cellSize] }

type (
	cellField struct {
		field[strip.Cell]
		peaks field[strip.Peak]
	}
	colorField struct{ field[float32] } // the colour error
)

func newField[T any](picture image.Point) field[T] {
	columns, rows := blocks(picture.X, cellSize), blocks(picture.Y, cellSize)
	stride := blocks(picture.X, strip.Width) * strip.Cells // kernels write whole strips
	return field[T]{make([]T, rows*stride), columns, rows, stride}
}

func newCellField(picture image.Point) cellField {
	return cellField{newField[strip.Cell](picture), newField[strip.Peak](picture)}
}

func newColorField(picture image.Point) colorField { return colorField{newField[float32](picture)} }

// add sums a tile. Cells that the picture's edge cuts are filled by its mirror image.
func (f cellField) add(t *tile, r image.Rectangle, scratch *strip.Columns) {
	for row := range blocks(r.Dy(), cellSize) {
		first := (r.Min.Y/cellSize+row)*f.stride + r.Min.X/cellSize
		cells := (*[strip.Cells]strip.Cell)(f.values[first:])
		var peaks strip.Peaks
		for y := range cellSize {
			top := row*cellSize + y + ssimRadius - 2
			scratch.AddDifferences(cells, (*[5]strip.PixelRow)(t[0][top:]), (*[5]strip.PixelRow)(t[1][top:]))
			scratch.RaisePeaks(&peaks, y)
		}
		for cell := range blocks(r.Dx(), cellSize) {
			f.peaks.values[first+cell] = peaks.Highest(cell)
		}
	}
}

// raise takes in the colour error of one view. A cell has that of the worst
// window over it, but no more than its own, so that a fault's neighbours are not blamed.
func (f colorField) raise(cells cellField) {
	excesses, drifts := cells.windows(excessBlock, excess), cells.windows(driftBlock, drift)
	parallel.For(f.rows, func(y int) {
		for x := range f.columns {
			i := y*f.stride + x
			if cell := &cells.values[i]; *cell != (strip.Cell{}) {
				f.values[i] = max(f.values[i],
					min(excess(cell), excesses.over(x/excessBlock, y/excessBlock)),
					min(drift(cell), drifts.over(x/driftBlock, y/driftBlock)))
			}
		}
	})
}

// excess and drift return the worst channel's sum over some cells, in codes for each pixel of one cell.
func excess(c *strip.Cell) float32 { return float32(largest(&c.Excess)) / (16 * cellSize * cellSize) }
func drift(c *strip.Cell) float32  { return float32(largest(&c.Drift)) / (cellSize * cellSize) }

func largest(c *[4]int32) int32 {
	return max(max(c[0], c[1], c[2], c[3]), -min(c[0], c[1], c[2], c[3]))
}

// windows hold a mean for each 2 x 2 blocks, by the first of them.
type windows struct {
	means         []float32
	columns, rows int
}

func (f cellField) windows(block int, worstChannel func(*strip.Cell) float32) windows {
	w := windows{columns: max(blocks(f.columns, block)-1, 1), rows: max(blocks(f.rows, block)-1, 1)}
	w.means = make([]float32, w.columns*w.rows)
	parallel.With(w.rows, func(sum *strip.Cell, row int) {
		top, bottom := row*block, min((row+2)*block, f.rows)
		for column := range w.columns {
			left, right := column*block, min((column+2)*block, f.columns)
			*sum = strip.Cell{}
			for y := top; y < bottom; y++ {
				for x := left; x < right; x++ {
					sum.Add(&f.values[y*f.stride+x])
				}
			}
			w.means[row*w.columns+column] = worstChannel(sum) / float32((right-left)*(bottom-top))
		}
	})
	return w
}

// over returns the worst of the windows that hold a block.
func (w *windows) over(x, y int) float32 {
	left, right := max(x-1, 0), min(x, w.columns-1)
	above, below := w.means[max(y-1, 0)*w.columns:], w.means[min(y, w.rows-1)*w.columns:]
	return max(above[left], above[right], below[left], below[right])
}

// over returns the largest error in an area, and its sum over the area's pixels.
func (f colorField) over(r image.Rectangle) (worst, sum float64) {
	for y := r.Min.Y &^ (cellSize - 1); y < r.Max.Y; y += cellSize {
		height := min(y+cellSize, r.Max.Y) - max(y, r.Min.Y)
		for x := r.Min.X &^ (cellSize - 1); x < r.Max.X; x += cellSize {
			value, width := float64(*f.at(x, y)), min(x+cellSize, r.Max.X)-max(x, r.Min.X)
			worst, sum = max(worst, value), sum+float64(value*float64(width*height))
		}
	}
	return worst, sum
}
