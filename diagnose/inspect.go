package diagnose

import (
	"fmt"

	"github.com/regress/regress/sampler"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// An Inspection is the facts about a texture.
type Inspection struct {
	Container string `json:"container,omitempty"`
	Format    string `json:"format"`
	Width     int    `json:"width"`
	Height    int    `json:"height"`
	Depth     int    `json:"depth"`
	Faces     int    `json:"faces"`
	Layers    int    `json:"layers"`
	Levels    int    `json:"levels"`
	SRGB      *bool  `json:"srgb"` // what the file says; nil if it says nothing
	// Mean and NonFinite are of the first face and layer of level 0, as stored.
	// NaN and infinities are left out of the mean.
	Mean      [4]float64 `json:"mean_rgba"`
	NonFinite int        `json:"non_finite_values"`
	// Largest is the greatest finite magnitude of red, green or blue anywhere: as stored, or unpacked if it is packed.
	Largest  float32           `json:"largest_value"`
	Coverage *Coverage         `json:"alpha_coverage,omitempty"`
	Normals  *Normals          `json:"normals,omitempty"`
	Warnings []sampler.Finding `json:"warnings"`
}

// A Use is what a texture is known to be for. What it leaves out is guessed from the texels.
type Use struct {
	NormalMap   bool
	AlphaCutoff float32 // of the alpha test that it is drawn with
}

// Inspect measures a texture whose use is not known.
func Inspect(t *texture.Texture) Inspection { return InspectFor(t, Use{}) }

// InspectFor measures a texture.
func InspectFor(t *texture.Texture, use Use) Inspection {
	in := Inspection{
		Container: t.Container, Format: t.Format.String(), Width: t.Width, Height: t.Height, Depth: t.Depth,
		Faces: t.Faces, Layers: t.Layers, Levels: len(t.Levels), Warnings: []sampler.Finding{},
	}
	if t.Label != texture.Unlabelled {
		in.SRGB = new(t.Format.SRGB)
	} else if t.Format.SRGB {
		in.Format = string(t.Format.Layout)
	}
	first, rest := measureTexels(t)
	for c := range in.Mean {
		in.Mean[c] = first.sum[c] / float64(max(first.count[c], 1))
	}
	in.NonFinite = first.nonFinite
	in.Largest = max(first.largest, rest.largest)
	in.Coverage = measureCoverage(t, use.AlphaCutoff, min(first.leastAlpha, rest.leastAlpha))
	in.Normals = measureNormals(t, first.sample, use.NormalMap)

	warn := func(name, message, fix string) {
		in.Warnings = append(in.Warnings, sampler.Finding{Name: name, Message: message, Fix: fix})
	}
	if last := len(t.Levels) - 1; last > 0 && last < t.FullChain()-1 {
		width, height, _ := t.Size(last)
		warn("short-chain",
			fmt.Sprintf("the mip chain stops at %d x %d, so OpenGL and WebGL sample it as black with a mip filter",
				width, height),
			fmt.Sprintf("set TEXTURE_MAX_LEVEL to %d, or use immutable storage (texStorage); "+
				"WebGL 1 has neither and needs every level", last))
	}
	if count := first.nonFinite + rest.nonFinite; count > 0 {
		warn("non-finite", fmt.Sprintf("%d values are NaN or infinite, and filtering spreads them", count),
			"clamp the source before it is stored; a half holds up to 65504")
	}
	if in.Largest > largestHalf && !t.Format.Integer() {
		warn("half-overflow", fmt.Sprintf("%d texels are past half float's 65504, up to %g: in a half-float texture "+
			"they become infinite, and leave black holes in a bake", first.overflows+rest.overflows, in.Largest),
			"clamp the light to 65504 or scale it down before it is uploaded, or keep it in 32-bit floats")
	}
	if in.Coverage != nil && (use.AlphaCutoff != 0 || looksCutOut(first.sample)) {
		in.Warnings = append(in.Warnings, in.Coverage.findings(t)...)
	}
	if in.Normals != nil {
		in.Warnings = append(in.Warnings, in.Normals.findings(t)...)
	}
	if level, ratio := gammaMips(t); level > 0 && in.Normals == nil {
		warn("gamma-mips", fmt.Sprintf("the mips were averaged as encoded values: "+
			"as sRGB colour, level %d has %.0f%% of level 0's light", level, 100*ratio),
			"if this is colour, build them again in linear light: regress convert --mips linear")
	}
	return in
}

// gammaMips returns a level that shows mips were averaged in gamma space, and
// its share of the light, or 0. Whatever the filter, averaging light keeps the
// mean light and averaging codes keeps the mean code; where a picture has
// contrast, only one of them can hold.
func gammaMips(t *texture.Texture) (level int, ratio float64) {
	// A late level shows the most drift, but the last ones have too few texels.
	level = min(len(t.Levels)-1, 4, t.FullChain()-2)
	if len(t.Levels) > 1 {
		level = max(level, 1)
	}
	isData := t.Label == texture.Binding && !t.Format.SRGB
	if level < 1 || isData || t.Depth > 1 || !t.Format.CanBeSRGB() || t.Format.Packing != texture.Unpacked {
		return 0, 0
	}
	means := func(level int) (code, light float64) {
		for i := range t.Faces {
			s := t.Surface(level, i)
			weight := 1 / float64(3*s.Width*s.Height*t.Faces)
			for _, row := range s.Rows(texture.AsStored) {
				for _, p := range row {
					lit := texture.SRGB.DecodeColor(p)
					code += float64(float64(p.X+p.Y+p.Z) * weight)
					light += float64(float64(lit.X+lit.Y+lit.Z) * weight)
				}
			}
		}
		return code, light
	}
	code0, light0 := means(0)
	code, light := means(level)
	// Both drifts in codes, by the curve's slope at the mean light.
	lightDrift := float64(texture.SRGB.Encode(float32(light0))-texture.SRGB.Encode(float32(light))) * 255
	if codeDrift := vec.Abs(code-code0) * 255; lightDrift > 1.5 && lightDrift > 3*codeDrift {
		return level, light / light0
	}
	return 0, 0
}
