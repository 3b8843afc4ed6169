package host

import (
	"fmt"
	"sync"

	"github.com/regress/regress/sampler"
	"github.com/regress/regress/texture"
)

// SharedHandle stands for the workgroup's memory where a buffer's handle is wanted.
const SharedHandle = -1

// Resources are what a draw has bound. A handle is an index of their slots. They are safe for concurrent use.
type Resources struct {
	Slots   []Slot
	Profile sampler.Profile
	// Mutable is for OpenGL, where a texture can lack levels. Elsewhere it has just its own, on any profile.
	Mutable bool

	pairs sync.Map // from the handles of a texture and a state to a function that binds them, once
}

// A Slot is one element of a resource.
type Slot struct {
	Name    string // for messages
	Bound   bool
	Bytes   []byte           // of a buffer, or the texels of a storage image
	Texture *texture.Texture // for a storage image, only its shape and format count
	Codec   texture.Codec    // of a storage image
	State   *sampler.State
	Sampler *sampler.Sampler // if it is set, it takes the place of the texture and of any state
}

var unbound Slot

func (h *Host) slot(handle int32) *Slot {
	if handle < 0 || int(handle) >= len(h.Slots) {
		return &unbound
	}
	s := &h.Slots[handle]
	if !s.Bound {
		h.Fail(fmt.Errorf("it uses %s, to which nothing is bound", s.Name))
	}
	return s
}

// NoSampler is the handle for a fetch or a query.
const NoSampler = -1

// sampler returns nil after a failure.
func (h *Host) sampler(image, state int32) *sampler.Sampler {
	slot := h.slot(image)
	if slot.Sampler != nil || slot.Texture == nil {
		return slot.Sampler
	}
	key := [2]int32{image, state}
	bind, made := h.pairs.Load(key)
	if !made {
		settings := sampler.State{Min: sampler.Nearest, Mag: sampler.Nearest, Mip: sampler.MipNearest}
		if state != NoSampler {
			if h.slot(state).State == nil {
				h.Fail(fmt.Errorf("it samples %s, but no sampler is bound for that", slot.Name))
				return nil
			}
			settings = *h.slot(state).State
		}
		if settings.MaxLevel == (sampler.Limit{}) && (state == NoSampler || !h.Mutable) {
			settings.MaxLevel = sampler.AtMost(float32(len(slot.Texture.Levels) - 1))
		}
		profile := h.Profile
		bind, _ = h.pairs.LoadOrStore(key, sync.OnceValues(func() (*sampler.Sampler, error) {
			return sampler.Bind(slot.Texture, settings, profile)
		}))
	}
	s, err := bind.(func() (*sampler.Sampler, error))()
	if err != nil {
		h.Fail(fmt.Errorf("%s: %w", slot.Name, err))
	}
	return s
}
