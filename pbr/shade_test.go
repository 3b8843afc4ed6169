package pbr

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

// randomPoints returns points that face the eye, and the same as a surface.
func randomPoints(stack *span.Stack, count int) ([]litPoint, Surface) {
	random := rand.New(rand.NewPCG(3, 4))
	direction := func() vec.Vec3 { return vec.V3(random.Float32()-0.5, random.Float32()-0.5, 1).Normalize() }
	s := Surface{
		Normal: stack.Vec3().Resize(count), View: stack.Vec3().Resize(count), BaseColor: stack.Vec3().Resize(count),
		Metallic: stack.Float(), Roughness: stack.Float(),
	}
	points := make([]litPoint, count)
	for i := range points {
		p := litPoint{direction(), direction(), random.Float32(), random.Float32(), vec.Lerp(0.2, 1, random.Float32())}
		s.Normal.Put(i, p.n)
		s.View.Put(i, p.v)
		s.BaseColor.Put(i, vec.V3(p.base, p.base, p.base))
		s.Metallic.Resize(count)[i] = p.metallic
		s.Roughness.Resize(count)[i] = p.roughness
		points[i] = p
	}
	return points, s
}

func TestADirectionalLightIsTheBRDF(t *testing.T) {
	stack := new(span.Stack)
	points, s := randomPoints(stack, 101)
	light := Directional{Direction: vec.V3(1, 2, 3).Normalize(), Irradiance: vec.V3(1, 2, 1)}
	for set := range testenv.Sets() {
		dst := stack.Vec3().Set(vec.V3(0, 1, 0))
		light.Add(stack, dst, s)
		for i, p := range points {
			got, want := dst.At(i).Y, 1+2*reflectance(GLTF, p, light.Direction)
			if !(math.Abs(float64(got)/want-1) < 1e-3) {
				t.Errorf("%v at %+v: got %g, want %g", set, p, got, want)
			}
		}
	}
}

// An echo answers a lookup with what it was asked, so that every input shows in the result.
type echo struct{}

func (echo) SampleLevel(_ *span.Stack, dst *span.Vec4, coord *span.Vec3, lod *span.Float) {
	for c := range coord {
		dst[c].Add(&coord[c], lod)
	}
}

func TestEveryInstructionSetShadesAlike(t *testing.T) {
	for _, engine := range Engines() {
		stack := new(span.Stack)
		points, given := randomPoints(stack, 100)
		l := Lighting{Engine: engine, Radiance: echo{}, Irradiance: echo{}, DFG: echo{}}
		l.Harmonics[1] = span.Quadric{XX: 1, XY: 2, XZ: 3, X: 4, YY: 5, YZ: 6, Y: 7, ZZ: 8, Z: 9, One: 10}
		var first *span.Vec3
		for set := range testenv.Sets() {
			s, dst := given, stack.Vec3()
			s.Roughness = engine.Roughen(stack, s.Roughness, s.Normal)
			l.Shade(stack, dst, s)
			Directional{Direction: vec.Vec3{Z: 1}, Irradiance: vec.V3(1, 2, 3), Half: true}.Add(stack, dst, s)
			if first == nil {
				first = dst
			}
			for i := range points {
				if dst.At(i) != first.At(i) {
					t.Fatalf("%s, lane %d: %v gives %v, not %v", engine.Name, i, set, dst.At(i), first.At(i))
				}
			}
		}
	}
}

func TestEveryInstructionSetIntegratesAlike(t *testing.T) {
	_, panorama := sunny(vec.V3(1, 2, 3).Normalize(), 16)
	points, _ := randomPoints(new(span.Stack), 20)
	var first []float32
	for set := range testenv.Sets() {
		var got []float32
		cube := testenv.Must(Project(panorama, 4))
		for _, face := range cube {
			got = append(got, face.At(1, 2).Y)
		}
		for _, geometry := range []Geometry{Correlated, Separable, Schlick} {
			texel := geometry.integrate(new(span.Stack), newHalfDisc(), 0.3, 0.4)
			got = append(got, texel.X, texel.Y, texel.Z)
		}
		sky := testenv.Must(newLayer(cube, skyResolves, func(int, float32) bool { return true }))
		for _, brdf := range []BRDF{GLTF, Cycles34} {
			got = append(got, shadePoints(&Truth{brdf, []layer{sky}}, points...)...)
		}
		if first == nil {
			first = got
		}
		if !slices.Equal(got, first) {
			t.Errorf("%v gives %v, not %v", set, got, first)
		}
	}
}
