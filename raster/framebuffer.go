package raster

import (
	"image"
	"slices"

	"github.com/regress/regress/raster/internal/stored"
	"github.com/regress/regress/texture"
)

func (t *Target) attached() bool { return len(t.Colors) > 0 || t.DepthStencil != nil }

// A framebuffer is what a frame knows of its attachments, which have been checked.
type framebuffer struct {
	codecs     [MaxOutputs]texture.Codec
	depthCodec texture.Codec
	depth      stored.DepthFormat
}

func newFramebuffer(t *Target) (b framebuffer) {
	if !t.attached() {
		b.depth = stored.DepthFormat{HasDepth: true, HasStencil: true}
	}
	for i, a := range t.Colors {
		if len(a.Surfaces) > 0 {
			b.codecs[i], _ = a.Surfaces[0].Format.Codec()
		}
	}
	if a := t.DepthStencil; a != nil {
		b.depthCodec, _ = a.Surfaces[0].Format.Codec()
		b.depth = stored.NewDepthFormat(a.Surfaces[0].Format, b.depthCodec)
	}
	return b
}

// changesColour reports whether any draw writes to an attachment. One that none does may be sampled meanwhile.
func (f *frame) changesColour(attachment int) bool {
	return slices.ContainsFunc(f.plans, func(p plan) bool {
		return slices.ContainsFunc(p.outputs, func(out output) bool { return out.index == attachment })
	})
}

// changesDepth is changesColour for depth and stencil.
func (f *frame) changesDepth() bool {
	return slices.ContainsFunc(f.plans, func(p plan) bool {
		return p.Depth.Write || p.stencilled() && p.Stencil.Front.WriteMask|p.Stencil.Back.WriteMask != 0
	})
}

func (t *tile) area() image.Rectangle {
	return image.Rectangle{t.corner, t.corner.Add(image.Pt(t.width, t.height))}
}

// load starts the tile from the attachments' surfaces, or from their clear values.
func (e *backEnd) load(r *round) {
	f, drawn := e.frame, e.triangles > 0
	for i, a := range f.Colors {
		colours := &e.attachments[i]
		for s := range a.Surfaces {
			if s == 0 {
				colours.Reset(a.Surfaces[0].Format, f.codecs[i], f.Samples)
			}
			if r.clears(&a) {
				colours.Fill(s, *a.Clear)
			} else if drawn && r.changesColour[i] {
				colours.Load(s, &a.Surfaces[s], e.area())
			}
		}
	}
	if f.DepthStencil == nil {
		return
	}
	for s := range f.Samples {
		if a := f.DepthStencil; r.clears(a) {
			f.depth.Fill(e.depthPlane(uint8(s)), &e.stencils[s], *a.Clear)
		} else if drawn {
			f.depth.Load(e.depthPlane(uint8(s)), &e.stencils[s], &a.Surfaces[s], e.area())
		}
	}
}

// store is the reverse of load, and resolves after the last round.
func (e *backEnd) store(r *round) {
	f, drawn := e.frame, e.triangles > 0
	for i, a := range f.Colors {
		for s := range a.Surfaces {
			if r.clears(&a) || drawn && r.changesColour[i] {
				e.attachments[i].Save(s, &a.Surfaces[s], e.area())
			}
		}
		if r.last && a.Resolve != nil {
			stored.Resolve(a.Resolve, a.Surfaces, f.codecs[i], e.area())
		}
	}
	if a := f.DepthStencil; a != nil {
		for s := range a.Surfaces {
			if r.clears(a) || drawn && r.changesDepth {
				f.depth.Save(e.depthPlane(uint8(s)), &e.stencils[s], &a.Surfaces[s], e.area())
			}
		}
		if r.last && a.Resolve != nil {
			stored.Resolve(a.Resolve, a.Surfaces, f.depthCodec, e.area())
		}
	}
}
