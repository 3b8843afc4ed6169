package change

import (
	"fmt"
	"image"
)

// otherSize explains a shot that is not the size of its golden, and says whether what it shows was scaled too.
func otherSize(golden, shot image.Image) Cause {
	from, to := golden.Bounds().Size(), shot.Bounds().Size()
	found := Cause{Name: Resized}
	found.Evidence = fmt.Sprintf("the shot is %d x %d, and the golden %d x %d", to.X, to.Y, from.X, from.Y)
	if golden.Bounds().Empty() || shot.Bounds().Empty() {
		return found
	}
	want, got := expose(surfaceOf(golden), 1), expose(surfaceOf(shot), 1)
	zoom := move{stretch{scale: share(to.X, from.X)}, stretch{scale: share(to.Y, from.Y)}}
	found.Detail = "scaled by " + scales(zoom.x.scale, zoom.y.scale)

	extra := to.Sub(from)
	least := misfit(want, got, zoom)
	// The picture may have been cut or padded about its top left corner, its bottom left one or its middle.
	for _, offset := range []image.Point{{}, {0, extra.Y}, extra.Div(2)} {
		cut := move{stretch{1, float64(offset.X)}, stretch{1, float64(offset.Y)}}
		if 2*misfit(want, got, cut) < least {
			found.Detail = fmt.Sprintf("cut or padded by %+d x %+d px, at the same scale", extra.X, extra.Y)
		}
	}
	return found
}

// misfit is the mean distance between a shot and its moved golden, where they overlap.
func misfit(golden, shot *picture, m move) float64 {
	sum, count := 0, 0
	pixels := area(shot.bounds())
	stride := strideFor(pixels, visited/4, shot.width)
	for i := 0; i < pixels; i += stride {
		x, y := i%shot.width, i/shot.width
		u, v := m.x.source(float64(x)+0.5), m.y.source(float64(y)+0.5)
		if u > 0 && v > 0 && u < float64(golden.width) && v < float64(golden.height) {
			sum += distance(golden.bilinear(u-0.5, v-0.5), shot.at(x, y).shown())
			count++
		}
	}
	return share(sum, count)
}
