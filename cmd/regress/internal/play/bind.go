package play

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/regress/regress/cmd/regress/internal/amber"
	"github.com/regress/regress/shader"
	"github.com/regress/regress/texture"
)

func (p *player) bind(l *amber.Pipeline) (*shader.Bindings, error) {
	bindings := new(shader.Bindings)
	if l.PushConstants != nil {
		bindings.PushConstants(l.PushConstants.Data)
	}
	for _, b := range l.Bindings {
		slot := shader.At(b.Set, b.Number).Element(b.Element)
		if b.Sampler != nil {
			state, replaced := p.options.Samplers[b.Sampler.Name]
			if !replaced {
				state = b.Sampler.State
			}
			bindings.State(slot, state)
		}
		switch b.Usage {
		case amber.Block:
			bindings.Buffer(slot, b.Bytes())
		case amber.TexelBuffer:
			format, err := formatOf(b.Buffer)
			if err != nil {
				return nil, err
			}
			bindings.Texels(slot, format, b.Buffer.Data)
		case amber.SampledImage, amber.StorageImage:
			t, err := p.boundTexture(b)
			if err != nil {
				return nil, err
			}
			if isAttached(l, b.Buffer) && b.Usage == amber.SampledImage {
				t = copyOf(t) // as in Amber, the draw reads what was there before it
			}
			bindings.Texture(slot, t)
		}
	}
	return bindings, nil
}

// boundTexture returns an image from its base level on.
func (p *player) boundTexture(b amber.Binding) (*texture.Texture, error) {
	whole := p.options.Textures[b.Buffer.Name]
	if whole == nil {
		var err error
		if whole, err = textureOf(b.Buffer, p.allSamples(b.Buffer)); err != nil {
			return nil, err
		}
	}
	if b.Level >= len(whole.Levels) {
		return nil, fmt.Errorf("%s is bound from level %d, but has only %d", b.Buffer.Name, b.Level, len(whole.Levels))
	}
	t := *whole
	t.Width, t.Height, t.Depth = whole.Size(b.Level)
	t.Levels = whole.Levels[b.Level:]
	return &t, nil
}

func isAttached(l *amber.Pipeline, b *amber.Buffer) bool {
	return b == l.DepthStencil || slices.Contains(l.Resolves, b) ||
		slices.ContainsFunc(l.Colours, func(a amber.Attachment) bool { return a.Buffer == b })
}

func copyOf(t *texture.Texture) *texture.Texture {
	twin := *t
	twin.Levels = nil
	for _, level := range t.Levels {
		twin.Levels = append(twin.Levels, bytes.Clone(level))
	}
	return &twin
}

// ownStorageImages copies the replacements that a pipeline may write, since other scripts get them too.
func (p *player) ownStorageImages(l *amber.Pipeline) {
	for _, b := range l.Bindings {
		if b.Usage != amber.StorageImage {
			continue
		}
		if t := p.options.Textures[b.Buffer.Name]; t != nil {
			p.options.Textures[b.Buffer.Name] = copyOf(t)
		}
	}
}
