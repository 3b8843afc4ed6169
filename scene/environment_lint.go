package scene

import (
	"fmt"
	"slices"
	"strings"

	"github.com/regress/regress/sampler"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// lint returns the signs that an environment, as it was loaded, is not what it is being taken for.
func (s source) lint(t *texture.Texture) (findings []sampler.Finding) {
	warn := func(name, message, fix string) {
		findings = append(findings, sampler.Finding{Name: name, Message: s.name + " " + message, Fix: fix})
	}
	if s.reading == (Reading{}) {
		if packing := guessPacking(t); packing != "" {
			warn("environment-packed", "is read as colour, but looks like light packed with a scale in alpha",
				"say how with --set environment.packing="+packing+
					"; if it is colour, say so with --set environment.color_space=srgb")
		}
	}
	if problem := layoutProblem(t); problem != "" {
		warn("environment-layout", problem, "give --env the 2:1 panorama that it was made from, a cube, or six files "+
			`as "sky_{face}.png"; an engine's prefiltered cube goes in --set environment.cube=FILE`)
	}
	if gainMap := slices.IndexFunc(t.Unread, namesGainMap); gainMap >= 0 {
		warn("environment-clipped", "has no light above 1, since this is not read: "+t.Unread[gainMap],
			"give --env an Ultra HDR JPEG with its gain map, or a .hdr or .exr file")
	}
	return findings
}

func namesGainMap(unread string) bool { return strings.Contains(unread, "gain map") }

// guessPacking names the packings that would explain an 8-bit alpha, which has no other use in a sky.
// Alphas of 0 and 1 are no sign, since crosses and cut-out horizons have them.
func guessPacking(t *texture.Texture) string {
	if f := t.Format; f.Precision() != texture.Unorm8 || f.Channels() != 4 || f.Packing != texture.Unpacked {
		return ""
	}
	var shown, scaled, bright, exponents int
	for i := range t.Surfaces(0) {
		for _, row := range t.Surface(0, i).Rows(texture.AsStored) {
			for _, texel := range row {
				if texel.W > 0 {
					shown++
				}
				if texel.W == 0 || texel.W == 1 {
					continue
				}
				scaled++
				if max(texel.X, texel.Y, texel.Z) >= 0.49 { // a packing uses the upper half of its codes
					bright++
				}
				if vec.Abs(float32(texel.W*255)-128) <= 20 { // as an RGBE exponent, within 20 stops of 1
					exponents++
				}
			}
		}
	}
	nearlyAll := scaled - scaled/20
	switch {
	case scaled == 0:
		return ""
	case scaled > shown/2 && bright >= nearlyAll && exponents >= nearlyAll:
		return "rgbe"
	case scaled > shown/2:
		return "rgbm (or rgbm-squared, as in PlayCanvas, or rgbd)"
	case bright >= nearlyAll: // only light above 1 has a scale
		return "rgbd (or rgbm or rgbm-squared)"
	}
	return ""
}

// layoutProblem says how a single picture differs from both a panorama and a cube that is laid flat.
func layoutProblem(t *texture.Texture) string {
	const unlike = "it may be an engine's atlas, or a photograph"
	isPanorama := vec.Abs(float32(t.Width)/float32(t.Height)-2) <= 0.04 // 2:1, to within 2%
	isStrip := t.Width == texture.CubeFaces*t.Height || t.Height == texture.CubeFaces*t.Width
	if t.Surfaces(0) != 1 || isPanorama || isStrip {
		return ""
	}
	short, long := min(t.Width, t.Height), max(t.Width, t.Height)
	if 4*short == 3*long && short%3 == 0 {
		// Compression spoils the rim of a blank square.
		if face := short / 3; !variesAcross(t.Surface(0, 0), face/4, face*3/4, face*3/4) {
			return ""
		}
		return fmt.Sprintf("is %d x %d, and is folded as a cross though its corner is not blank; %s",
			t.Width, t.Height, unlike)
	}
	if !variesAcross(t.Surface(0, 0), 0, t.Width, t.Height) { // a plain colour or a gradient suits any width
		return ""
	}
	return fmt.Sprintf("is %d x %d, and is read as a panorama though it is not 2:1, a cube or a cross; %s",
		t.Width, t.Height, unlike)
}

// variesAcross reports whether some row above bottom changes between two columns.
func variesAcross(s texture.Surface, left, right, bottom int) bool {
	const noise = 2. / 255
	for y, row := range s.Rows(texture.AsStored) {
		if y >= bottom {
			break
		}
		differs := func(texel vec.Vec4) bool { return texel.Sub(row[left]).XYZ().Length() > noise }
		if slices.ContainsFunc(row[left:right], differs) {
			return true
		}
	}
	return false
}
