package metric

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"iter"
	"slices"
	"sync"

	"github.com/regress/regress/internal/exposure"
	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/internal/picture"
	"github.com/regress/regress/metric/internal/strip"
	"github.com/regress/regress/texture"
)

// A pair is two pictures of one size, in one format that holds both exactly.
type pair struct {
	pix     [2][]byte // rows of pixels, little-endian
	depth   depth
	bounds  image.Rectangle // from (0, 0)
	ignored []image.Rectangle
	survey  func() *lightSurvey // of floats, made once
}

// A depth is a format: RGBA codes, or linear light in RGB or RGBA.
type depth struct {
	exposure.Layout
	isLight bool
}

var (
	codes8  = depth{exposure.Layout{Bytes: 1, Channels: 4}, false}
	codes16 = depth{exposure.Layout{Bytes: 2, Channels: 4}, false}
	floats  = depth{exposure.Layout{Bytes: 4, Channels: 4}, true}
)

// size returns the bytes of a pixel.
func (d depth) size() int { return d.Bytes * d.Channels }

var le = binary.LittleEndian

func newPair(want, got image.Image, ignore []image.Rectangle) (*pair, error) {
	if err := picture.CheckBoth(want, got); err != nil {
		return nil, err
	}
	want, got = picture.Alike(want, got)
	size := want.Bounds().Size()
	if got.Bounds().Size() != size {
		return nil, &SizeError{size, got.Bounds().Size()}
	}
	if want.Bounds().Empty() || size.X > texture.MaxTexels/size.Y {
		return nil, fmt.Errorf("a picture of %d x %d is outside the limits of 1 to %d pixels",
			size.X, size.Y, texture.MaxTexels)
	}
	var surfaces [2]texture.Surface
	parallel.For(2, func(i int) { surfaces[i] = texture.FromImage([]image.Image{want, got}[i]).Surface(0, 0) })
	p := &pair{depth: commonDepth(surfaces[0].Format, surfaces[1].Format), bounds: image.Rectangle{Max: size}}
	parallel.For(2, func(i int) { p.pix[i] = p.depth.convert(surfaces[i]) })
	if len(ignore) > 0 {
		p.ignore(ignore)
	}
	p.survey = sync.OnceValue(p.surveyLight)
	return p, nil
}

func commonDepth(a, b texture.Format) depth {
	if own, ok := exposure.LayoutOf(a); ok && a == b { // so that neither is copied
		return depth{own, true}
	}
	if depthOf(a).Bytes > depthOf(b).Bytes {
		return depthOf(a)
	}
	return depthOf(b)
}

func depthOf(f texture.Format) depth {
	switch {
	case f.HighRange():
		return floats
	case f.Precision() == texture.Unorm16:
		return codes16
	}
	return codes8
}

// convert returns a surface at a depth that is no less than its own. It may share the surface's bytes.
func (d depth) convert(s texture.Surface) []byte {
	if own, _ := exposure.LayoutOf(s.Format); own == d.Layout {
		return s.Data
	}
	if d.isLight {
		return light(s)
	}
	pix := texture.FromImage(s.Picture()).Levels[0]
	if depthOf(s.Format) == d {
		return pix
	}
	wide := make([]byte, 2*len(pix))
	for i, code := range pix {
		wide[2*i], wide[2*i+1] = code, code
	}
	return wide
}

// ignore gives both pictures the same pixels in some areas. They repeat want's
// nearest pixel outside, since a flat fill would make edges that hide faults beside it.
func (p *pair) ignore(areas []image.Rectangle) {
	p.ignored = areas
	p.pix = [2][]byte{slices.Clone(p.pix[0]), slices.Clone(p.pix[1])}
	each := func(do func(r image.Rectangle, at image.Point)) {
		for _, r := range areas {
			r = r.Canon().Intersect(p.bounds)
			for i := range area(r) {
				do(r, r.Min.Add(image.Pt(i%r.Dx(), i/r.Dx())))
			}
		}
	}
	pixel := func(k int, at image.Point) []byte { return p.run(k, at.Y*p.bounds.Dx()+at.X, 1) }
	each(func(_ image.Rectangle, at image.Point) { clear(pixel(0, at)) }) // areas may lie beside each other
	each(func(r image.Rectangle, at image.Point) {
		nearest, least := at, p.bounds.Dx()+p.bounds.Dy()
		beside := [...]image.Point{{r.Min.X - 1, at.Y}, {r.Max.X, at.Y}, {at.X, r.Min.Y - 1}, {at.X, r.Max.Y}}
		for _, outside := range beside {
			if d := outside.X - at.X + outside.Y - at.Y; outside.In(p.bounds) && max(d, -d) < least {
				nearest, least = outside, max(d, -d)
			}
		}
		copy(pixel(0, at), pixel(0, nearest))
		copy(pixel(1, at), pixel(0, nearest))
	})
}

// run returns some of the pixels of picture k.
func (p *pair) run(k, first, count int) []byte {
	return p.pix[k][first*p.depth.size():][:count*p.depth.size()]
}

func (p *pair) identical() bool { return bytes.Equal(p.pix[0], p.pix[1]) }

// count returns how many pixels differ in each region.
func (p *pair) count(grid Grid) []int {
	counts, columns := make([]int, grid.Len()), grid.Columns()
	parallel.With(len(grid.Y)-1, func(byX *[]int32, row int) {
		*byX = append((*byX)[:0], make([]int32, p.bounds.Dx())...)
		for y := grid.Y[row]; y < grid.Y[row+1]; y++ {
			p.countRow(*byX, y)
		}
		for column := range columns {
			for _, n := range (*byX)[grid.X[column]:grid.X[column+1]] {
				counts[row*columns+column] += int(n)
			}
		}
	})
	return counts
}

// countRow adds 1 to the count of each pixel of a row that differs and can be seen in either picture.
func (p *pair) countRow(counts []int32, y int) {
	if p.depth.isLight {
		for x, kind := range p.survey().differences[y*len(counts):][:len(counts)] {
			counts[x] += int32(kind & differs)
		}
		return
	}
	a, b := p.run(0, y*len(counts), len(counts)), p.run(1, y*len(counts), len(counts))
	if p.depth == codes8 {
		strip.CountDiffering(counts, a, b)
		return
	}
	size := codes16.size()
	for x := range counts {
		want, got := a[x*size:][:size], b[x*size:][:size]
		hidden := le.Uint16(want[6:])|le.Uint16(got[6:]) == 0 // both alphas are 0
		if !hidden && !bytes.Equal(want, got) {
			counts[x]++
		}
	}
}

// views returns the pair as 8-bit codes: for floats at each exposure that they need, and last as plainView has it.
// Each view takes over the memory of the one before.
func (p *pair) views() iter.Seq[*view] {
	return func(yield func(*view) bool) {
		if !p.depth.isLight {
			yield(p.plainView())
			return
		}
		v := p.newLightView()
		for _, scale := range append(p.survey().exposures.scales(), 1) {
			p.expose(v, scale)
			if !yield(v) {
				return
			}
		}
	}
}

// plainView returns the pair as a screen would show it.
func (p *pair) plainView() *view {
	if p.depth.isLight {
		v := p.newLightView()
		p.expose(v, 1)
		return v
	}
	v := &view{pix: p.pix, bounds: p.bounds}
	if p.depth == codes16 {
		for k, wide := range p.pix {
			v.pix[k] = make([]byte, len(wide)/2)
			for i := range v.pix[k] {
				v.pix[k][i] = byte((int(le.Uint16(wide[2*i:])) + 128) / 257) // 65535 / 255, rounded
			}
		}
	}
	return v
}
