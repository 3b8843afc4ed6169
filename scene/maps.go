package scene

import (
	"context"
	"fmt"

	"github.com/regress/regress/internal/config"
	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/scene/internal/gltf"
	"github.com/regress/regress/texture"
)

// A mapBinder binds a model's textures. Each is held once, whichever materials and samplers read it.
type mapBinder struct {
	c       *Case
	binder  *binder
	uploads map[imageUse]*upload
	bound   map[binding]*sampler.Sampler
}

// An imageUse is an image as colour or as data, which have different mips.
type imageUse struct {
	image  *texture.Texture
	colour bool
}

type binding struct {
	imageUse
	state sampler.State
}

// An upload is a texture as the case has it, and the same with any mips that the device generates for it.
type upload struct {
	plain, mipped *texture.Texture
	name          string
	state         sampler.State // one that reads mips
}

// newMapBinder generates the mips that the parts need, for several textures at a time.
func newMapBinder(ctx context.Context, c *Case, b *binder, parts []gltf.Part) (*mapBinder, error) {
	maps := &mapBinder{c, b, map[imageUse]*upload{}, map[binding]*sampler.Sampler{}}
	var unmipped []*upload
	var sizes []int
	for _, part := range parts {
		for slot, m := range part.Material.Maps {
			if m == nil {
				continue
			}
			key := maps.binding(m, gltf.Slot(slot))
			u, err := maps.upload(ctx, key.imageUse)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", m.Name, err)
			}
			if u.mipped == nil && key.state.Mip != sampler.MipNone {
				u.mipped = u.plain // marks it as queued, until generateMips replaces it
				u.name, u.state = m.Name, key.state
				unmipped = append(unmipped, u)
				sizes = append(sizes, u.plain.Width*u.plain.Height)
			}
		}
	}
	return maps, parallel.Batches(sizes, gltf.TexelsAtOnce, func(i int) error { return unmipped[i].generateMips(b) })
}

func (b *mapBinder) binding(m *gltf.Map, slot gltf.Slot) binding {
	key := binding{imageUse{m.Texture, slot.IsColor()}, m.State}
	config.Overlay(&key.state, &b.c.Samplers.Material, b.c.Samplers.MaterialKeys)
	return key
}

func (b *mapBinder) upload(ctx context.Context, key imageUse) (_ *upload, err error) {
	if b.uploads[key] == nil {
		t := labelled(key.image, key.colour)
		if key.colour {
			if t, err = b.c.Texture.apply(ctx, t); err != nil {
				return nil, err
			}
		}
		b.uploads[key] = &upload{plain: t}
	}
	return b.uploads[key], nil
}

func (u *upload) generateMips(b *binder) error {
	plan, err := b.plan(u.plain, u.state)
	if err != nil {
		return fmt.Errorf("%s: %w", u.name, err)
	}
	u.mipped = plan.Texture
	return nil
}

func (b *mapBinder) bind(m *gltf.Map, slot gltf.Slot) (s *sampler.Sampler, err error) {
	if m == nil {
		return nil, nil
	}
	key := b.binding(m, slot)
	if b.bound[key] == nil {
		if slot != gltf.Specular { // which reads only alpha, and that is linear under any label
			b.binder.checkLabel(m.Texture, m.Name, slot.String(), key.colour)
		}
		b.bound[key], err = b.binder.upload(b.texture(key), key.state, 0)
	}
	return b.bound[key], err
}

func (b *mapBinder) texture(key binding) *texture.Texture {
	if key.state.Mip == sampler.MipNone {
		return b.uploads[key.imageUse].plain
	}
	return b.uploads[key.imageUse].mipped
}
