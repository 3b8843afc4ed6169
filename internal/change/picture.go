package change

import (
	"bytes"
	"image"
	"slices"

	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// A picture is rows of pixels with straight alpha.
type picture struct {
	pix           []byte
	width, height int
}

func (p *picture) bounds() image.Rectangle { return image.Rect(0, 0, p.width, p.height) }

func (p *picture) at(x, y int) pixel { return pixelOf(p.pix[4*(y*p.width+x):]) }

// nearest is at, for a place that may lie outside.
func (p *picture) nearest(x, y int) pixel {
	return p.at(min(max(x, 0), p.width-1), min(max(y, 0), p.height-1))
}

// run returns the bytes of row y from x = left to right.
func (p *picture) run(y, left, right int) []byte {
	return p.pix[4*(y*p.width+left) : 4*(y*p.width+right)]
}

// A pair is two pictures of one size, which are the same wherever they are ignored.
type pair struct {
	golden, shot *picture
	ignore       []image.Rectangle
}

// viewsOf returns a pair as a screen shows it, and then, if floats are clipped there, dimmed until they fit.
func viewsOf(golden, shot image.Image, ignore []image.Rectangle) []*pair {
	surfaces := [2]texture.Surface{surfaceOf(golden), surfaceOf(shot)}
	gains := []float32{1}
	if peak := max(peakOf(surfaces[0]), peakOf(surfaces[1])); peak > 1 {
		gains = append(gains, 1/peak)
	}
	var views []*pair
	for _, gain := range gains {
		var both [2]*picture
		parallel.For(2, func(i int) { both[i] = expose(surfaces[i], gain) })
		p := &pair{both[0], both[1], ignore}
		p.hideIgnored()
		views = append(views, p)
	}
	return views
}

func surfaceOf(img image.Image) texture.Surface { return texture.FromImage(img).Surface(0, 0) }

// peakOf returns the light that all but a hundredth of a surface stays under, or 1 if it holds codes.
func peakOf(s texture.Surface) float32 {
	if !s.Format.HighRange() {
		return 1
	}
	var lights []float32
	stride := strideFor(s.Width*s.Height, visited, s.Width)
	for y, row := range s.Rows(texture.Rules{}) {
		for x := y % stride; x < len(row); x += stride {
			if light := max(row[x].X, row[x].Y, row[x].Z); vec.Finite(light) {
				lights = append(lights, light)
			}
		}
	}
	if lights == nil {
		return 1
	}
	slices.Sort(lights)
	return lights[len(lights)*99/100]
}

// expose returns a surface's light times a gain, as sRGB codes. It may share the surface's bytes.
func expose(s texture.Surface, gain float32) *picture {
	p := &picture{width: s.Width, height: s.Height}
	if s.Format.HighRange() {
		p.pix = make([]byte, 0, 4*s.Width*s.Height)
		for _, row := range s.Rows(texture.Rules{}) {
			for _, t := range row {
				p.pix = append(p.pix, encode(t.X*gain), encode(t.Y*gain), encode(t.Z*gain), toCode(t.W))
			}
		}
		return p
	}
	switch img := s.Picture().(type) {
	case *image.NRGBA:
		p.pix = img.Pix
	case *image.NRGBA64:
		p.pix = make([]byte, len(img.Pix)/2)
		for i := range p.pix {
			wide := int(img.Pix[2*i])<<8 | int(img.Pix[2*i+1])
			p.pix[i] = uint8((wide + 128) / 257) // 65535 / 255 = 257
		}
	}
	if gain != 1 {
		dimmed := inLight.table(gain)
		p.pix = slices.Clone(p.pix)
		for i := 0; i < len(p.pix); i += 4 {
			p.pix[i], p.pix[i+1], p.pix[i+2] = dimmed[p.pix[i]], dimmed[p.pix[i+1]], dimmed[p.pix[i+2]]
		}
	}
	return p
}

func (p *pair) hideIgnored() {
	if len(p.ignore) == 0 {
		return
	}
	p.shot.pix = slices.Clone(p.shot.pix)
	for _, r := range p.ignore {
		r = r.Canon().Intersect(p.golden.bounds())
		for y := r.Min.Y; y < r.Max.Y; y++ {
			copy(p.shot.run(y, r.Min.X, r.Max.X), p.golden.run(y, r.Min.X, r.Max.X))
		}
	}
}

func (p *pair) ignores(x, y int) bool {
	for _, r := range p.ignore {
		if image.Pt(x, y).In(r.Canon()) {
			return true
		}
	}
	return false
}

// same reports whether an area holds the same bytes in both pictures.
func (p *pair) same(r image.Rectangle) bool {
	for y := r.Min.Y; y < r.Max.Y; y++ {
		if !bytes.Equal(p.golden.run(y, r.Min.X, r.Max.X), p.shot.run(y, r.Min.X, r.Max.X)) {
			return false
		}
	}
	return true
}

// difference is how far apart the pictures look at a pixel, in codes.
func (p *pair) difference(x, y int) int {
	return distance(p.golden.at(x, y).shown(), p.shot.at(x, y).shown())
}

func area(r image.Rectangle) int { return r.Dx() * r.Dy() }
