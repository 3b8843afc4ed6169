package describe

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"

	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// ContactSheet shows each level in a column, and each face, layer or slice in a
// row, up to 48. Alpha shows a chequer through, and NaN and infinity are magenta.
func ContactSheet(t *texture.Texture) image.Image {
	const tile, gap, caption, mostRows = 160, 8, 16, 48
	longest := max(t.Width, t.Height)
	size := image.Pt(max(1, tile*t.Width/longest), max(1, tile*t.Height/longest))
	cell, rows := image.Pt(tile+gap, size.Y+caption+gap), min(t.Surfaces(0), mostRows)
	sheet := image.NewNRGBA(image.Rect(0, 0, gap+cell.X*len(t.Levels), gap+cell.Y*rows))
	draw.Draw(sheet, sheet.Rect, image.NewUniform(color.Gray{Y: 32}), image.Point{}, draw.Src)
	for level := range t.Levels {
		for i := range min(t.Surfaces(level), rows) {
			corner, s := image.Pt(gap+level*cell.X, gap+i*cell.Y), t.Surface(level, i)
			text := fmt.Sprintf("%d: %dx%d", level, s.Width, s.Height)
			if t.Faces > 1 {
				text += " " + texture.Face(i%t.Faces).String()
			}
			if t.Surfaces(0) > t.Faces {
				text += fmt.Sprintf(" #%d", i/t.Faces)
			}
			baseline := fixed.P(corner.X, corner.Y+basicfont.Face7x13.Ascent)
			pen := font.Drawer{Dst: sheet, Src: image.White, Face: basicfont.Face7x13, Dot: baseline}
			pen.DrawString(text)
			drawSurface(sheet, corner.Add(image.Pt(0, caption)), size, s)
		}
	}
	return sheet
}

// drawSurface averages texels where it shrinks, and repeats them where it enlarges.
func drawSurface(sheet *image.NRGBA, corner, size image.Point, s texture.Surface) {
	width, height := min(size.X, s.Width), min(size.Y, s.Height)
	sums, counts := texture.NewImage(width, height), make([]float32, width*height)
	for y, row := range s.Rows(texture.Rules{}) {
		for x, texel := range row {
			i := y*height/s.Height*width + x*width/s.Width
			sums.Pix[i], counts[i] = sums.Pix[i].Add(texel), counts[i]+1
		}
	}
	curve := texture.NoCurve // data is shown as it is stored
	if s.Format.Encoded() || s.Format.Precision() >= texture.Half {
		curve = texture.SRGB
	}
	code := func(x float32) uint8 { return uint8(float32(vec.Clamp(x, 0, 1)*255) + 0.5) }
	for p := range size.X * size.Y {
		x, y := p%size.X, p/size.X
		i, back := y*height/size.Y*width+x*width/size.X, [...]float32{0.4, 0.6}[(x/8+y/8)%2]
		texel := sums.Pix[i].Scale(1 / counts[i])
		shown := vec.V3(back, back, back).Lerp(curve.EncodeColor(texel).XYZ(), vec.Clamp(texel.W, 0, 1))
		if !vec.Finite(texel.X + texel.Y + texel.Z + texel.W) {
			shown = vec.V3(1, 0, 1)
		}
		sheet.SetNRGBA(corner.X+x, corner.Y+y, color.NRGBA{code(shown.X), code(shown.Y), code(shown.Z), 255})
	}
}
