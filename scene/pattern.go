package scene

import (
	"cmp"
	"context"
	"fmt"

	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/raster"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/scene/internal/shade"
	"github.com/regress/regress/span"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// A Kind is what a case shows: the sweep, or an unlit test pattern.
type Kind uint8

const (
	SweepScene   Kind = iota
	Floor             // receding to the horizon
	MipColors         // a flat texture whose explicit LOD rises from left to right
	LetteredCube      // a sky box, seen towards its +X +Y +Z corner, behind a mirror ball
	SRGBRamp          // a flat texture at its own derivatives' LOD
	PanoramaWrap      // a panorama looked up through atan2, seen across its wrap
)

var kindNames = enum.Names[Kind]{"sweep", "floor", "mip-colors", "lettered-cube", "srgb-ramp", "panorama-wrap"}

func (k Kind) String() string { return kindNames.Name(k) }

// UnmarshalText reads a scene's name.
func (k *Kind) UnmarshalText(text []byte) error { return kindNames.Parse(k, text) }

// Pattern holds the settings of the test patterns, which read their texture with sampler.material.
type Pattern struct {
	Texture string     `key:"texture" path:"true"`  // empty for the pattern's own
	Levels  int        `key:"levels" range:"0 16"`  // cut the mip chain to this many; 0 keeps it
	Repeat  float32    `key:"repeat" range:"0 1e4"` // scales the coordinates of flat patterns and the floor
	LOD     [2]float32 `key:"lod" range:"-16 32"`   // for mip-colors: at the left and at the right
	Unwrap  bool       `key:"unwrap"`               // for panorama-wrap: take the jump out of the gradients
}

var patterns = [...]struct {
	texture string
	faces   int
	size    Size
	draws   func(p Pattern, aspect float32, s *sampler.Sampler) []raster.Draw
}{
	Floor:        {checker, 1, Size{384, 256}, floor},
	MipColors:    {mipColors, 1, Size{512, 128}, mipRamp},
	LetteredCube: {letteredCube, texture.CubeFaces, Size{384, 384}, skyBox},
	SRGBRamp:     {greyRamp, 1, Size{256, 64}, flat},        // a pixel for each texel
	PanoramaWrap: {terraceLDR, 1, Size{386, 256}, panorama}, // the middle falls inside a quad
}

func (r *Renderer) patternDraws(ctx context.Context, c *Case, b *binder) (drawList, error) {
	s, size, err := r.patternTexture(ctx, c, b)
	if err != nil {
		return drawList{}, err
	}
	return drawList{draws: patterns[c.Scene].draws(c.Pattern, size.aspect(), s), size: size, textured: true}, nil
}

// patternTexture also returns the size of the picture.
func (r *Renderer) patternTexture(ctx context.Context, c *Case, b *binder) (*sampler.Sampler, Size, error) {
	pattern := &patterns[c.Scene]
	name, size := cmp.Or(c.Pattern.Texture, pattern.texture), cmp.Or(c.Size, pattern.size)
	t, err := r.texture(name)
	if err != nil {
		return nil, size, err
	}
	if pattern.faces == texture.CubeFaces {
		t, err = t.Cube()
	} else if t.Faces != 1 {
		err = fmt.Errorf("the scene %v needs a 2D texture, not a cube", c.Scene)
	}
	if err == nil && c.Texture.Reading == (Reading{}) {
		b.checkLabel(t, name, "an unlit colour", true)
		t = labelled(t, true)
	}
	if err == nil {
		t, err = c.Texture.apply(ctx, t)
	}
	if err != nil {
		return nil, size, fmt.Errorf("%s: %w", name, err)
	}
	s, err := b.upload(t, c.Samplers.Material, c.Pattern.Levels)
	return s, size, err
}

// quad returns two triangles. Each corner is a position and three varyings.
func quad(corners [4][2]vec.Vec3) *raster.Mesh {
	mesh := &raster.Mesh{Attributes: make([][]float32, 6), Indices: []uint32{0, 1, 2, 2, 1, 3}}
	for _, corner := range corners {
		for i := range mesh.Attributes {
			mesh.Attributes[i] = append(mesh.Attributes[i], corner[i/3].Array()[i%3])
		}
	}
	return mesh
}

// screen fills the picture, behind everything else. Its varyings are origin at
// the top left, and change by right and down across it.
func screen(origin, right, down vec.Vec3, shader raster.FragmentShader) raster.Draw {
	mesh := quad([4][2]vec.Vec3{
		{{X: -1, Y: -1}, origin}, {{X: 1, Y: -1}, origin.Add(right)},
		{{X: -1, Y: 1}, origin.Add(down)}, {{X: 1, Y: 1}, origin.Add(right).Add(down)},
	})
	return raster.Draw{
		Mesh: mesh, Vertex: raster.Transform(vec.Identity()), Fragment: shader,
		Varyings: 3, Derivatives: true, Depth: raster.DepthOff,
	}
}

// backdrop is a screen whose varyings are the directions that a camera sees.
func backdrop(view vec.Mat4, fovY, aspect float32, shader raster.FragmentShader) raster.Draw {
	sin, cos := vec.SinCos(fovY / 2)
	right, down := view[0].XYZ().Scale(2*aspect*sin/cos), view[1].XYZ().Scale(-2*sin/cos)
	return screen(view[2].XYZ().Scale(-1).Sub(right.Add(down).Scale(0.5)), right, down, shader)
}

// unlit shows a texture at the varyings, with the level of detail of their derivatives.
func unlit(s *sampler.Sampler) raster.FragmentShader {
	return func(f *raster.Fragments) {
		s.SampleQuads(f.Stack, f.Color, (*span.Vec3)(f.Varyings))
		f.Color[3].Set(1)
	}
}

func flat(p Pattern, _ float32, s *sampler.Sampler) []raster.Draw {
	return []raster.Draw{screen(vec.Vec3{}, vec.Vec3{X: p.Repeat}, vec.Vec3{Y: p.Repeat}, unlit(s))}
}

func mipRamp(p Pattern, aspect float32, s *sampler.Sampler) []raster.Draw {
	// The third varying carries the LOD.
	origin := vec.Vec3{Z: p.LOD[0]}
	right, down := vec.V3(p.Repeat*aspect, 0, p.LOD[1]-p.LOD[0]), vec.Vec3{Y: p.Repeat}
	return []raster.Draw{screen(origin, right, down, func(f *raster.Fragments) {
		lod := f.Stack.Float().Copy(&f.Varyings[2])
		f.Varyings[2].Set(0)
		s.SampleLevel(f.Stack, f.Color, (*span.Vec3)(f.Varyings), lod)
		f.Color[3].Set(1)
	})}
}

func floor(p Pattern, aspect float32, s *sampler.Sampler) []raster.Draw {
	const reach = 60 // from the middle of the floor to its edges
	var corners [4][2]vec.Vec3
	for i := range corners {
		x, z := float32(i%2*2-1)*reach, float32(i/2*2-1)*reach
		corners[i] = [2]vec.Vec3{{X: x, Z: z}, vec.V3(x, z, 0).Scale(p.Repeat / 2)}
	}
	eye := floorViewpoint(aspect)
	return []raster.Draw{{
		Mesh: quad(corners), Vertex: raster.Transform(eye.projection.Mul(eye.view)), Fragment: unlit(s),
		Varyings: 3, Derivatives: true,
	}}
}

func floorViewpoint(aspect float32) viewpoint {
	eye := vec.Vec3{Y: 1}
	return viewpoint{
		view: vec.LookAt(eye, vec.V3(0.5, 0, -2.4), vec.Vec3{Y: 1}), eye: eye,
		projection: vec.Perspective(1, aspect, 0.1, 200),
	}
}

func skyBox(_ Pattern, aspect float32, s *sampler.Sampler) []raster.Draw {
	view, show := vec.LookAt(vec.Vec3{}, vec.V3(1, 1, 1), vec.Vec3{Y: 1}), unlit(s)
	// The ball is a third of the picture high, and stands near its bottom edge.
	ballProjection := vec.Orthographic(6*aspect, 6, -1, 1).Mul(vec.Translation(vec.Vec3{Y: -1.9}))
	ball := raster.Draw{
		Mesh: sphere(64, 32), Varyings: 3, Derivatives: true, Cull: raster.CullBack,
		Vertex: raster.Transform(ballProjection.Mul(view)),
		Fragment: func(f *raster.Fragments) {
			shade.Reflect((*span.Vec3)(f.Varyings), view[2].XYZ().Scale(-1))
			show(f)
		},
	}
	sky := backdrop(view, 1.45, aspect, func(f *raster.Fragments) {
		// 2 d - |d|² forward is a stereographic view, which is wide and keeps the letters' shapes.
		d, halfBack := (*span.Vec3)(f.Varyings), f.Stack.Vec3().Set(view[2].XYZ().Scale(0.5))
		d.ScaleAdd(halfBack, f.Stack.Float().Dot(d, d), d)
		show(f)
	})
	return []raster.Draw{sky, ball}
}

func panorama(p Pattern, aspect float32, s *sampler.Sampler) []raster.Draw {
	view := vec.LookAt(vec.Vec3{}, vec.Vec3{X: -1}, vec.Vec3{Y: 1})
	return []raster.Draw{backdrop(view, 1.2, aspect, func(f *raster.Fragments) {
		samplePanorama(f, s, p.Unwrap)
	})}
}

// samplePanorama shows a panorama in the directions that the varyings hold.
func samplePanorama(f *raster.Fragments, s *sampler.Sampler, unwrap bool) {
	stack := f.Stack
	uv := shade.PanoramaCoordinates(stack.Vec3(), (*span.Vec3)(f.Varyings))
	dx, dy := stack.Vec3().DDX(uv), stack.Vec3().DDY(uv)
	if unwrap {
		shade.Unwrap(&dx[0])
		shade.Unwrap(&dy[0])
	}
	s.SampleGrad(stack, f.Color, uv, dx, dy)
	f.Color[3].Set(1)
}
