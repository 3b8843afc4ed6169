package pbr

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/integrate/quad"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/span"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

func distribution(nh, alpha float64) float64 {
	return alpha * alpha / (math.Pi * math.Pow(nh*nh*(alpha*alpha-1)+1, 2))
}

// visibility is G/(4 n·v n·l), as the papers write it.
func visibility(g Geometry, nv, nl, alpha float64) float64 {
	root := func(c float64) float64 { return math.Sqrt(c*c*(1-alpha*alpha) + alpha*alpha) }
	switch g {
	case Correlated:
		return 0.5 / (nl*root(nv) + nv*root(nl))
	case Separable:
		return 1 / ((nv + root(nv)) * (nl + root(nl)))
	default:
		k := alpha / 2
		return 0.25 / ((nv*(1-k) + k) * (nl*(1-k) + k))
	}
}

func TestTableAgreesWithQuadrature(t *testing.T) {
	const size = 8
	for _, geometry := range []Geometry{Correlated, Separable, Schlick} {
		table := testenv.Must(Table{Geometry: geometry, Size: size}.Bake()).Surface(0, 0).Decode(texture.Rules{})
		worst := 0.0
		for i, got := range table.Pix {
			nv, alpha := (float64(i%size)+0.5)/size, math.Pow((float64(i/size)+0.5)/size, 2)
			sv := math.Sqrt(1 - nv*nv)
			// Over half vectors with tan θ = α tan s, up to where l meets the horizon.
			integral := func(fresnel func(c float64) float64) float64 {
				return 2 * quad.Fixed(func(phi float64) float64 {
					horizon := (math.Atan2(sv*math.Cos(phi), nv) + math.Pi/2) / 2
					return quad.Fixed(func(s float64) float64 {
						theta := math.Atan(alpha * math.Tan(s))
						sin, nh := math.Sincos(theta)
						vh := sv*sin*math.Cos(phi) + nv*nh
						nl, jacobian := 2*vh*nh-nv, 4*vh*sin*alpha*math.Pow(nh/math.Cos(s), 2)
						lobe := distribution(nh, alpha) * visibility(geometry, nv, nl, alpha)
						return fresnel(math.Pow(1-vh, 5)) * lobe * nl * jacobian
					}, 0, math.Atan(math.Tan(horizon)/alpha), 48, nil, 0)
				}, 0, math.Pi, 32, nil, 0)
			}
			a, b := integral(func(c float64) float64 { return 1 - c }), integral(func(c float64) float64 { return c })
			worst = max(worst, math.Abs(a-float64(got.X)), math.Abs(b-float64(got.Y)))
		}
		t.Logf("%v: %.4f", geometry, worst)
		if !(worst < 0.003) {
			t.Errorf("%v is off by %g", geometry, worst)
		}
	}
}

func panoramaDirection(x, y, width int) vec.Vec3 {
	sinTheta, cosTheta := math.Sincos((float64(y) + 0.5) / float64(width) * 2 * math.Pi)
	sinPhi, cosPhi := math.Sincos(((float64(x)+0.5)/float64(width) - 0.5) * 2 * math.Pi)
	return vec.V3(float32(sinTheta*cosPhi), float32(cosTheta), float32(sinTheta*sinPhi))
}

func paintPanorama(width int, light func(vec.Vec3) vec.Vec3) (*texture.Image, *texture.Texture) {
	img := texture.Paint(width, width/2, func(x, y int) vec.Vec4 {
		return light(panoramaDirection(x, y, width)).Vec4(1)
	})
	return img, testenv.Must(texture.New(texture.Format{Layout: texture.RGBA32F}, []*texture.Image{img}))
}

func eachTexel(cube *texture.Texture, level int, visit func(n, value vec.Vec3, solidAngle float64)) {
	for face := range texture.Face(6) {
		img := cube.Surface(level, int(face)).Decode(texture.Rules{})
		_, _, major := face.Axes()
		for i, value := range img.Pix {
			n := face.Direction(float32(i%img.Width)+0.5, float32(i/img.Width)+0.5, img.Width)
			visit(n, value.XYZ(), math.Pow(float64(n.Dot(major)), 3)*4/float64(len(img.Pix)))
		}
	}
}

// Light that is linear in the direction has irradiance/π with 2/3 of the slope.
func TestLinearLightHasItsClosedForm(t *testing.T) {
	light := func(d vec.Vec3, slope float32) vec.Vec3 { return d.Scale(slope).Add(vec.V3(1, 1, 1)) }
	_, panorama := paintPanorama(700, func(d vec.Vec3) vec.Vec3 { return light(d, 1) })
	env := testenv.Must(Bake(t.Context(), panorama, Cube{Size: 64, Levels: 3, Bake: MapLinear}))
	check := func(what string, n, got vec.Vec3, slope float32) {
		if got.Sub(light(n, slope)).Length() > 0.004 {
			t.Fatalf("%s along %v is %v, want %v", what, n, got, light(n, slope))
		}
	}
	eachTexel(env.Radiance, 0, func(n, got vec.Vec3, _ float64) { check("the mirror level", n, got, 1) })
	eachTexel(env.Radiance, 2, func(n, got vec.Vec3, _ float64) { check("the last level", n, got, 2./3) })
	eachTexel(env.Irradiance, 0, func(n, got vec.Vec3, _ float64) {
		check("the map", n, got, 2./3)
		var normal, sum span.Vec3
		for c := range sum {
			sum[c].Quadric(normal.Set(n), &env.Harmonics[c])
		}
		check("the harmonics", n, sum.At(0), 2./3)
	})
}

// sunny has a sun of a few pixels that gives most of the light.
func sunny(sun vec.Vec3, width int) (*texture.Image, *texture.Texture) {
	return paintPanorama(width, func(d vec.Vec3) vec.Vec3 {
		sky := 0.6 + 0.5*float32(math.Sin(float64(9*d.X))*math.Sin(float64(7*d.Y)))
		if d.Sub(sun.Normalize()).Length() < 7/float32(width) {
			sky = float32(width*width) / 4
		}
		return vec.V3(sky, sky, sky)
	})
}

func TestEveryLevelKeepsASunsEnergy(t *testing.T) {
	testenv.Slow(t)
	for _, sun := range []vec.Vec3{{X: 1, Y: 0.1}, {X: 1, Y: 1, Z: 1}, {X: -1, Y: 0.4}, {X: 0.1, Y: 1, Z: 0.05}} {
		for _, width := range []int{128, 1000} {
			img, panorama := sunny(sun, width)
			want, pixelAngle := 0.0, 2*math.Pi/float64(width)
			for i, p := range img.Pix {
				want += float64(p.X) * math.Sin((float64(i/width)+0.5)*pixelAngle) * pixelAngle * pixelAngle
			}
			env := testenv.Must(Bake(t.Context(), panorama, Cube{Size: 64, Levels: 4, Bake: MapSqrt}))
			for level := range env.Radiance.Levels {
				got := 0.0
				eachTexel(env.Radiance, level, func(_, value vec.Vec3, solidAngle float64) {
					got += float64(value.X) * solidAngle
				})
				if math.Abs(got/want-1) > 0.02 {
					t.Errorf("sun at %v, %d wide, level %d has %.3f of the energy", sun, width, level, got/want)
				}
			}
		}
	}
}

func TestPrefilterAgreesWithBruteForce(t *testing.T) {
	const width = 512
	img, panorama := sunny(vec.V3(1, 0.7, 0.4), width)
	cube := Cube{Size: 256, Levels: 5, Bake: MapFilament}
	env := testenv.Must(Bake(t.Context(), panorama, cube))
	for level := 1; level < cube.Levels; level++ {
		if miss := errorAgainstBruteForce(img, env.Radiance, level, cube.Roughness(level), unturned); !(miss < 0.01) {
			t.Errorf("level %d is off by %.3f on average", level, miss)
		}
	}
}

func TestLevelsHaveThePublishedRoughness(t *testing.T) {
	for cube, want := range map[Cube]func(level float64) float64{
		{Size: 256, Levels: 5, Bake: MapLinear}:   func(l float64) float64 { return l / 4 },
		{Size: 256, Levels: 8, Bake: MapSqrt}:     func(l float64) float64 { return l * l / 49 },
		{Size: 256, Levels: 5, Bake: MapSquare}:   func(l float64) float64 { return math.Sqrt(l / 4) },
		{Size: 256, Levels: 5, Bake: MapFilament}: func(l float64) float64 { return 1 - math.Sqrt(1-l/4) },
		{Size: 128, Levels: 7, Bake: MapUnity}: func(l float64) float64 {
			return (1.7 - math.Sqrt(2.89-2.8*l/6)) / 1.4
		},
		{Size: 256, Levels: 7, Bake: MapBabylon}: func(l float64) float64 {
			return min(l, 1) * math.Sqrt(math.Exp2(l/0.8)/256-0.0005)
		},
		{Size: 128, Levels: 6, Bake: MapUE4}: func(l float64) float64 { return math.Exp2((l - 5) / 1.2) },
	} {
		for level := range cube.Levels {
			if got := cube.Roughness(level); math.Abs(float64(got)-want(float64(level))) > 1e-5 {
				t.Errorf("%v, level %d: got %g, want %g", cube, level, got, want(float64(level)))
			}
		}
	}
}

func TestAssigningToAMappingChangesNoOther(t *testing.T) {
	cube := Cube{Size: 256, Levels: 7, Bake: MapBabylon}
	expression := cube.Bake.Expression(cube)
	defer func(linear, babylon Mapping) { MapLinear, MapBabylon = linear, babylon }(MapLinear, MapBabylon)
	MapLinear, MapBabylon = MapBabylon, MapLinear
	if got := cube.Bake.Expression(cube); got != expression {
		t.Errorf("the expression became %s", got)
	}
	if got := cube.Roughness(0); got != 0 {
		t.Errorf("level 0 became as rough as %g", got)
	}
}

func TestBadLightIsRefusedOrIgnored(t *testing.T) {
	bake := func(x float32) (*Environment, error) {
		_, panorama := paintPanorama(8, func(vec.Vec3) vec.Vec3 { return vec.V3(0, x, 0) })
		return Bake(t.Context(), panorama, Cube{Size: 4, Levels: 3, Bake: MapLinear})
	}
	for _, x := range []float64{math.NaN(), math.Inf(1), 1e30} {
		_, err := bake(float32(x))
		testenv.WantError(t, err, "pixel (0, 0)")
	}
	eachTexel(testenv.Must(bake(-1)).Radiance, 2, func(_, value vec.Vec3, _ float64) {
		if value != (vec.Vec3{}) {
			t.Fatalf("negative light gave %v", value)
		}
	})
}

// The values are the published formulas', worked out apart in double precision.
func TestToneCurves(t *testing.T) {
	for tone, want := range map[Tone]vec.Vec3{
		Reinhard:      vec.V3(0.66667, 0.33333, 0.04762),
		ACES:          vec.V3(0.98656, 0.60435, 0.15814),
		ACESHill:      vec.V3(0.90368, 0.41844, 0.06571),
		ACESNarkowicz: vec.V3(0.91486, 0.61631, 0.04428),
		Neutral:       vec.V3(0.96016, 0.32347, 0.13247),
		AgX:           vec.V3(0.81921, 0.45224, 0.23259),
	} {
		if got := tone.Map(vec.V3(2, 0.5, 0.05)); got.Sub(want).Length() > 1e-4 {
			t.Errorf("%v: got %v, want %v", tone, got, want)
		}
	}
}
