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
			texel := t.Geometry.integrate(stack, disc, centre(x), centre(y)*centre(y)).Vec4(1)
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
type halfDisc [2]struct{ height, cos, sin span.Float }

func newHalfDisc() *halfDisc {
	var d halfDisc
	const count = len(d) * span.Width
	for i := range count {
		reversed := float32(bits.Reverse32(uint32(i))) / (1 << 32)
		_, cos := vec.SinCos(math.Pi * (float32(reversed) + 0.5/float32(count)))
		d[i/span.Width].height.Resize(span.Width)[i%span.Width] = (float32(i) + 0.5) / float32(count)
		d[i/span.Width].cos.Resize(span.Width)[i%span.Width] = cos
	}
	for i := range d {
		sin := &d[i].sin
		sin.Sqrt(sin.Affine(sin.Mul(&d[i].cos, &d[i].cos), -1, 1))
	}
	return &d
}

// integrate samples visible normals by spherical caps (Dupuy and Benyoub 2023).
// The density of l is then G1(v) D / (4 n·v), which leaves F G / G1(v) to average.
func (g Geometry) integrate(stack *span.Stack, disc *halfDisc, nv, alpha float32) vec.Vec3 {
	defer stack.Release(stack.Mark())
	view := vec.V3(vec.Sqrt(1-float32(nv*nv)), 0, nv)
	stretched := vec.V3(view.X*alpha, 0, nv).Normalize()
	v, h, one := stack.Vec3().Set(view), stack.Vec3(), stack.Uniform(1)
	sin, vh, nl, weight, fresnel := stack.Float(), stack.Float(), stack.Float(), stack.Float(), stack.Float()
	var albedo, grazing, lx, lz float32
	for i := range disc {
		z := h[2].Affine(&disc[i].height, -1-stretched.Z, 1)
		sin.Sqrt(sin.Clamp(sin.Sub(one, sin.Mul(z, z)), 0, 1))
		h[0].Affine(h[0].Mul(sin, &disc[i].cos), alpha, alpha*stretched.X)
		h[1].Affine(h[1].Mul(&disc[i].sin, sin), alpha, 0)
		h[2].Affine(z, 1, stretched.Z)
		vh.Dot(v, h.Normalize(h))
		nl.Clamp(nl.Affine(nl.Mul(vh, &h[2]), 2, -nv), 0, 1)
		g.overMasking(weight, nl, nv, alpha)
		albedo += weight.Sum(span.Width)
		lz += nl.Mul(nl, weight).Sum(span.Width)
		lx += nl.Mul(nl.Affine(nl.Mul(vh, &h[0]), 2, -view.X), weight).Sum(span.Width)
		grazing += nl.Mul(schlickWeight(fresnel, vh), weight).Sum(span.Width)
	}
	// mix(R, n, w), with R = (-sin, 0, n·v), is to be parallel to the mean of l.
	slope := -lx / lz
	bend := (view.X - float32(slope*nv)) / (view.X + float32(slope*(1-nv)))
	const count = float32(len(disc) * span.Width)
	return vec.V3((albedo-grazing)/count, grazing/count, vec.Clamp(bend, 0, 1))
}

// overMasking sets dst to G(v, l) divided by Smith's G1(v) = 2μ/(μ + root(μ)).
func (g Geometry) overMasking(dst, nl *span.Float, nv, alpha float32) {
	a2 := float32(alpha * alpha)
	rootV := vec.Sqrt(float32(nv*nv*(1-a2)) + a2)
	if g == Schlick {
		k := float32(alpha / 2)
		scale := (nv + rootV) / 2 / (float32(nv*(1-k)) + k)
		dst.Affine(dst.Div(nl, dst.Affine(nl, 1-k, k)), scale, 0)
		return
	}
	rootL := dst.Sqrt(dst.Affine(dst.Mul(nl, nl), 1-a2, a2))
	if g == Separable {
		dst.Affine(dst.Div(nl, dst.Add(nl, rootL)), 2, 0)
		return
	}
	dst.Affine(dst.Div(nl, dst.Add(nl, dst.Affine(rootL, nv/rootV, 0))), (nv+rootV)/rootV, 0)
}

// schlickWeight sets dst to (1 - cos)⁵, and overwrites cos.
func schlickWeight(dst, cos *span.Float) *span.Float {
	x := cos.Clamp(cos.Affine(cos, -1, 1), 0, 1)
	return dst.Mul(x, dst.Mul(dst.Mul(x, x), dst))
}
