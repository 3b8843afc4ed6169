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
	W        *Number `json:"w,omitempty"`
	Offset   [3]int8 `json:"offset,omitzero"`
	Asked    Number  `json:"lod_asked"`
	Biased   Number  `json:"lod_biased"`
	Clamped  Number  `json:"lod_clamped"`
	Minified bool    `json:"minified"`
	Filter   string  `json:"filter"`
	Levels   [2]int  `json:"levels"`
	Blend    Number  `json:"blend"`
	Taps     int     `json:"taps"`
	Texels   []Texel `json:"texels"`
	Result   Result  `json:"result"`
	Note     string  `json:"note,omitempty"`

	Comparison string  `json:"comparison,omitempty"`
	Ref        *Number `json:"ref,omitempty"`
	Reduction  string  `json:"reduction,omitempty"`
	kind       sampler.Kind
}

// A Texel is a sampler.Texel to write.
type Texel struct {
	Level   int    `json:"level"`
	Face    string `json:"face,omitempty"`
	X       int    `json:"x"`
	Y       int    `json:"y"`
	Z       *int   `json:"z,omitempty"`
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
		Face: face(t.Face), Layer: t.Layer, U: Number(t.U), V: Number(t.V), Offset: t.Offset,
		Asked: Number(t.Asked), Biased: Number(t.Biased), Clamped: Number(t.Clamped),
		Minified: t.Minified, Filter: t.Filter.String(), Levels: t.Levels, Blend: Number(t.Blend), Taps: t.Probes,
		Texels: []Texel{}, Result: NewResult(t), Note: t.Note, kind: t.Kind,
	}
	if t.Volume {
		out.W = new(Number(t.W))
	}
	if t.Comparison != sampler.NoComparison {
		out.Comparison, out.Ref = t.Comparison.String(), new(Number(t.Ref))
	}
	if t.Reduction != sampler.Average {
		out.Reduction = t.Reduction.String()
	}
	for _, x := range t.Texels {
		texel := Texel{
			Level: x.Level, Face: face(x.Face), X: x.X, Y: x.Y, Border: x.Border,
			Weight: Number(x.Weight), Stored: NewRGBA(x.Stored), Decoded: NewRGBA(x.Decoded),
		}
		if t.Volume {
			texel.Z = new(x.Z)
		}
		out.Texels = append(out.Texels, texel)
	}
	return out
}

// steps is text with a label before each line.
type steps struct{ strings.Builder }

func (s *steps) add(label, format string, args ...any) {
	fmt.Fprintf(s, "  %-7s %s\n", label, fmt.Sprintf(format, args...))
}

func (t Trace) String() string {
	var out steps
	switch {
	case t.Note != "":
		out.add("note", "%s", t.Note)
	case t.kind == sampler.QuerySize:
		out.add("query", "the width, height, and depth or layers of level %d, and the number of levels", t.Levels[0])
	case t.kind == sampler.QueryLOD:
		t.addPlace(&out)
		t.addLevels(&out)
		out.add("query", "the level that is read, from the base, and the LOD before its clamps")
	case t.kind == sampler.Gather:
		t.addPlace(&out)
		out.add("gather", "one channel of four texels of level %d", t.Levels[0])
	default:
		t.addPlace(&out)
		t.addLevels(&out)
	}
	t.addTexels(&out)
	out.add("result", "%v", t.Result)
	return out.String()
}

func (t Trace) addPlace(out *steps) {
	if t.Face != "" {
		out.add("face", "%s", t.Face)
	}
	if t.W != nil {
		out.add("at", "u %v, v %v, w %v", t.U, t.V, t.W)
	} else {
		out.add("at", "u %v, v %v, layer %d", t.U, t.V, t.Layer)
	}
	if t.Offset != [3]int8{} {
		out.add("offset", "%d, %d, %d", t.Offset[0], t.Offset[1], t.Offset[2])
	}
}

func (t Trace) addLevels(out *steps) {
	remark, scaling, taps := "", "magnified", ""
	if t.Clamped > max(t.Biased, 0) {
		remark = "  <- raised by the minimum LOD"
	} else if t.Clamped < t.Biased {
		remark = "  <- lowered by the maximum LOD"
	}
	if t.Minified {
		scaling = "minified"
	}
	if t.Taps > 1 {
		taps = fmt.Sprintf(", %d anisotropic taps", t.Taps)
	}
	out.add("lod", "asked %v, biased %v, clamped %v%s", t.Asked, t.Biased, t.Clamped, remark)
	out.add("filter", "%s, %s%s", scaling, t.Filter, taps)
	if t.Blend == 0 {
		out.add("level", "%d", t.Levels[0])
	} else {
		out.add("levels", "%d, and %v of %d", t.Levels[0], t.Blend, t.Levels[1])
	}
}

func (t Trace) addTexels(out *steps) {
	if t.Ref != nil && len(t.Texels) > 0 {
		out.add("compare", "%s: 1 where the reference, %v, passes against a texel's red", t.Comparison, t.Ref)
	}
	for _, x := range t.Texels {
		where := strings.TrimSpace(fmt.Sprintf("%s (%d, %d)", x.Face, x.X, x.Y))
		if x.Border {
			where = "border"
		} else if x.Z != nil {
			where = fmt.Sprintf("(%d, %d, %d)", x.X, x.Y, *x.Z)
		}
		out.add("texel", "level %d %-14s weight %-10.6g stored %v, decoded %v",
			x.Level, where, float32(x.Weight), x.Stored, x.Decoded)
	}
	if t.Reduction != "" {
		out.add("reduce", "the %s of each channel, whatever the weights", t.Reduction)
	}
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
