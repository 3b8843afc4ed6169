package raster

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/span"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

var frames = flag.Int("frames", 400, "how many random frames are compared with the reference")

// A job is a random draw, with shaders that both the pipeline and the reference can run.
type job struct {
	Pipeline
	mesh                      Mesh
	cull                      Cull
	quads, depthOnly, records bool
	integers                  [MaxOutputs]bool
}

// A job's attributes are a position, a point size, and then values for its varyings and clip distances.
// Each instance has an offset in x and y.
const sizeAttribute, valueAttributes = 4, 5

// offsetX and offsetY are where every varying is interpolated a second time.
const offsetX, offsetY = -0.3125, 0.4375

func hash(values ...int) (h uint32) {
	for _, v := range values {
		h = (h ^ uint32(v) + 0x9e3779b9) * 0x85ebca6b
		h ^= h >> 15
	}
	return h
}

func (j *job) value(i, index int) float32 { return j.mesh.Attributes[valueAttributes+i%3][index] }

// vertex is the vertex shader, for the reference.
func (j *job) vertex(index, instance int) (v vertex) {
	for c := range v.position {
		x := j.mesh.Attributes[c][index]
		if c < 2 {
			x += j.mesh.PerInstance[c][instance]
		}
		v.position[c] = float64(x)
	}
	v.size, v.flat = float64(j.mesh.Attributes[sizeAttribute][index]), hash(index, instance)
	for i := range j.ClipDistances {
		v.distances = append(v.distances, float64(j.value(i, index)))
	}
	for i, how := range j.Varyings {
		v.varyings = append(v.varyings, float64(j.value(i, index)))
		if how&Linear != 0 {
			v.varyings[i] *= v.position[3]
		}
	}
	return v
}

func (j *job) shadeVertices(v *Vertices) {
	copy(v.Position[:], v.Attributes)
	offsets := v.Attributes[len(j.mesh.Attributes):]
	v.Position[0].Add(&v.Position[0], &offsets[0])
	v.Position[1].Add(&v.Position[1], &offsets[1])
	v.PointSize.Copy(&v.Attributes[sizeAttribute])
	for i := range v.ClipDistances {
		v.ClipDistances[i].Copy(&v.Attributes[valueAttributes+i%3])
	}
	for i, how := range j.Varyings {
		v.Varyings[i].Copy(&v.Attributes[valueAttributes+i%3])
		if how&Flat == 0 {
			continue
		}
		for lane := range v.Len() {
			v.Varyings[i].AsInt().Resize(v.Len())[lane] = int32(hash(int(v.Index.At(lane)), int(v.Instance.At(lane))))
		}
	}
}

// An invocation is the inputs of a fragment shader that are exact.
type invocation struct {
	job               *job
	flat              uint32
	primitive, sample int
	front             bool
	pixel             image.Point
	covered           uint
}

// A fragmentInput is those that are interpolated.
type fragmentInput []estimate

type result struct {
	colours    [MaxOutputs][4]uint32
	depth      float32
	sampleMask uint32
	discards   bool
}

// result is the fragment shader. Every exact input changes all that it gives.
func (in invocation) result() (out result) {
	h := hash(int(in.flat), in.primitive, in.sample, in.pixel.X, in.pixel.Y, int(in.covered))
	if in.front {
		h++
	}
	next := func(n uint32) uint32 {
		h = hash(int(h))
		return h % n
	}
	out.depth, out.sampleMask, out.discards = float32(next(11))/8-0.125, ^next(256)|next(256), next(4) == 0
	for i := range max(in.job.Outputs, 1) {
		for c := range 4 {
			out.colours[i][c] = math.Float32bits(float32(next(1500))/1000 - 0.25)
			if in.job.integers[i] {
				out.colours[i][c] = next(600) - 300
			}
		}
	}
	return out
}

// A recording is the inputs that the pipeline gave to fragment shaders.
type recording struct {
	sync.Mutex
	inputs map[invocation][][]float32
}

func (j *job) shadeFragments(f *Fragments, r *recording) {
	s, n := f.Stack, f.Len()
	primitive, covered, front := s.Int(), s.Int(), s.Mask()
	discards := make([]bool, n)
	f.Primitive(primitive)
	f.Covered(covered)
	f.FrontFacing(front)
	var inputs []*span.Float
	if j.records {
		inputs = j.record(f)
	}
	for lane := range n {
		in := invocation{
			j, uint32(f.Varyings[len(f.Varyings)-1].AsInt().At(lane)), int(primitive.At(lane)), f.Sample(),
			front.At(lane), f.Pixel(lane), uint(covered.At(lane)),
		}
		out := in.result()
		for i := range f.Outputs {
			for c, bits := range out.colours[i] {
				f.Outputs[i][c].AsInt().Resize(n)[lane] = int32(bits)
			}
		}
		f.Depth.Resize(n)[lane], f.SampleMask.Resize(n)[lane] = out.depth, int32(out.sampleMask)
		discards[lane] = out.discards
		if in.covered != 0 && j.records {
			values := make([]float32, len(inputs))
			for i, input := range inputs {
				values[i] = input.At(lane)
			}
			r.Lock()
			r.inputs[in] = append(r.inputs[in], values)
			r.Unlock()
		}
	}
	if j.Discards {
		f.Discard(s.Mask().Load(discards))
	}
}

func (j *job) record(f *Fragments) (inputs []*span.Float) {
	s := f.Stack
	builtIns := s.Floats(10)
	f.Coord((*span.Vec4)(builtIns))
	f.Centroid(&builtIns[4], &builtIns[5])
	builtIns[6].Set(f.SamplePosition(f.Sample()).X)
	builtIns[7].Set(f.SamplePosition(f.Sample()).Y)
	f.PointCoord(&builtIns[8], &builtIns[9])
	for i := range builtIns {
		inputs = append(inputs, &builtIns[i])
	}
	for i, how := range j.Varyings {
		if how&Flat == 0 {
			again := s.Float()
			f.InterpolateAt(again, i, s.Uniform(offsetX), s.Uniform(offsetY))
			inputs = append(inputs, &f.Varyings[i], again)
		}
	}
	return inputs
}

func drawsOf(jobs []*job, r *recording) (draws []Draw) {
	for _, j := range jobs {
		d := Draw{Mesh: &j.mesh, Pipeline: &j.Pipeline, Vertex: j.shadeVertices, Cull: j.cull, Derivatives: j.quads}
		if !j.depthOnly {
			d.Fragment = func(f *Fragments) { j.shadeFragments(f, r) }
		}
		draws = append(draws, d)
	}
	return draws
}

type dice struct{ *rand.Rand }

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

func (d dice) between(least, most float32) float32 { return least + float32((most-least)*d.Float32()) }

func pick[T any](d dice, values ...T) T { return values[d.IntN(len(values))] }

func upTo[T ~uint8](d dice, last T) T { return T(d.IntN(int(last) + 1)) }

func (d dice) attachment(t *Target, names ...string) Attachment {
	var format texture.Format
	testenv.Must(0, format.UnmarshalText([]byte(pick(d, names...))))
	surface := func() texture.Surface {
		s := texture.Surface{Format: format, Width: t.Width + d.IntN(2), Height: t.Height + d.IntN(2)}
		s.Data = make([]byte, format.Bytes(s.Width, s.Height))
		for i := range s.Width * s.Height {
			texelOf(s, i, 0).write(d.texel(format))
		}
		return s
	}
	var a Attachment
	for range t.Samples {
		a.Surfaces = append(a.Surfaces, surface())
	}
	if d.oneIn(2) {
		a.Clear = new(d.texel(format))
	}
	if d.oneIn(3) {
		a.Resolve = new(surface())
	}
	return a
}

func (d dice) texel(format texture.Format) (texel [4]uint32) {
	if format.HasDepth() || format.HasStencil() {
		depth := pick(d, 0.25, 0.5, 1, 1, d.Float32())
		return [4]uint32{math.Float32bits(depth), pick(d, 0, 1, 2, 254, 255, d.Uint32N(256))}
	}
	for c := range texel {
		texel[c] = math.Float32bits(d.between(-0.5, 1.5))
		if format.Integer() {
			texel[c] = d.Uint32N(200)
		}
	}
	return texel
}

// target returns one with attachments. If it is plain, they are those that stand for an Output.
func (d dice) target(plain bool) Target {
	t := Target{Width: 1 + d.IntN(90), Height: 1 + d.IntN(30), Samples: pick(d, 1, 1, 1, 2, 4, 4, 8)}
	t.SampleShading = d.oneIn(8)
	if d.oneIn(2) {
		t.Width, t.Height = t.Height, t.Width
	}
	if plain {
		t.Samples = pick(d, 1, 4)
		t.Colors, t.DepthStencil = []Attachment{d.attachment(&t, "rgba32f")}, new(d.attachment(&t, "d32fs8"))
		t.Colors[0].Clear, t.DepthStencil.Clear = new(d.texel(texture.Format{})), &[4]uint32{math.Float32bits(1)}
		return t
	}
	t.Colors = make([]Attachment, 1+d.IntN(3))
	for i := range t.Colors {
		if !d.oneIn(8) {
			t.Colors[i] = d.attachment(&t, "rgba8", "bgra8", "rgba8_srgb", "bgra8_srgb", "rgba32f", "rgba16f",
				"rgba8s", "r16", "rgb8_srgb", "b5g6r5", "r11g11b10f", "r10g10b10a2", "rg8ui", "rgba32i")
		}
	}
	if !d.oneIn(6) {
		t.DepthStencil = new(d.attachment(&t, "d16", "d24x8", "d32f", "d16s8", "d24s8", "s8d24", "d32fs8", "s8"))
	}
	return t
}

func (d dice) job(t *Target) *job {
	j := &job{cull: pick(d, CullNone, CullNone, CullBack, CullFront), quads: d.oneIn(2), depthOnly: d.oneIn(12)}
	j.Pipeline = Pipeline{
		Topology: upTo(d, PointList), Instances: d.IntN(4), FirstInstance: d.IntN(3),
		ClipDistances: pick(d, 0, 0, 0, 1, 3),
		PolygonMode:   pick(d, PolygonFill, PolygonFill, PolygonFill, PolygonLine, PolygonPoint),
		Clockwise:     d.oneIn(2), LineWidth: pick(d, 0, d.between(0.5, 6)), Outputs: d.IntN(4),
		PerSample: d.oneIn(6), EarlyTests: d.oneIn(5), SideEffects: d.oneIn(12),
		Depth: d.depthState(),
	}
	if !j.depthOnly {
		j.Discards, j.WritesDepth, j.WritesSampleMask = d.oneIn(3), d.oneIn(5), d.oneIn(5)
		j.records = d.oneIn(3)
	}
	if d.oneIn(3) {
		j.Stencil = StencilState{d.stencilFace(), d.stencilFace()}
	}
	w, h := float32(t.Width), float32(t.Height)
	j.Viewport = pick(d, Viewport{}, Viewport{}, Viewport{0, h, w, -h, 0.75, 0.25},
		Viewport{d.between(-9, 9), d.between(-9, 9), d.between(1, w+9), d.between(1, h+9), d.Float32(), d.Float32()})
	if d.oneIn(4) {
		j.Scissor = new(image.Rect(d.IntN(20)-9, d.IntN(20)-9, d.IntN(t.Width+9), d.IntN(t.Height+9)))
	}
	for range d.IntN(6) {
		how := pick(d, Smooth, Smooth, Linear, Flat)
		j.Varyings = append(j.Varyings, how|pick(d, 0, 0, 0, 0, 0, Centroid, Centroid, AtSample))
	}
	j.Varyings = append(j.Varyings, Flat)
	for range d.IntN(4) {
		j.Targets = append(j.Targets, d.targetState(j.Outputs))
	}
	for i, a := range t.Colors {
		j.integers[i] = len(a.Surfaces) > 0 && a.Surfaces[0].Format.Integer()
	}
	for _, state := range j.Targets {
		if state.Blend != nil && state.Blend.dualSource() {
			j.integers[1] = false
		}
	}
	j.mesh = d.mesh(t)
	return j
}

func (d dice) depthState() DepthState {
	s := DepthState{Compare: pick(d, Less, LessEqual, upTo(d, Always), upTo(d, Always))}
	s.Write, s.Clamp = !d.oneIn(4), d.oneIn(4)
	if d.oneIn(4) {
		s.Bias = DepthBias{
			pick[float32](d, 0, 1, -1, 3000), pick(d, 0, d.between(-3, 3)), pick(d, 0, d.between(-0.02, 0.02)),
		}
	}
	if d.oneIn(6) {
		s.Bounds = &[2]float32{pick[float32](d, 0, 0.25, 0.4), pick[float32](d, 0.5, 0.8, 1)}
	}
	return s
}

func (d dice) stencilFace() StencilFace {
	op := func() StencilOp { return upTo(d, StencilDecrementWrap) }
	mask := func() uint8 { return pick(d, 255, upTo[uint8](d, 255)) }
	return StencilFace{upTo(d, Always), pick(d, 0, 1, 255, upTo[uint8](d, 255)), mask(), mask(), op(), op(), op()}
}

func (d dice) targetState(outputs int) (s TargetState) {
	last := FactorSrcAlphaSaturate
	if outputs > 1 {
		last = FactorOneMinusSrc1Alpha
	}
	equation := func() Equation { return Equation{upTo(d, last), upTo(d, last), pick(d, BlendAdd, upTo(d, BlendMax))} }
	if !d.oneIn(4) {
		s.Blend = &Blend{Color: equation(), Alpha: equation()}
		s.Blend.Constant = vec.V4(d.between(-1.5, 1.5), d.Float32(), d.Float32(), d.between(-0.5, 1.5))
	}
	if d.oneIn(3) {
		s.Keep = upTo(d, Red|Green|Blue|Alpha)
	}
	return s
}

// mesh has vertices that are behind the eye, or past the guard band, or on samples, so that edges and depths tie.
func (d dice) mesh(t *Target) (m Mesh) {
	count, reach := 3+d.IntN(12), pick[float32](d, 0.2, 1, 1.3, 1.3)
	if d.oneIn(10) { // more than a span, and many in one batch
		count, reach = 300, 0.08
	}
	flat, perspective, ties := d.oneIn(2), d.oneIn(2), d.oneIn(3)
	depth := pick[float32](d, 0.25, 0.5, 1)
	coordinate := func(size int) float32 {
		x := d.between(-reach, reach)
		if ties {
			return vec.Floor(x*float32(size)) / float32(size)
		} else if d.oneIn(100) {
			return 3000 * x
		}
		return x
	}
	m.Attributes, m.PerInstance = make([][]float32, valueAttributes+3), make([][]float32, 2)
	for range count {
		z, w := d.between(-0.1, 1.1), float32(1)
		if flat {
			z = depth
		}
		if perspective {
			w = pick[float32](d, 0.5, 1, 2, 4)
		}
		x, y := coordinate(t.Width)*w, coordinate(t.Height)*w
		z *= w
		if perspective && !flat && d.oneIn(15) {
			z, w = -1, -0.5
		}
		size := pick(d, 0, 1, 2, d.between(1, 12))
		for i, value := range []float32{x, y, z, w, size, d.between(-0.3, 1), d.between(-0.3, 1), d.between(-0.3, 1)} {
			m.Attributes[i] = append(m.Attributes[i], value)
		}
	}
	for i := range 12 {
		m.PerInstance[i%2] = append(m.PerInstance[i%2], pick(d, 0, d.between(-0.3, 0.3)))
	}
	m.First = d.IntN(2)
	if d.oneIn(2) {
		m.Count = count - m.First
		return m
	}
	for range count + d.IntN(9) {
		m.Indices = append(m.Indices, d.Uint32N(uint32(count-m.First)))
	}
	return m
}

// copyOf returns a target with surfaces of its own.
func copyOf(t Target) Target {
	t.Colors = slices.Clone(t.Colors)
	if t.DepthStencil != nil {
		t.DepthStencil = new(*t.DepthStencil)
	}
	for _, a := range attachmentsOf(&t) {
		a.Surfaces = slices.Clone(a.Surfaces)
		if a.Resolve != nil {
			a.Resolve = new(*a.Resolve)
		}
	}
	for _, s := range surfacesOf(&t) {
		s.Data = slices.Clone(s.Data)
	}
	return t
}

func surfacesOf(t *Target) (all []*texture.Surface) {
	for _, a := range attachmentsOf(t) {
		for i := range a.Surfaces {
			all = append(all, &a.Surfaces[i])
		}
		if a.Resolve != nil {
			all = append(all, a.Resolve)
		}
	}
	return all
}

// A trial is a random frame.
type trial struct {
	target Target
	plain  bool // it is drawn to an Output
	jobs   []*job
}

func newTrial(seed int) trial {
	d := dice{rand.New(rand.NewPCG(uint64(seed), 15))}
	c := trial{plain: d.oneIn(4)}
	c.target = d.target(c.plain)
	for range 1 + d.IntN(4) {
		c.jobs = append(c.jobs, d.job(&c.target))
	}
	return c
}

// run returns the surfaces that the pipeline gives. For a plain trial that is one, of the mean colours.
func (c trial) run(r *Renderer) ([]*texture.Surface, *recording) {
	record := &recording{inputs: map[invocation][][]float32{}}
	if !c.plain {
		t := copyOf(c.target)
		testenv.Must(0, r.Render(context.Background(), t, drawsOf(c.jobs, record)))
		return surfacesOf(&t), record
	}
	t, clear := c.target, floatsOf(*c.target.Colors[0].Clear)
	t.Colors, t.DepthStencil, t.Clear = nil, nil, vec.V4(clear[0], clear[1], clear[2], clear[3])
	img := testenv.Must(render(r, t, drawsOf(c.jobs, record)...))
	floats := testenv.Must(texture.New(texture.Format{Layout: texture.RGBA32F}, []*texture.Image{img}))
	return []*texture.Surface{new(floats.Surface(0, 0))}, record
}

func (c trial) reference() (*reference, []*texture.Surface) {
	r := &reference{
		Target: copyOf(c.target), slack: map[[3]int]float64{},
		doubted: map[image.Point]bool{}, inputs: map[invocation][]fragmentInput{},
	}
	if !c.plain {
		r.render(c.jobs)
		return r, surfacesOf(&r.Target)
	}
	format := r.Colors[0].Surfaces[0].Format
	mean := &texture.Surface{Format: format, Width: r.Width, Height: r.Height, Data: make([]byte, 16*r.Width*r.Height)}
	r.Colors[0].Resolve = mean
	r.render(c.jobs)
	return r, []*texture.Surface{mean}
}

func TestThePipelineEqualsTheReference(t *testing.T) {
	var renderer Renderer
	var pixels, doubted, inputs int
	for seed := range *frames {
		c := newTrial(seed)
		r, want := c.reference()
		got, record := c.run(&renderer)
		for i := range want {
			if err := r.compare(*got[i], *want[i], c.plain && r.Samples > 1); err != nil {
				t.Fatalf("seed %d, surface %d in %v: %v", seed, i, want[i].Format, err)
			}
		}
		if err := r.compareInputs(record); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		pixels, doubted, inputs = pixels+r.Width*r.Height, doubted+len(r.doubted), inputs+len(record.inputs)
	}
	t.Logf("%d pixels, of which %d are in doubt; %d invocations' inputs", pixels, doubted, inputs)
	if doubted > pixels/50 || inputs < pixels/10 {
		t.Error("too little was compared")
	}
}

// compare wants the same values, but for the slack in depths, and the order in which an Output's samples are summed.
func (r *reference) compare(got, want texture.Surface, summed bool) error {
	sample := -1
	if a := r.DepthStencil; a != nil && want.Format == a.Surfaces[0].Format {
		isWanted := func(s texture.Surface) bool { return &s.Data[0] == &want.Data[0] }
		sample = max(0, slices.IndexFunc(a.Surfaces, isWanted)) // a resolve has sample 0
	}
	for i := range want.Width * want.Height {
		x, y := i%want.Width, i/want.Width
		g, w := texelOf(got, x, y).read(), texelOf(want, x, y).read()
		for c := range w {
			a, b := float64(math.Float32frombits(g[c])), float64(math.Float32frombits(w[c]))
			switch {
			case g[c] == w[c], r.doubted[image.Pt(x, y)]:
			case sample >= 0 && c == 0 && math.Abs(a-b) <= r.slack[[3]int{x, y, sample}]:
			case sample < 0 && !want.Format.Integer() && (a == b || summed && math.Abs(a-b) < 1e-5*(1+math.Abs(b))):
			default:
				return fmt.Errorf("(%d, %d) is %x %v, want %x %v", x, y, g, floatsOf(g), w, floatsOf(w))
			}
		}
	}
	return nil
}

// compareInputs allows for invocations that tests have spared, unless they have side effects.
func (r *reference) compareInputs(record *recording) error {
	for in, all := range record.inputs {
		for _, got := range all {
			matches := func(want fragmentInput) bool {
				return slices.EqualFunc(got, want, func(x float32, e estimate) bool {
					return math.Abs(float64(x)-e.value) <= e.slack || math.IsInf(e.slack, 1)
				})
			}
			if !slices.ContainsFunc(r.inputs[in], matches) {
				return fmt.Errorf("%+v has %v, want one of %v", in, got, r.inputs[in])
			}
		}
	}
	for in, all := range r.inputs {
		if in.job.SideEffects && !in.job.EarlyTests && len(record.inputs[in]) != len(all) {
			return fmt.Errorf("%+v ran %d times, want %d", in, len(record.inputs[in]), len(all))
		}
	}
	return nil
}

func TestThreadsRoundsAndAssemblyChangeNoPipeline(t *testing.T) {
	defer func(was int) { heldBytes = was }(heldBytes)
	usual, renderers := heldBytes, []*Renderer{{Threads: 1}, {Threads: 2}, {Threads: 5}}
	for seed := range *frames / 4 {
		c := newTrial(-1 - seed)
		heldBytes = usual
		want, _ := c.run(renderers[0])
		check := func(what string, r *Renderer) {
			got, _ := c.run(r)
			if !slices.EqualFunc(got, want, func(a, b *texture.Surface) bool { return bytes.Equal(a.Data, b.Data) }) {
				t.Fatalf("seed %d: %s on %d threads changed the picture", -1-seed, what, r.Threads)
			}
		}
		for set := range testenv.Sets() {
			check(set.String(), renderers[1+seed%2])
		}
		heldBytes = 3000
		if c.plain {
			heldBytes -= c.target.Width * c.target.Height * c.target.Samples * savedBytes
		}
		check("drawing in rounds", renderers[seed%3])
	}
}
