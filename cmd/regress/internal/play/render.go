package play

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/regress/regress/raster"
	"github.com/regress/regress/texture"
)

// render draws on a pipeline's attachments. With no draws, it clears them.
func (p *player) render(ctx context.Context, l *pipeline, draws []raster.Draw) error {
	target := raster.Target{Width: l.Width, Height: l.Height, Samples: l.Samples()}
	if err := p.attachColours(&target, l); err != nil {
		return err
	}
	if l.DepthStencil != nil {
		keep, err := p.attachDepth(&target, l)
		if err != nil {
			return err
		}
		defer keep()
	}
	if draws == nil {
		l.setClears(&target)
	}
	p.LastDrawn = l.Colours[0].Buffer
	if len(l.Resolves) > 0 {
		p.LastDrawn = l.Resolves[0]
	}
	return p.renderer.Render(ctx, target, draws)
}

// setClears gives an integer format the floats' bits, as Amber does.
func (l *pipeline) setClears(target *raster.Target) {
	var colour [4]uint32
	for c, value := range l.clearColour {
		colour[c] = math.Float32bits(value)
	}
	for i := range target.Colors {
		target.Colors[i].Clear = &colour
	}
	if target.DepthStencil != nil {
		target.DepthStencil.Clear = &[4]uint32{math.Float32bits(l.clearDepth), uint32(l.clearStencil)}
	}
}

// surfaces cuts bytes into one surface for each sample.
func (l *pipeline) surfaces(format texture.Format, data []byte, samples int) []texture.Surface {
	var all []texture.Surface
	for sample := range slices.Chunk(data, format.Bytes(l.Width, l.Height)) {
		all = append(all, texture.Surface{Format: format, Width: l.Width, Height: l.Height, Data: sample})
	}
	return all[:min(samples, len(all))]
}

func (p *player) attachColours(target *raster.Target, l *pipeline) error {
	for i, colour := range l.Colours {
		b := colour.Buffer
		if b.Samples != target.Samples {
			return fmt.Errorf("%s has %d samples, but another colour has %d", b.Name, b.Samples, target.Samples)
		}
		a := raster.Attachment{Surfaces: l.surfaces(l.formats[i], p.allSamples(b), b.Samples)}
		if i < len(l.Resolves) {
			format, err := formatOf(l.Resolves[i])
			if err != nil {
				return err
			}
			a.Resolve = &l.surfaces(format, l.Resolves[i].Data, 1)[0]
		}
		target.Colors = append(target.Colors, a)
	}
	return nil
}

// attachDepth returns a function that puts the results back in the buffer.
func (p *player) attachDepth(target *raster.Target, l *pipeline) (keep func(), err error) {
	b := l.DepthStencil
	format, err := formatOf(b)
	if err != nil {
		return nil, err
	}
	data := p.allSamples(b)
	keep = func() {}
	if plane, ok := depthPlanes[format.Layout]; ok {
		planar := data
		data = make([]byte, b.Samples*format.Bytes(l.Width, l.Height))
		pairPlanes(planar, data, plane, func(stored, drawn []byte) { copy(drawn, stored) })
		keep = func() { pairPlanes(planar, data, plane, func(stored, drawn []byte) { copy(stored, drawn) }) }
	}
	target.DepthStencil = &raster.Attachment{Surfaces: l.surfaces(format, data, target.Samples)}
	return keep, nil
}

// pairPlanes visits each depth and each stencil value, in its plane and in its texel.
func pairPlanes(planar, texels []byte, plane texture.Format, visit func(stored, drawn []byte)) {
	depthSize := plane.Bytes(1, 1)
	count := len(planar) / (depthSize + 1)
	depths, stencils := planar[:count*depthSize], planar[count*depthSize:]
	for i := range count {
		texel := texels[2*depthSize*i:]
		visit(depths[i*depthSize:][:depthSize], texel[:depthSize])
		visit(stencils[i:i+1], texel[depthSize:depthSize+1])
	}
}
