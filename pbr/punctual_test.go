package pbr

import (
	"math"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

var tint = vec.V3(0.3, 0.1, 0.02)

const tintWeight = 0.6

func tinted(stack *span.Stack, s Surface) Surface {
	s.F0, s.Specular = stack.Vec3().Set(tint), stack.Uniform(tintWeight)
	return s
}

// tintedReflectance is the green of the BRDF times n·l, by the fresnel_mix of KHR_materials_specular.
func tintedReflectance(p litPoint, l vec.Vec3) float64 {
	h := l.Add(p.v).Normalize()
	nl, nv, nh, vh := float64(p.n.Dot(l)), float64(p.n.Dot(p.v)), float64(p.n.Dot(h)), float64(p.v.Dot(h))
	if nl <= 0 {
		return 0
	}
	alpha := float64(p.roughness * p.roughness)
	layer := distribution(nh, alpha) * visibility(Correlated, nv, nl, alpha)
	fresnel := func(f0 float32) float64 { return vec.Lerp(float64(f0), 1, math.Pow(1-vh, 5)) }
	dielectric := (1-tintWeight*fresnel(tint.X))*float64(p.base)/math.Pi + tintWeight*fresnel(tint.Y)*layer
	return nl * vec.Lerp(dielectric, fresnel(p.base)*layer, float64(p.metallic))
}

// arriving returns the direction to a light and its share, as KHR_lights_punctual writes them.
func arriving(l Punctual, point vec.Vec3) (vec.Vec3, float64) {
	if l.Type == DirectionalLight {
		return l.Direction.Scale(-1), 1
	}
	towards, distance := l.Position.Sub(point).Normalize(), float64(l.Position.Sub(point).Length())
	share := 1 / (distance * distance)
	if l.Range > 0 {
		share *= max(1-math.Pow(distance/float64(l.Range), 4), 0)
	}
	if l.Type == SpotLight {
		inner, outer := math.Cos(float64(l.InnerCone)), math.Cos(float64(l.OuterCone))
		share *= math.Pow(vec.Clamp((float64(-towards.Dot(l.Direction))-outer)/(inner-outer), 0, 1), 2)
	}
	return towards, share
}

func TestPunctualLightsFollowTheSpecification(t *testing.T) {
	stack := new(span.Stack)
	points, plain := randomPoints(stack, 101)
	plain.Position = stack.Vec3().Resize(len(points))
	for i := range points {
		plain.Position.Put(i, vec.V3(float32(i-50)/10, 0, 0))
	}
	s, green, down := tinted(stack, plain), vec.Vec3{Y: 3}, vec.Vec3{Z: -1}
	lights := []Punctual{
		{Type: PointLight, Position: vec.V3(1, 1, 2), Intensity: green},
		{Type: PointLight, Position: vec.V3(-2, 0, 1), Intensity: green, Range: 3},
		{Type: SpotLight, Position: vec.V3(2, 0, 2), Direction: down, Intensity: green, InnerCone: 0.3, OuterCone: 0.7},
		{Type: DirectionalLight, Direction: vec.V3(1, 2, -1).Normalize(), Intensity: green},
	}
	sun := Directional{Direction: vec.V3(1, 2, 3).Normalize(), Irradiance: green}
	var first []float32
	for set := range testenv.Sets() {
		usual, own := stack.Vec3().Set(vec.Vec3{}), stack.Vec3().Set(vec.Vec3{})
		NewLights(lights...).Add(stack, usual, plain, nil)
		NewLights(lights...).Add(stack, own, s, nil)
		sun.Add(stack, own, s)
		if first == nil {
			first = own[1].Values(len(points))
		}
		for i, p := range points {
			wantUsual, wantOwn := 0.0, 3*tintedReflectance(p, sun.Direction)
			for _, l := range lights {
				towards, share := arriving(l, s.Position.At(i))
				wantUsual += 3 * share * reflectance(GLTF, p, towards)
				wantOwn += 3 * share * tintedReflectance(p, towards)
			}
			got, gotOwn := float64(usual.At(i).Y), own.At(i).Y
			if !(math.Abs(got/wantUsual-1) < 1e-3 && math.Abs(float64(gotOwn)/wantOwn-1) < 1e-3) || gotOwn != first[i] {
				t.Errorf("%v at %+v: got %g and %g, want %g and %g", set, p, got, gotOwn, wantUsual, wantOwn)
			}
		}
	}
}

// A whiteSky is light of 1 from everywhere.
type whiteSky struct{}

func (whiteSky) SampleLevel(_ *span.Stack, dst *span.Vec4, _ *span.Vec3, _ *span.Float) {
	dst.Set(vec.V4(1, 1, 1, 1))
}

func underWhiteSky(e Engine) *Lighting {
	e.Diffuse, e.DFG.Size = DiffuseMap, 16
	state := sampler.State{Mip: sampler.MipNone, AddressU: sampler.Clamp, AddressV: sampler.Clamp}
	table := testenv.Must(sampler.Bind(testenv.Must(e.DFG.Bake()), state, sampler.Profiles()[0]))
	return &Lighting{Engine: e, Radiance: whiteSky{}, Irradiance: whiteSky{}, DFG: table}
}

func TestEachEngineShadesASurfacesOwnDielectric(t *testing.T) {
	stack := new(span.Stack)
	points, plain := randomPoints(stack, 37)
	usual := plain.completed(stack)
	matte := usual
	matte.Specular, matte.Metallic = stack.Uniform(0), stack.Uniform(0)
	want, got := stack.Vec3(), stack.Vec3()
	for _, e := range Engines() {
		l := underWhiteSky(e)
		for set := range testenv.Sets() {
			check := func(what string, want *span.Vec3) {
				for i := range points {
					if !(got.At(i).Sub(want.At(i)).Length() < 1e-5) {
						t.Fatalf("%s in %v, %s: got %v, want %v", e.Name, set, what, got.At(i), want.At(i))
					}
				}
			}
			l.Shade(stack, want, plain)
			l.Shade(stack, got, usual)
			check("with the usual values", want)
			l.Shade(stack, got, matte)
			check("with no specular", plain.BaseColor)
		}
	}
}

func TestATintedDielectricReflectsItsIntegral(t *testing.T) {
	testenv.Slow(t)
	_, sky := paintPanorama(64, func(vec.Vec3) vec.Vec3 { return vec.V3(1, 1, 1) })
	stack := new(span.Stack)
	points, s := randomPoints(stack, 12)
	s = tinted(stack, s)
	for i := range points[:6] { // the split sum is exact only with no diffuse layer
		points[i].base = 0
		s.BaseColor.Put(i, vec.Vec3{})
	}
	truth, split := stack.Vec3(), stack.Vec3()
	testenv.Must(NewTruth(t.Context(), sky, GLTF)).Shade(stack, truth, s)
	underWhiteSky(Engine{Cube: Cube{Size: 1, Levels: 1}, ReadPower: 1, Layer: LayerDielectric}).Shade(stack, split, s)
	for i, p := range points {
		const width = 512
		want := 0.0
		for y := range width / 2 {
			solidAngle := math.Sin((float64(y)+0.5)*2*math.Pi/width) * math.Pow(2*math.Pi/width, 2)
			for x := range width {
				want += solidAngle * tintedReflectance(p, panoramaDirection(x, y, width))
			}
		}
		got, gotSplit := float64(truth.At(i).Y), float64(split.At(i).Y)
		if !(math.Abs(got-want) < 0.01 && (p.base > 0 || math.Abs(gotSplit-want) < 0.003)) {
			t.Errorf("%+v: the truth is %.3f and the split sum %.3f, want %.3f", p, got, gotSplit, want)
		}
	}
}
