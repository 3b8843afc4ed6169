package diagnose

import (
	"errors"
	"math"
	"slices"

	"github.com/regress/regress/sampler"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// A TableAudit is the conventions of a DFG table. The specular albedo is F0 A + F90 B, and E is A + B.
type TableAudit struct {
	Fits  bool    `json:"fits"`
	Error float32 `json:"rms_error"` // of red and green, from the nearest table that was tried
	*TableLayout
	// Curve is "srgb-encoded" or "srgb-decoded" if the stored values fit only once that is undone.
	Curve string `json:"curve,omitempty"`
	// ReadThroughSRGB says that the format is an sRGB one, so that a GPU decodes the stored values.
	ReadThroughSRGB bool `json:"read_through_srgb,omitempty"`
	// EightBits says that the format has at most 8 bits a channel, or that the values came through one that has.
	EightBits bool `json:"eight_bits,omitempty"`
}

// Findings returns warnings if a shader would not get the table's true values.
func (a *TableAudit) Findings() []sampler.Finding {
	findings := a.curveFindings()
	if a.EightBits {
		findings = append(findings, sampler.Finding{
			Name: "dfg-8-bit",
			Message: "the table has only 8 bits: one step of 1/255 is a tenth of a dielectric's reflectance of 0.04, " +
				"so reflections show bands",
			Fix: "make it again in 16 bits, such as RG16F: regress bake --dfg writes one",
		})
	}
	return findings
}

func (a *TableAudit) curveFindings() []sampler.Finding {
	warning := sampler.Finding{Name: "dfg-in-srgb"}
	switch {
	case a.Curve == srgbDecoded:
		warning.Message = "the values have been decoded as if they were sRGB colour: " +
			"they fit once the sRGB curve is applied"
		warning.Fix = "make the table again, and load and convert it as linear data"
	case a.Curve == srgbEncoded && !a.ReadThroughSRGB:
		warning.Message = "the values are encoded as sRGB: they fit once that curve is undone"
		warning.Fix = "write the table with no colour transform, or read it through an sRGB format"
	case a.Fits && a.Curve == "" && a.ReadThroughSRGB:
		warning.Message = "the values are linear, but the format is sRGB, so a GPU will decode them"
		warning.Fix = "store or view the table in a linear format"
	default:
		return nil
	}
	return []sampler.Finding{warning}
}

// A TableLayout is how a table that fits is to be read.
type TableLayout struct {
	Across   string `json:"across"`   // what grows to the right, such as "n.v"
	Down     string `json:"down"`     // what grows from the first row to the last, such as "1 - roughness"
	Channels string `json:"channels"` // what red and green hold, such as "(A, B)"
	Geometry string `json:"geometry"`
}

const (
	tableSamples = 32   // along each axis
	tableFits    = 0.03 // the greatest error of a table that is taken for one
)

// CouldBeTable reports whether a texture is a small square, as DFG tables are.
func CouldBeTable(t *texture.Texture) bool {
	square := t.Surfaces(0) == 1 && t.Width == t.Height
	return square && t.Width >= 8 && t.Width <= 1024 && t.Format.Packing == texture.Unpacked
}

const (
	srgbEncoded = "srgb-encoded"
	srgbDecoded = "srgb-decoded"
)

// storedCurves are what may have been done to data, each with its inverse. The first is nothing.
var storedCurves = []struct {
	name string
	undo func(vec.Vec4) vec.Vec4
}{
	{"", func(p vec.Vec4) vec.Vec4 { return p }},
	{srgbEncoded, texture.SRGB.DecodeColor},
	{srgbDecoded, texture.SRGB.EncodeColor},
}

// AuditTable finds the conventions under which a texture is nearest to a DFG table.
func AuditTable(t *texture.Texture) (*TableAudit, error) {
	if t.Surfaces(0) != 1 {
		return nil, errors.New("a DFG table must be one 2D picture")
	}
	// A table is data, whatever a picture's label says.
	img := t.Surface(0, 0).Decode(texture.Rules{Stored: t.Format.Packing == texture.Unpacked})
	known, err := bakeTables(min(max(min(t.Width, t.Height), 4), tableSamples))
	if err != nil {
		return nil, err
	}
	nearest := float32(math.MaxFloat32)
	for _, curve := range storedCurves {
		layout, rms := fitLayout(img.Map(curve.undo), known)
		if rms <= tableFits {
			decoded := t.Label == texture.Binding && t.Format.SRGB
			return &TableAudit{
				Fits: true, Error: rms, TableLayout: &layout, Curve: curve.name, ReadThroughSRGB: decoded,
				EightBits: t.Format.Precision() == texture.Unorm8 || holdsOnlyCodes(img),
			}, nil
		}
		nearest = min(nearest, rms)
	}
	return &TableAudit{Error: rounded(nearest)}, nil
}

// holdsOnlyCodes reports whether red and green are all multiples of 1/255, as nearly as a half can be.
func holdsOnlyCodes(img *texture.Image) bool {
	between := func(x float32) bool {
		code := float32(255 * x)
		return vec.Abs(code-vec.Floor(code+0.5)) > 0.07 // a half near 1 is within 1/16 of a code
	}
	return !slices.ContainsFunc(img.Pix, func(p vec.Vec4) bool { return between(p.X) || between(p.Y) })
}
