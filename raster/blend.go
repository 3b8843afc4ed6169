package raster

import (
	"github.com/regress/regress/span"
)

// writeOutputs takes the shader's colours into their attachments.
func (e *backEnd) writeOutputs() {
	samples := uint8(len(e.samples))
	if !e.frame.attached() {
		samples = e.distinctColours()
	}
	for i := range e.plan.outputs {
		out := &e.plan.outputs[i]
		if out.TargetState != (TargetState{}) {
			e.mix(out, samples)
			continue
		}
		for s := range samples {
			e.write(out.index, &e.outputs[out.index], e.first+s)
		}
	}
}

func (e *backEnd) read(attachment int, dst *span.Vec4, sample uint8) {
	if e.frame.attached() {
		e.attachments[attachment].Read(dst, &e.Batch, sample)
	} else {
		e.Load(dst, &e.planes[sample].colour)
	}
}

func (e *backEnd) write(attachment int, src *span.Vec4, sample uint8) {
	switch {
	case e.frame.attached():
		e.attachments[attachment].Write(&e.Batch, src, sample)
	case e.frame.encodesEarly:
		e.storeEncoded(src)
	default:
		e.Store(&e.planes[sample].colour, src, sample)
	}
}

// mix blends or masks an output. Lanes that hit one pixel must see each other's results, so they go in layers.
func (e *backEnd) mix(out *output, samples uint8) {
	e.stack.Release(0)
	m := newMixer(&e.stack, out, e.outputs[:])
	var layer [span.Width]uint8
	layers, masks := e.Layers(&layer), [span.Width]uint8(e.Masks[:])
	for l := range layers {
		if layers > 1 {
			for i := range e.Lanes {
				e.Masks[i] = 0
				if int(layer[i]) == l {
					e.Masks[i] = masks[i]
				}
			}
		}
		for s := range samples {
			e.read(out.index, m.dst, e.first+s)
			e.write(out.index, m.mix(), e.first+s)
		}
	}
	copy(e.Masks[:], masks[:])
}

// A mixer follows the specification's "Blending", on whole spans.
type mixer struct {
	*output
	src, src1, constant, dst, result *span.Vec4
	one, weight, term                *span.Float
}

func newMixer(s *span.Stack, out *output, outputs []span.Vec4) mixer {
	m := mixer{
		output: out, src: &outputs[out.index], src1: &outputs[1], dst: s.Vec4(), result: s.Vec4(),
		one: s.Uniform(1), weight: s.Float(), term: s.Float(),
	}
	if out.Blend == nil {
		return m
	}
	m.constant = s.Vec4().Set(out.Blend.Constant)
	if out.fixed {
		m.src, m.constant = m.clamped(s.Vec4(), m.src), m.clamped(m.constant, m.constant)
		if out.Blend.dualSource() {
			m.src1 = m.clamped(s.Vec4(), m.src1)
		}
	}
	return m
}

func (b *Blend) dualSource() bool {
	return b.Color.Src.readsSrc1() || b.Color.Dst.readsSrc1() || b.Alpha.Src.readsSrc1() || b.Alpha.Dst.readsSrc1()
}

func (f BlendFactor) readsSrc1() bool {
	return f == FactorSrc1Color || f == FactorOneMinusSrc1Color || f == FactorSrc1Alpha || f == FactorOneMinusSrc1Alpha
}

func (m *mixer) clamped(z, x *span.Vec4) *span.Vec4 {
	for c := range z {
		z[c].Clamp(&x[c], m.least, 1)
	}
	return z
}

func (m *mixer) mix() *span.Vec4 {
	for c := range m.result {
		z := &m.result[c]
		switch {
		case m.Keep>>c&1 != 0:
			z.Copy(&m.dst[c])
		case m.Blend == nil:
			z.Copy(&m.src[c])
		case c < 3:
			m.solve(z, m.Blend.Color, c)
		default:
			m.solve(z, m.Blend.Alpha, c)
		}
	}
	return m.result
}

func (m *mixer) solve(z *span.Float, q Equation, c int) {
	src, dst := &m.src[c], &m.dst[c]
	if q.Op != BlendMin && q.Op != BlendMax {
		src, dst = m.weigh(z, src, q.Src, c), m.weigh(m.term, dst, q.Dst, c)
	}
	switch q.Op {
	case BlendAdd:
		z.Add(src, dst)
	case BlendSubtract:
		z.Sub(src, dst)
	case BlendReverseSubtract:
		z.Sub(dst, src)
	case BlendMin:
		z.Min(src, dst)
	case BlendMax:
		z.Max(src, dst)
	}
}

// weigh returns x times a factor, in z or in x itself.
func (m *mixer) weigh(z, x *span.Float, f BlendFactor, c int) *span.Float {
	var weight *span.Float
	switch f {
	case FactorZero:
		return z.Set(0)
	case FactorOne:
		return x
	case FactorSrcAlphaSaturate:
		if c == 3 {
			return x
		}
		weight = m.weight.Min(&m.src[3], m.weight.Sub(m.one, &m.dst[3]))
	case FactorSrcColor, FactorDstColor, FactorSrcAlpha, FactorDstAlpha,
		FactorConstantColor, FactorConstantAlpha, FactorSrc1Color, FactorSrc1Alpha:
		weight = m.operand(f, c)
	default: // one minus an operand
		weight = m.weight.Sub(m.one, m.operand(f, c))
		if m.least < 0 {
			weight.Min(weight, m.one)
		}
	}
	return z.Mul(x, weight)
}

// operand returns the value that a factor is, or is one minus.
func (m *mixer) operand(f BlendFactor, c int) *span.Float {
	switch f {
	case FactorSrcColor, FactorOneMinusSrcColor:
		return &m.src[c]
	case FactorDstColor, FactorOneMinusDstColor:
		return &m.dst[c]
	case FactorSrcAlpha, FactorOneMinusSrcAlpha:
		return &m.src[3]
	case FactorDstAlpha, FactorOneMinusDstAlpha:
		return &m.dst[3]
	case FactorConstantColor, FactorOneMinusConstantColor:
		return &m.constant[c]
	case FactorConstantAlpha, FactorOneMinusConstantAlpha:
		return &m.constant[3]
	case FactorSrc1Color, FactorOneMinusSrc1Color:
		return &m.src1[c]
	}
	return &m.src1[3]
}
