package scene

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/regress/regress/raster"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/scene/internal/gltf"
	"github.com/regress/regress/shader"
	"github.com/regress/regress/span"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// A shaderDrawer draws a frame's objects with the user's shaders.
type shaderDrawer struct {
	frameState
	renderer *Renderer
	binder   *binder
	program  *shader.Program
	shared   map[Map]*sampler.Sampler
	objects  []*object
}

func (r *Renderer) shaderDraws(ctx context.Context, c *Case, b *binder) (s drawList, err error) {
	if !c.Shader.Unchecked {
		s.sanitizer = new(shader.Sanitizer)
	}
	d := &shaderDrawer{
		frameState: frameState{c: c, toEnv: c.ToEnvironment()},
		renderer:   r, binder: b, shared: map[Map]*sampler.Sampler{},
	}
	if d.program, err = r.link(ctx, c, s.sanitizer); err != nil {
		return s, err
	}
	if d.env, err = r.Environment(ctx, *c); err != nil {
		return s, err
	}
	warnings, err := r.lint(c.source())
	if err != nil {
		return s, err
	}
	b.report(warnings...)
	switch {
	case c.Model != "":
		err = d.addModel(ctx)
	case c.IsSweep():
		d.addSweep()
	default:
		err = d.addPattern(ctx)
	}
	if err != nil {
		return s, err
	}
	if c.Sky && c.Scene == SweepScene {
		lighting, err := r.newSurfaceShader(ctx, c, b)
		if err != nil {
			return s, err
		}
		s.draws = append(s.draws, lighting.sky(d.view, d.fovY, d.size))
	}
	d.projection = toClipSpace[c.Shader.dialect()].Mul(d.projection)
	stack := new(span.Stack)
	for _, o := range d.objects {
		o.material = c.Material.readFactors(stack, *o.part.Material)
		draw, err := d.draw(o)
		if err != nil {
			return s, err
		}
		s.draws = append(s.draws, draw)
	}
	d.warn()
	s.size, s.textured = d.size, !c.IsSweep()
	return s, nil
}

// addSweep adds the spheres. The eye is so far away that a shader which computes its view vector from the eye's
// position gets the orthographic one, to within a thousandth.
func (d *shaderDrawer) addSweep() {
	const distance = 8192
	sweep := d.c.Sweep
	d.size = cmp.Or(d.c.Size, sweep.naturalSize())
	cell := sweep.cellSize(d.size)
	d.viewpoint = viewpoint{
		view:       vec.Translation(vec.Vec3{Z: -distance}),
		projection: vec.Orthographic(float32(d.size.Width)/cell, float32(d.size.Height)/cell, distance-1, distance+1),
		eye:        vec.Vec3{Z: distance}, orthographic: true, fovY: framingFov,
	}
	mesh := mappedSphere(sweep.Segments, sweep.Segments/2)
	for row := range sweep.Rows {
		for column := range sweep.Columns {
			ball := mesh
			ball.Material = &gltf.Material{
				BaseColor: sweep.BaseColor.Decode(d.c.Curves.Decode).Vec4(1), NormalScale: 1, OcclusionStrength: 1,
				Metallic: sweep.RowMetallic(row), Roughness: sweep.ColumnRoughness(column),
			}
			d.add(gltf.Part{Primitive: &ball, World: sweep.place(column, row)})
		}
	}
}

func (d *shaderDrawer) add(part gltf.Part) *object {
	o := &object{frameState: &d.frameState, part: part}
	d.objects = append(d.objects, o)
	return o
}

func (d *shaderDrawer) addModel(ctx context.Context) error {
	model, err := loadModel(ctx, d.c, d.binder)
	if err != nil {
		return err
	}
	d.viewpoint, d.size = model.eye, model.size
	model.warnOfOwnShader(d.binder)
	flattened := map[*gltf.Primitive]*gltf.Primitive{}
	for _, part := range model.parts {
		if part.Normal == 0 && flattened[part.Primitive] == nil {
			flattened[part.Primitive] = withFlatNormals(*part.Primitive)
		}
		part.Primitive = cmp.Or(flattened[part.Primitive], part.Primitive)
		o := d.add(part)
		if o.maps, err = model.samplers(part); err != nil {
			return err
		}
	}
	return nil
}

// addPattern gives the pattern's three coordinates as the normal, and the first two as uv.
func (d *shaderDrawer) addPattern(ctx context.Context) error {
	bound, size, err := d.renderer.patternTexture(ctx, d.c, d.binder)
	if err != nil {
		return err
	}
	d.size, d.toEnv = size, vec.Identity()
	d.viewpoint = viewpoint{view: vec.Identity(), projection: vec.Identity(), orthographic: true}
	if d.c.Scene == Floor {
		d.viewpoint = floorViewpoint(size.aspect())
	}
	ours := patterns[d.c.Scene].draws(d.c.Pattern, size.aspect(), bound)[0]
	sheet := &gltf.Primitive{
		Mesh: *ours.Mesh, Normal: 3, UV: [4]int{3},
		Material: &gltf.Material{BaseColor: white, Roughness: 1, DoubleSided: true},
	}
	o := d.add(gltf.Part{Primitive: sheet, World: vec.Identity()})
	o.pattern, o.maps[gltf.BaseColor] = bound, bound
	return nil
}

// over lays a colour on what is there by its straight alpha.
var over = raster.Blend{
	Color: raster.Equation{Src: raster.FactorSrcAlpha, Dst: raster.FactorOneMinusSrcAlpha},
	Alpha: raster.Equation{Src: raster.FactorOne, Dst: raster.FactorOneMinusSrcAlpha},
}

func (d *shaderDrawer) draw(o *object) (raster.Draw, error) {
	mesh := o.part.Mesh
	bindings, err := d.bind(o, &mesh)
	if err != nil {
		return raster.Draw{}, err
	}
	_, determinant := o.part.World.Cofactors()
	blends := o.material.Alpha == gltf.Blend
	pipeline := raster.Pipeline{
		Clockwise: determinant < 0,
		Depth:     raster.DepthState{Compare: raster.Less, Write: !blends},
	}
	if blends {
		pipeline.Targets = []raster.TargetState{{Blend: &over}}
	}
	draw, err := d.program.Draw(&mesh, pipeline, bindings)
	if err != nil {
		return draw, fmt.Errorf("shader: %w", err)
	}
	if !o.material.DoubleSided {
		draw.Cull = raster.CullBack
	}
	shade := draw.Fragment
	draw.Fragment = func(f *raster.Fragments) {
		shade(f)
		if d.c.Shader.WritesSRGB { // the rest of the frame expects linear light
			for c := range 3 {
				f.Color[c].Map(f.Color[c].Clamp(&f.Color[c], 0, 1), texture.SRGB.Decode)
			}
		}
		if !blends {
			f.Color[3].Set(1)
		}
	}
	return draw, nil
}

func (d *shaderDrawer) bind(o *object, mesh *raster.Mesh) (*shader.Bindings, error) {
	s, bindings := &d.c.Shader, new(shader.Bindings)
	for _, name := range slices.Sorted(maps.Keys(s.Attributes)) {
		kind, err := s.Attributes[name].kind()
		if err != nil {
			return nil, fmt.Errorf("shader.attributes.%s: %w", name, err)
		}
		bindings.Attribute(name, kind.columns(o.part.Primitive, mesh)...)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Uniforms)) {
		rows, columns := d.program.UniformShape(name)
		if rows == 0 {
			bindings.Set(name) // which Draw refuses, with the nearest name
			continue
		}
		values, err := s.Uniforms[name].values(o, rows, columns)
		if err != nil {
			return nil, fmt.Errorf("shader.uniforms.%s: %w", name, err)
		}
		bindings.Set(name, values...)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Textures)) {
		bound, err := d.sampler(s.Textures[name], o)
		if err != nil {
			return nil, fmt.Errorf("shader.textures.%s: %w", name, err)
		}
		bindings.Sampler(shader.Named(name), bound)
	}
	return bindings, nil
}

// warn reports the uniforms that the case gives no value, and the keys that its shaders cannot be affected by.
func (d *shaderDrawer) warn() {
	unset := slices.DeleteFunc(d.program.Uniforms(), func(uniform string) bool {
		return slices.ContainsFunc(slices.Collect(maps.Keys(d.c.Shader.Uniforms)), func(name string) bool {
			steps := strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == '[' })
			return slices.Contains(steps[:min(2, len(steps))], uniform) // the block's name may come first
		})
	})
	if len(unset) > 0 {
		d.binder.report(sampler.Finding{
			Name: "shader", Message: "these uniforms are given nothing, so they are 0: " + strings.Join(unset, ", "),
			Fix: "give each a quantity or numbers in [shader.uniforms]",
		})
	}
	if keys := d.c.ignoredKeys(); keys != nil {
		d.binder.report(sampler.Finding{
			Name: "shader", Message: "the case's own shader takes no notice of " + strings.Join(keys, ", "),
			Fix: "make that change in the shader",
		})
	}
}
