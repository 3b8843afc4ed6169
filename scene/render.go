package scene

import (
	"cmp"
	"context"
	"image"
	"path/filepath"
	"strings"

	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/internal/kernel"
	"github.com/regress/regress/pbr"
	"github.com/regress/regress/raster"
	"github.com/regress/regress/sampler"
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

// A Renderer draws cases one after another, and bakes what they share only
// once. It assumes that files do not change meanwhile. The zero value is ready to use.
type Renderer struct {
	raster       raster.Renderer
	environments cache[bakeKey, *pbr.Environment]
	tables       cache[pbr.Table, *texture.Texture]
	textures     cache[string, *texture.Texture]
}

// A Frame is a case that is ready to draw.
type Frame struct {
	// Findings are what is wrong with the case's samplers.
	Findings []sampler.Finding

	raster    *raster.Renderer
	target    raster.Target
	draws     []raster.Draw
	quantizer *kernel.Quantizer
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
	if err := c.Check(); err != nil {
		return nil, err
	}
	b := &binder{profile: c.Profile, curve: c.Curves.Decode, spy: s}
	stage, err := r.stage(ctx, c, b)
	if err != nil {
		return nil, err
	}
	frame := &Frame{
		Findings: b.findings, raster: &r.raster, draws: stage.draws,
		target: raster.Target{
			Width: stage.size.Width, Height: stage.size.Height, Clear: vec.Vec4{W: 1},
			Samples: c.Samples, SampleShading: c.IsSweep() && c.Engine.SampleShading,
		},
		quantizer: kernel.NewQuantizer(c.Profile.WriteThresholds(c.Curves.Encode)),
	}
	if s != nil {
		frame.raster = &raster.Renderer{Threads: 1}
	}
	return frame, nil
}

// A stage is a case's draws, and the size that they are for.
type stage struct {
	draws []raster.Draw
	size  Size
}

func (r *Renderer) stage(ctx context.Context, c *Case, b *binder) (stage, error) {
	if c.Model != "" {
		return r.modelStage(ctx, c, b)
	} else if !c.IsSweep() {
		return r.patternStage(c, b)
	}
	lighting, err := r.lighting(ctx, c, b)
	if err != nil {
		return stage{}, err
	}
	s := stage{size: cmp.Or(c.Size, c.Sweep.naturalSize())}
	if c.Sky {
		s.draws = append(s.draws, skyDraw(lighting, vec.Identity(), framingFov, s.size))
	}
	s.draws = append(s.draws, c.Sweep.draws(s.size, c.Sweep.BaseColor.decode(c.Curves.Decode), lighting)...)
	return s, nil
}

// Size returns that of the picture.
func (f *Frame) Size() Size { return Size{f.target.Width, f.target.Height} }

// Picture draws the frame as 8-bit codes.
func (f *Frame) Picture(ctx context.Context) (*image.NRGBA, error) {
	img := image.NewNRGBA(image.Rect(0, 0, f.target.Width, f.target.Height))
	return img, f.drawInto(ctx, img)
}

func (f *Frame) drawInto(ctx context.Context, img *image.NRGBA) error {
	return f.draw(ctx, func(row raster.Row) {
		f.quantizer.Pack(img.Pix[img.PixOffset(row.X, row.Y):], row.R, row.G, row.B, row.A)
	})
}

// Light draws the frame as linear light, neither clamped nor encoded.
func (f *Frame) Light(ctx context.Context) (*texture.Image, error) {
	img := texture.NewImage(f.target.Width, f.target.Height)
	return img, f.draw(ctx, func(row raster.Row) {
		for i := range row.R {
			img.Row(row.Y)[row.X+i] = vec.V4(row.R[i], row.G[i], row.B[i], row.A[i])
		}
	})
}

func (f *Frame) draw(ctx context.Context, output func(raster.Row)) error {
	target := f.target
	target.Output = output
	return f.raster.Render(ctx, target, f.draws)
}

// Save draws the frame into a file: a PNG gets the Picture, and any other container the Light.
func (f *Frame) Save(ctx context.Context, path string) error {
	if strings.EqualFold(filepath.Ext(path), ".png") {
		picture, err := f.Picture(ctx)
		if err != nil {
			return err
		}
		return texture.Save(path, texture.FromImage(picture))
	}
	light, err := f.Light(ctx)
	if err != nil {
		return err
	}
	t, err := texture.New(texture.Format{Layout: texture.RGBA32F}, []*texture.Image{light})
	if err != nil {
		return files.Error(path, err)
	}
	return texture.Save(path, t)
}
