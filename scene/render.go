package scene

import (
	"context"
	"fmt"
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
}

// A Frame is a case that is ready to draw.
type Frame struct {
	raster    *raster.Renderer
	target    raster.Target
	draws     []raster.Draw
	quantizer *kernel.Quantizer
}

// Prepare loads and bakes all that a case needs.
func (r *Renderer) Prepare(ctx context.Context, c Case) (*Frame, error) {
	if err := c.Check(); err != nil {
		return nil, err
	}
	lighting, err := r.lighting(ctx, &c)
	if err != nil {
		return nil, err
	}
	size := c.size()
	return &Frame{
		raster: &r.raster,
		target: raster.Target{
			Width: size.Width, Height: size.Height, Clear: vec.Vec4{W: 1},
			Samples: c.Samples, SampleShading: c.Engine.SampleShading,
		},
		draws:     c.Sweep.draws(size, c.Sweep.BaseColor.decode(c.Curves.Decode), lighting),
		quantizer: kernel.NewQuantizer(c.Curves.Encode.Threshold),
	}, nil
}

func (r *Renderer) lighting(ctx context.Context, c *Case) (*pbr.Lighting, error) {
	env, err := r.environment(ctx, c)
	if err != nil {
		return nil, err
	}
	table, err := r.tables.get(c.Engine.DFG, c.Engine.DFG.Bake)
	if err != nil {
		return nil, err
	}
	l := &pbr.Lighting{Engine: c.Engine, Harmonics: env.Harmonics}
	if l.Radiance, err = sampler.Bind(env.Radiance, c.Samplers.Env); err != nil {
		return nil, fmt.Errorf("sampler.env: %w", err)
	}
	if l.DFG, err = sampler.Bind(table, c.Samplers.DFG); err != nil {
		return nil, fmt.Errorf("sampler.dfg: %w", err)
	}
	l.Irradiance, err = sampler.Bind(env.Irradiance, sampler.State{})
	return l, err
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
