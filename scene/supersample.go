package scene

import (
	"sync"

	"github.com/regress/regress/raster"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// downsampler returns a function that takes the rows of a picture that is scale times the size, and outputs the mean
// of each square of pixels. It holds only unfinished rows, so a large picture needs little memory.
func downsampler(size Size, scale int, output func(raster.Row)) func(raster.Row) {
	strips := make([]struct {
		sync.Mutex
		large  *texture.Image
		filled int
	}, size.Height)
	return func(row raster.Row) {
		s := &strips[row.Y/scale]
		s.Lock()
		defer s.Unlock()
		if s.large == nil {
			s.large = texture.NewImage(scale*size.Width, scale)
		}
		for i := range row.R {
			s.large.Row(row.Y % scale)[row.X+i] = vec.V4(row.R[i], row.G[i], row.B[i], row.A[i])
		}
		s.filled += len(row.R)
		if s.filled == len(s.large.Pix) {
			output(meanRow(s.large, row.Y/scale))
			s.large = nil
		}
	}
}

// meanRow averages each square of a strip into a pixel of row y.
func meanRow(strip *texture.Image, y int) raster.Row {
	scale, width := strip.Height, strip.Width/strip.Height
	channel := func() []float32 { return make([]float32, width) }
	row := raster.Row{Y: y, R: channel(), G: channel(), B: channel(), A: channel()}
	for x := range width {
		var sum vec.Vec4
		for k := range scale * scale {
			sum = sum.Add(strip.At(x*scale+k%scale, k/scale).Scale(1 / float32(scale*scale)))
		}
		row.R[x], row.G[x], row.B[x], row.A[x] = sum.X, sum.Y, sum.Z, sum.W
	}
	return row
}
