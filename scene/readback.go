package scene

import (
	"slices"

	"github.com/regress/regress/raster"
)

// Readback says how a finished picture is got wrong on its way to a file. The zero value gets it right.
type Readback struct {
	FlipY    bool     `key:"flip_y"`
	FlipX    bool     `key:"flip_x"`
	Channels Channels `key:"channels"`
}

// apply may reorder the row's values in place.
func (r Readback) apply(row raster.Row, size Size) raster.Row {
	if r.FlipY {
		row.Y = size.Height - 1 - row.Y
	}
	if r.FlipX {
		row.X = size.Width - row.X - len(row.R)
		for _, channel := range [...][]float32{row.R, row.G, row.B, row.A} {
			slices.Reverse(channel)
		}
	}
	drawn, from := [...][]float32{row.R, row.G, row.B}, r.Channels.Sources()
	row.R, row.G, row.B = drawn[from[0]], drawn[from[1]], drawn[from[2]]
	return row
}
