package fit

import (
	"github.com/regress/regress/pbr"
	"github.com/regress/regress/scene"
	"github.com/regress/regress/span"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// A model predicts what a view would show under a guess.
type model struct {
	*view
	env   *Environment
	sweep scene.Sweep
	cell  float32 // pixels
	// residue is what the golden shows that its own fit does not. It is nil if there is no golden.
	residue []span.Vec3
	blurs   []float32 // of the golden's columns
}

// A bench is one thread's memory.
type bench struct {
	stack span.Stack
	light []span.Vec3 // of each sphere, before exposure
	alike []int       // for each column, the golden's that reads the nearest level
}

// A shader lights spheres under one guess.
type shader struct {
	*model
	pbr.Lighting
	chain     *chain
	pose      vec.Mat4
	baseColor vec.Vec3
}

func (m *model) shader(g *Guess) *shader {
	lighting, chain := m.env.lighting(g)
	return &shader{m, lighting, chain, g.Pose.toEnvironment(), m.sweep.BaseColor.Decode(g.Decode)}
}

// shade lights each of the spheres, and hands it over.
func (s *shader) shade(stack *span.Stack, spheres []int, use func(k int, light *span.Vec3)) {
	defer stack.Release(stack.Mark())
	surface := pbr.Surface{
		Normal: stack.Vec4().Transform(s.pose, &s.normals).XYZ(), View: stack.Vec3().Set(s.pose.Apply(vec.Vec4{Z: 1}).XYZ()),
		BaseColor: stack.Vec3().Set(s.baseColor), Metallic: stack.Float(), Roughness: stack.Float(),
	}
	// An engine may roughen by how fast the normal turns. A typical quad stands for the whole sphere.
	quad, turn, light := stack.Vec3().Set(vec.Vec3{}), 1.15/(scene.SphereRadius*s.cell), stack.Vec3()
	quad[0].Load([]float32{0, turn, 0, turn})
	quad[1].Load([]float32{0, 0, turn, turn})
	for _, k := range spheres {
		mark := stack.Mark()
		surface.Metallic.Set(s.sweep.RowMetallic(k / s.sweep.Columns))
		surface.Roughness.Set(s.Engine.Roughen(stack, stack.Uniform(s.sweep.ColumnRoughness(k%s.sweep.Columns)), quad).At(0))
		s.Shade(stack, light, surface)
		use(k, light)
		stack.Release(mark)
	}
}

func (m *model) everySphere() []int {
	all := make([]int, len(m.codes))
	for k := range all {
		all[k] = k
	}
	return all
}

// illuminate fills the bench's light.
func (m *model) illuminate(b *bench, g *Guess) {
	if b.light == nil {
		b.light = make([]span.Vec3, len(m.codes))
	}
	b.alike = b.alike[:0]
	for column := range m.blurs {
		blur, nearest := g.blur(m.sweep.ColumnRoughness(column)), column
		for other := range m.blurs {
			if vec.Abs(m.blurs[other]-blur) < vec.Abs(m.blurs[nearest]-blur) {
				nearest = other
			}
		}
		b.alike = append(b.alike, nearest)
	}
	m.shader(g).shade(&b.stack, m.everySphere(), func(k int, light *span.Vec3) {
		for c := range light {
			b.light[k][c].Load(light[c].Values(m.points * m.taps))
		}
	})
}

// codeTables have a curve's unrounded code at each square root of light.
var codeTables memo[texture.Curve, *[4096]float32]

// develop sets codes to what the first points of light become.
func (v *view) develop(codes, light *span.Vec3, points int, curves scene.Curves) {
	n := points * v.taps
	table := codeTables.get(curves.Encode, func() *[4096]float32 {
		var table [4096]float32
		for i := range table {
			table[i] = 255 * curves.Encode.Encode(float32(i*i)/(4095*4095))
		}
		return &table
	})
	for c := range codes {
		codes[c].Affine(codes[c].Load(light[c].Values(max(n, light[c].Len()))[:n]), curves.Exposure, 0)
	}
	if curves.Tone != pbr.NoTone {
		r, g, b := codes[0].Values(n), codes[1].Values(n), codes[2].Values(n)
		for i := range r {
			p := curves.Tone.Map(vec.V3(r[i], g[i], b[i]))
			r[i], g[i], b[i] = p.X, p.Y, p.Z
		}
	}
	for c := range codes {
		x := &codes[c]
		values := x.Affine(x.Sqrt(x.Clamp(x, 0, 1)), 4095, 0.5).Values(n)
		for i, root := range values {
			values[i] = table[int(root)%len(table)]
		}
		if v.taps > 1 {
			for i := range points {
				values[i] = float32((values[4*i] + values[4*i+1] + values[4*i+2] + values[4*i+3]) / 4)
			}
			x.Resize(points)
		}
	}
}

// misfit returns how far sphere k is from the bench's light, in codes. Any share of the golden's
// residue is forgiven, since our model errs alike on the same sphere, and on the same level.
func (m *model) misfit(b *bench, k int, curves scene.Curves) float32 {
	stack := &b.stack
	defer stack.Release(stack.Mark())
	off := m.offset(stack, k, &b.light[k], curves)
	if m.residue == nil {
		return m.size(stack, k, off)
	}
	beyond := func(residue *span.Vec3) float32 {
		share := vec.Clamp(m.dot(stack, k, off, residue)/m.dot(stack, k, residue, residue), 0, 1.5)
		return m.size(stack, k, stack.Vec3().ScaleAdd(residue, stack.Uniform(-share), off))
	}
	misfit, column := beyond(&m.residue[k]), k%m.sweep.Columns
	if b.alike[column] != column {
		misfit = min(misfit, beyond(&m.residue[k-column+b.alike[column]]))
	}
	return misfit
}

// offset returns sphere k's codes less those of that light.
func (m *model) offset(stack *span.Stack, k int, light *span.Vec3, curves scene.Curves) *span.Vec3 {
	off := stack.Vec3()
	m.develop(off, light, m.points, curves)
	return off.Sub(&m.codes[k], off)
}

// meter returns the exposure at which the bench's light is as bright as the shot. Rough metal,
// which engines disagree on, counts for little.
func (m *model) meter(b *bench, curves scene.Curves) float32 {
	const points = 8
	stack := &b.stack
	defer stack.Release(stack.Mark())
	codes := stack.Vec3()
	brightness := func(of func(k int) *span.Vec3) (sum float32) {
		for k := range m.codes {
			weight, c := 1-float32(m.sweep.RowMetallic(k/m.sweep.Columns)*m.sweep.ColumnRoughness(k%m.sweep.Columns)), of(k)
			sum += float32(weight * weight * (c[0].Sum(points) + c[1].Sum(points) + c[2].Sum(points)))
		}
		return sum
	}
	want := brightness(func(k int) *span.Vec3 { return &m.codes[k] })
	if m.residue != nil {
		want -= brightness(func(k int) *span.Vec3 { return &m.residue[k] })
	}
	stops, slope := vec.Log2(curves.Exposure), float32(0.5)
	var lastStops, lastOff float32
	for round := range 4 { // the secant method
		curves.Exposure = vec.Exp2(stops)
		off := vec.Log2((1 + brightness(func(k int) *span.Vec3 { m.develop(codes, &b.light[k], points, curves); return codes })) / (1 + max(want, 0)))
		if round > 0 {
			slope = vec.Clamp((off-lastOff)/(stops-lastStops), 0.05, 2)
		}
		lastStops, lastOff, stops = stops, off, vec.Clamp(stops-off/slope, -8, 8)
		if vec.Abs(stops-lastStops) < 0.03 {
			break
		}
	}
	return vec.Exp2(stops)
}
