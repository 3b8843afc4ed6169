package pbr

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/span"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// A litPoint is one lane of a grey Surface.
type litPoint struct {
	n, v                      vec.Vec3
	base, metallic, roughness float32
}

// shadePoints returns the green of each point. One point makes every span uniform.
func shadePoints(truth *Truth, points ...litPoint) []float32 {
	stack := new(span.Stack)
	lanes := func(dst *span.Float, of func(litPoint) float32) *span.Float {
		if len(points) == 1 {
			return dst.Set(of(points[0]))
		}
		for i, p := range points {
			dst.Resize(len(points))[i] = of(p)
		}
		return dst
	}
	s := Surface{
		Normal: stack.Vec3(), View: stack.Vec3(), BaseColor: stack.Vec3(),
		Metallic:  lanes(stack.Float(), func(p litPoint) float32 { return p.metallic }),
		Roughness: lanes(stack.Float(), func(p litPoint) float32 { return p.roughness }),
	}
	for c := range 3 {
		lanes(&s.Normal[c], func(p litPoint) float32 { return p.n.Array()[c] })
		lanes(&s.View[c], func(p litPoint) float32 { return p.v.Array()[c] })
		lanes(&s.BaseColor[c], func(p litPoint) float32 { return p.base })
	}
	dst := stack.Vec3()
	stack.Floats(128 - 60 - int(stack.Mark())) // leaves Shade its allowance
	truth.Shade(stack, dst, s)
	return dst[1].Values(len(points))
}

// reflectance is the BRDF times n·l, as its authors write it.
func reflectance(brdf BRDF, p litPoint, l vec.Vec3) float64 {
	h := l.Add(p.v).Normalize()
	nl, nv, nh, vh := float64(p.n.Dot(l)), float64(p.n.Dot(p.v)), float64(p.n.Dot(h)), float64(p.v.Dot(h))
	if nl <= 0 {
		return 0
	}
	base, m, r := float64(p.base), float64(p.metallic), float64(p.roughness)
	mix := func(a, b, t float64) float64 { return a + (b-a)*t }
	schlick := func(cos float64) float64 { return math.Pow(1-cos, 5) }
	if brdf == GLTF {
		specular := distribution(nh, r*r) * visibility(Correlated, nv, nl, r*r)
		return nl * mix(mix(base/math.Pi, specular, mix(0.04, 1, schlick(vh))), specular*mix(base, 1, schlick(vh)), m)
	}
	refracted := math.Sqrt(1 - (1-vh*vh)/(1.5*1.5))
	rs, rp := (vh-1.5*refracted)/(vh+1.5*refracted), (1.5*vh-refracted)/(1.5*vh+refracted)
	fresnel := mix(mix(0.04, base, m), 1, ((rs*rs+rp*rp)/2-0.04)/0.96)
	fl, fv, k := schlick(nl), schlick(nv), r*(1+float64(l.Dot(p.v)))
	burley := (1-fl/2)*(1-fv/2) + k*(fl+fv+fl*fv*(k-1))
	return nl * (fresnel*distribution(nh, r*r)*visibility(Separable, nv, nl, r*r) + (1-m)*base/math.Pi*burley)
}

func TestTruthAgreesWithBruteForce(t *testing.T) {
	testenv.Slow(t)
	const width = 512
	sun := vec.V3(1, 0.7, 0.4).Normalize()
	img, panorama := sunny(sun, width)
	lights := texture.Paint(width, width/2, func(x, y int) vec.Vec4 {
		l := panoramaDirection(x, y, width)
		return l.Vec4(img.At(x, y).Y * vec.Sqrt(1-l.Y*l.Y) * (2 * math.Pi / width) * (2 * math.Pi / width))
	})
	random := rand.New(rand.NewPCG(1, 2))
	direction := func() vec.Vec3 {
		normal := func() float32 { return float32(random.NormFloat64()) }
		return vec.V3(normal(), normal(), normal()).Normalize()
	}
	var points []litPoint
	for _, roughness := range []float32{0.15, 0.25, 0.4, 0.6, 1} {
		for i := range 9 {
			p := litPoint{direction(), direction(), 0.7, float32(i%3) / 2, roughness}
			if i < 3 { // in the sun's highlight
				p.n = p.v.Add(sun).Normalize().Add(p.n.Scale(roughness * roughness)).Normalize()
			}
			if p.n.Dot(p.v) < 0 {
				p.n = p.n.Scale(-1)
			}
			points = append(points, p)
		}
	}
	for _, brdf := range []BRDF{GLTF, Cycles34} {
		truth, total := testenv.Must(NewTruth(t.Context(), panorama, brdf)), 0.0
		for i, got := range shadePoints(truth, points...) {
			p, want := points[i], 0.0
			for _, l := range lights.Pix {
				want += reflectance(brdf, p, l.XYZ()) * float64(l.W)
			}
			off := math.Abs(float64(got)/want - 1)
			total += off
			if !(off < 0.04) {
				t.Errorf("BRDF %d at %+v: got %g, want %g", brdf, p, got, want)
			}
			if alone := shadePoints(truth, p)[0]; alone != got {
				t.Errorf("BRDF %d at %+v: got %g among others, but %g alone", brdf, p, got, alone)
			}
		}
		mean := total / float64(len(points))
		t.Logf("BRDF %d: %.4f", brdf, mean)
		if !(mean < 0.01) {
			t.Errorf("BRDF %d is off by %.4f on average", brdf, mean)
		}
	}
}

func TestTruthInAFurnace(t *testing.T) {
	_, white := paintPanorama(16, func(vec.Vec3) vec.Vec3 { return vec.V3(1, 1, 1) })
	gltf := testenv.Must(NewTruth(t.Context(), white, GLTF))
	cycles := testenv.Must(NewTruth(t.Context(), white, Cycles34))
	for _, nv := range []float64{1, 0.7, 0.3, 0.1} {
		n, v := vec.V3(0, 1, 0), vec.V3(float32(math.Sqrt(1-nv*nv)), float32(nv), 0)
		check := func(what string, truth *Truth, p litPoint, want float64) {
			if got := shadePoints(truth, p)[0]; !(math.Abs(float64(got)-want) < 0.015) {
				t.Errorf("%s at n·v = %g: got %g, want %g", what, nv, got, want)
			}
		}
		check("a white mirror", cycles, litPoint{n, v, 1, 1, 0}, 1)
		check("black glass", gltf, litPoint{n, v, 0, 0, 0}, 0.04+0.96*math.Pow(1-nv, 5))
		// At roughness 1, D = 1/π and the integrals are elementary.
		check("rough correlated metal", gltf, litPoint{n, v, 1, 1, 1}, 1-nv*math.Log(1+1/nv))
		check("rough separable metal", cycles, litPoint{n, v, 1, 1, 1}, 2*(1-math.Ln2)/(1+nv))
	}
}

func TestTruthMirrorsASun(t *testing.T) {
	const width = 512
	sun, v := vec.V3(1, 0.7, 0.4).Normalize(), vec.V3(0, 0, 1)
	_, panorama := sunny(sun, width)
	truth := testenv.Must(NewTruth(t.Context(), panorama, GLTF))
	got := shadePoints(truth, litPoint{sun.Add(v).Normalize(), v, 1, 1, 0})[0]
	if want := float32(width * width / 4); !(vec.Abs(got/want-1) < 0.1) {
		t.Errorf("got %g, want %g", got, want)
	}
}

func TestTruthNeverOutshinesTheSun(t *testing.T) {
	const width = 256
	_, panorama := sunny(vec.V3(0.2, 0, -1), width)
	truth, v := testenv.Must(NewTruth(t.Context(), panorama, Cycles34)), vec.V3(0, 0, 1)
	for _, n := range []vec.Vec3{v, v.Scale(-1), {X: 1}, vec.V3(1, 0, -0.1).Normalize(), {}} {
		for _, roughness := range []float32{0, 0.3, 1} {
			if got := shadePoints(truth, litPoint{n, v, 1, 0.5, roughness})[0]; !(got >= 0 && got <= width*width/4) {
				t.Errorf("normal %v, roughness %g: got %g", n, roughness, got)
			}
		}
	}
}

func TestNewTruthCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, panorama := sunny(vec.V3(0, 1, 0), 16)
	if _, err := NewTruth(ctx, panorama, GLTF); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
