package diagnose

import (
	"fmt"
	"slices"

	"github.com/regress/regress/sampler"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// Normals are the lengths of a normal map's vectors, as stored in level 0.
type Normals struct {
	MeanLength float32 `json:"mean_length"`
	MeanError  float32 `json:"mean_error"` // of the length, from 1
	// Curve is "srgb-encoded" or "srgb-decoded" if they are of unit length only once that is undone.
	Curve string `json:"curve,omitempty"`
}

// unitTolerance is the mean error of length that compression and resizing may leave.
const unitTolerance = 0.06

// A vectorField is the statistics of some texels that are taken as vectors.
type vectorField struct {
	mean                vec.Vec3
	length, error       float32
	unit, outward       float32 // the shares that have a length near 1, and that point out of the surface
	spread, correlation float32 // of x and y: their standard deviation, and their correlation
}

// measureNormals returns nil if the texture does not look like a normal map, unless it is declared to be one.
func measureNormals(t *texture.Texture, sample []vec.Vec4, declared bool) *Normals {
	format := t.Format
	couldBe := t.Faces == 1 && format.Channels() >= 3 && format.Packing == texture.Unpacked && !format.Integer()
	if !couldBe && !declared {
		return nil
	}
	// Black and clear texels are the padding between a map's islands.
	sample = slices.DeleteFunc(slices.Clone(sample), func(p vec.Vec4) bool {
		black := format.Channels() >= 3 && p.XYZ().Length() < 0.05
		return black || p.W == 0 || !vec.Finite(p.X+p.Y+p.Z) || p.XYZ().Length() > 1e6
	})
	if len(sample) == 0 {
		return nil
	}
	signed := format.Precision() == texture.Snorm ||
		slices.ContainsFunc(sample, func(p vec.Vec4) bool { return min(p.X, p.Y) < -0.02 })
	var slopes func(vec.Vec4) vec.Vec3
	if declared {
		slopes = twoChannels(sample)
	}
	field := func(undo func(vec.Vec4) vec.Vec4) vectorField {
		vectors := make([]vec.Vec3, len(sample))
		for i, texel := range sample {
			v := undo(texel).XYZ()
			if slopes != nil {
				v = slopes(undo(texel))
			}
			if !signed {
				v = v.Scale(2).Sub(vec.V3(1, 1, 1))
			}
			if slopes != nil { // as a shader rebuilds it
				v.Z = vec.Sqrt(max(0, 1-float32(v.X*v.X)-float32(v.Y*v.Y)))
			}
			vectors[i] = v
		}
		return measureField(vectors)
	}
	stored := field(storedCurves[0].undo)
	n := &Normals{MeanLength: rounded(stored.length), MeanError: rounded(stored.error)}
	if stored.isUnit() && (stored.isTangent() || stored.spread > 0.2) {
		return n
	}
	for _, curve := range storedCurves[1:] {
		f := field(curve.undo)
		if !signed && f.error < stored.error/2 && f.isTangent() && (f.isBumpy() || declared) {
			n.Curve = curve.name
			return n
		}
	}
	if declared || stored.isTangent() && stored.isBumpy() {
		return n
	}
	return nil
}

// twoChannels returns what finds x and y in a normal map that leaves out z, or nil if it has all three.
func twoChannels(sample []vec.Vec4) func(vec.Vec4) vec.Vec3 {
	all := func(test func(vec.Vec4) bool) bool {
		return !slices.ContainsFunc(sample, func(p vec.Vec4) bool { return !test(p) })
	}
	near := func(a, b float32) bool { return vec.Abs(a-b) < 0.05 }
	opaque := all(func(p vec.Vec4) bool { return near(p.W, 1) })
	switch {
	case !opaque && all(func(p vec.Vec4) bool { return near(p.X, p.Y) && near(p.X, p.Z) }): // as Basis and astcenc do
		return func(p vec.Vec4) vec.Vec3 { return vec.V3(p.X, p.W, 0) }
	case !opaque && all(func(p vec.Vec4) bool { return near(p.X, 1) || near(p.X, 0) }): // DXT5nm
		return func(p vec.Vec4) vec.Vec3 { return vec.V3(p.W, p.Y, 0) }
	case all(func(p vec.Vec4) bool { return near(p.Z, 0) }):
		return vec.Vec4.XYZ
	}
	return nil
}

func measureField(vectors []vec.Vec3) vectorField {
	var x, y, z, xx, yy, xy, length, deviation, unit, outward float64
	for _, v := range vectors {
		x, y, z = x+float64(v.X), y+float64(v.Y), z+float64(v.Z)
		xx += float64(v.X * v.X)
		yy += float64(v.Y * v.Y)
		xy += float64(v.X * v.Y)
		length += float64(v.Length())
		deviation += float64(vec.Abs(v.Length() - 1))
		if vec.Abs(v.Length()-1) < unitTolerance {
			unit++
		}
		if v.Z > -0.05 && vec.V3(v.X, v.Y, 0).Length() < 1.05 {
			outward++
		}
	}
	mean := func(sum float64) float32 { return float32(sum / float64(len(vectors))) }
	f := vectorField{
		mean: vec.V3(mean(x), mean(y), mean(z)), length: mean(length), error: mean(deviation),
		unit: mean(unit), outward: mean(outward),
	}
	covariance := func(products float64, a, b float32) float32 { return mean(products) - float32(a*b) }
	variance := max(covariance(xx, f.mean.X, f.mean.X)+covariance(yy, f.mean.Y, f.mean.Y), 1e-12)
	f.spread = vec.Sqrt(variance / 2)
	f.correlation = 2 * covariance(xy, f.mean.X, f.mean.Y) / variance
	return f
}

func (f vectorField) isUnit() bool { return f.unit > 0.9 }

// isTangent reports whether the vectors point along +Z on average, as tangent-space normals do.
func (f vectorField) isTangent() bool {
	return max(vec.Abs(f.mean.X), vec.Abs(f.mean.Y)) < 0.08 && f.mean.Z > 0.3 && f.outward > 0.95
}

// isBumpy tells slopes from colours, whose red and green rise and fall together.
func (f vectorField) isBumpy() bool { return f.spread > 0.02 && vec.Abs(f.correlation) < 0.5 }

func (n *Normals) findings(t *texture.Texture) (all []sampler.Finding) {
	decoded := t.Label == texture.Binding && t.Format.SRGB
	if decoded && n.Curve == srgbEncoded { // the two cancel
		return nil
	}
	if t.Label != texture.Unlabelled && t.Format.SRGB {
		reader := "a loader that obeys the label"
		if decoded {
			reader = "a GPU"
		}
		all = append(all, sampler.Finding{
			Name: "normal-in-srgb",
			Message: "this normal map is labelled sRGB, so " + reader + " will decode it, " +
				"and tilt a flat normal by 39 degrees",
			Fix: "label it as linear, and keep its bytes: regress convert --color-space linear",
		})
	}
	lengths := sampler.Finding{
		Name: "normal-length",
		Message: fmt.Sprintf("the normals are not of unit length: they average %.2f, and are off by %.2f",
			n.MeanLength, n.MeanError),
		Fix: "normalize them when the map is made, and in the shader after the lookup",
	}
	if n.Curve != "" {
		lengths.Message += "; they have been " + n.Curve + ", as if they were colour"
		lengths.Fix = "export the map again as linear data, with no colour transform"
	}
	if n.MeanError > unitTolerance || n.Curve != "" {
		all = append(all, lengths)
	}
	return all
}
