package pbr

import (
	"cmp"
	"math"
	"math/bits"

	"github.com/regress/regress/internal/config"
	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/span"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// A Table describes a DFG table: the BRDF's half of the split sum.
type Table struct {
	Geometry Geometry       `key:"geometry"`
	Size     int            `key:"size" range:"2 1024"`
	BE       bool           `key:"b_and_e"` // red and green are B and A + B, as in Filament and Babylon.js
	Flipped  bool           `key:"flipped"` // the top row is roughness 1
	Storage  texture.Format `key:"storage"` // zero for 32-bit floats
}

// Geometry is a model of how microfacets shadow and mask each other.
type Geometry uint8

const (
	Correlated Geometry = iota // height-correlated Smith, as in glTF
	Separable                  // Smith's G1(v) G1(l)
	Schlick                    // separable, with Karis's G1 = μ/(μ(1-k) + k) and k = α/2
)

var geometryNames = enum.Names[Geometry]{"correlated", "separable", "schlick"}

func (g Geometry) String() string { return geometryNames.Name(g) }

// UnmarshalText reads a geometry term's name.
func (g *Geometry) UnmarshalText(text []byte) error { return geometryNames.Parse(g, text) }

// Bake returns the table. Across is n·v and down is roughness, both at texel
// centres. Red and green are A and B, such that the specular albedo is F0 A + F90 B.
// Blue is the weight for BendTable.
func (t Table) Bake() (*texture.Texture, error) {
	if err := config.Check(&t); err != nil {
		return nil, err
	}
	img, disc := texture.NewImage(t.Size, t.Size), newHalfDisc()
	parallel.With(t.Size, func(stack *span.Stack, y int) {
		centre := func(i int) float32 { return (float32(i) + 0.5) / float32(t.Size) }
		row := img.Row(y)
		if t.Flipped {
			row = img.Row(t.Size - 1 - y)
		}
		for x := range t.Size {
			nv, roughness := centre(x), centre(y)
			texel := t.Geometry.integrate(stack, disc, nv, roughness*roughness).Vec4(1)
			if t.BE {
				texel.X, texel.Y = texel.Y, texel.X+texel.Y
			}
			row[x] = texel
		}
	})
	return texture.New(cmp.Or(t.Storage, floats), []*texture.Image{img})
}

// A halfDisc is Hammersley points for sampling visible normals, in spans.
// Half will do, since the lobe is symmetric about the plane of incidence.
type halfDisc [2]discPoints

type discPoints struct{ height, cos, sin span.Float }

func newHalfDisc() *halfDisc {
	var d halfDisc
	const count = len(d) * span.Width
	for i := range count {
		reversed := float32(bits.Reverse32(uint32(i))) / (1 << 32)
		_, cos := vec.SinCos(math.Pi * (float32(reversed) + 0.5/float32(count)))
		points, lane := &d[i/span.Width], i%span.Width
		points.height.Resize(span.Width)[lane] = (float32(i) + 0.5) / float32(count)
		points.cos.Resize(span.Width)[lane] = cos
		points.sin.Resize(span.Width)[lane] = vec.Sqrt(1 - float32(cos*cos))
	}
	return &d
}

// integrate samples visible normals by spherical caps (Dupuy and Benyoub 2023).
// The density of l is then G1(v) D / (4 n·v), which leaves F G / G1(v) to average.
func (g Geometry) integrate(stack *span.Stack, disc *halfDisc, nv, alpha float32) vec.Vec3 {
	defer stack.Release(stack.Mark())
	view := vec.V3(vec.Sqrt(1-float32(nv*nv)), 0, nv)
	stretched := vec.V3(view.X*alpha, 0, nv).Normalize()
	terms := stack.Vec4()
	sum := func(c int) float32 {
		terms[c].Resize(span.Width)
		return terms[c].Sum(span.Width)
	}
	var albedo, grazing, lx, lz float32
	for i := range disc {
		sampleVisibleNormals(terms, &disc[i], &view, &stretched, alpha, g)
		albedo += sum(0)
		grazing += sum(1)
		lx += sum(2)
		lz += sum(3)
	}
	// The bend is the w for which mix(R, n, w) is parallel to the mean of l. R = (-view.X, 0, n·v) is the reflection.
	slope := -lx / lz
	bend := (view.X - float32(slope*nv)) / (view.X + float32(slope*(1-nv)))
	const count = float32(len(disc) * span.Width)
	return vec.V3((albedo-grazing)/count, grazing/count, vec.Clamp(bend, 0, 1))
}
