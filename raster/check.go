package raster

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// within is nil if a number is in its range.
func within(what string, n, least, most int) error {
	if n < least || n > most {
		return fmt.Errorf("%s is %d, where %d to %d is allowed", what, n, least, most)
	}
	return nil
}

// known is nil if each value is one of its type's constants.
func known[T ~uint8](last T, values ...T) error {
	if greatest := slices.Max(values); greatest > last {
		return fmt.Errorf("%d is not a %T", greatest, last)
	}
	return nil
}

func (d *Draw) checkPiped() error {
	if d.Mesh == nil || d.Vertex == nil {
		return errors.New("it needs a mesh and a vertex shader")
	}
	p := d.Pipeline
	if d.Fragment == nil && (p.Discards || p.WritesDepth || p.WritesSampleMask) {
		return errors.New("its Pipeline says what the fragment shader does, but it has none")
	}
	return cmp.Or(p.check(), d.Mesh.check(p.FirstInstance, max(p.Instances, 1)), p.checkInstance(d.Mesh.Count))
}

func (p *Pipeline) check() error {
	err := cmp.Or(
		within("the number of instances", p.Instances, 0, MaxVertices),
		within("the first instance", p.FirstInstance, 0, math.MaxInt32-MaxVertices),
		within("the number of varyings", len(p.Varyings), 0, MaxVaryings),
		within("the number of clip distances", p.ClipDistances, 0, MaxClipDistances),
		within("the number of outputs", p.Outputs, 0, MaxOutputs),
		known(PointList, p.Topology),
		known(PolygonPoint, p.PolygonMode),
		known(Always, p.Depth.Compare, p.Stencil.Front.Compare, p.Stencil.Back.Compare),
		p.Stencil.Front.check(),
		p.Stencil.Back.check(),
		p.Viewport.check(),
	)
	if bias := p.Depth.Bias; !vec.Finite(bias.Constant) || !vec.Finite(bias.Slope) {
		return fmt.Errorf("a depth bias of %g and %g for the slope is not finite", bias.Constant, bias.Slope)
	}
	if !(p.LineWidth >= 0 && p.LineWidth <= MaxPointSize) {
		return fmt.Errorf("the line width is %g, where up to %d is allowed", p.LineWidth, MaxPointSize)
	}
	for _, how := range p.Varyings {
		err = cmp.Or(err, known(Linear|Flat|Centroid|AtSample, how))
	}
	for _, t := range p.Targets {
		if t.Blend != nil {
			err = cmp.Or(err, t.Blend.check(p.Outputs))
		}
	}
	return err
}

// checkInstance limits the vertices of one instance, which are all held at once.
func (p *Pipeline) checkInstance(vertices int) error {
	if most := maxInstanceWords / (len(p.Varyings) + vertexOverhead); vertices > most {
		return fmt.Errorf("%d vertices in one instance, where %d varyings allow %d", vertices, len(p.Varyings), most)
	}
	return nil
}

func (f *StencilFace) check() error { return known(StencilDecrementWrap, f.Fail, f.DepthFail, f.Pass) }

func (b *Blend) check(outputs int) error {
	err := cmp.Or(
		known(FactorOneMinusSrc1Alpha, b.Color.Src, b.Color.Dst, b.Alpha.Src, b.Alpha.Dst),
		known(BlendMax, b.Color.Op, b.Alpha.Op),
	)
	if err == nil && b.dualSource() && outputs < 2 {
		return errors.New("a blend factor takes a second source, but there is only one output")
	}
	return err
}

func (v Viewport) check() error {
	near := func(x float32) bool { return vec.Abs(x) <= MaxSize }
	switch {
	case v == Viewport{}:
		return nil
	case !(v.Width > 0) || v.Height == 0 || !near(v.X) || !near(v.Y) || !near(v.X+v.Width) || !near(v.Y+v.Height):
		return fmt.Errorf("a viewport of %g x %g at (%g, %g) is empty, or reaches past %d",
			v.Width, v.Height, v.X, v.Y, MaxSize)
	case !(min(v.MinDepth, v.MaxDepth) >= 0 && max(v.MinDepth, v.MaxDepth) <= 1):
		return fmt.Errorf("the viewport's depths, %g to %g, are not within 0 to 1", v.MinDepth, v.MaxDepth)
	}
	return nil
}

func (m *Mesh) check(firstInstance, instances int) error {
	count := m.Count
	if m.Indices != nil {
		count = len(m.Indices)
	}
	if err := cmp.Or(
		within("the number of attributes", len(m.Attributes)+len(m.PerInstance), 0, MaxVaryings),
		within("the first vertex", m.First, 0, math.MaxInt32-MaxVertices),
		within("the number of vertices", count, 0, MaxVertices),
		m.checkLengths(),
	); err != nil {
		return err
	}
	switch {
	case m.Indices != nil && m.Count != 0:
		return errors.New("the mesh has both Indices and a Count")
	case int64(count)*int64(instances) > MaxVertices:
		return fmt.Errorf("%d vertices in each of %d instances are over the limit of %d", count, instances, MaxVertices)
	case m.Count > 0 && len(m.Attributes) > 0 && m.First+m.Count > len(m.Attributes[0]):
		return fmt.Errorf("vertex %d is past the mesh's %d", m.First+m.Count-1, len(m.Attributes[0]))
	}
	for i, attribute := range m.PerInstance {
		if last := firstInstance + instances - 1; last >= len(attribute) {
			return fmt.Errorf("instance %d is past the %d values of per-instance attribute %d", last, len(attribute), i)
		}
	}
	return nil
}

func (m *Mesh) checkLengths() error {
	for i, attribute := range m.Attributes {
		if count := len(m.Attributes[0]); len(attribute) != count {
			return fmt.Errorf("attribute %d has %d vertices, but attribute 0 has %d", i, len(attribute), count)
		}
	}
	return nil
}

func (t *Target) checkAttachments() error {
	switch {
	case t.Output != nil || t.Picture != nil:
		return errors.New("the target has attachments, and an Output or a Picture too")
	case t.Samples < 0 || t.Samples >= len(sampleLocations) || sampleLocations[max(t.Samples, 1)] == nil:
		return fmt.Errorf("%d samples a pixel: attachments may have 1, 2, 4 or 8", t.Samples)
	case len(t.Colors) > MaxOutputs:
		return within("the number of colour attachments", len(t.Colors), 0, MaxOutputs)
	}
	for i := range t.Colors {
		if a := &t.Colors[i]; len(a.Surfaces) > 0 || a.Resolve != nil {
			if err := a.check(t, false); err != nil {
				return fmt.Errorf("colour attachment %d: %w", i, err)
			}
		}
	}
	if t.DepthStencil != nil {
		if err := t.DepthStencil.check(t, true); err != nil {
			return fmt.Errorf("the depth and stencil attachment: %w", err)
		}
	}
	return nil
}

func (a *Attachment) check(t *Target, forDepth bool) error {
	if len(a.Surfaces) != max(t.Samples, 1) {
		return fmt.Errorf("it has %d surfaces for %d samples", len(a.Surfaces), max(t.Samples, 1))
	}
	format := a.Surfaces[0].Format
	if _, err := format.Codec(); err != nil {
		return err
	}
	if forDepth != (format.HasDepth() || format.HasStencil()) {
		return fmt.Errorf("it cannot have the format %v", format)
	}
	surfaces := a.Surfaces
	if a.Resolve != nil {
		surfaces = append(slices.Clip(surfaces), *a.Resolve)
	}
	for _, s := range surfaces {
		switch {
		case s.Format != format:
			return fmt.Errorf("its surfaces are in both %v and %v", format, s.Format)
		case s.Width < t.Width || s.Height < t.Height || max(s.Width, s.Height) > texture.MaxSize:
			return fmt.Errorf("a surface of %d x %d does not fit %d x %d pixels", s.Width, s.Height, t.Width, t.Height)
		case len(s.Data) < format.Bytes(s.Width, s.Height):
			return fmt.Errorf("a surface has %d bytes, not %d", len(s.Data), format.Bytes(s.Width, s.Height))
		}
	}
	return nil
}
