package vulkan

import (
	"fmt"
	"maps"
	"slices"

	"github.com/regress/regress/cmd/regress/internal/frame"
	"github.com/regress/regress/cmd/regress/internal/frame/call"
	"github.com/regress/regress/cmd/regress/internal/frame/spirv"
	"github.com/regress/regress/sampler"
)

func recordDraw(point bindPoint) handler {
	return func(t *Tracker, c *call.Call) {
		number := c.Number
		t.record(c, func(e *execution) {
			t.draw = frame.Draw{
				Call: number, Marker: at(e.labels, len(e.labels)-1), API: sampler.Vulkan,
				Uses: t.draw.Uses[:0], Targets: t.draw.Targets[:0],
			}
			if point == graphics {
				t.draw.Targets = append(t.draw.Targets, e.targets...)
			}
			t.addUses(&e.bound[point])
			t.recorder.Draw(&t.draw)
		})
	}
}

func (t *Tracker) addUses(b *bound) {
	if b.pipeline == nil {
		return
	}
	if b.pipeline.unseen != [stages]bool{} {
		t.recorder.Skip("shaders whose code is missing, so that every texture that is bound counts as sampled")
		t.addAllBound(b)
		return
	}
	for s, shader := range b.pipeline.shaders {
		if shader == nil {
			continue
		}
		if stage(s) == fragmentStage || stage(s) == computeStage {
			t.draw.Curves = shader.Curves
		}
		for _, read := range shader.Reads {
			t.addRead(b, read)
		}
		for _, place := range shader.Stores {
			t.addStores(b, place)
		}
	}
}

// fewElements is the most that an array is taken to have if a shader reads it all, and does not choose from a heap.
const fewElements = 16

// A filled is a descriptor that has a view, and the use that it starts.
type filled struct {
	frame.Use
	sampler *frame.Sampler
}

// filled returns the descriptors that a place may mean. A large array is given to a pipeline once for each change.
func (b *bound) filled(place spirv.Place) (found []filled) {
	s := at(b.sets[:], place.Set)
	if s == nil {
		return nil
	}
	elements, count := []int{place.Element}, s.binding(place.Binding).count
	heap := place.Element == spirv.AnyElement && count > fewElements
	if heap {
		key := listing{b.pipeline, place.Binding}
		if s.listed[key] {
			return nil
		}
		if s.listed == nil {
			s.listed = map[listing]bool{}
		}
		s.listed[key] = true
	}
	if place.Element == spirv.AnyElement {
		elements = slices.Sorted(maps.Keys(s.held[place.Binding]))
	}
	for _, element := range elements {
		d := s.get(cursor{place.Binding, element})
		if d.view == nil || d.view.Last() < d.view.First {
			continue
		}
		use := frame.Use{Slot: fmt.Sprintf("set %d, binding %d", place.Set, place.Binding), View: *d.view}
		if count > 1 {
			use.Slot += fmt.Sprintf("[%d]", element)
		}
		if heap {
			use.Doubt = "the shader picks from a large array, so it may not read this element"
		}
		found = append(found, filled{use, d.sampler})
	}
	return found
}

func (t *Tracker) addRead(b *bound, read spirv.Read) {
	for _, f := range b.filled(read.Image) {
		f.Uniform, f.Lookups = read.Name, read.Lookups
		samplers := []*frame.Sampler{f.sampler}
		if read.Image != read.Sampler {
			samplers = b.samplers(read.Sampler)
		}
		if len(samplers) != 1 {
			t.draw.Guess(f.Use, nil, samplers)
			continue
		}
		if samplers[0] == nil && read.Lookups.Filters() {
			t.recorder.Skip("samplers that the capture does not hold")
		}
		t.draw.Uses = append(t.draw.Uses, f.With(samplers[0]))
	}
}

// samplers returns the first few samplers that a place may mean.
func (b *bound) samplers(place spirv.Place) (samplers []*frame.Sampler) {
	s := at(b.sets[:], place.Set)
	if s == nil {
		return nil
	}
	if place.Element != spirv.AnyElement {
		return []*frame.Sampler{s.get(cursor{place.Binding, place.Element}).sampler}
	}
	for element := range min(s.binding(place.Binding).count, 4*fewElements) {
		samplers = append(samplers, s.get(cursor{place.Binding, element}).sampler)
	}
	return samplers
}

func (t *Tracker) addStores(b *bound, place spirv.Place) {
	for _, f := range b.filled(place) {
		t.draw.Targets = append(t.draw.Targets, frame.Target{Slot: f.Slot, View: f.View, Storage: true})
	}
}

// addAllBound takes every descriptor in the pipeline's layout as read.
func (t *Tracker) addAllBound(b *bound) {
	var images []frame.Use
	var samplers []*frame.Sampler
	for n, layout := range b.pipeline.layouts {
		if layout == nil {
			continue
		}
		for _, declared := range layout.bindings {
			place := spirv.Place{Set: n, Binding: declared.number, Element: spirv.AnyElement}
			switch declared.kind {
			case combined:
				t.addRead(b, spirv.Read{Image: place, Sampler: place})
			case storageImage:
				t.addStores(b, place)
			case samplerOnly:
				samplers = append(samplers, b.samplers(place)...)
			case sampledImage:
				for _, f := range b.filled(place) {
					images = append(images, f.Use)
				}
			}
		}
	}
	for i, use := range images {
		var likely *frame.Sampler
		if len(samplers) == len(images) {
			likely = samplers[i]
		}
		t.draw.Guess(use, likely, samplers)
	}
}
