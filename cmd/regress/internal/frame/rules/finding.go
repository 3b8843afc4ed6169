package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/regress/regress/cmd/regress/internal/frame"
	"github.com/regress/regress/sampler"
)

// A Finding is one cause, with the textures and the draws that it touches.
type Finding struct {
	sampler.Finding
	Warning bool   `json:"warning"`
	Doubt   string `json:"doubt,omitempty"` // why it is only a warning
	// Texture is the one that the message is about: its label, or else its uniform.
	Texture  string   `json:"texture"`
	Uniform  string   `json:"uniform,omitempty"`
	Sampler  string   `json:"sampler,omitempty"`
	Textures []string `json:"textures"` // the first few
	Draws    []int    `json:"draws"`    // the first few
	Reads    int      `json:"reads"`    // how many times a draw met it
	Call     int64    `json:"call,omitempty"`
	Marker   string   `json:"marker,omitempty"`
}

// listed is how many textures and draws a finding names.
const listed = 8

// A subject is the image that a suspicion is about, and how the draw knows it.
type subject struct {
	image         *frame.Image
	uniform, slot string
}

func (s subject) name() string { return frame.Printable(cmp.Or(s.image.Label, s.uniform, s.image.ID)) }

func (s subject) String() string {
	known := s.slot
	if s.image.Label != "" && s.uniform != "" {
		known = frame.Printable(s.uniform) + ", " + s.slot
	}
	return fmt.Sprintf("%s (%s)", s.name(), known)
}

// draws are the first few of some draws.
type draws struct {
	numbers []int
	count   int
	call    int64
	marker  string
}

func (ds *draws) add(d *frame.Draw) {
	if ds.count == 0 {
		ds.call, ds.marker = d.Call, d.Marker
	}
	ds.count++
	if len(ds.numbers) <= listed && !slices.Contains(ds.numbers, d.Number) {
		ds.numbers = append(ds.numbers, d.Number)
	}
}

// A cause is what one change to a program would mend.
type cause struct{ name, fix, holder, doubt string }

type causes struct {
	all   []*Finding
	found map[cause]*Finding
}

func (c *causes) add(s *suspicion, doubt string) {
	const mostCauses = 1000 // past which samplers are not told apart
	key := cause{s.Name, s.Fix, s.holder, doubt}
	if c.found[key] == nil && len(c.all) >= mostCauses {
		key.holder = ""
	}
	f := c.found[key]
	if f == nil {
		f = &Finding{
			Finding: s.Finding, Warning: doubt != "", Doubt: doubt, Texture: s.subject.name(),
			Uniform: frame.Printable(s.subject.uniform), Sampler: frame.Printable(key.holder),
			Call: s.draws.call, Marker: frame.Printable(s.draws.marker),
		}
		f.Message = fmt.Sprintf("%v: %s", s.subject, s.Message)
		if c.found == nil {
			c.found = map[cause]*Finding{}
		}
		c.found[key] = f
		c.all = append(c.all, f)
	}
	if name := s.subject.name(); len(f.Textures) <= listed && !slices.Contains(f.Textures, name) {
		f.Textures = append(f.Textures, name)
	}
	numbers := slices.Compact(slices.Sorted(slices.Values(append(f.Draws, s.draws.numbers...))))
	f.Draws = numbers[:min(len(numbers), listed+1)]
	f.Reads += s.draws.count
}

func (c *causes) findings() []Finding {
	var sure, warnings []Finding
	for _, f := range c.all {
		if !f.Warning {
			sure = append(sure, *f)
		}
	}
	for _, f := range c.all {
		repeats := func(s Finding) bool { return s.Name == f.Name && slices.Equal(s.Textures, f.Textures) }
		if f.Warning && !slices.ContainsFunc(sure, repeats) {
			warnings = append(warnings, *f)
		}
	}
	return append(append([]Finding{}, sure...), warnings...)
}

// some lists items, of which there may be more than were kept.
func some(items []string, most int) string {
	if len(items) > most {
		return strings.Join(items[:most], ", ") + " and more"
	}
	return strings.Join(items, ", ")
}

// String gives the finding in a few lines.
func (f Finding) String() string {
	var out strings.Builder
	line := func(label, text string) {
		if text != "" {
			fmt.Fprintf(&out, "  %s: %s\n", label, text)
		}
	}
	if f.Warning {
		out.WriteString("warning: ")
	}
	fmt.Fprintf(&out, "%s: %s\n", f.Name, f.Message)
	line("also", some(f.Textures[1:], listed-1))
	line("through", f.Sampler)
	line("draws", f.where())
	line("doubt", f.Doubt)
	line("fix", f.Fix)
	return out.String()
}

func (f Finding) where() string {
	var numbers, first []string
	for _, n := range f.Draws {
		numbers = append(numbers, strconv.Itoa(n))
	}
	if f.Call != 0 {
		first = append(first, fmt.Sprint("call ", f.Call))
	}
	if f.Marker != "" {
		first = append(first, `in "`+f.Marker+`"`)
	}
	switch {
	case first == nil:
		return some(numbers, listed)
	case len(numbers) == 1:
		return fmt.Sprintf("%s (%s)", numbers[0], strings.Join(first, ", "))
	}
	return fmt.Sprintf("%s (the first is %s)", some(numbers, listed), strings.Join(first, ", "))
}
