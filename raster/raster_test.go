package raster

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

func TestMain(m *testing.M) { testenv.Seeded(m) }

// clipDraw draws vertices, three to a triangle, that are a clip position followed by varyings.
func clipDraw(shader FragmentShader, vertices ...[]float32) Draw {
	mesh := &Mesh{Attributes: make([][]float32, len(vertices[0]))}
	for i, vertex := range vertices {
		for a, value := range vertex {
			mesh.Attributes[a] = append(mesh.Attributes[a], value)
		}
		mesh.Indices = append(mesh.Indices, uint32(i))
	}
	return Draw{Mesh: mesh, Fragment: shader, Varyings: len(vertices[0]) - 4, Vertex: func(v *Vertices) {
		copy(v.Position[:], v.Attributes)
		copy(v.Varyings, v.Attributes[4:])
	}}
}

func solid(colour vec.Vec4) FragmentShader { return func(f *Fragments) { f.Color.Set(colour) } }

// sheet is a triangle that covers the picture, at depth z.
func sheet(z float32, colour vec.Vec4) Draw {
	return clipDraw(solid(colour), []float32{-1, -1, z, 1}, []float32{-1, 3, z, 1}, []float32{3, -1, z, 1})
}

func render(r *Renderer, target Target, draws ...Draw) (*texture.Image, error) {
	img := texture.NewImage(target.Width, target.Height)
	target.Output = func(row Row) {
		for i := range row.R {
			img.Row(row.Y)[row.X+i] = vec.V4(row.R[i], row.G[i], row.B[i], row.A[i])
		}
	}
	return img, r.Render(context.Background(), target, draws)
}

func draw(target Target, draws ...Draw) *texture.Image {
	return testenv.Must(render(new(Renderer), target, draws...))
}

// coverage returns the samples that a draw hits. One that is hit twice sets bit 7.
func coverage(r *Renderer, target Target, d Draw) map[image.Point]uint8 {
	masks := map[image.Point]uint8{}
	var lock sync.Mutex
	d.Depth, d.Fragment = DepthOff, func(f *Fragments) {
		lock.Lock()
		defer lock.Unlock()
		for lane := range f.Len() {
			if p, mask := f.Pixel(lane), f.Coverage(lane); masks[p]&mask != 0 {
				masks[p] |= 128
			} else if mask != 0 {
				masks[p] |= mask
			}
		}
		f.Color.Set(vec.Vec4{})
	}
	testenv.Must(render(r, target, d))
	return masks
}

func TestCoverageEqualsRealDrivers(t *testing.T) {
	testenv.Captures(t, func(t *testing.T, dir string) {
		results := testenv.Must(filepath.Glob(dir + "/raster/*x.*.csv"))
		if len(results) < 16 {
			t.Fatalf("only %d captures", len(results))
		}
		var r Renderer
		for _, path := range results {
			name, _, _ := strings.Cut(filepath.Base(path), ".")
			c := testenv.JSON[struct {
				Width, Height, Samples int
				Triangles              [][][]float32
			}](dir + "/raster/" + name + ".json")
			rows := testenv.Table(path)
			for i, triangle := range c.Triangles {
				want := map[image.Point]uint8{}
				for _, row := range rows {
					if int(row[0]) == i {
						want[image.Pt(int(row[1]), int(row[2]))] = uint8(row[3])
					}
				}
				for variant := range 8 {
					d := clipDraw(nil, triangle...)
					if variant&4 != 0 {
						d.Pipeline = new(Pipeline)
					}
					d.Derivatives = variant&1 != 0
					target := Target{Width: c.Width, Height: c.Height, Samples: c.Samples}
					target.SampleShading = variant&2 != 0
					if diff := cmp.Diff(want, coverage(&r, target, d)); diff != "" {
						t.Fatalf("%s, triangle %d, variant %d:\n%s", path, i, variant, diff)
					}
				}
			}
		}
	})
}

// The oracle is integer edge functions, at coordinates up to the guard band.
func TestCoverageIsExactForHugeTriangles(t *testing.T) {
	const size = 256
	var r Renderer
	rapid.Check(t, func(t *rapid.T) {
		halfPixels := rapid.Map(rapid.Int64Range(-400, 400), func(x int64) int64 { return 128 * x })
		coordinate := rapid.OneOf(rapid.Int64Range(-16000*256, 16000*256), halfPixels)
		var v [3][2]int64
		var clip [][]float32
		for i := range v {
			v[i] = [2]int64{coordinate.Draw(t, "x"), coordinate.Draw(t, "y")}
			x, y := float32(v[i][0]-size*128)/(size*128), float32(v[i][1]-size*128)/(size*128)
			clip = append(clip, []float32{x, y, 0, 1})
		}
		got := coverage(&r, Target{Width: size, Height: size}, clipDraw(nil, clip...))
		if (v[1][0]-v[0][0])*(v[2][1]-v[0][1]) < (v[1][1]-v[0][1])*(v[2][0]-v[0][0]) {
			v[1], v[2] = v[2], v[1]
		}
		for i := range int64(size * size) {
			inside := true
			for k, a := range v {
				dx, dy := v[(k+1)%3][0]-a[0], v[(k+1)%3][1]-a[1]
				side := dx*(i/size*256+128-a[1]) - dy*(i%size*256+128-a[0])
				inside = inside && (side > 0 || side == 0 && (dy < 0 || dy == 0 && dx > 0))
			}
			if p := image.Pt(int(i%size), int(i/size)); inside != (got[p] == 1) {
				t.Fatalf("%v: mask %d, want inside = %v", p, got[p], inside)
			}
		}
	})
}

// From inside a closed mesh, every sample must be hit exactly once, however it is clipped.
func TestClippingLeavesNoCrackOrOverlap(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	corners := []vec.Vec3{{X: 1, Y: 1, Z: 1}, {X: 1, Y: -1, Z: -1}, {X: -1, Y: 1, Z: -1}, {X: -1, Y: -1, Z: 1}}
	for trial := range 60 {
		towards := vec.V3(random.Float32()-0.5, random.Float32()-0.5, random.Float32()-0.5)
		camera := vec.Perspective(1.5, 1.3, 1e-4, 100).Mul(vec.LookAt(vec.Vec3{}, towards, vec.Vec3{Y: 1}))
		var vertices [][]float32
		for _, i := range []int{0, 1, 2, 0, 1, 3, 0, 2, 3, 1, 2, 3} {
			p := camera.Apply(corners[i].Vec4(1)).Array()
			vertices = append(vertices, p[:])
		}
		d := clipDraw(nil, vertices...)
		d.Pipeline = []*Pipeline{nil, {}, {Depth: DepthState{Clamp: true}}}[trial%3]
		masks := coverage(new(Renderer), Target{Width: 131, Height: 101, Samples: 4}, d)
		for i := range 131 * 101 {
			if p := image.Pt(i%131, i/131); masks[p] != 15 {
				t.Fatalf("looking along %v, pixel %v has mask %#b", towards, p, masks[p])
			}
		}
	}
}

// A floor one unit below the eye, which runs from behind it, is met by the ray at height y at distance 1/y.
func TestVaryingsAndDerivativesFollowPerspective(t *testing.T) {
	const size = 100
	camera := vec.Perspective(math.Pi/2, 1, 0.5, 1000)
	var vertices [][]float32
	for _, p := range []vec.Vec3{{X: -300, Y: -1, Z: 5}, {X: 300, Y: -1, Z: 5}, {Y: -1, Z: -300}} {
		clip := camera.Apply(p.Vec4(1)).Array()
		vertices = append(vertices, append(clip[:], -p.Z))
	}
	d := clipDraw(func(f *Fragments) {
		f.Color[0].Copy(&f.Varyings[0])
		f.Color[1].DDY(&f.Varyings[0])
		f.Color[2].DDX(&f.Varyings[0])
		f.Color[3].Set(1)
	}, vertices...)
	d.Derivatives = true
	img := draw(Target{Width: size, Height: size}, d)
	distance := func(y int) float32 { return 1 / ((float32(y)+0.5)*2/size - 1) }
	for y := 54; y < size; y++ {
		want := vec.V4(distance(y), distance(y|1)-distance(y&^1), 0, 1)
		for x, got := range img.Row(y) {
			if miss := got.Sub(want); vec.Sqrt(miss.Dot(miss)) > 2e-3*want.X {
				t.Fatalf("(%d, %d) = %v, want %v", x, y, got, want)
			}
		}
	}
	if sky := img.At(50, 49); sky != (vec.Vec4{}) {
		t.Errorf("above the horizon: %v", sky)
	}
}

func TestDepthCullingAndBlending(t *testing.T) {
	red, green, glass := vec.V4(1, 0, 0, 1), vec.V4(0, 1, 0, 1), vec.V4(0, 0, 1, 0.25)
	with := func(d Draw, change func(*Draw)) Draw { change(&d); return d }
	twice := with(sheet(0.5, glass), func(d *Draw) {
		d.Mesh.Indices, d.Depth, d.Blend = []uint32{0, 1, 2, 0, 1, 2}, DepthOff, true
	})
	depth := func(mode Depth, d Draw) Draw { return with(d, func(d *Draw) { d.Depth = mode }) }
	culling := func(cull Cull, d Draw) Draw { return with(d, func(d *Draw) { d.Cull = cull }) }
	discarding := func(d Draw) Draw { return with(d, func(d *Draw) { d.Discards = true }) }
	nan := float32(math.NaN())
	for name, c := range map[string]struct {
		draws []Draw
		want  vec.Vec4
	}{
		"nearer wins":            {[]Draw{sheet(0.6, red), sheet(0.4, green)}, green},
		"farther loses":          {[]Draw{sheet(0.4, green), sheet(0.6, red)}, green},
		"equal loses":            {[]Draw{sheet(0.5, green), sheet(0.5, red)}, green},
		"test only":              {[]Draw{depth(DepthTestOnly, sheet(0.1, red)), sheet(0.5, green)}, green},
		"off":                    {[]Draw{sheet(0.1, red), depth(DepthOff, sheet(0.5, green))}, green},
		"before the near plane":  {[]Draw{sheet(0.5, green), sheet(-0.1, red)}, green},
		"alone":                  {[]Draw{sheet(0.5, green)}, green},
		"alone on the far plane": {[]Draw{sheet(1, red)}, vec.Vec4{}},
		"not finite":             {[]Draw{sheet(0.5, green), sheet(nan, red)}, green},
		"anticlockwise is front": {
			[]Draw{culling(CullBack, sheet(0.5, green)), culling(CullFront, sheet(0.1, red))}, green,
		},
		"a discard writes no depth": {[]Draw{discarding(sheet(0.1, vec.Vec4{X: 1})), sheet(0.5, green)}, green},
		"what is kept writes depth": {[]Draw{discarding(sheet(0.1, green)), sheet(0.5, red)}, green},
		"twice in one span":         {[]Draw{sheet(0.9, red), twice}, vec.V4(0.5625, 0, 0.4375, 1)},
	} {
		for _, samples := range []int{1, 4} {
			if got := draw(Target{Width: 3, Height: 3, Samples: samples}, c.draws...).At(1, 1); got != c.want {
				t.Errorf("%s, %d samples: got %v, want %v", name, samples, got, c.want)
			}
		}
	}
}

func TestDepthIsTestedAtEachSample(t *testing.T) {
	// The slope crosses the flat sheet down the middle of the only pixel.
	slope := clipDraw(solid(vec.V4(1, 1, 1, 1)),
		[]float32{-1, -1, 0.4, 1}, []float32{-1, 3, 0.4, 1}, []float32{3, -1, 0.8, 1})
	if got := draw(Target{Width: 1, Height: 1, Samples: 4}, sheet(0.5, vec.Vec4{}), slope).At(0, 0).X; got != 0.5 {
		t.Errorf("got %g, want half", got)
	}
}

// A tile holds one colour a pixel until an edge crosses one, and must keep what it had by then.
func TestSamplesKeepTheirColourWhenAnEdgeComes(t *testing.T) {
	red := solid(vec.V4(1, 0, 0, 1))
	left := clipDraw(red, []float32{0, -9, 0.2, 1}, []float32{0, 9, 0.2, 1}, []float32{-9, 0, 0.2, 1})
	got := draw(Target{Width: 3, Height: 1, Samples: 4}, sheet(0.5, vec.V4(0, 1, 0, 1)), left).Pix
	if want := []vec.Vec4{{X: 1, W: 1}, {X: 0.5, Y: 0.5, W: 1}, {Y: 1, W: 1}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// soup is overlapping triangles whose varyings are their colour.
func soup(draws int) (all []Draw) {
	random := rand.New(rand.NewPCG(5, 6))
	for range draws {
		var vertices [][]float32
		for range 30 {
			f, w := random.Float32, 1+random.Float32()
			vertices = append(vertices, []float32{(f()*2.4 - 1.2) * w, (f()*2.4 - 1.2) * w, f() * w, w, f(), f(), f()})
		}
		shader := PerPixel(func(v []float32) vec.Vec4 { return vec.V4(v[0], v[1], v[2], 0.5) })
		all = append(all, clipDraw(shader, vertices...))
		all[len(all)-1].Blend = len(all)%2 == 0
	}
	return all
}

func TestThreadsQuadsAndAssemblyChangeNothing(t *testing.T) {
	for _, samples := range []int{1, 4} {
		target, draws := Target{Width: 201, Height: 133, Samples: samples}, soup(7)
		want := testenv.Must(render(&Renderer{Threads: 1}, target, draws...))
		check := func(what string, r *Renderer) {
			if !slices.Equal(testenv.Must(render(r, target, draws...)).Pix, want.Pix) {
				t.Errorf("%d samples: %s changed the picture", samples, what)
			}
		}
		reused := &Renderer{Threads: 5}
		check("five threads", reused)
		for set := range testenv.Sets() {
			for _, quads := range []bool{false, true} {
				for i := range draws {
					draws[i].Derivatives = quads
				}
				check(fmt.Sprintf("%v, with quads %v,", set, quads), reused)
			}
		}
	}
}

func encodeLinearly(dst []byte, r, g, b, a []float32) {
	for i := range r {
		for c, value := range [...]float32{r[i], g[i], b[i], a[i]} {
			dst[4*i+c] = byte(255 * vec.Clamp(value, 0, 1))
		}
	}
}

func TestPictureIsTheEncodedOutput(t *testing.T) {
	for variant := range 16 {
		target := Target{Width: 201, Height: 133, Samples: 1 + 3*(variant&1), Clear: vec.V4(0.1, 0.2, 0.3, 0.4)}
		draws := soup(2)
		for i := range draws {
			draws[i].Blend = draws[i].Blend && variant&2 != 0
			draws[i].Derivatives, draws[i].Discards = variant&4 != 0, variant&8 != 0
			for k := range draws[i].Mesh.Attributes[0] { // into the left half, so that some tiles stay clear
				draws[i].Mesh.Attributes[0][k] = (draws[i].Mesh.Attributes[0][k] - draws[i].Mesh.Attributes[3][k]) / 2
			}
		}
		// The picture is part of a larger one, whose margin must stay as it is.
		whole, part := image.Rect(0, 0, 210, 140), image.Rect(3, 2, 204, 135)
		want, got := image.NewNRGBA(whole), image.NewNRGBA(whole)
		target.Output = func(row Row) {
			encodeLinearly(want.Pix[want.PixOffset(3+row.X, 2+row.Y):], row.R, row.G, row.B, row.A)
		}
		testenv.Must(0, new(Renderer).Render(t.Context(), target, draws))
		target.Output, target.Picture, target.Encode = nil, got.SubImage(part).(*image.NRGBA), encodeLinearly
		testenv.Must(0, new(Renderer).Render(t.Context(), target, draws))
		if !slices.Equal(got.Pix, want.Pix) {
			t.Errorf("variant %04b: the pictures differ", variant)
		}
	}
}

func TestAllocationsDoNotGrowWithFragments(t *testing.T) {
	r, draws := &Renderer{Threads: 1}, soup(3)
	count := func(size int) float64 {
		return testing.AllocsPerRun(2, func() {
			testenv.Must(0, r.Render(t.Context(), Target{Width: size, Height: size, Output: func(Row) {}}, draws))
		})
	}
	if small, large := count(8), count(400); large > small {
		t.Errorf("%g allocations at 8 x 8, %g at 400 x 400", small, large)
	}
}

func TestBadInputIsAnError(t *testing.T) {
	target := Target{Width: 8, Height: 8}
	for message, spoil := range map[string]func(*Target, *Draw){
		"index 3 is past":   func(_ *Target, d *Draw) { d.Mesh.Indices[2] = 3 },
		"whole triangles":   func(_ *Target, d *Draw) { d.Mesh.Indices = d.Mesh.Indices[:2] },
		"attribute 1 has 2": func(_ *Target, d *Draw) { d.Mesh.Attributes[1] = []float32{0, 0} },
		"needs a mesh":      func(_ *Target, d *Draw) { d.Fragment = nil },
		"only 1 and 4":      func(t *Target, _ *Draw) { t.Samples = 2 },
		"0 x 8":             func(t *Target, _ *Draw) { t.Width = 0 },
		"no Encode":         func(t *Target, _ *Draw) { t.Picture = image.NewNRGBA(image.Rect(0, 0, 8, 8)) },
		"Picture is 0 x 0":  func(t *Target, _ *Draw) { t.Picture, t.Encode = new(image.NRGBA), encodeLinearly },
	} {
		target, d := target, sheet(0, vec.Vec4{})
		spoil(&target, &d)
		_, err := render(new(Renderer), target, d)
		testenv.WantError(t, err, message)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	target.Output = func(Row) { t.Error("a cancelled render had output") }
	if err := new(Renderer).Render(ctx, target, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("err = %v", err)
	}
}
