package diagnose

import (
	"math"

	"github.com/regress/regress/pbr"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// A term is a quantity that a channel may hold, as weights of A and B.
type term struct {
	name    string
	weights vec.Vec4
}

var (
	termA, termB, termE = term{"A", vec.Vec4{X: 1}}, term{"B", vec.Vec4{Y: 1}}, term{"E", vec.Vec4{X: 1, Y: 1}}
	channelPairs        = [][2]term{
		{termA, termB}, {termB, termA}, {termB, termE}, {termE, termB}, {termA, termE}, {termE, termA},
	}
)

// tableAxes is where a table keeps each n·v and roughness.
type tableAxes struct{ swapped, reverseView, reverseRoughness, byAlpha bool }

func (a tableAxes) locate(nv, roughness float32) (u, v float32) {
	if a.byAlpha {
		roughness = float32(roughness * roughness)
	}
	return arrange(a, nv, roughness, func(x float32) float32 { return 1 - x })
}

func (a tableAxes) names() (across, down string) {
	roughness := "roughness"
	if a.byAlpha {
		roughness = "roughness^2"
	}
	return arrange(a, "n.v", roughness, func(name string) string { return "1 - " + name })
}

func arrange[T float32 | string](a tableAxes, view, roughness T, reverse func(T) T) (across, down T) {
	if a.reverseView {
		view = reverse(view)
	}
	if a.reverseRoughness {
		roughness = reverse(roughness)
	}
	if a.swapped {
		return roughness, view
	}
	return view, roughness
}

// A knownTable is one of ours, in the layout of pbr.Table.
type knownTable struct {
	geometry pbr.Geometry
	texels   *texture.Image
}

func bakeTables(size int) ([]knownTable, error) {
	var all []knownTable
	for _, geometry := range []pbr.Geometry{pbr.Correlated, pbr.Separable, pbr.Schlick} {
		baked, err := pbr.Table{Geometry: geometry, Size: size}.Bake()
		if err != nil {
			return nil, err
		}
		all = append(all, knownTable{geometry, baked.Surface(0, 0).Decode(texture.Rules{})})
	}
	return all, nil
}

// fitLayout returns the layout in which a picture is nearest to a known table, and its RMS error.
func fitLayout(img *texture.Image, known []knownTable) (best TableLayout, least float32) {
	least = math.MaxFloat32
	for _, want := range known {
		for i := range 16 { // each bit is one of the axes' four choices
			axes := tableAxes{i&1 != 0, i&2 != 0, i&4 != 0, i&8 != 0}
			got := axes.resample(img, want.texels.Width)
			for _, pair := range channelPairs {
				if rms := tableError(got, want.texels, pair); rms < least {
					least = rms
					best.Across, best.Down = axes.names()
					best.Channels = "(" + pair[0].name + ", " + pair[1].name + ")"
					best.Geometry = want.geometry.String()
				}
			}
		}
	}
	return best, least
}

// resample returns a table in the layout of pbr.Table, read bilinearly as a shader would.
func (a tableAxes) resample(img *texture.Image, size int) *texture.Image {
	return texture.Paint(size, size, func(x, y int) vec.Vec4 {
		u, v := a.locate((float32(x)+0.5)/float32(size), (float32(y)+0.5)/float32(size))
		left, right, across := neighbours(u, img.Width)
		top, bottom, down := neighbours(v, img.Height)
		row := func(y int) vec.Vec4 { return img.At(left, y).Lerp(img.At(right, y), across) }
		return row(top).Lerp(row(bottom), down)
	})
}

func tableError(got, want *texture.Image, pair [2]term) float32 {
	var sum float32
	for i, texel := range got.Pix {
		for c, term := range pair {
			difference := vec.Clamp(texel.Array()[c], -10, 10) - want.Pix[i].Dot(term.weights) // the clamp removes NaN
			sum += float32(difference * difference)
		}
	}
	return vec.Sqrt(sum / float32(2*len(got.Pix)))
}
