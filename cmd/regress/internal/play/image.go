package play

import (
	"bytes"
	"fmt"

	"github.com/regress/regress/cmd/regress/internal/amber"
	"github.com/regress/regress/internal/vkformat"
	"github.com/regress/regress/texture"
)

func formatOf(b *amber.Buffer) (texture.Format, error) {
	format, err := vkformat.Parse(b.Format())
	if err != nil {
		return format, &amber.Error{Line: b.Line, Err: err}
	}
	return format, nil
}

// depthPlanes are the formats of which a buffer holds all the depths and then all the stencil values,
// with the format of the depths alone.
var depthPlanes = map[texture.Layout]texture.Format{"d16s8": {Layout: "d16"}, "d32fs8": {Layout: "d32f"}}

// allSamples returns a buffer's bytes, with room for every sample. The buffer itself shows the first.
func (p *player) allSamples(b *amber.Buffer) []byte {
	if b.Samples == 1 {
		return b.Data
	}
	if p.samples[b] == nil {
		p.samples[b] = bytes.Repeat(b.Data, b.Samples)
		b.Data = p.samples[b][:len(b.Data)]
	}
	return p.samples[b]
}

// textureOf returns a view of a buffer, whose samples are layers.
func textureOf(b *amber.Buffer, data []byte) (*texture.Texture, error) {
	format, err := formatOf(b)
	if err != nil {
		return nil, err
	}
	if plane, ok := depthPlanes[format.Layout]; ok {
		format = plane
	}
	t := &texture.Texture{
		Format: format, Width: b.Width, Height: b.Height, Depth: b.Depth, Faces: 1, Layers: b.Samples,
		OneD: b.Dimensions == 1 && b.Height*b.Depth == 1,
	}
	for level := range min(b.Levels, t.FullChain()) {
		width, height, _ := t.Size(level)
		size := t.Surfaces(level) * format.Bytes(width, height)
		if size > len(data) {
			return nil, fmt.Errorf("%s has %d bytes, too few for an image of %d x %d: give it a WIDTH and a HEIGHT, "+
				"or make it an attachment", b.Name, len(b.Data), b.Width, b.Height)
		}
		t.Levels = append(t.Levels, data[:size])
	}
	if err := t.Check(); err != nil {
		return nil, fmt.Errorf("%s: %w", b.Name, err)
	}
	return t, nil
}

// Picture returns the first level and sample of one of a script's images.
func Picture(script *amber.Script, name string) (*texture.Texture, error) {
	found, err := find("image", script.Buffers, name)
	if err != nil {
		return nil, err
	}
	b := *found
	b.Levels, b.Samples = 1, 1
	return textureOf(&b, b.Data)
}
