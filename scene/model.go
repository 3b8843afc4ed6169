package scene

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/regress/regress/raster"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/scene/internal/gltf"
	"github.com/regress/regress/vec"
)

var modelSize = Size{768, 576}

func (r *Renderer) modelStage(ctx context.Context, c *Case, b *binder) (stage, error) {
	model, err := gltf.Load(c.Model, gltf.Options{Outside: c.AllowOutside})
	if err != nil {
		return stage{}, err
	}
	for _, warning := range model.Warnings {
		b.report(sampler.Finding{Name: "model", Message: warning})
	}
	size := modelSize
	if i := c.Camera.Index; i >= 0 && i < len(model.Cameras) && model.Cameras[i].Aspect > 0 {
		size.Width = int(vec.Clamp(float32(float32(size.Height)*model.Cameras[i].Aspect)+0.5, 1, 4096))
	}
	size = cmp.Or(c.Size, size)
	eye, err := c.Camera.viewpoint(model, size.aspect())
	if err != nil {
		return stage{}, fmt.Errorf("%s: %w", c.Model, err)
	}
	lighting, err := r.lighter(ctx, c, b)
	if err != nil {
		return stage{}, err
	}

	var draws []raster.Draw
	if c.Sky {
		draws = append(draws, lighting.sky(eye.view, eye.fovY, size))
	}
	parts := drawingOrder(model.Parts, eye.view)
	maps, err := newMapBinder(ctx, c, b, parts)
	if err != nil {
		return stage{}, fmt.Errorf("%s: %w", c.Model, err)
	}
	for _, part := range parts {
		shader := &partShader{Part: part, eye: &eye, lighting: lighting, down: 1}
		if c.Engine.BottomUp {
			shader.down = -1
		}
		for slot, m := range part.Material.Maps {
			if shader.samplers[slot], err = maps.bind(m, gltf.Slot(slot)); err != nil {
				return stage{}, fmt.Errorf("%s: %s: %w", c.Model, m.Name, err)
			}
		}
		draws = append(draws, shader.draws()...)
	}
	return stage{draws: draws, size: size, textured: len(maps.bound) > 0}, nil
}

// drawingOrder puts blended parts last, the farthest first.
func drawingOrder(parts []gltf.Part, view vec.Mat4) []gltf.Part {
	depth := func(p gltf.Part) float32 { return view.Apply(p.World.Apply(p.Min.Lerp(p.Max, 0.5).Vec4(1))).Z }
	var solid, blended []gltf.Part
	for _, p := range parts {
		if p.Material.Alpha == gltf.Blend {
			blended = append(blended, p)
		} else {
			solid = append(solid, p)
		}
	}
	slices.SortStableFunc(blended, func(a, b gltf.Part) int { return cmp.Compare(depth(a), depth(b)) })
	return append(solid, blended...)
}
