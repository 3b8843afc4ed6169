package describe

import (
	"fmt"
	"strings"

	"github.com/regress/regress/sampler"
	"github.com/regress/regress/scene"
)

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
