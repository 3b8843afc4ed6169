package raster

import (
	"errors"
	"fmt"
	"image"
	"math/bits"

	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

// Len returns the number of lanes.
func (v *Vertices) Len() int { return v.lanes }

// Fail has Render stop soon and return err.
func (v *Vertices) Fail(err error) {
	if v.err == nil {
		v.err = err
	}
}

// Fail has Render stop soon and return err. Of several errors, it returns the first in the first tile that has one.
func (f *Fragments) Fail(err error) { f.tile.frame.fail(f.tile.index, err) }

var errNoPipeline = errors.New("a fragment shader used a built-in, but its draw has no Pipeline")

// piped returns the back end, or fails if the draw does not go through it.
func (f *Fragments) piped() (e *backEnd, ok bool) {
	if f.Outputs == nil {
		f.Fail(errNoPipeline)
		return nil, false
	}
	return f.tile.back, true
}

// Discard has the lanes where m is true write nothing. They stay in their quads. The Pipeline must have Discards.
func (f *Fragments) Discard(m *span.Mask) {
	e, ok := f.piped()
	if ok && e.plan.Discards {
		e.discarded.Or(&e.discarded, m)
	} else if ok {
		f.Fail(errors.New("a fragment shader discards, but its Pipeline does not have Discards"))
	}
}

// Coord sets dst to x and y in pixels, the depth with any bias, and 1/w. They are taken at the
// pixel's centre, or at the sample if each is shaded by itself. It needs a Pipeline.
func (f *Fragments) Coord(dst *span.Vec4) {
	e, ok := f.piped()
	if !ok {
		return
	}
	e.locate(e.shadingPoint())
	e.Coordinates(&dst[0], &dst[1], e.corner, e.shadingPoint())
	dst[2].Copy(e.biasedDepth())
	e.InterpolateOne(&dst[3], &e.weights, &e.setup, e.geometry.InverseW)
}

// FrontFacing sets dst where the primitive faces the front, as lines and points do. It needs a Pipeline.
func (f *Fragments) FrontFacing(dst *span.Mask) {
	if e, ok := f.piped(); ok {
		e.Spread(&e.scratch, func(k int) int32 { return e.labels[k].back() })
		dst.EqualInt(&e.scratch, e.dx.AsInt().Set(0))
	}
}

// Primitive sets dst to the primitive's number, from 0 in each instance. It needs a Pipeline.
func (f *Fragments) Primitive(dst *span.Int) {
	if e, ok := f.piped(); ok {
		e.Spread(dst, func(k int) int32 { return e.labels[k].number() })
	}
}

// PointCoord sets s and t to run from 0 to 1 across and down a point. They are 0 in other primitives.
// It needs a Pipeline.
func (f *Fragments) PointCoord(s, t *span.Float) {
	s.Set(0)
	t.Set(0)
	if e, ok := f.piped(); ok && e.plan.drawsPoints() {
		coordinates := e.geometry.varyings[len(e.varyings):]
		e.locate(e.shadingPoint())
		e.InterpolateOne(s, &e.weights, &e.setup, coordinates[0])
		e.InterpolateOne(t, &e.weights, &e.setup, coordinates[1])
	}
}

// Sample returns the number of the sample that is being shaded, or 0 if they are shaded together.
func (f *Fragments) Sample() int { return int(f.tile.first) }

// SamplePosition returns where a sample is in its pixel, from the top left. One that the target lacks is at the centre.
func (f *Fragments) SamplePosition(sample int) vec.Vec2 {
	p := centre
	if all := sampleLocations[f.tile.frame.Samples]; sample >= 0 && sample < len(all) {
		p = all[sample]
	}
	return vec.Vec2{X: float32(float32(p.X) / subpixels), Y: float32(float32(p.Y) / subpixels)}
}

// Covered sets dst to the samples that the primitive covers, of those being shaded, sample s in bit s.
// It is 0 in a helper lane, and in one that has failed the tests. It needs a Pipeline.
func (f *Fragments) Covered(dst *span.Int) {
	e, ok := f.piped()
	if !ok {
		return
	}
	lanes := dst.Resize(e.Lanes)
	for i, mask := range e.Masks[:len(lanes)] {
		if mask != 0 && len(e.samples) > 1 {
			mask = e.rasterized[i]
		}
		lanes[i] = int32(mask)
	}
}

// Centroid sets dx and dy to where a Centroid varying is taken, in pixels from the centre. It needs a Pipeline.
func (f *Fragments) Centroid(dx, dy *span.Float) {
	if e, ok := f.piped(); ok {
		e.centroid(dx, dy)
	}
}

func (e *backEnd) centroid(dx, dy *span.Float) {
	offset := func(p point) (x, y float32) {
		return float32(p.X-centre.X) / subpixels, float32(p.Y-centre.Y) / subpixels
	}
	if len(e.samples) == 1 {
		x, y := offset(e.samples[0])
		dx.Set(x)
		dy.Set(y)
		return
	}
	xs, ys, all := dx.Resize(e.Lanes), dy.Resize(e.Lanes), uint8(1<<len(e.samples)-1)
	for i, mask := range e.rasterized[:e.Lanes] {
		xs[i], ys[i] = 0, 0
		if mask != 0 && mask != all {
			xs[i], ys[i] = offset(e.samples[bits.TrailingZeros8(mask)])
		}
	}
}

// InterpolateAt sets dst to a varying at an offset from the pixel's centre, in pixels. It needs a Pipeline.
func (f *Fragments) InterpolateAt(dst *span.Float, varying int, dx, dy *span.Float) {
	e, ok := f.piped()
	if !ok {
		return
	}
	if varying < 0 || varying >= len(e.varyings) {
		f.Fail(fmt.Errorf("a fragment shader interpolates varying %d of %d", varying, len(e.varyings)))
		return
	}
	how, attribute := e.plan.Varyings[varying], e.geometry.varyings[varying]
	if how&Flat != 0 {
		e.flat(dst, attribute)
		return
	}
	e.LocateEach(&e.elsewhere, &e.setup, dx, dy)
	e.InterpolateOne(dst, e.corrected(&e.elsewhere, how), &e.setup, attribute)
}

// TargetSize returns the width and the height of the whole picture.
func (f *Fragments) TargetSize() image.Point {
	return image.Pt(f.tile.frame.Width, f.tile.frame.Height)
}
