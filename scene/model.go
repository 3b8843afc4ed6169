package scene

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/regress/regress/pbr"
	"github.com/regress/regress/raster"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/scene/internal/gltf"
	"github.com/regress/regress/vec"
)

var modelSize = Size{768, 576}

// A loadedModel is one with its camera chosen and its textures uploaded.
type loadedModel struct {
	path   string
	parts  []gltf.Part // in the order of drawing
	lights []pbr.Punctual
	eye    viewpoint
	size   Size
	maps   *mapBinder
}

func loadModel(ctx context.Context, c *Case, b *binder) (*loadedModel, error) {
	model, err := gltf.Load(c.Model, gltf.Options{Outside: c.AllowOutside})
	if err != nil {
		return nil, err
	}
	for _, warning := range model.Warnings {
		b.report(sampler.Finding{Name: "model", Message: warning})
	}
	m := &loadedModel{path: c.Model, size: modelSize}
	if i := c.Camera.Index; i >= 0 && i < len(model.Cameras) && model.Cameras[i].Aspect > 0 {
		m.size.Width = int(vec.Clamp(float32(float32(m.size.Height)*model.Cameras[i].Aspect)+0.5, 1, 4096))
	}
	m.size = cmp.Or(c.Size, m.size)
	if m.eye, err = c.Camera.viewpoint(model, m.size.aspect()); err != nil {
		return nil, fmt.Errorf("%s: %w", c.Model, err)
	}
	m.parts = drawingOrder(model.Parts, m.eye.view)
	m.lights = relativeLights(m.eye.eye, model.Lights, c.ModelLights)
	if m.maps, err = newMapBinder(ctx, c, b, m.parts); err != nil {
		return nil, fmt.Errorf("%s: %w", c.Model, err)
	}
	return m, nil
}

// relativeLights scales the lights, drops those that are off, and measures their positions from the eye, as a
// partShader does with its own.
func relativeLights(eye vec.Vec3, lights []pbr.Punctual, scale float32) (shining []pbr.Punctual) {
	for _, l := range lights {
		l.Position, l.Intensity = l.Position.Sub(eye), l.Intensity.Scale(scale)
		if l.Intensity != (vec.Vec3{}) {
			shining = append(shining, l)
		}
	}
	return shining
}

// warnOfOwnShader says what a case's own shader is not given.
func (m *loadedModel) warnOfOwnShader(b *binder) {
	if len(m.lights) > 0 {
		b.report(sampler.Finding{
			Name: "shader", Message: "the case's own shader is not given the model's lights",
			Fix: "give it their values in [shader.uniforms], and set model_lights = 0",
		})
	}
	if slices.ContainsFunc(m.parts, func(p gltf.Part) bool { return p.Material.Dielectric != nil }) {
		b.report(sampler.Finding{
			Name: "shader", Message: "the case's own shader is not given the model's specular or index of refraction",
		})
	}
}

// partSamplers are a part's by slot, and nil where it has no texture.
type partSamplers [len(gltf.Material{}.Maps)]*sampler.Sampler

func (m *loadedModel) samplers(part gltf.Part) (all partSamplers, err error) {
	for slot, source := range part.Material.Maps {
		if all[slot], err = m.maps.bind(source, gltf.Slot(slot)); err != nil {
			return all, fmt.Errorf("%s: %s: %w", m.path, source.Name, err)
		}
	}
	return all, nil
}

func (r *Renderer) modelDraws(ctx context.Context, c *Case, b *binder) (drawList, error) {
	model, err := loadModel(ctx, c, b)
	if err != nil {
		return drawList{}, err
	}
	lighting, err := r.newSurfaceShader(ctx, c, b)
	if err != nil {
		return drawList{}, err
	}
	lighting.lamps = pbr.NewLights(model.lights...)
	var draws []raster.Draw
	if c.Sky {
		draws = append(draws, lighting.sky(model.eye.view, model.eye.fovY, model.size))
	}
	for _, part := range model.parts {
		shader := &partShader{Part: part, eye: &model.eye, lighting: lighting, down: 1}
		if c.Engine.BottomUp {
			shader.down = -1
		}
		if shader.samplers, err = model.samplers(part); err != nil {
			return drawList{}, err
		}
		draws = append(draws, shader.draws()...)
	}
	return drawList{draws: draws, size: model.size, textured: len(model.maps.bound) > 0}, nil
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
