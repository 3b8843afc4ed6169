package scene

import (
	"context"
	"errors"
	"image"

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

// texture loads a texture once. A large one is not kept, since the cache could hold several.
func (r *Renderer) texture(name string) (*texture.Texture, error) {
	const largestKept = 64 << 20 // bytes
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
	t := new(tracer)
	frame, err := r.prepare(ctx, &c, t)
	if err == nil {
		frame.draws = t.watch(frame.draws, func(image.Point) bool { return true }, c.View.colour)
	}
	return frame, err
}

// prepare may change c. The tracer, which may be nil, is told of every lookup.
func (r *Renderer) prepare(ctx context.Context, c *Case, t *tracer) (*Frame, error) {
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
	b := &binder{profile: c.Profile, curve: c.Curves.Decode, tracer: t}
	list, err := r.caseDraws(ctx, c, b)
	if err != nil {
		return nil, err
	}
	frame := &Frame{
		Findings: b.findings, draws: list.draws, size: list.size, encoded: texture.NoCurve, readback: c.Readback,
		target: raster.Target{
			Width: list.size.Width, Height: list.size.Height, Clear: vec.Vec4{W: 1}, Samples: c.Samples,
		},
		quantizer: quantize.New(c.Profile.WriteThresholds(c.Curves.Encode)), sanitizer: list.sanitizer, tracer: t,
	}
	if c.Scene == SweepScene { // test patterns have no engine
		frame.target.SampleShading = c.Engine.SampleShading && !list.textured
		if t == nil { // a trace or a debug view shows the shader's own output
			frame.applyOutputSettings(c)
		}
	}
	return frame, nil
}

// A drawList is a case's draws, and the size that they are for.
type drawList struct {
	draws     []raster.Draw
	size      Size
	textured  bool // it is then shaded once a pixel, so that its textures are filtered as on a GPU
	sanitizer *shader.Sanitizer
}

func (r *Renderer) caseDraws(ctx context.Context, c *Case, b *binder) (drawList, error) {
	switch {
	case c.Shader.isSet():
		return r.shaderDraws(ctx, c, b)
	case c.Model != "":
		return r.modelDraws(ctx, c, b)
	case !c.IsSweep():
		return r.patternDraws(ctx, c, b)
	}
	return r.sweepDraws(ctx, c, b)
}
