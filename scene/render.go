package scene

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/regress/regress/internal/quantize"
	"github.com/regress/regress/pbr"
	"github.com/regress/regress/raster"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/shader"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// Render draws one case.
func Render(ctx context.Context, c Case) (*image.NRGBA, error) {
	frame, err := new(Renderer).Prepare(ctx, c)
	if err != nil {
		return nil, err
	}
	return frame.Picture(ctx)
}

// A Renderer draws cases, and bakes what they share only once. It assumes that files do not
// change meanwhile. The zero value is ready to use, by any number of goroutines at once.
type Renderer struct {
	environments cache[bakeKey, *pbr.Environment]
	tables       cache[pbr.Table, *texture.Texture]
	textures     cache[string, *texture.Texture]
	modules      cache[compilation, *shader.Module]
	warnings     cache[source, []sampler.Finding]
}

// rasterizers keep their buffers from one frame to the next.
var rasterizers = sync.Pool{New: func() any { return new(raster.Renderer) }}

// A Frame is a case that is ready to draw.
type Frame struct {
	// Findings are what is wrong with the case's samplers and, once it is drawn, with its shaders.
	Findings []sampler.Finding

	threads     int // 0 for all
	target      raster.Target
	draws       []raster.Draw
	quantizer   *quantize.Table
	size        Size // of the picture; the target is larger if it is supersampled
	bottomUp    bool
	readback    Readback
	encoded     texture.Curve // that the target's values are in already
	mayOverflow bool
	sanitizer   *shader.Sanitizer // may be nil
}

func (r *Renderer) texture(name string) (*texture.Texture, error) {
	const largestKept = 64 << 20
	t, err := r.textures.get(name, func() (*texture.Texture, error) { return LoadTexture(name) })
	if err == nil && len(t.Levels[0]) > largestKept {
		r.textures.drop(name)
	}
	return t, err
}

// Prepare loads and bakes all that a case needs.
func (r *Renderer) Prepare(ctx context.Context, c Case) (*Frame, error) {
	if c.View == ViewColor {
		return r.prepare(ctx, &c, nil)
	}
	s := new(spy)
	frame, err := r.prepare(ctx, &c, s)
	if err == nil {
		frame.draws = s.watch(frame.draws, func(image.Point) bool { return true }, c.View.colour)
	}
	return frame, err
}

func (r *Renderer) prepare(ctx context.Context, c *Case, s *spy) (*Frame, error) {
	if r == nil {
		return nil, errors.New("the Renderer is nil; the zero value, new(Renderer), is ready to use")
	}
	if ctx == nil {
		return nil, errors.New("the context is nil")
	}
	if err := c.Check(); err != nil {
		return nil, err
	}
	if c.Shader.isSet() {
		c.Engine.BottomUp = false // its API says which way is up
	}
	if c.Shader.WritesSRGB {
		c.Engine.Resolve = pbr.ResolveEncoded
	}
	b := &binder{profile: c.Profile, curve: c.Curves.Decode, spy: s}
	stage, err := r.stage(ctx, c, b)
	if err != nil {
		return nil, err
	}
	frame := &Frame{
		Findings: b.findings, draws: stage.draws, size: stage.size, encoded: texture.NoCurve, readback: c.Readback,
		target: raster.Target{
			Width: stage.size.Width, Height: stage.size.Height, Clear: vec.Vec4{W: 1}, Samples: c.Samples,
		},
		quantizer: quantize.New(c.Profile.WriteThresholds(c.Curves.Encode)), sanitizer: stage.sanitizer,
	}
	if c.Scene == SweepScene { // test patterns have no engine
		frame.target.SampleShading = c.Engine.SampleShading && !stage.textured
		frame.adopt(c, s == nil)
	}
	if s != nil {
		frame.threads = 1
	}
	return frame, nil
}

// A stage is a case's draws, and the size that they are for.
type stage struct {
	draws     []raster.Draw
	size      Size
	textured  bool // so it is shaded once a pixel, and its textures are filtered as a GPU's are
	sanitizer *shader.Sanitizer
}

// adopt takes on how the case's engine makes a picture. One that is spied on is left as it is shaded.
func (f *Frame) adopt(c *Case, developed bool) {
	if !developed {
		return
	}
	scale := max(1, min(c.Engine.Supersample, raster.MaxSize/max(f.size.Width, f.size.Height)))
	f.target.Width, f.target.Height = scale*f.size.Width, scale*f.size.Height
	f.draws, f.bottomUp = develop(f.draws, c), c.Engine.BottomUp
	f.mayOverflow = c.Light.Half || c.Engine.Baked.Overflow > 0
	if c.Engine.Resolve == pbr.ResolveEncoded {
		f.encoded, f.quantizer = c.Curves.Encode, quantize.New(c.Profile.WriteThresholds(texture.NoCurve))
	}
}

func (r *Renderer) stage(ctx context.Context, c *Case, b *binder) (stage, error) {
	switch {
	case c.Shader.isSet():
		return r.shaderStage(ctx, c, b)
	case c.Model != "":
		return r.modelStage(ctx, c, b)
	case !c.IsSweep():
		return r.patternStage(ctx, c, b)
	}
	lighting, err := r.lighter(ctx, c, b)
	if err != nil {
		return stage{}, err
	}
	s := stage{size: cmp.Or(c.Size, c.Sweep.naturalSize())}
	if c.Sky {
		s.draws = append(s.draws, lighting.sky(vec.Identity(), framingFov, s.size))
	}
	s.draws = append(s.draws, c.Sweep.draws(s.size, c.Sweep.BaseColor.Decode(c.Curves.Decode), lighting)...)
	return s, nil
}

func (f *Frame) check(ctx context.Context) error {
	if f == nil || f.quantizer == nil {
		return errors.New("the Frame did not come from Renderer.Prepare")
	}
	if ctx == nil {
		return errors.New("the context is nil")
	}
	return nil
}

// Size returns that of the picture.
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

// drawLight numbers the pixels in reading order.
func (f *Frame) drawLight(ctx context.Context, output func(pixel int, light vec.Vec4)) error {
	return f.draw(ctx, func(row raster.Row) {
		for i := range row.R {
			output(row.Y*f.size.Width+row.X+i, f.encoded.DecodeColor(vec.V4(row.R[i], row.G[i], row.B[i], row.A[i])))
		}
	})
}

func (f *Frame) draw(ctx context.Context, output func(raster.Row)) error {
	target, scale := f.target, f.target.Width/f.size.Width
	var overflowed atomic.Int64
	target.Output = func(row raster.Row) {
		if f.bottomUp {
			row.Y = f.size.Height - 1 - row.Y
		}
		for i := 0; f.mayOverflow && i < len(row.R); i++ {
			if !vec.Finite(row.R[i] + row.G[i] + row.B[i]) {
				overflowed.Add(1)
			}
		}
		output(f.readback.apply(row, f.size))
	}
	if scale > 1 {
		target.Output = shrinking(f.size, scale, target.Output)
	}
	err := f.rasterize(ctx, target)
	if n := overflowed.Load(); n > 0 {
		f.Findings = append(slices.DeleteFunc(f.Findings, func(old sampler.Finding) bool { return old.Name == "non-finite" }), sampler.Finding{
			Name: "non-finite", Message: fmt.Sprintf("%d pixels are NaN or infinite, and show as black or white", n),
			Fix: "in half precision, keep roughness well above 0.089 and clamp the GGX term and light, or use highp",
		})
	}
	return err
}

func (f *Frame) rasterize(ctx context.Context, target raster.Target) error {
	r := rasterizers.Get().(*raster.Renderer)
	defer rasterizers.Put(r)
	r.Threads = f.threads
	err := r.Render(ctx, target, f.draws)
	if f.sanitizer != nil {
		f.addFindings(f.sanitizer.Findings())
	}
	return err
}

func (f *Frame) addFindings(all []shader.Finding) {
	for _, found := range all {
		finding := sampler.Finding{Name: found.Name, Message: found.Message(), Fix: found.Fix}
		if !slices.Contains(f.Findings, finding) {
			f.Findings = append(f.Findings, finding)
		}
	}
}
