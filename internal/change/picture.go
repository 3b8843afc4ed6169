package change

import (
	"bytes"
	"image"
	"iter"
	"runtime"
	"slices"

	"github.com/regress/regress/internal/exposure"
	"github.com/regress/regress/internal/pages"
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

// viewsOf yields a pair as a screen shows it, and then, if floats are clipped there, dimmed until they fit.
func viewsOf(golden, shot image.Image, ignore []image.Rectangle) iter.Seq[*pair] {
	return func(yield func(*pair) bool) {
		surfaces := [2]texture.Surface{surfaceOf(golden), surfaceOf(shot)}
		if !yield(viewOf(surfaces, 1, ignore)) {
			return
		}
		if gain := fittingGain(surfaces); gain < 1 {
			yield(viewOf(surfaces, gain, ignore))
		}
	}
}

// fittingGain returns the gain, of at most 1, under which next to none of a pair is clipped.
func fittingGain(surfaces [2]texture.Surface) float32 {
	return 1 / max(peakOf(surfaces[0]), peakOf(surfaces[1]), 1)
}

func viewOf(surfaces [2]texture.Surface, gain float32, ignore []image.Rectangle) *pair {
	const huge = 256 << 20
	if len(surfaces[0].Data) > huge {
		runtime.GC() // so that this view takes the memory of the last one, or of the scores
	}
	var both [2]*picture
	parallel.For(2, func(i int) { both[i] = expose(surfaces[i], gain) })
	p := &pair{both[0], both[1], ignore}
	p.hideIgnored()
	return p
}

func surfaceOf(img image.Image) texture.Surface { return texture.FromImage(img).Surface(0, 0) }

// peakOf returns the light that all but a hundredth of a surface stays under, or 1 if it holds codes.
func peakOf(s texture.Surface) float32 {
	if !s.Format.HighRange() {
		return 1
	}
	var lights []float32
	note := func(red, green, blue float32) {
		if light := max(red, green, blue); vec.Finite(light) {
			lights = append(lights, light)
		}
	}
	stride := strideFor(s.Width*s.Height, visited, s.Width)
	if layout, ok := exposure.LayoutOf(s.Format); ok { // so that only the visited pixels are decoded
		var values []float32
		size := layout.Bytes * layout.Channels
		for y := range s.Height {
			for x := y % stride; x < s.Width; x += stride {
				layout.Values(&values, s.Data[size*(y*s.Width+x):][:size])
				note(values[0], values[1], values[2])
			}
		}
	} else {
		for y, row := range s.Rows(texture.Rules{}) {
			for x := y % stride; x < len(row); x += stride {
				note(row[x].X, row[x].Y, row[x].Z)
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
	if layout, ok := exposure.LayoutOf(s.Format); ok {
		p.pix = make([]byte, 4*s.Width*s.Height)
		pages.PreferHuge(p.pix)
		exposure.New(layout, gain, 1).Encode(p.pix, s.Data)
		return p
	}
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
