package scene

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/regress/regress/internal/quantize"
	"github.com/regress/regress/raster"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/shader"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// A Frame is a case that is ready to draw. Any number of goroutines may draw it at once.
type Frame struct {
	// Findings are what is wrong with the case's samplers and, once it is drawn, with its shaders.
	// Drawing changes them, so use [Frame.FindingsSoFar] while another goroutine may be drawing.
	Findings []sampler.Finding

	findingsLock sync.Mutex
	tracer       *tracer // nil unless the frame is traced, or shown in a debug view

	target      raster.Target
	draws       []raster.Draw
	quantizer   *quantize.Table
	size        Size // of the picture; the target is larger if it is supersampled
	bottomUp    bool
	readback    Readback
	encoded     texture.Curve     // the curve that the shaders have applied already
	mayOverflow bool              // half floats are in use, so pixels are checked for NaN and infinity
	sanitizer   *shader.Sanitizer // may be nil
}

// rasterizers keep their buffers from one frame to the next.
var rasterizers = sync.Pool{New: func() any { return new(raster.Renderer) }}

func (f *Frame) check(ctx context.Context) error {
	if f == nil || f.quantizer == nil {
		return errors.New("the Frame did not come from Renderer.Prepare")
	}
	if ctx == nil {
		return errors.New("the context is nil")
	}
	return nil
}

// Size returns the size of the picture.
func (f *Frame) Size() Size { return f.size }

// Picture draws the frame as 8-bit codes.
func (f *Frame) Picture(ctx context.Context) (*image.NRGBA, error) {
	if err := f.check(ctx); err != nil {
		return nil, err
	}
	img := image.NewNRGBA(image.Rect(0, 0, f.size.Width, f.size.Height))
	return img, f.drawInto(ctx, img)
}

func (f *Frame) drawInto(ctx context.Context, img *image.NRGBA) error {
	if f.target.Width == f.size.Width && !f.bottomUp && !f.mayOverflow && f.readback == (Readback{}) {
		// No row needs more work, so the rasterizer can encode straight into the picture, which is faster.
		target := f.target
		target.Picture, target.Encode = img, f.quantizer.Pack
		return f.rasterize(ctx, target)
	}
	return f.draw(ctx, func(row raster.Row) {
		f.quantizer.Pack(img.Pix[img.PixOffset(row.X, row.Y):], row.R, row.G, row.B, row.A)
	})
}

// Light draws the frame as linear light, unclamped unless the engine resolves encoded values.
func (f *Frame) Light(ctx context.Context) (*texture.Image, error) {
	if err := f.check(ctx); err != nil {
		return nil, err
	}
	img := texture.NewImage(f.size.Width, f.size.Height)
	return img, f.drawLight(ctx, func(pixel int, light vec.Vec4) { img.Pix[pixel] = light })
}

// drawLight gives output the linear light of each pixel, with its index in reading order.
func (f *Frame) drawLight(ctx context.Context, output func(pixel int, light vec.Vec4)) error {
	return f.draw(ctx, func(row raster.Row) {
		for i := range row.R {
			output(row.Y*f.size.Width+row.X+i, f.encoded.DecodeColor(vec.V4(row.R[i], row.G[i], row.B[i], row.A[i])))
		}
	})
}

// draw gives output the rows of the finished picture, in any order and from several goroutines.
func (f *Frame) draw(ctx context.Context, output func(raster.Row)) error {
	target, scale := f.target, f.target.Width/f.size.Width
	var overflowed atomic.Int64
	target.Output = func(row raster.Row) {
		if f.bottomUp {
			row.Y = f.size.Height - 1 - row.Y
		}
		if f.mayOverflow {
			overflowed.Add(countNonFinite(row))
		}
		output(f.readback.apply(row, f.size))
	}
	if scale > 1 {
		target.Output = downsampler(f.size, scale, target.Output)
	}
	err := f.rasterize(ctx, target)
	if n := overflowed.Load(); n > 0 {
		f.reportNonFinite(n)
	}
	return err
}

func countNonFinite(row raster.Row) (pixels int64) {
	for i := range row.R {
		if !vec.Finite(row.R[i] + row.G[i] + row.B[i]) {
			pixels++
		}
	}
	return pixels
}

func (f *Frame) rasterize(ctx context.Context, target raster.Target) error {
	r := rasterizers.Get().(*raster.Renderer)
	defer rasterizers.Put(r)
	r.Threads = 0 // as many as there are cores
	if f.tracer != nil {
		f.tracer.inUse.Lock()
		defer f.tracer.inUse.Unlock()
		r.Threads = 1
	}
	err := r.Render(ctx, target, f.draws)
	if f.sanitizer != nil {
		f.reportShaderFindings(f.sanitizer.Findings())
	}
	return err
}

// FindingsSoFar returns a copy of Findings. Unlike the field, it is safe to use while the frame is being drawn.
func (f *Frame) FindingsSoFar() []sampler.Finding {
	f.findingsLock.Lock()
	defer f.findingsLock.Unlock()
	return slices.Clone(f.Findings)
}

// reportNonFinite replaces any earlier finding of that name, so that drawing twice does not warn twice.
func (f *Frame) reportNonFinite(pixels int64) {
	const name = "non-finite"
	f.findingsLock.Lock()
	defer f.findingsLock.Unlock()
	others := slices.DeleteFunc(slices.Clone(f.Findings), func(old sampler.Finding) bool { return old.Name == name })
	f.Findings = append(others, sampler.Finding{
		Name:    name,
		Message: fmt.Sprintf("%d pixels are NaN or infinite, and show as black or white", pixels),
		Fix:     "in half precision, keep roughness well above 0.089 and clamp the GGX term and light, or use highp",
	})
}

func (f *Frame) reportShaderFindings(all []shader.Finding) {
	f.findingsLock.Lock()
	defer f.findingsLock.Unlock()
	for _, found := range all {
		f.Findings = addFinding(f.Findings, sampler.Finding{Name: found.Name, Message: found.Message(), Fix: found.Fix})
	}
}
