package amber

import (
	"slices"

	"github.com/regress/regress/raster"
)

// A state is a graphics pipeline's fixed functions. A test that is off keeps its settings, for a derived pipeline.
type state struct {
	raster.Pipeline
	blend                          raster.Blend
	depthTest, stencilTest, blends bool
}

func newState() state {
	face := raster.StencilFace{Compare: raster.Always, CompareMask: 255, WriteMask: 255}
	replace := raster.Equation{Src: raster.FactorOne}
	s := state{blend: raster.Blend{Color: replace, Alpha: replace}}
	s.Depth.Compare = raster.Always
	s.Stencil = raster.StencilState{Front: face, Back: face}
	return s
}

// State returns the fixed functions of a graphics pipeline.
func (l *Pipeline) State() raster.Pipeline {
	s := l.state
	if !s.depthTest {
		s.Depth.Compare = raster.NoTest
	}
	if !s.stencilTest {
		s.Stencil = raster.StencilState{}
	}
	if s.blends {
		s.Targets = slices.Repeat([]raster.TargetState{{Blend: &s.blend}}, len(l.Colours))
	}
	return s.Pipeline
}

var (
	topologies = map[string]raster.Topology{
		"POINT_LIST": raster.PointList, "GL_POINTS": raster.PointList,
		"LINE_LIST": raster.LineList, "GL_LINES": raster.LineList,
		"LINE_STRIP": raster.LineStrip, "GL_LINE_STRIP": raster.LineStrip,
		"TRIANGLE_LIST": raster.TriangleList, "GL_TRIANGLES": raster.TriangleList,
		"TRIANGLE_STRIP": raster.TriangleStrip, "GL_TRIANGLE_STRIP": raster.TriangleStrip,
		"TRIANGLE_FAN": raster.TriangleFan, "GL_TRIANGLE_FAN": raster.TriangleFan,
	}
	polygonModes = map[string]raster.PolygonMode{
		"fill": raster.PolygonFill, "line": raster.PolygonLine, "point": raster.PolygonPoint,
	}
	tests = map[string]raster.Comparison{
		"never": raster.Never, "always": raster.Always, "equal": raster.Equal, "not_equal": raster.NotEqual,
		"less": raster.Less, "less_or_equal": raster.LessEqual,
		"greater": raster.Greater, "greater_or_equal": raster.GreaterEqual,
	}
	stencilOperations = map[string]raster.StencilOp{
		"keep": raster.StencilKeep, "zero": raster.StencilZero,
		"replace": raster.StencilReplace, "invert": raster.StencilInvert,
		"increment_and_clamp": raster.StencilIncrementClamp, "decrement_and_clamp": raster.StencilDecrementClamp,
		"increment_and_wrap": raster.StencilIncrementWrap, "decrement_and_wrap": raster.StencilDecrementWrap,
	}
	blendFactors = map[string]raster.BlendFactor{
		"zero": raster.FactorZero, "one": raster.FactorOne, "src_alpha_saturate": raster.FactorSrcAlphaSaturate,
		"src_color": raster.FactorSrcColor, "one_minus_src_color": raster.FactorOneMinusSrcColor,
		"dst_color": raster.FactorDstColor, "one_minus_dst_color": raster.FactorOneMinusDstColor,
		"src_alpha": raster.FactorSrcAlpha, "one_minus_src_alpha": raster.FactorOneMinusSrcAlpha,
		"dst_alpha": raster.FactorDstAlpha, "one_minus_dst_alpha": raster.FactorOneMinusDstAlpha,
		"constant_color": raster.FactorConstantColor, "one_minus_constant_color": raster.FactorOneMinusConstantColor,
		"constant_alpha": raster.FactorConstantAlpha, "one_minus_constant_alpha": raster.FactorOneMinusConstantAlpha,
		"costant_alpha": raster.FactorConstantAlpha, // the only spelling that Amber takes
	}
	blendOperations = map[string]raster.BlendOp{
		"add": raster.BlendAdd, "min": raster.BlendMin, "max": raster.BlendMax,
		"subtract": raster.BlendSubtract, "reverse_subtract": raster.BlendReverseSubtract,
		"substract": raster.BlendSubtract, "reverse_substract": raster.BlendReverseSubtract, // as Amber spells them
	}
)

func (p *parser) viewport(l *Pipeline) {
	v := raster.Viewport{X: p.float("VIEWPORT"), Y: p.float("VIEWPORT"), MaxDepth: 1}
	p.require("SIZE")
	v.Width, v.Height = p.float("SIZE"), p.float("SIZE")
	for option := range p.options() {
		switch option {
		case "MIN_DEPTH":
			v.MinDepth = p.float(option)
		case "MAX_DEPTH":
			v.MaxDepth = p.float(option)
		default:
			p.unknown("an option of VIEWPORT", "MIN_DEPTH", "MAX_DEPTH")
		}
	}
	l.state.Viewport = v
}

func (p *parser) polygonMode(l *Pipeline) {
	l.state.PolygonMode = choose(&p.reader, "a polygon mode", polygonModes)
}

func (p *parser) labelled(label string) float32 {
	p.require(label)
	return p.float(label)
}

func (p *parser) depth(l *Pipeline) {
	s := &l.state
	for option := range p.block("DEPTH") {
		switch option {
		case "TEST":
			s.depthTest = p.onOff(option)
		case "WRITE":
			s.Depth.Write = p.onOff(option)
		case "CLAMP":
			s.Depth.Clamp = p.onOff(option)
		case "COMPARE_OP":
			s.Depth.Compare = choose(&p.reader, "a comparison", tests)
		case "BOUNDS":
			if least, most := p.labelled("min"), p.labelled("max"); least > 0 || most < 1 {
				p.warn("Amber never turns the test of BOUNDS on, and nor does regress")
			}
		case "BIAS":
			bias := &s.Depth.Bias
			bias.Constant, bias.Clamp, bias.Slope = p.labelled("constant"), p.labelled("clamp"), p.labelled("slope")
		default:
			p.unknown("an option of DEPTH, or END", "TEST", "WRITE", "CLAMP", "COMPARE_OP", "BOUNDS", "BIAS")
		}
	}
}

func (p *parser) stencil(l *Pipeline) {
	both := []*raster.StencilFace{&l.state.Stencil.Front, &l.state.Stencil.Back}
	faces := choose(&p.reader, "a face", map[string][]*raster.StencilFace{
		"front": both[:1], "back": both[1:], "front_and_back": both,
	})
	for option := range p.block("STENCIL") {
		if option == "TEST" {
			l.state.stencilTest = p.onOff(option)
			continue
		}
		bookmark := p.scanner
		for i := 0; i < len(faces) && p.err == nil; i++ {
			p.scanner = bookmark // each face reads the same value
			p.stencilOption(option, faces[i])
		}
	}
}

func (p *parser) stencilOption(option string, face *raster.StencilFace) {
	switch option {
	case "FAIL_OP":
		face.Fail = choose(&p.reader, "a stencil operation", stencilOperations)
	case "PASS_OP":
		face.Pass = choose(&p.reader, "a stencil operation", stencilOperations)
	case "DEPTH_FAIL_OP":
		face.DepthFail = choose(&p.reader, "a stencil operation", stencilOperations)
	case "COMPARE_OP":
		face.Compare = choose(&p.reader, "a comparison", tests)
	case "COMPARE_MASK":
		face.CompareMask = uint8(p.number(option).whole)
	case "WRITE_MASK":
		face.WriteMask = uint8(p.number(option).whole)
	case "REFERENCE":
		face.Reference = uint8(p.number(option).whole)
	default:
		p.unknown("an option of STENCIL, or END", "TEST", "FAIL_OP", "PASS_OP", "DEPTH_FAIL_OP", "COMPARE_OP",
			"COMPARE_MASK", "WRITE_MASK", "REFERENCE")
	}
}

func (p *parser) blend(l *Pipeline) {
	s := &l.state.blend
	l.state.blends = true
	for option := range p.block("BLEND") {
		switch option {
		case "SRC_COLOR_FACTOR":
			s.Color.Src = p.blendFactor()
		case "DST_COLOR_FACTOR":
			s.Color.Dst = p.blendFactor()
		case "SRC_ALPHA_FACTOR":
			s.Alpha.Src = p.blendFactor()
		case "DST_ALPHA_FACTOR":
			s.Alpha.Dst = p.blendFactor()
		case "COLOR_OP":
			s.Color.Op = p.blendOperation()
		case "ALPHA_OP":
			s.Alpha.Op = p.blendOperation()
		default:
			p.unknown("an option of BLEND, or END", "SRC_COLOR_FACTOR", "DST_COLOR_FACTOR", "COLOR_OP",
				"SRC_ALPHA_FACTOR", "DST_ALPHA_FACTOR", "ALPHA_OP")
		}
	}
}

func (p *parser) blendFactor() raster.BlendFactor {
	if p.at("src1_color", "one_minus_src1_color", "src1_alpha", "one_minus_src1_alpha") {
		p.next()
		p.lacks("dual-source blending")
	}
	return choose(&p.reader, "a blend factor", blendFactors)
}

func (p *parser) blendOperation() raster.BlendOp {
	operation, ok := blendOperations[p.word("a blend operation")]
	if !ok {
		p.fail("expected add, substract, reverse_substract, min or max, not %v: advanced blending is not supported",
			p.last)
	}
	return operation
}
