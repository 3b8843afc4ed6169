// Package diff lists what changed in textures, views, samplers and targets between two captures.
package diff

import (
	"fmt"
	"slices"

	"github.com/regress/regress/cmd/regress/internal/frame"
	"github.com/regress/regress/sampler"
)

// An Inventory watches draws, and keeps each distinct use and target. The zero value is ready to use.
type Inventory struct {
	entries []entry
	seen    map[entry]bool
	Full    bool // there were more than it keeps
}

const maxEntries = 1 << 16

// An entry is a use or a target, with nothing that differs from run to run.
type entry struct {
	label, uniform, slot string
	target               bool

	storage frame.Storage
	shape   frame.Shape
	format  frame.Format
	levels  frame.Levels // of the view
	empty   frame.Levels
	state   sampler.State
	paired  bool
	encodes bool
	curves  frame.Curves
}

// Watch looks at a draw.
func (in *Inventory) Watch(d *frame.Draw) {
	for i := range d.Uses {
		u := &d.Uses[i]
		e := entryOf(u.View, u.Slot)
		e.uniform, e.state, e.paired = u.Uniform, u.State, !u.Unpaired
		e.levels, e.empty = u.Range(), u.Range()&u.View.Image.Empty()
		in.add(e)
	}
	for _, t := range d.Targets {
		e := entryOf(t.View, t.Slot)
		e.target, e.encodes, e.levels = true, t.Encodes, frame.Level(t.View.First)
		if t.View.Format.Class != frame.Depth {
			e.curves = d.Curves
		}
		in.add(e)
	}
}

func entryOf(v frame.View, slot string) entry {
	e := entry{label: v.Image.Label, slot: slot, storage: v.Image.Storage, shape: v.Shape, format: v.Format}
	if v.Image.Window {
		e.label = v.Image.ID
	}
	return e
}

func (in *Inventory) add(e entry) {
	switch {
	case in.seen[e]:
	case len(in.entries) >= maxEntries:
		in.Full = true
	default:
		if in.seen == nil {
			in.seen = map[entry]bool{}
		}
		in.seen[e] = true
		in.entries = append(in.entries, e)
	}
}

// A property is one thing that is compared. Its value is empty where it does not apply, or is not known.
type property struct {
	name  string
	value func(entry) string
}

func when[T any](applies bool, value T) string {
	if !applies {
		return ""
	}
	return fmt.Sprint(value)
}

func yesOrNo(b bool) string {
	if b {
		return "yes"
	}
	return "no"
}

func ofSampler[T any](name string, get func(sampler.State) T) property {
	return property{name, func(e entry) string { return when(e.paired, get(e.state)) }}
}

var properties = []property{
	{"shape", func(e entry) string { return when(!e.target, e.shape) }},
	{"format", func(e entry) string { return e.format.Name }},
	{"size", func(e entry) string {
		size := fmt.Sprintf("%d x %d", e.storage.Width, e.storage.Height)
		return when(e.storage.Width > 0, size+when(e.storage.Depth > 1, fmt.Sprint(" x ", e.storage.Depth)))
	}},
	{"levels", func(e entry) string { return when(!e.storage.Assumed, e.storage.Levels) }},
	{"levels in view", func(e entry) string { return when(!e.target && !e.storage.Assumed, e.levels) }},
	{"max level", func(e entry) string { return when(!e.target && e.storage.Assumed, e.state.MaxLevel) }},
	{"level drawn", func(e entry) string { return when(e.target, e.levels) }},
	{"empty levels", func(e entry) string { return when(!e.target, e.empty) }},
	{"sRGB decoding", func(e entry) string { return when(!e.target && e.format.Name != "", yesOrNo(e.format.SRGB)) }},
	{"sRGB encoding", func(e entry) string { return when(e.target, yesOrNo(e.encodes)) }},
	{"sRGB encoding in the shader", func(e entry) string {
		return when(e.curves != 0, yesOrNo(e.curves&frame.Encodes != 0))
	}},
	ofSampler("min filter", func(s sampler.State) sampler.Filter { return s.Min }),
	ofSampler("mag filter", func(s sampler.State) sampler.Filter { return s.Mag }),
	ofSampler("mip filter", func(s sampler.State) sampler.MipFilter { return s.Mip }),
	ofSampler("address u", func(s sampler.State) sampler.Address { return s.AddressU }),
	ofSampler("address v", func(s sampler.State) sampler.Address { return s.AddressV }),
	ofSampler("address w", func(s sampler.State) sampler.Address { return s.AddressW }),
	ofSampler("border", func(s sampler.State) string {
		modes := [...]sampler.Address{s.AddressU, s.AddressV, s.AddressW}
		return when(slices.Contains(modes[:], sampler.Border), s.Border)
	}),
	ofSampler("seamless", func(s sampler.State) string { return yesOrNo(s.Seamless == sampler.Seamless) }),
	ofSampler("LOD bias", func(s sampler.State) float32 { return s.Bias }),
	ofSampler("min LOD", func(s sampler.State) float32 { return s.MinLOD }),
	ofSampler("max LOD", func(s sampler.State) sampler.Limit { return s.MaxLOD }),
	ofSampler("anisotropy", func(s sampler.State) float32 { return max(s.MaxAnisotropy, 1) }),
	ofSampler("comparison", func(s sampler.State) sampler.Comparison { return s.Comparison }),
	ofSampler("reduction", func(s sampler.State) sampler.Reduction { return s.Reduction }),
	ofSampler("unnormalized", func(s sampler.State) string { return yesOrNo(s.Unnormalized) }),
}
