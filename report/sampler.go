package report

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/regress/regress/sampler"
	"github.com/regress/regress/scene"
	"github.com/regress/regress/vec"
)

// A Number is written as the shortest text that reads back as the same float32.
// In JSON, NaN and the infinities are strings.
type Number float32

func (n Number) String() string { return strconv.FormatFloat(float64(n), 'g', -1, 32) }

// MarshalJSON implements json.Marshaler.
func (n Number) MarshalJSON() ([]byte, error) {
	if !vec.Finite(float32(n)) {
		return strconv.AppendQuote(nil, n.String()), nil
	}
	return []byte(n.String()), nil
}

// RGBA is a colour to write.
type RGBA [4]Number

// NewRGBA converts a colour.
func NewRGBA(v vec.Vec4) RGBA { return RGBA{Number(v.X), Number(v.Y), Number(v.Z), Number(v.W)} }

func (c RGBA) String() string {
	return fmt.Sprintf("%.6g %.6g %.6g %.6g", float32(c[0]), float32(c[1]), float32(c[2]), float32(c[3]))
}

// CSV returns colours under the header r,g,b,a.
func CSV(colours []RGBA) string {
	var out strings.Builder
	out.WriteString("r,g,b,a\n")
	for _, c := range colours {
		fmt.Fprintf(&out, "%s,%s,%s,%s\n", c[0], c[1], c[2], c[3])
	}
	return out.String()
}

// Findings returns a line for each finding, after a prefix, and one for its fix.
func Findings(prefix string, findings []sampler.Finding) string {
	var out strings.Builder
	for _, f := range findings {
		if fmt.Fprintf(&out, "%s%s: %s\n", prefix, f.Name, f.Message); f.Fix != "" {
			fmt.Fprintf(&out, "%*sfix: %s\n", len(prefix)+2, "", f.Fix)
		}
	}
	return out.String()
}

// A Trace is a sampler.Trace to write.
type Trace struct {
	Sampler  string  `json:"sampler,omitempty"`
	Face     string  `json:"face,omitempty"`
	Layer    int     `json:"layer"`
	U        Number  `json:"u"`
	V        Number  `json:"v"`
	Asked    Number  `json:"lod_asked"`
	Biased   Number  `json:"lod_biased"`
	Clamped  Number  `json:"lod_clamped"`
	Minified bool    `json:"minified"`
	Filter   string  `json:"filter"`
	Levels   [2]int  `json:"levels"`
	Blend    Number  `json:"blend"`
	Taps     int     `json:"taps"`
	Texels   []Texel `json:"texels"`
	Result   RGBA    `json:"result"`
	Note     string  `json:"note,omitempty"`
}

// A Texel is a sampler.Texel to write.
type Texel struct {
	Level   int    `json:"level"`
	Face    string `json:"face,omitempty"`
	X       int    `json:"x"`
	Y       int    `json:"y"`
	Border  bool   `json:"border,omitempty"`
	Weight  Number `json:"weight"`
	Stored  RGBA   `json:"stored"`
	Decoded RGBA   `json:"decoded"`
}

// NewTrace converts a trace.
func NewTrace(t sampler.Trace) Trace {
	face := func(f fmt.Stringer) string {
		if t.Cube {
			return f.String()
		}
		return ""
	}
	out := Trace{
		"", face(t.Face), t.Layer, Number(t.U), Number(t.V), Number(t.Asked), Number(t.Biased), Number(t.Clamped),
		t.Minified, t.Filter.String(), t.Levels, Number(t.Blend), t.Probes, []Texel{}, NewRGBA(t.Result), t.Note,
	}
	for _, x := range t.Texels {
		out.Texels = append(out.Texels, Texel{x.Level, face(x.Face), x.X, x.Y, x.Border, Number(x.Weight), NewRGBA(x.Stored), NewRGBA(x.Decoded)})
	}
	return out
}

func (t Trace) String() string {
	var out strings.Builder
	line := func(label, format string, args ...any) {
		fmt.Fprintf(&out, "  %-7s %s\n", label, fmt.Sprintf(format, args...))
	}
	if t.Note != "" {
		line("note", "%s", t.Note)
		line("result", "%v", t.Result)
		return out.String()
	}
	if t.Face != "" {
		line("face", "%s", t.Face)
	}
	line("at", "u %v, v %v, layer %d", t.U, t.V, t.Layer)
	remark := map[bool]string{true: "  <- lowered by the maximum LOD"}[t.Clamped < t.Biased]
	if t.Clamped > max(t.Biased, 0) {
		remark = "  <- raised by the minimum LOD"
	}
	line("lod", "asked %v, biased %v, clamped %v%s", t.Asked, t.Biased, t.Clamped, remark)
	line("filter", "%s, %s%s", map[bool]string{true: "minified", false: "magnified"}[t.Minified], t.Filter,
		map[bool]string{true: fmt.Sprintf(", %d anisotropic taps", t.Taps)}[t.Taps > 1])
	if t.Blend == 0 {
		line("level", "%d", t.Levels[0])
	} else {
		line("levels", "%d, and %v of %d", t.Levels[0], t.Blend, t.Levels[1])
	}
	for _, x := range t.Texels {
		where := strings.TrimSpace(fmt.Sprintf("%s (%d, %d)", x.Face, x.X, x.Y))
		if x.Border {
			where = "border"
		}
		line("texel", "level %d %-14s weight %-10.6g stored %v, decoded %v", x.Level, where, float32(x.Weight), x.Stored, x.Decoded)
	}
	line("result", "%v", t.Result)
	return out.String()
}

// A Fragment is a scene.Fragment to write.
type Fragment struct {
	Coverage uint8   `json:"coverage"`
	Color    RGBA    `json:"color"`
	Lookups  []Trace `json:"lookups"`
}

// NewFragment converts a fragment.
func NewFragment(f scene.Fragment) Fragment {
	out := Fragment{f.Coverage, NewRGBA(f.Color), []Trace{}}
	for _, l := range f.Lookups {
		t := NewTrace(l.Trace)
		t.Sampler = l.Sampler
		out.Lookups = append(out.Lookups, t)
	}
	return out
}

func (f Fragment) String() string {
	text := fmt.Sprintf("fragment with sample mask %#b: linear colour %v\n", f.Coverage, f.Color)
	for _, t := range f.Lookups {
		text += fmt.Sprintf(" sampler.%s\n%v", t.Sampler, t)
	}
	return text
}

// An Expectation is how a device's answers compare with a profile's.
type Expectation struct {
	Pass      bool    `json:"pass"`
	Probes    int     `json:"probes"`
	Tolerance float64 `json:"tolerance"`
	Fit
	Mismatches []Mismatch `json:"mismatches"` // the worst first
	Best       Fit        `json:"best"`
}

// A Fit is a sampler.Fit to write.
type Fit struct {
	Profile string   `json:"profile"`
	Quirks  []string `json:"quirks"`
	Exact   int      `json:"exact"`
	Differ  int      `json:"differ"`
	Mean    float64  `json:"mean_error"`
	Max     float64  `json:"max_error"`
}

// A Mismatch is a sampler.Mismatch to write.
type Mismatch struct {
	Probe   int     `json:"probe"` // from 1
	Device  RGBA    `json:"device"`
	Profile RGBA    `json:"profile"`
	Error   float64 `json:"error"`
}

// NewExpectation converts the fit of the profile that was asked for, and the best one.
func NewExpectation(probes int, tolerance float64, asked, best sampler.Fit) Expectation {
	convert := func(f sampler.Fit) Fit {
		names := strings.Split(f.Profile, "+")
		return Fit{names[0], names[1:], f.Exact, len(f.Mismatches), f.Mean, f.Max}
	}
	e := Expectation{len(asked.Mismatches) == 0, probes, tolerance, convert(asked), []Mismatch{}, convert(best)}
	for _, m := range asked.Mismatches {
		e.Mismatches = append(e.Mismatches, Mismatch{m.Row + 1, NewRGBA(m.Device), NewRGBA(m.Profile), m.Error})
	}
	return e
}

func (e Expectation) String() string {
	const shown = 10
	describe := func(f Fit) string {
		return fmt.Sprintf("--profile %s: %d of %d differ by more than %g, %d are bit-exact; mean error %.2g, worst %.2g\n",
			strings.Join(append([]string{f.Profile}, f.Quirks...), " --quirk "), f.Differ, e.Probes, e.Tolerance, f.Exact, f.Mean, f.Max)
	}
	text := fmt.Sprintf("%-4s  %s", status(e.Pass), describe(e.Fit))
	for _, m := range e.Mismatches[:min(shown, len(e.Mismatches))] {
		text += fmt.Sprintf("      probe %d: error %.3g; device %v, profile %v\n", m.Probe, m.Error, m.Device, m.Profile)
	}
	if len(e.Mismatches) > shown {
		text += "      (--json lists them all)\n"
	}
	return text + "best fit: " + describe(e.Best)
}
