package observe

import (
	"image"
	"image/draw"

	"github.com/regress/regress/vec"
)

// A picture is a screenshot's codes, seen over black.
type picture struct {
	pix           []uint8
	width, height int
}

func newPicture(img image.Image) picture {
	rgba := image.NewRGBA(image.Rectangle{Max: img.Bounds().Size()})
	draw.Draw(rgba, rgba.Rect, img, img.Bounds().Min, draw.Src)
	return picture{rgba.Pix, rgba.Rect.Dx(), rgba.Rect.Dy()}
}

func (p picture) pixel(x, y int) vec.Vec3 {
	at := p.pix[4*(min(max(y, 0), p.height-1)*p.width+min(max(x, 0), p.width-1)):]
	return vec.V3(float32(at[0]), float32(at[1]), float32(at[2]))
}

// at interpolates between pixels, whose centres lie at halves.
func (p picture) at(x, y float32) vec.Vec3 {
	left, top := vec.Floor(x-0.5), vec.Floor(y-0.5)
	row := func(j int) vec.Vec3 { return p.pixel(int(left), j).Lerp(p.pixel(int(left)+1, j), x-0.5-left) }
	return row(int(top)).Lerp(row(int(top)+1), y-0.5-top)
}

// distance is the largest difference in any channel.
func distance(a, b vec.Vec3) float32 {
	return max(vec.Abs(a.X-b.X), vec.Abs(a.Y-b.Y), vec.Abs(a.Z-b.Z))
}

func grey(c vec.Vec3) float32 { return c.Dot(vec.V3(0.4, 0.4, 0.2)) }
