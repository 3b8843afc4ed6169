package raster

import (
	"cmp"
	"image"
	"math"
	"math/bits"
	"slices"

	"github.com/regress/regress/texture"
)

// The reference draws one sample at a time, in float64, chapter by chapter of the Vulkan specification. It shares no
// code with the pipeline, only the choices that the specification leaves open: the grid of subpixels, the guard band,
// the order of the clip planes, fans for polygons, and the step of the depth bias.
type reference struct {
	Target

	// Interpolation in float32 is not exact. slack bounds the error of each stored depth, and a pixel is in
	// doubt once a test has been within that.
	slack   map[[3]int]float64
	doubted map[image.Point]bool
	inputs  map[invocation][]fragmentInput

	job *job
}

// A vertex is a vertex shader's outputs.
type vertex struct {
	position  [4]float64
	size      float64
	distances []float64
	varyings  []float64 // a linear one is kept times w
	flat      uint32

	// In the picture.
	x, y int64
	z    float64
}

// "Drawing Commands".
func (r *reference) draw(j *job) {
	r.job = j
	indices := j.mesh.Indices
	for i := range j.mesh.Count {
		indices = append(indices, uint32(i))
	}
	for instance := j.FirstInstance; instance < j.FirstInstance+max(j.Instances, 1); instance++ {
		for number := 0; ; number++ {
			i := number
			places := map[Topology][]int{
				PointList: {i}, LineList: {2 * i, 2*i + 1}, LineStrip: {i, i + 1},
				TriangleList:  {3 * i, 3*i + 1, 3*i + 2},
				TriangleStrip: {i, i + (1 + i%2), i + (2 - i%2)},
				TriangleFan:   {i + 1, i + 2, 0},
			}[j.Topology]
			if slices.Max(places) >= len(indices) {
				break
			}
			var v []vertex
			for _, place := range places {
				v = append(v, j.vertex(int(indices[place])+j.mesh.First, instance))
			}
			p := origin{invocation: invocation{job: j, flat: v[0].flat, primitive: number, front: true}}
			switch len(v) {
			case 1:
				r.point(v[0], p)
			case 2:
				r.line(v[0], v[1], p)
			case 3:
				r.polygon(v, p)
			}
		}
	}
}

// An origin is what a fragment takes from its primitive as a whole.
type origin struct {
	invocation
	bias float32
}

// planes are "Primitive Clipping", as distances that must not be negative.
func (r *reference) planes(guard [2]float64) (planes []func(vertex) float64) {
	if !r.job.Depth.Clamp {
		planes = append(planes,
			func(v vertex) float64 { return v.position[2] },
			func(v vertex) float64 { return v.position[3] - v.position[2] })
	}
	for axis, g := range guard {
		planes = append(planes,
			func(v vertex) float64 { return float64(g*v.position[3]) + v.position[axis] },
			func(v vertex) float64 { return float64(g*v.position[3]) - v.position[axis] })
	}
	for i := range r.job.ClipDistances {
		planes = append(planes, func(v vertex) float64 { return v.distances[i] })
	}
	return planes
}

// crossing is "Clipping Shader Outputs".
func crossing(inside, outside vertex, plane func(vertex) float64) vertex {
	t := plane(inside) / (plane(inside) - plane(outside))
	mix := func(a, b []float64) (mixed []float64) {
		for i := range a {
			mixed = append(mixed, a[i]+float64((b[i]-a[i])*t))
		}
		return mixed
	}
	return vertex{
		position:  [4]float64(mix(inside.position[:], outside.position[:])),
		distances: mix(inside.distances, outside.distances), varyings: mix(inside.varyings, outside.varyings),
	}
}

// atEye is true of what is left of a primitive that passes through the eye, and so covers nothing.
func atEye(v vertex) bool { return v.position[3] < 1e-13 }

func (r *reference) viewport() Viewport {
	return cmp.Or(r.job.Viewport, Viewport{Width: float32(r.Width), Height: float32(r.Height), MaxDepth: 1})
}

// project is "Controlling the Viewport".
func (r *reference) project(v vertex) vertex {
	p, w := r.viewport(), v.position[3]
	snap := func(device float64, corner, size float32) int64 {
		return int64(math.RoundToEven(256 * (float64((device+1)*float64(size/2)) + float64(corner))))
	}
	v.x, v.y = snap(v.position[0]/w, p.X, p.Width), snap(v.position[1]/w, p.Y, p.Height)
	v.z = float64(float32((p.MaxDepth-p.MinDepth)*float32(v.position[2]/w)) + p.MinDepth)
	return v
}

func (v vertex) moved(x, y int64) vertex {
	v.x, v.y = v.x+x, v.y+y
	return v
}

// A weighing gives the shares of some vertices at a place in the picture, and a bound on their error.
type weighing func(x, y float64) (shares []float64, slack float64)

// point is "Basic Point Rasterization".
func (r *reference) point(v vertex, o origin) {
	for _, plane := range r.planes([2]float64{1, 1}) {
		if plane(v) < 0 {
			return
		}
	}
	v = r.project(v)
	half := int64(math.RoundToEven(128 * min(max(v.size, 1), MaxPointSize)))
	square := []vertex{v.moved(-half, -half), v.moved(half, -half), v.moved(half, half), v.moved(-half, half)}
	alone := func(x, y float64) ([]float64, float64) { return []float64{1}, 0 }
	r.triangle(square[0], square[1], square[2], []vertex{v}, alone, o)
	r.triangle(square[0], square[2], square[3], []vertex{v}, alone, o)
}

// line is "Basic Line Segment Rasterization", with strict lines.
func (r *reference) line(a, b vertex, o origin) {
	for _, plane := range r.planes([2]float64{1, 1}) {
		switch {
		case plane(a) < 0 && plane(b) < 0:
			return
		case plane(a) < 0:
			a = crossing(b, a, plane)
		case plane(b) < 0:
			b = crossing(a, b, plane)
		}
	}
	if atEye(a) || atEye(b) {
		return
	}
	a, b = r.project(a), r.project(b)
	dx, dy := float64(b.x-a.x), float64(b.y-a.y)
	length, half := math.Hypot(dx, dy), 128*float64(cmp.Or(r.job.LineWidth, 1))
	if length == 0 {
		return
	}
	nx, ny := int64(math.RoundToEven(-dy*half/length)), int64(math.RoundToEven(dx*half/length))
	along := func(x, y float64) ([]float64, float64) {
		t := ((x-float64(a.x))*dx + (y-float64(a.y))*dy) / (length * length)
		skew := (1 + 512/half) / length // from snapping the corners
		return []float64{1 - t, t}, skew + 1e-5
	}
	r.triangle(a.moved(-nx, -ny), b.moved(-nx, -ny), b.moved(nx, ny), []vertex{a, b}, along, o)
	r.triangle(a.moved(-nx, -ny), b.moved(nx, ny), a.moved(nx, ny), []vertex{a, b}, along, o)
}

// signedArea is twice the specification's a, in subpixels.
func signedArea(polygon ...vertex) (a int64) {
	for i, p := range polygon {
		q := polygon[(i+1)%len(polygon)]
		a -= p.x*q.y - q.x*p.y
	}
	return a
}

// polygon is "Basic Polygon Rasterization" and "Polygon Mode".
func (r *reference) polygon(triangle []vertex, o origin) {
	polygon := r.clip(triangle)
	if len(polygon) < 3 {
		return
	}
	a := signedArea(polygon...)
	o.front = a > 0 && !r.job.Clockwise || a < 0 && r.job.Clockwise
	if o.front && r.job.cull == CullFront || !o.front && r.job.cull == CullBack {
		return
	}
	o.bias = r.bias(polygon)
	for i := range polygon {
		switch mode := r.job.PolygonMode; {
		case mode == PolygonFill && i >= 2:
			v := []vertex{polygon[0], polygon[i-1], polygon[i]}
			if cmp.Compare(signedArea(v...), 0) == cmp.Compare(a, 0) {
				r.triangle(v[0], v[1], v[2], v, barycentric(v), o)
			}
		case mode == PolygonLine && i < 3:
			r.line(triangle[i], triangle[(i+1)%3], o)
		case mode == PolygonPoint && i < 3:
			r.point(triangle[i], o)
		}
	}
}

func (r *reference) clip(polygon []vertex) (projected []vertex) {
	guard, v := [2]float64{1, 1}, r.viewport()
	edges := image.Rect(int(256*v.X), int(256*v.Y), int(256*(v.X+v.Width)), int(256*(v.Y+v.Height)))
	if edges == image.Rect(0, 0, 256*r.Width, 256*r.Height) && r.job.PolygonMode == PolygonFill {
		guard = [2]float64{float64(2 * guardBand / v.Width), float64(2 * guardBand / float32(r.Height))}
	}
	for _, plane := range r.planes(guard) {
		var kept []vertex
		for i, p := range polygon {
			q := polygon[(i+1)%len(polygon)]
			if plane(p) >= 0 {
				kept = append(kept, p)
			}
			if plane(p) > 0 && plane(q) < 0 {
				kept = append(kept, crossing(p, q, plane))
			} else if plane(p) < 0 && plane(q) > 0 {
				kept = append(kept, crossing(q, p, plane))
			}
		}
		polygon = kept
	}
	if slices.ContainsFunc(polygon, atEye) {
		return nil
	}
	for _, p := range polygon {
		projected = append(projected, r.project(p))
	}
	return projected
}

func barycentric(v []vertex) weighing {
	whole := float64(signedArea(v...))
	return func(x, y float64) (shares []float64, slack float64) {
		for i := range v {
			p, q := v[(i+1)%3], v[(i+2)%3]
			across, down := float64(q.x-p.x), float64(q.y-p.y)
			shares = append(shares, (down*(x-float64(p.x))-across*(y-float64(p.y)))/whole)
			slack += math.Abs(down*(x-float64(v[0].x))) + math.Abs(across*(y-float64(v[0].y)))
		}
		return shares, 1e-6 * (1 + slack/math.Abs(whole))
	}
}

func (r *reference) depthFormat() (f texture.Format, bits int) {
	if r.DepthStencil != nil {
		f = r.DepthStencil.Surfaces[0].Format
	}
	return f, map[texture.Precision]int{texture.Unorm16: 16, texture.Unorm24: 24}[f.Precision()]
}

// bias is "Depth Bias".
func (r *reference) bias(polygon []vertex) float32 {
	format, n := r.depthFormat()
	if !format.HasDepth() {
		return 0
	}
	var m, deepest, largest float64
	for i, p := range polygon {
		deepest = max(deepest, math.Abs(p.z))
		if i < 2 {
			continue
		}
		v := []vertex{polygon[0], polygon[i-1], p}
		if a := math.Abs(float64(signedArea(v...))); a > largest {
			at := func(x, y float64) float64 {
				shares, _ := barycentric(v)(float64(p.x)+x, float64(p.y)+y)
				return shares[0]*(v[0].z-p.z) + shares[1]*(v[1].z-p.z)
			}
			m, largest = max(math.Abs(at(256, 0)), math.Abs(at(0, 256))), a
		}
	}
	step := math.Pow(2, max(math.Floor(math.Log2(deepest)), -126)-23)
	if n > 0 {
		step = 2 * math.Pow(2, -float64(n))
	}
	b := r.job.Depth.Bias
	o := float32(m*float64(b.Slope) + step*float64(b.Constant))
	if b.Clamp > 0 && o > b.Clamp || b.Clamp < 0 && o < b.Clamp {
		return b.Clamp
	}
	return o
}

// locations are the "Standard sample locations".
var locations = map[int][][2]float64{
	1: {{0.5, 0.5}},
	2: {{0.75, 0.75}, {0.25, 0.25}},
	4: {{0.375, 0.125}, {0.875, 0.375}, {0.125, 0.625}, {0.625, 0.875}},
	8: {
		{0.5625, 0.3125}, {0.4375, 0.6875}, {0.8125, 0.5625}, {0.3125, 0.1875},
		{0.1875, 0.8125}, {0.0625, 0.4375}, {0.6875, 0.9375}, {0.9375, 0.0625},
	},
}

// covers is the top-left rule, for a triangle that runs clockwise in the picture.
func covers(v [3]vertex, x, y int64) bool {
	for i := range v {
		p, q := &v[i], &v[(i+1)%3]
		dx, dy := q.x-p.x, q.y-p.y
		side := dx*(y-p.y) - dy*(x-p.x)
		if side < 0 || side == 0 && !(dy < 0 || dy == 0 && dx > 0) {
			return false
		}
	}
	return true
}

// A fragment is a pixel of a primitive, whose values are weighed from some vertices.
type fragment struct {
	origin
	vertices []vertex
	weigh    weighing
	half     float64 // the size of a point, in subpixels
}

// triangle makes the fragments that are within the scissor.
func (r *reference) triangle(a, b, c vertex, sources []vertex, weigh weighing, o origin) {
	if signedArea(a, b, c) > 0 {
		b, c = c, b
	}
	box := image.Rect(
		int(min(a.x, b.x, c.x)>>8), int(min(a.y, b.y, c.y)>>8),
		int(max(a.x, b.x, c.x)>>8)+1, int(max(a.y, b.y, c.y)>>8)+1)
	box = box.Intersect(image.Rect(0, 0, r.Width, r.Height))
	if r.job.Scissor != nil {
		box = box.Intersect(*r.job.Scissor)
	}
	f := fragment{o, sources, weigh, float64(max(a.x, b.x, c.x)-min(a.x, b.x, c.x)) / 2}
	if signedArea(a, b, c) == 0 {
		return
	}
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			f.pixel, f.covered = image.Pt(x, y), 0
			for s, at := range locations[r.Samples] {
				if covers([3]vertex{a, b, c}, int64(256*(float64(x)+at[0])), int64(256*(float64(y)+at[1]))) {
					f.covered |= 1 << s
				}
			}
			r.shade(f)
		}
	}
}

// shade is "Sample Shading".
func (r *reference) shade(f fragment) {
	if !r.perSample() {
		r.invoke(f)
		return
	}
	for s, all := 0, f.covered; s < r.Samples; s++ {
		f.sample, f.covered = s, all&(1<<s)
		r.invoke(f)
	}
}

func (r *reference) perSample() bool {
	atSample := func(how Interpolation) bool { return how&AtSample != 0 }
	return r.SampleShading || r.job.PerSample || slices.ContainsFunc(r.job.Varyings, atSample)
}

// An estimate is a value that float32 arithmetic must come near.
type estimate struct{ value, slack float64 }

// interpolate returns the quotient of two weighed sums, at a place in the pixel.
func (f *fragment) interpolate(at [2]float64, above, below func(vertex) float64) estimate {
	shares, slack := f.weigh(256*(float64(f.pixel.X)+at[0]), 256*(float64(f.pixel.Y)+at[1]))
	var top, bottom, spread, weight float64
	for i, v := range f.vertices {
		top, bottom = top+shares[i]*above(v), bottom+shares[i]*below(v)
	}
	value := top / bottom
	for _, v := range f.vertices {
		spread, weight = spread+math.Abs(above(v)-value*below(v)), weight+math.Abs(below(v))
	}
	if math.Abs(bottom) < 4*slack*weight { // by the horizon, outside the primitive
		return estimate{0, math.Inf(1)}
	}
	return estimate{value, 2*slack*spread/math.Abs(bottom) + 1e-6*(1+math.Abs(value))}
}

func one(vertex) float64        { return 1 }
func inverseW(v vertex) float64 { return 1 / v.position[3] }

func (f *fragment) varying(i int, at [2]float64) estimate {
	overW := func(v vertex) float64 { return v.varyings[i] / v.position[3] }
	if f.job.Varyings[i]&Linear != 0 {
		return f.interpolate(at, overW, one)
	}
	return f.interpolate(at, overW, inverseW)
}

func (f *fragment) depth(at [2]float64) estimate {
	z := f.vertices[0].z
	if !slices.ContainsFunc(f.vertices, func(v vertex) bool { return v.z != z }) {
		return estimate{float64(float32(z) + f.bias), 1e-6 * math.Abs(float64(f.job.Depth.Bias.Slope*f.bias))}
	}
	e := f.interpolate(at, func(v vertex) float64 { return v.z }, one)
	return estimate{e.value + float64(f.bias), e.slack + 1e-6*math.Abs(float64(f.bias))}
}

// input is "Interpolation Decorations" and "Built-In Variables", in the order of job.record.
func (r *reference) input(f *fragment) (in fragmentInput) {
	centre, sample := [2]float64{0.5, 0.5}, locations[r.Samples][f.sample]
	shaded, centroid, plain := centre, centre, centre
	if r.perSample() {
		shaded = sample
	}
	if r.SampleShading {
		plain = sample
	}
	if f.covered != 1<<r.Samples-1 {
		centroid = locations[r.Samples][bits.TrailingZeros(f.covered)]
	}
	exactly := func(x float64) estimate { return estimate{x, 0} }
	in = append(in, exactly(float64(f.pixel.X)+shaded[0]), exactly(float64(f.pixel.Y)+shaded[1]),
		f.depth(shaded), f.interpolate(shaded, inverseW, one),
		exactly(centroid[0]-0.5), exactly(centroid[1]-0.5), exactly(sample[0]), exactly(sample[1]))
	s, t := exactly(0), exactly(0)
	if len(f.vertices) == 1 {
		v := f.vertices[0]
		s = estimate{0.5 + (256*(float64(f.pixel.X)+shaded[0])-float64(v.x))/(2*f.half), 1e-5}
		t = estimate{0.5 + (256*(float64(f.pixel.Y)+shaded[1])-float64(v.y))/(2*f.half), 1e-5}
	}
	in = append(in, s, t)
	for i, how := range f.job.Varyings {
		at := plain
		if how&Centroid != 0 {
			at = centroid
		} else if how&AtSample != 0 {
			at = sample
		}
		if how&Flat == 0 {
			in = append(in, f.varying(i, at), f.varying(i, [2]float64{0.5 + offsetX, 0.5 + offsetY}))
		}
	}
	return in
}
