package raster

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

func with(d Draw, p Pipeline) Draw {
	d.Pipeline = &p
	return d
}

// inRounds has frames on a target spill after about that many bytes.
func inRounds(t *testing.T, target Target, bytes int) {
	usual := heldBytes
	t.Cleanup(func() { heldBytes = usual })
	heldBytes = bytes
	if !target.attached() {
		heldBytes -= target.Width * target.Height * max(target.Samples, 1) * savedBytes
	}
}

func TestAPlainPipelineDrawsThePlainPicture(t *testing.T) {
	for variant := range 32 {
		t.Run(fmt.Sprintf("%05b", variant), func(t *testing.T) {
			target := Target{Width: 150, Height: 70, Samples: 1 + 3*(variant&1), SampleShading: variant&2 != 0}
			draws := soup(4)
			for i := range draws {
				draws[i].Blend, draws[i].Derivatives = i == 2 && variant&4 != 0, variant&8 != 0
			}
			picture := func() []byte {
				target := target
				target.Picture, target.Encode = image.NewNRGBA(image.Rect(0, 0, 150, 70)), encodeLinearly
				testenv.Must(0, (&Renderer{Threads: 2}).Render(t.Context(), target, draws))
				return target.Picture.Pix
			}
			wantFloats, wantCodes := draw(target, draws...), picture()
			draws[1], draws[3] = draws[1].piped(), draws[3].piped()
			if variant&16 != 0 {
				inRounds(t, target, 200)
			}
			if !slices.Equal(picture(), wantCodes) {
				t.Error("the codes differ")
			}
			if !slices.Equal(draw(target, draws...).Pix, wantFloats.Pix) {
				t.Error("the floats differ")
			}
		})
	}
}

// Each triangle has a round to itself. The second draw is hidden three times, which the third counts.
func TestRoundsKeepDepthAndStencil(t *testing.T) {
	target, green := Target{Width: 3 * tileSize, Height: 2}, vec.V4(0, 1, 0, 1)
	inRounds(t, target, 0)
	count := StencilFace{Compare: Always, WriteMask: 255, DepthFail: StencilIncrementWrap}
	thrice := StencilFace{Compare: Equal, Reference: 3, CompareMask: 255}
	img := testenv.Must(render(&Renderer{Threads: 1}, target,
		sheet(0.5, vec.Vec4{}),
		with(sheet(0.7, vec.Vec4{}), Pipeline{
			Instances: 3, Depth: DepthState{Compare: Less}, Stencil: StencilState{Front: count},
		}),
		with(sheet(0, green), Pipeline{Stencil: StencilState{Front: thrice}}),
	))
	if i := slices.IndexFunc(img.Pix, func(p vec.Vec4) bool { return p != green }); i >= 0 {
		t.Errorf("pixel %d is %v", i, img.Pix[i])
	}
}

// Each frame starts from what the last one left, and plain draws keep their meaning.
func TestAttachmentsLastFromFrameToFrame(t *testing.T) {
	const size = 100
	draws := soup(6)
	draws[2].Discards = true
	draws[2].Fragment = PerPixel(func(v []float32) vec.Vec4 { return vec.V4(1, 0, 0, v[0]-0.5) })
	draws[3].Depth, draws[4].Depth = DepthTestOnly, DepthOff
	target := Target{Width: size, Height: size, Colors: []Attachment{cleared("rgba32f", size, 0)}}
	target.DepthStencil = new(cleared("d32f", size, oneBits))
	for i := range draws {
		testenv.Must(0, new(Renderer).Render(t.Context(), target, draws[i:i+1]))
		target.Colors[0].Clear, target.DepthStencil.Clear = nil, nil
	}
	want := draw(Target{Width: size, Height: size}, draws...)
	for i, got := range target.Colors[0].Surfaces[0].Decode(texture.Rules{}).Pix {
		if miss := got.Sub(want.Pix[i]); !(miss.Dot(miss) < 1e-12) {
			t.Fatalf("pixel %d is %v, want %v", i, got, want.Pix[i])
		}
	}
}

// The oracle has no clipping: it solves for each pixel's weights in clip space (Olano and Greer 1997).
func TestClippedVaryingsEqualTheirClosedForm(t *testing.T) {
	const size = 64
	corners := []vec.Vec4{vec.V4(0, -0.5, 0.2, 1), vec.V4(0, 2, -2, -1), vec.V4(3, 1, 2.5, 2)} // an edge has x = w = 0
	values, distances := vec.V3(1, 5, -2), vec.V3(1, 1, -0.7)
	var vertices [][]float32
	for i, p := range corners {
		value := values.Vec4(0).Array()[i]
		vertices = append(vertices, []float32{p.X, p.Y, p.Z, p.W, value, value, distances.Vec4(0).Array()[i]})
	}
	d := clipDraw(func(f *Fragments) { copy(f.Color[:], f.Varyings[:2]); f.Color[3].Set(1) }, vertices...)
	d = with(d, Pipeline{Varyings: []Interpolation{Smooth, Linear}, ClipDistances: 1, Depth: DepthState{Clamp: true}})
	plain := d.Vertex
	d.Vertex = func(v *Vertices) {
		plain(v)
		v.ClipDistances[0].Copy(&v.Attributes[6])
	}
	xyw := func(i int) vec.Vec3 { return vec.V3(corners[i].X, corners[i].Y, corners[i].W) }
	a, b, c := xyw(0), xyw(1), xyw(2)
	drawn := 0
	for i, got := range draw(Target{Width: size, Height: size}, d).Pix {
		ray := vec.V3((float32(i%size)+0.5)*2/size-1, (float32(i/size)+0.5)*2/size-1, 1)
		overW := vec.V3(ray.Dot(b.Cross(c)), ray.Dot(c.Cross(a)), ray.Dot(a.Cross(b))).Scale(1 / a.Dot(b.Cross(c)))
		margin, want := min(overW.X, overW.Y, overW.Z, overW.Dot(distances)), vec.Vec4{}
		if margin > 0 {
			smooth, linear := overW.Scale(1/(overW.X+overW.Y+overW.Z)), overW.Mul(vec.V3(a.Z, b.Z, c.Z))
			want = vec.V4(smooth.Dot(values), linear.Dot(values), 0, 1)
			drawn++
		}
		if miss := got.Sub(want); vec.Abs(margin) > 1e-3 && !(miss.Dot(miss) < 1e-5) {
			t.Fatalf("pixel %d is %v, want %v", i, got, want)
		}
	}
	if drawn < size*size/8 {
		t.Errorf("only %d pixels", drawn)
	}
}

func TestAVertexWithNoPlaceDropsItsPrimitives(t *testing.T) {
	nan, infinity := float32(math.NaN()), float32(math.Inf(1))
	for _, odd := range [][]float32{{0, 0, 0, 0}, {nan, 0, 0, 1}, {0, 0, 0, infinity}, {-0.5, 0.5, -0.5, -1}} {
		for _, topology := range []Topology{TriangleList, LineList} {
			d := clipDraw(nil, odd, []float32{0.5, -0.5, 0.5, 1}, []float32{0.5, 0.5, 0.5, 1})
			d = with(d, Pipeline{Topology: topology, Depth: DepthState{Clamp: true}})
			if hit := coverage(new(Renderer), Target{Width: 32, Height: 32}, d); len(hit) > 0 {
				t.Errorf("%v in topology %d covers %d pixels", odd, topology, len(hit))
			}
		}
	}
}

// The second triangle would fail against the cleared depth, but passes after the first, in the same batch.
func TestALateTestSeesEarlierFragmentsOfItsBatch(t *testing.T) {
	var vertices [][]float32
	for _, z := range []float32{0.5, 1} {
		vertices = append(vertices, []float32{-1, -1, z, 1, z}, []float32{-1, 3, z, 1, z}, []float32{3, -1, z, 1, z})
	}
	d := clipDraw(func(f *Fragments) { f.Color[0].Copy(&f.Varyings[0]) }, vertices...)
	depth := DepthState{Compare: NotEqual, Write: true}
	d = with(d, Pipeline{Varyings: []Interpolation{Flat}, Discards: true, Depth: depth})
	if got := draw(Target{Width: 2, Height: 2}, d).At(0, 0).X; got != 1 {
		t.Errorf("the triangle at %g is shown", got)
	}
}

func TestSideEffectsComeInOneOrder(t *testing.T) {
	trace := func(threads int) (events []int) {
		draws := soup(5)
		for i := range draws {
			d, vertex := with(draws[i], Pipeline{SideEffects: i == 3}), draws[i].Vertex
			d.Mesh.Indices = []uint32{29, 4, 17, 17, 4, 8, 1} // the last is in no triangle
			d.Vertex = func(v *Vertices) {
				vertex(v)
				for lane := range v.Len() {
					events = append(events, int(v.Index.At(lane)))
				}
			}
			d.Fragment = func(f *Fragments) { events = append(events, i, f.Pixel(0).X, f.Pixel(0).Y, f.Len()) }
			draws[i] = d
		}
		testenv.Must(render(&Renderer{Threads: threads}, Target{Width: 300, Height: 200}, draws...))
		return events
	}
	one := trace(1)
	if !slices.Equal(one[:5], []int{4, 8, 17, 29, 4}) || len(one) < 200 {
		t.Errorf("the first of %d events are %v", len(one), one[:5])
	}
	if !slices.Equal(trace(7), one) {
		t.Error("seven threads changed the order")
	}
}

// Holding all of any of these draws would take over 100 MB.
func TestManyInstancesAndPrimitivesTakeLittleMemory(t *testing.T) {
	const size, points = 8, 100_000
	add := []TargetState{{Blend: &Blend{Color: Equation{Src: FactorOne, Dst: FactorOne}}}}
	for name, c := range map[string]struct {
		mesh      *Mesh
		instances int
		topology  Topology
		want      float32
	}{
		"instances":        {&Mesh{Count: 1}, points, PointList, points},
		"primitives":       {&Mesh{Indices: make([]uint32, points)}, 1, PointList, points},
		"culled instances": {&Mesh{Count: 3}, 2 * points, TriangleList, 0},
	} {
		target := Target{Width: size, Height: size, Colors: []Attachment{cleared("r32f", size, 0)}}
		inRounds(t, target, 1<<20)
		d := Draw{Mesh: c.mesh, Vertex: func(v *Vertices) { v.Position[3].Set(1) }, Fragment: solid(vec.Vec4{X: 1})}
		d.Pipeline = &Pipeline{Topology: c.topology, Instances: c.instances, Targets: add}
		d.Pipeline.Varyings = make([]Interpolation, 64)
		r, before := Renderer{Threads: 1}, liveBytes()
		testenv.Must(0, r.Render(t.Context(), target, []Draw{d}))
		if got := target.Colors[0].Surfaces[0].Decode(texture.Rules{}).At(3, 3).X; got != c.want {
			t.Errorf("%s: %g points were added up", name, got)
		}
		if after := liveBytes(); after > before+16<<20 { // a renderer keeps its buffers at their largest
			t.Errorf("%s: %d MiB are held", name, (after-before)>>20)
		}
		runtime.KeepAlive(&r)
	}
}

func liveBytes() uint64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

func TestTheWidestShadersHaveTheWholeStack(t *testing.T) {
	d := lattice(2, MaxVaryings-4)
	vertex := d.Vertex
	d.Vertex = func(v *Vertices) {
		v.Stack.Floats(128)
		vertex(v)
		v.Varyings[MaxVaryings-1].Set(7)
	}
	d.Fragment = func(f *Fragments) {
		f.Stack.Floats(128)
		f.Color[0].Copy(&f.Varyings[MaxVaryings-1])
	}
	d = with(d, Pipeline{Varyings: make([]Interpolation, MaxVaryings), Outputs: MaxOutputs})
	if got := draw(Target{Width: 9, Height: 9}, d).At(4, 4); got != (vec.Vec4{X: 7}) {
		t.Errorf("got %v", got)
	}
}

func TestAShaderCanFailTheFrame(t *testing.T) {
	target := Target{Width: 640, Height: 640}
	for _, p := range []*Pipeline{nil, {}} {
		for _, threads := range []int{1, 4} {
			var batches atomic.Int32
			d := sheet(0.5, vec.Vec4{})
			d.Pipeline, d.Fragment = p, func(f *Fragments) {
				batches.Add(1)
				if f.Pixel(0).X >= 128 {
					f.Fail(fmt.Errorf("at %v", f.Pixel(0)))
				}
			}
			_, err := render(&Renderer{Threads: threads}, target, d)
			testenv.WantError(t, err, "at (128,0)")
			if all := int32(640 * 640 / 256); batches.Load() > all/4 {
				t.Errorf("%d batches of %d were shaded", batches.Load(), all)
			}
			d.Vertex = func(v *Vertices) { v.Fail(errors.ErrUnsupported) }
			if _, err := render(&Renderer{Threads: threads}, target, d); !errors.Is(err, errors.ErrUnsupported) {
				t.Errorf("a vertex shader's failure gives %v", err)
			}
		}
	}
}

func TestCancellingStopsManyInstances(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	calls := 0
	d := Draw{Mesh: &Mesh{Count: 3}, Pipeline: &Pipeline{Instances: MaxVertices / 3}, Vertex: func(*Vertices) {
		calls++
		cancel()
	}}
	err := new(Renderer).Render(ctx, Target{Width: 8, Height: 8, Output: func(Row) {}}, []Draw{d})
	if !errors.Is(err, context.Canceled) || calls > 1 {
		t.Errorf("%v, after %d calls", err, calls)
	}
}

func TestABadPipelineIsAnError(t *testing.T) {
	nan := float32(math.NaN())
	for message, spoil := range map[string]func(*Target, *Draw, *Pipeline){
		"varyings is 129":       func(_ *Target, _ *Draw, p *Pipeline) { p.Varyings = make([]Interpolation, 129) },
		"outputs is 9":          func(_ *Target, _ *Draw, p *Pipeline) { p.Outputs = 9 },
		"clip distances is -1":  func(_ *Target, _ *Draw, p *Pipeline) { p.ClipDistances = -1 },
		"not a raster.Topology": func(_ *Target, _ *Draw, p *Pipeline) { p.Topology = 6 },
		"line width is NaN":     func(_ *Target, _ *Draw, p *Pipeline) { p.LineWidth = nan },
		"bias of NaN":           func(_ *Target, _ *Draw, p *Pipeline) { p.Depth.Bias.Constant = nan },
		"8 x 20000":             func(_ *Target, _ *Draw, p *Pipeline) { p.Viewport = Viewport{0, 0, 8, 2e4, 0, 1} },
		"depths, 0 to 2":        func(_ *Target, _ *Draw, p *Pipeline) { p.Viewport = Viewport{0, 0, 8, 8, 0, 2} },
		"3 vertices in each of": func(_ *Target, _ *Draw, p *Pipeline) { p.Instances = MaxVertices },
		"only one output": func(_ *Target, _ *Draw, p *Pipeline) {
			p.Targets = []TargetState{{Blend: &Blend{Alpha: Equation{Dst: FactorSrc1Alpha}}}}
		},
		"index 3 is past":     func(_ *Target, d *Draw, _ *Pipeline) { d.Mesh.First = 1 },
		"vertex 3 is past":    func(_ *Target, d *Draw, _ *Pipeline) { d.Mesh.Indices, d.Mesh.Count = nil, 4 },
		"Indices and a Count": func(_ *Target, d *Draw, _ *Pipeline) { d.Mesh.Count = 3 },
		"instance 0 is past":  func(_ *Target, d *Draw, _ *Pipeline) { d.Mesh.PerInstance = [][]float32{{}} },
		"with no attributes": func(_ *Target, d *Draw, _ *Pipeline) {
			d.Mesh = &Mesh{Indices: []uint32{0, 1, 1 << 24}}
		},
		"in one instance": func(_ *Target, d *Draw, _ *Pipeline) { d.Mesh = &Mesh{Count: MaxVertices} },
		"need a Pipeline": func(_ *Target, d *Draw, _ *Pipeline) { d.Pipeline, d.Mesh.First = nil, 1 },
		"but it has none": func(_ *Target, d *Draw, p *Pipeline) { d.Fragment, p.Discards = nil, true },
		"does not have Discards": func(_ *Target, d *Draw, _ *Pipeline) {
			d.Fragment = func(f *Fragments) { f.Discard(f.Stack.Mask()) }
		},
		"has no Pipeline": func(t *Target, d *Draw, _ *Pipeline) {
			t.Colors, t.Output = nil, func(Row) {}
			d.Pipeline, d.Fragment = nil, func(f *Fragments) { f.Coord(f.Color) }
		},
		"or a Picture too":     func(t *Target, _ *Draw, _ *Pipeline) { t.Output = func(Row) {} },
		"1, 2, 4 or 8":         func(t *Target, _ *Draw, _ *Pipeline) { t.Samples = 3 },
		"1 surfaces for 2":     func(t *Target, _ *Draw, _ *Pipeline) { t.Samples = 2 },
		"does not fit":         func(t *Target, _ *Draw, _ *Pipeline) { t.Width = 9 },
		"has 0 bytes":          func(t *Target, _ *Draw, _ *Pipeline) { t.Colors[0].Surfaces[0].Data = nil },
		"is compressed":        func(t *Target, _ *Draw, _ *Pipeline) { t.Colors[0] = cleared("bc1", 8, 0) },
		"have the format d16":  func(t *Target, _ *Draw, _ *Pipeline) { t.Colors[0] = cleared("d16", 8, 0) },
		"have the format r32f": func(t *Target, _ *Draw, _ *Pipeline) { t.DepthStencil = new(cleared("r32f", 8, 0)) },
		"both rgba8 and r8": func(t *Target, _ *Draw, _ *Pipeline) {
			t.Colors[0].Resolve = new(surface("r8", 8, 8))
		},
	} {
		target := Target{Width: 8, Height: 8, Colors: []Attachment{cleared("rgba8", 8, 0)}}
		d := with(sheet(0, vec.Vec4{}), Pipeline{})
		spoil(&target, &d, d.Pipeline)
		testenv.WantError(t, new(Renderer).Render(t.Context(), target, []Draw{d}), message)
	}
}
