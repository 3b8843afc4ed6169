// Package crop cuts parts out of pictures, and keeps their full precision.
package crop

import (
	"encoding/binary"
	"image"
	"math"

	"github.com/regress/regress/texture"
)

// To returns an area of a picture, measured from its top left corner. What lies outside it is transparent.
func To(img image.Image, area image.Rectangle) image.Image {
	whole := plain(texture.FromImage(img))
	size := len(whole.Levels[0]) / (whole.Width * whole.Height)
	pix := make([]byte, size*area.Dx()*area.Dy())
	inside := area.Intersect(image.Rect(0, 0, whole.Width, whole.Height))
	for y := inside.Min.Y; y < inside.Max.Y; y++ {
		from, to := y*whole.Width+inside.Min.X, (y-area.Min.Y)*area.Dx()+inside.Min.X-area.Min.X
		copy(pix[size*to:], whole.Levels[0][size*from:][:size*inside.Dx()])
	}
	part := *whole
	part.Width, part.Height, part.Levels = area.Dx(), area.Dy(), [][]byte{pix}
	return part.Picture()
}

// plain returns the first surface of a texture as RGBA codes, or as floats if it has a high range.
func plain(t *texture.Texture) *texture.Texture {
	surface := t.Surface(0, 0)
	if !t.Format.HighRange() {
		codes := texture.FromImage(surface.Picture())
		codes.Profile = t.Profile
		return codes
	}
	pix := make([]byte, 0, 16*t.Width*t.Height)
	for _, row := range surface.Rows(texture.Rules{}) {
		for _, texel := range row {
			for _, value := range texel.Array() {
				pix = binary.LittleEndian.AppendUint32(pix, math.Float32bits(value))
			}
		}
	}
	return &texture.Texture{
		Format: texture.Format{Layout: texture.RGBA32F},
		Width:  t.Width, Height: t.Height, Depth: 1, Faces: 1, Layers: 1,
		Levels: [][]byte{pix}, Profile: t.Profile,
	}
}

// Unshift moves a picture back by a shift. It also returns the margins that this leaves empty.
func Unshift(img image.Image, shift image.Point) (moved image.Image, empty []image.Rectangle) {
	whole := image.Rectangle{Max: img.Bounds().Size()}
	kept := whole.Intersect(whole.Sub(shift))
	for _, margin := range []image.Rectangle{
		image.Rect(0, 0, kept.Min.X, whole.Max.Y), image.Rect(kept.Max.X, 0, whole.Max.X, whole.Max.Y),
		image.Rect(0, 0, whole.Max.X, kept.Min.Y), image.Rect(0, kept.Max.Y, whole.Max.X, whole.Max.Y),
	} {
		if !margin.Empty() {
			empty = append(empty, margin)
		}
	}
	return To(img, whole.Add(shift)), empty
}
