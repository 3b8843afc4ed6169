package shader

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/shader/internal/host"
	"github.com/regress/regress/shader/internal/lower"
	"github.com/regress/regress/texture"
)

// A Slot says which of a shader's resources is meant.
type Slot struct {
	name                  string
	set, binding, element int
}

// At returns a slot by its numbers. One that the shader does not declare is passed over.
func At(set, binding int) Slot { return Slot{set: set, binding: binding} }

// Named returns a slot by the name of its variable or its block, with an index such as [2] if it is an array's.
// A name that the shader does not declare is an error.
func Named(name string) Slot {
	array, index, _ := strings.Cut(name, "[")
	element, err := strconv.Atoi(strings.TrimSuffix(index, "]"))
	if err != nil {
		return Slot{name: name}
	}
	return Slot{name: array, element: element}
}

// Element returns one of an array of resources.
func (s Slot) Element(index int) Slot {
	s.element = index
	return s
}

func (s Slot) matches(r *lower.Resource) bool {
	if s.name != "" {
		return s.name == r.Name || s.name == r.Type.Name
	}
	return r.Role != lower.LooseUniform && r.Role != lower.PushConstants && s.set == r.Set && s.binding == r.Binding
}

// Bindings are what shaders read and write. The zero value binds nothing, and what comes later replaces what came
// earlier. A resource that is not bound is an error only once a shader uses it.
//
// Buffers and textures are not copied. Only shaders may change them while a draw is in use, and then not those
// that it has as uniforms or samples.
type Bindings struct {
	resources  []binding
	uniforms   []uniform
	attributes []attributeBinding
	push       []byte
}

type binding struct {
	Slot
	roles []lower.Role // that it can serve
	fill  func(*host.Slot)
}

// Clone returns bindings that can be added to apart from b.
func (b *Bindings) Clone() *Bindings {
	return &Bindings{slices.Clone(b.resources), slices.Clone(b.uniforms), slices.Clone(b.attributes), b.push}
}

func (b *Bindings) add(slot Slot, fill func(*host.Slot), roles ...lower.Role) {
	b.resources = append(b.resources, binding{slot, roles, fill})
}

// Buffer binds a uniform or a storage buffer.
func (b *Bindings) Buffer(slot Slot, data []byte) {
	b.add(slot, func(s *host.Slot) { s.Bytes = data }, lower.UniformBlock, lower.StorageBuffer)
}

// PushConstants sets them all.
func (b *Bindings) PushConstants(data []byte) { b.push = data }

// Texture binds a texture to be sampled, or a storage image, which is its first level. The samples of a
// multisampled image are its layers.
func (b *Bindings) Texture(slot Slot, t *texture.Texture) {
	b.add(slot, func(s *host.Slot) { s.Texture, s.Sampler = t, nil }, lower.Texture, lower.Combined, lower.StorageImage)
}

// Texels binds a texel buffer.
func (b *Bindings) Texels(slot Slot, format texture.Format, data []byte) {
	t := &texture.Texture{Format: format, Height: 1, Depth: 1, Faces: 1, Layers: 1, Levels: [][]byte{data}}
	if codec, err := format.Codec(); err == nil {
		t.Width = len(data) / codec.Size
	}
	b.add(slot, func(s *host.Slot) { s.Texture = t }, lower.StorageImage)
}

// State binds a sampler's state. For a combined image and sampler, give a Texture at the same slot.
func (b *Bindings) State(slot Slot, state sampler.State) {
	b.add(slot, func(s *host.Slot) { s.State = &state }, lower.SamplerState, lower.Combined)
}

// Sampler binds a texture that already has its state. That is then used whichever sampler the shader names.
func (b *Bindings) Sampler(slot Slot, bound *sampler.Sampler) {
	b.add(slot, func(s *host.Slot) { s.Sampler = bound }, lower.Texture, lower.Combined)
}

var roleNames = enum.Names[lower.Role]{
	"a uniform block", "a uniform", "the push constants", "a storage buffer",
	"a texture", "a sampler", "a combined texture and sampler", "a storage image or a texel buffer",
}

func label(r *lower.Resource) string {
	switch {
	case r.Name != "":
		return r.Name
	case r.Type.Name != "":
		return r.Type.Name
	case r.Role == lower.PushConstants:
		return roleNames.Name(r.Role)
	}
	return fmt.Sprintf("set %d, binding %d", r.Set, r.Binding)
}

// resolve gives each resource of some stages what is bound to it.
func (b *Bindings) resolve(options *Options, resources []lower.Resource) (*host.Resources, error) {
	if b == nil {
		b = new(Bindings)
	}
	bound := &host.Resources{Profile: options.Profile, Mutable: options.Dialect == OpenGL}
	for i := range resources {
		r := &resources[i]
		for element := range r.Count {
			slot := host.Slot{Name: label(r)}
			if r.Count > 1 {
				slot.Name = fmt.Sprintf("%s[%d]", slot.Name, element)
			}
			if r.Role == lower.PushConstants && b.push != nil {
				slot.Bytes, slot.Bound = b.push, true
			}
			bound.Slots = append(bound.Slots, slot)
		}
	}
	for _, binding := range b.resources {
		if err := binding.apply(bound.Slots, resources); err != nil {
			return nil, err
		}
	}
	return bound, b.setUniforms(bound.Slots, resources)
}

func (b *binding) apply(slots []host.Slot, resources []lower.Resource) error {
	found := b.name == ""
	for i := range resources {
		r := &resources[i]
		if !b.matches(r) {
			continue
		}
		found = true
		fits := slices.Contains(b.roles, r.Role) && b.element >= 0 && b.element < r.Count
		if !fits && b.name != "" {
			return fmt.Errorf("%s is %s with %d elements, which does not fit what is bound to it",
				b.name, roleNames.Name(r.Role), r.Count)
		}
		if fits {
			if err := b.put(&slots[r.FirstSlot+b.element], r.Role); err != nil {
				return fmt.Errorf("%s: %w", label(r), err)
			}
		}
	}
	if !found {
		var names []string
		for i := range resources {
			names = append(names, label(&resources[i]))
		}
		return unknownName(b.name, "resource", names)
	}
	return nil
}

func (b *binding) put(slot *host.Slot, role lower.Role) (err error) {
	b.fill(slot)
	t := slot.Texture
	slot.Bound = t != nil || slot.Sampler != nil || role != lower.Texture && role != lower.Combined
	if role == lower.StorageImage && t != nil && len(t.Levels) > 0 {
		slot.Bytes = t.Levels[0]
		slot.Codec, err = t.Format.Codec()
	}
	return err
}

func unknownName(name, what string, names []string) error {
	if len(names) == 0 {
		return fmt.Errorf("the shaders have no %s, so none named %s", what, enum.Quote(name))
	}
	nearest := enum.Nearest(names, name)
	return fmt.Errorf("the shaders have no %s named %s; the nearest is %s", what, enum.Quote(name), nearest)
}
