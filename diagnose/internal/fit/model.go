package fit

import (
	"slices"

	"github.com/regress/regress/diagnose/internal/observe"
	"github.com/regress/regress/pbr"
	"github.com/regress/regress/scene"
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

// A model shades a shot's points as a case would, with the renderer's own shader, and says how far off that is.
type model struct {
	shot   *observe.Shot
	env    *Environment
	sweep  scene.Sweep
	points int
	detail detail
	used   []int // the spheres that are shaded and scored
	views  memo[scene.Readback, *view]
	golden *residual // nil if there is none
}

func newModel(shot *observe.Shot, env *Environment, points int) *model {
	m := &model{shot: shot, env: env, sweep: env.intended.Sweep, points: points, detail: fullDetail}
	m.used = m.everySphere()
	return m
}

// thinned returns a faster model, with coarser levels and only every third sphere, besides the two that the others are
// measured by.
func (m *model) thinned() *model {
	m.detail = roughDetail
	m.used = slices.DeleteFunc(m.used, func(k int) bool {
		column, row := k%m.sweep.Columns, k/m.sweep.Columns
		return (column+row)%3 != 0 && k != m.mostDiffuse() && k != m.mirrorBall()
	})
	return m
}

func (m *model) view(readback scene.Readback) *view {
	return m.views.get(readback, func() *view { return newView(m.shot, m.sweep, readback, m.points) })
}

// A scratch is the memory that one goroutine shades and scores with.
type scratch struct {
	stack        span.Stack
	light        []patch   // of each sphere, before exposure
	read         []float32 // how rough the light is that each one reads
	codes        patch
	residuals    []patch // of each sphere: the shot less the prediction, and less our known errors
	diffuseError patch   // the error in the shape of diffuse light
}

func (m *model) spheres() int { return m.sweep.Columns * m.sweep.Rows }

func (m *model) everySphere() []int {
	all := make([]int, m.spheres())
	for k := range all {
		all[k] = k
	}
	return all
}

// mostMetallic returns the spheres of that row, from the first column on.
func (m *model) mostMetallic() []int {
	row := 0
	if m.sweep.Metallic[1] > m.sweep.Metallic[0] {
		row = m.sweep.Rows - 1
	}
	return m.everySphere()[row*m.sweep.Columns:][:m.sweep.Columns]
}

// mirrorBall returns the smoothest of those.
func (m *model) mirrorBall() int {
	if m.sweep.Roughness[1] < m.sweep.Roughness[0] {
		return m.mostMetallic()[m.sweep.Columns-1]
	}
	return m.mostMetallic()[0]
}

// illuminate fills the scratch's light for every sphere. A soft picture
// blurs its mirrors by about a pixel, as resampling and some anti-aliasing do.
func (m *model) illuminate(s *scratch, c *scene.Case, soft bool) {
	d := m.detail
	if soft {
		d.finest /= 2
	}
	lighting, chain := m.env.lighting(c, d)
	m.shade(s, c, &lighting, chain, m.used)
}

// shade fills the scratch's light for some spheres. The chain may be nil.
func (m *model) shade(s *scratch, c *scene.Case, lighting *pbr.Lighting, chain *chain, spheres []int) {
	v, stack := m.view(c.Readback), &s.stack
	lanes := v.points * v.taps
	if len(s.light) != m.spheres() || len(s.light[0]) != 3*lanes || len(s.codes) != 3*v.points {
		s.light = newPatches(m.spheres(), lanes)
		s.read = make([]float32, m.spheres())
		s.codes = make(patch, 3*v.points)
		s.residuals = newPatches(m.spheres(), v.points)
		s.diffuseError = make(patch, 3*v.points)
	}
	defer stack.Release(stack.Mark())
	pose := c.ToEnvironment()
	given := pbr.Surface{
		Normal:    stack.Vec4().Transform(pose, &v.normals).XYZ(),
		View:      stack.Vec3().Set(pose.Apply(vec.Vec4{Z: 1}).XYZ()),
		BaseColor: stack.Vec3().Set(m.sweep.BaseColor.Decode(c.Curves.Decode)),
		Metallic:  stack.Float(), Roughness: stack.Float(),
	}
	// An engine may roughen by how fast the normal turns. One quad stands for the whole sphere.
	// Its normal turns by 1/radius a pixel in the middle of the sphere, and by 1.15 times that halfway out.
	quad, turn := stack.Vec3().Set(vec.Vec3{}), 1.15/(scene.SphereRadius*m.shot.Cell())
	quad[0].Load([]float32{0, turn, 0, turn})
	quad[1].Load([]float32{0, 0, turn, turn})

	var read []float32
	if chain != nil {
		chain.read = func(roughness float32) { read = append(read, roughness) }
	}
	light, mark := stack.Vec3(), stack.Mark()
	for _, k := range spheres {
		stack.Release(mark)
		given.Metallic.Set(m.sweep.RowMetallic(k / m.sweep.Columns))
		given.Roughness.Set(m.sweep.ColumnRoughness(k % m.sweep.Columns))
		surface := c.Material.Read(stack, given)
		surface.Roughness = stack.Uniform(lighting.Engine.Roughen(stack, surface.Roughness, quad).At(0))
		read = read[:0]
		lighting.Shade(stack, light, surface)
		if len(read) > 0 { // the first lookup is the reflection's
			s.read[k] = read[0]
		}
		r, g, b := light[0].Values(lanes), light[1].Values(lanes), light[2].Values(lanes)
		out := s.light[k]
		for i := range r {
			out[3*i], out[3*i+1], out[3*i+2] = r[i], g[i], b[i]
		}
	}
}
