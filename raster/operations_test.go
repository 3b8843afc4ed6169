package raster

import (
	"math"
	"math/bits"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/texture"
)

// The reference's second half is the chapters "Fragment Operations" and "The Framebuffer".

func (r *reference) invoke(f fragment) {
	if f.covered == 0 {
		return
	}
	j, mask := r.job, f.covered
	if j.records {
		r.inputs[f.invocation] = append(r.inputs[f.invocation], r.input(&f))
	}
	if j.EarlyTests {
		mask = r.test(&f, mask, nil)
	}
	out := f.invocation.result()
	if j.Discards && out.discards {
		return
	}
	if j.WritesSampleMask {
		mask &= uint(out.sampleMask)
	}
	if !j.EarlyTests && j.WritesDepth {
		mask = r.test(&f, mask, &out.depth)
	} else if !j.EarlyTests {
		mask = r.test(&f, mask, nil)
	}
	if j.depthOnly {
		return
	}
	for ; mask != 0; mask &= mask - 1 {
		for i, a := range r.Colors[:min(len(r.Colors), max(j.Outputs, 1))] {
			if len(a.Surfaces) > 0 {
				r.write(i, texelOf(a.Surfaces[bits.TrailingZeros(mask)], f.pixel.X, f.pixel.Y), &out)
			}
		}
	}
}

// A texel is a place in a surface.
type texel struct {
	texture.Format
	codec texture.Codec
	bytes []byte
}

var codecs = map[texture.Format]texture.Codec{}

func texelOf(s texture.Surface, x, y int) texel {
	codec, ok := codecs[s.Format]
	if !ok {
		codec = testenv.Must(s.Format.Codec())
		codecs[s.Format] = codec
	}
	return texel{s.Format, codec, s.Data[(y*s.Width+x)*codec.Size:][:codec.Size]}
}

func (t texel) read() [4]uint32       { return t.codec.Read(t.bytes) }
func (t texel) write(value [4]uint32) { t.codec.Write(t.bytes, value) }

func holds(c Comparison, reference, stored float64) bool {
	return [...]bool{
		NoTest: true, Never: false,
		Less: reference < stored, Equal: reference == stored, LessEqual: reference <= stored,
		Greater: reference > stored, NotEqual: reference != stored, GreaterEqual: reference >= stored, Always: true,
	}[c]
}

func (r *reference) test(f *fragment, mask uint, written *float32) uint {
	for s, at := range locations[r.Samples] {
		if mask>>s&1 == 0 || r.DepthStencil == nil {
			continue
		}
		z := f.depth(at)
		if written != nil {
			z = estimate{float64(*written), 0}
		}
		if !r.testSample(f, s, z) {
			mask &^= 1 << s
		}
	}
	return mask
}

func (r *reference) testSample(f *fragment, sample int, z estimate) bool {
	t, place := texelOf(r.DepthStencil.Surfaces[sample], f.pixel.X, f.pixel.Y), [3]int{f.pixel.X, f.pixel.Y, sample}
	depth, face, value := r.job.Depth, r.job.Stencil.Front, t.read()
	if !f.front {
		face = r.job.Stencil.Back
	}
	if !t.HasDepth() {
		depth = DepthState{}
	}
	if !t.HasStencil() || face.Compare == NoTest {
		face = StencilFace{}
	}
	stored := estimate{float64(math.Float32frombits(value[0])), r.slack[place]}
	compare := func(c Comparison, a, b estimate) bool {
		if slack := a.slack + b.slack; slack > 0 && math.Abs(a.value-b.value) <= slack && c > Never && c < Always {
			r.doubted[f.pixel] = true
		}
		return holds(c, a.value, b.value)
	}
	// "Depth Bounds Test".
	if b := depth.Bounds; b != nil {
		if compare(Less, stored, estimate{float64(b[0]), 0}) || compare(Greater, stored, estimate{float64(b[1]), 0}) {
			return false
		}
	}
	// "Stencil Test", and "Depth Test".
	op, passed, stencil := face.Pass, true, uint8(value[1])
	z = r.asStored(z, t)
	if !holds(face.Compare, float64(face.Reference&face.CompareMask), float64(stencil&face.CompareMask)) {
		op, passed = face.Fail, false
	} else if !compare(depth.Compare, z, stored) {
		op, passed = face.DepthFail, false
	}
	generated := [...]int{
		StencilKeep: int(stencil), StencilZero: 0, StencilReplace: int(face.Reference),
		StencilIncrementClamp: min(int(stencil)+1, 255), StencilDecrementClamp: max(int(stencil)-1, 0),
		StencilInvert: 255 - int(stencil), StencilIncrementWrap: (int(stencil) + 1) % 256,
		StencilDecrementWrap: (int(stencil) + 255) % 256,
	}[op]
	value[1] = uint32(uint8(generated)&face.WriteMask | stencil&^face.WriteMask)
	if passed && depth.Write && depth.Compare != NoTest {
		value[0], r.slack[place] = math.Float32bits(float32(z.value)), z.slack
	}
	t.write(value)
	return passed
}

// asStored is "Depth Clamping and Range Adjustment", and the conversion to the attachment's format.
func (r *reference) asStored(z estimate, t texel) estimate {
	least, most := 0.0, 1.0
	if r.job.Depth.Clamp {
		v := r.viewport()
		least, most = float64(min(v.MinDepth, v.MaxDepth)), float64(max(v.MinDepth, v.MaxDepth))
	}
	t.bytes = make([]byte, len(t.bytes))
	convert := func(z float64) float64 {
		t.write([4]uint32{math.Float32bits(float32(min(max(z, least), most)))})
		return float64(math.Float32frombits(t.read()[0]))
	}
	return estimate{convert(z.value), convert(z.value+z.slack) - convert(z.value-z.slack)}
}

func floatsOf(texel [4]uint32) (values [4]float32) {
	for c, b := range texel {
		values[c] = math.Float32frombits(b)
	}
	return values
}

// write is "Blending" and "Color Write Mask".
func (r *reference) write(attachment int, t texel, out *result) {
	var state TargetState
	if attachment < len(r.job.Targets) {
		state = r.job.Targets[attachment]
	}
	stored, colour := t.read(), out.colours[attachment]
	if state.Blend != nil && !t.Integer() {
		colour = blend(state.Blend, t.Format, floatsOf(colour), floatsOf(out.colours[1]), floatsOf(stored))
	}
	written := false
	for c := range t.Channels() {
		if state.Keep>>c&1 == 0 {
			stored[c], written = colour[c], true
		}
	}
	if written {
		t.write(stored)
	}
}

func blend(b *Blend, format texture.Format, src, src1, dst [4]float32) (result [4]uint32) {
	clamp := func(x float32) float32 {
		if format.Precision().Unorm() {
			return min(max(x, 0), 1)
		} else if format.Precision() == texture.Snorm {
			return min(max(x, -1), 1)
		}
		return x
	}
	constant := b.Constant.Array()
	for c := range src {
		src[c], src1[c], constant[c] = clamp(src[c]), clamp(src1[c]), clamp(constant[c])
	}
	for c := range result {
		equation, saturated := b.Color, min(src[3], 1-dst[3])
		if c == 3 {
			equation, saturated = b.Alpha, 1
		}
		factors := [...]float32{
			FactorZero: 0, FactorOne: 1,
			FactorSrcColor: src[c], FactorOneMinusSrcColor: 1 - src[c],
			FactorDstColor: dst[c], FactorOneMinusDstColor: 1 - dst[c],
			FactorSrcAlpha: src[3], FactorOneMinusSrcAlpha: 1 - src[3],
			FactorDstAlpha: dst[3], FactorOneMinusDstAlpha: 1 - dst[3],
			FactorConstantColor: constant[c], FactorOneMinusConstantColor: 1 - constant[c],
			FactorConstantAlpha: constant[3], FactorOneMinusConstantAlpha: 1 - constant[3],
			FactorSrcAlphaSaturate: saturated,
			FactorSrc1Color:        src1[c], FactorOneMinusSrc1Color: 1 - src1[c],
			FactorSrc1Alpha: src1[3], FactorOneMinusSrc1Alpha: 1 - src1[3],
		}
		term := func(x float32, f BlendFactor) float32 {
			if f == FactorZero {
				return 0
			}
			return float32(x * clamp(factors[f]))
		}
		s, d := term(src[c], equation.Src), term(dst[c], equation.Dst)
		result[c] = math.Float32bits([...]float32{
			BlendAdd: s + d, BlendSubtract: s - d, BlendReverseSubtract: d - s,
			BlendMin: min(src[c], dst[c]), BlendMax: max(src[c], dst[c]),
		}[equation.Op])
	}
	return result
}

// each visits the target's pixels in every attachment.
func (r *reference) each(visit func(a *Attachment, x, y int)) {
	for _, a := range attachmentsOf(&r.Target) {
		for i := range r.Width * r.Height {
			visit(a, i%r.Width, i/r.Width)
		}
	}
}

func attachmentsOf(t *Target) (all []*Attachment) {
	for i := range t.Colors {
		if len(t.Colors[i].Surfaces) > 0 {
			all = append(all, &t.Colors[i])
		}
	}
	if t.DepthStencil != nil {
		all = append(all, t.DepthStencil)
	}
	return all
}

// render is a render pass.
func (r *reference) render(jobs []*job) {
	r.each(func(a *Attachment, x, y int) {
		if a.Clear == nil {
			return
		}
		for s := range r.Samples {
			texelOf(a.Surfaces[s], x, y).write(*a.Clear)
		}
	})
	for _, j := range jobs {
		r.draw(j)
	}
	r.each(func(a *Attachment, x, y int) {
		if a.Resolve == nil {
			return
		}
		first := texelOf(a.Surfaces[0], x, y)
		value := first.read()
		if a != r.DepthStencil && !first.Integer() {
			var mean [4]float64
			for _, s := range a.Surfaces {
				for c, sample := range floatsOf(texelOf(s, x, y).read()) {
					mean[c] += float64(sample) / float64(r.Samples)
					value[c] = math.Float32bits(float32(mean[c]))
				}
			}
		}
		texelOf(*a.Resolve, x, y).write(value)
	})
}
