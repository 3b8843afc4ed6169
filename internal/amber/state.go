package amber

import "github.com/regress/regress/sampler"

// State is a graphics pipeline's fixed functions. Its operations and factors are Vulkan's numbers.
type State struct {
	Viewport    *[6]float32 // x, y, width, height, and the least and greatest depth
	PolygonMode int

	DepthTest, DepthWrite, DepthClamp bool
	DepthComparison                   sampler.Comparison
	DepthBias                         [3]float32 // constant, clamp and slope

	StencilTest bool
	Stencil     [2]StencilFace // front and back

	Blends        bool
	Colour, Alpha Equation
}

// A StencilFace is the stencil test of one side.
type StencilFace struct {
	Fail, Pass, DepthFail             int
	Comparison                        sampler.Comparison
	CompareMask, WriteMask, Reference uint8
}

// An Equation blends a colour or an alpha.
type Equation struct{ Source, Destination, Operation int }

// A Topology says how vertices make primitives.
type Topology uint8

const (
	PointList Topology = iota
	LineList
	LineStrip
	TriangleList
	TriangleStrip
	TriangleFan
)

var (
	topologies = map[string]Topology{
		"POINT_LIST": PointList, "LINE_LIST": LineList, "LINE_STRIP": LineStrip,
		"TRIANGLE_LIST": TriangleList, "TRIANGLE_STRIP": TriangleStrip, "TRIANGLE_FAN": TriangleFan,
		"GL_POINTS": PointList, "GL_LINES": LineList, "GL_LINE_STRIP": LineStrip,
		"GL_TRIANGLES": TriangleList, "GL_TRIANGLE_STRIP": TriangleStrip, "GL_TRIANGLE_FAN": TriangleFan,
	}
	polygonModes      = map[string]int{"fill": 0, "line": 1, "point": 2}
	stencilOperations = map[string]int{
		"keep": 0, "zero": 1, "replace": 2, "increment_and_clamp": 3, "decrement_and_clamp": 4, "invert": 5,
		"increment_and_wrap": 6, "decrement_and_wrap": 7,
	}
	blendFactors = map[string]int{
		"zero": 0, "one": 1, "src_color": 2, "one_minus_src_color": 3, "dst_color": 4, "one_minus_dst_color": 5,
		"src_alpha": 6, "one_minus_src_alpha": 7, "dst_alpha": 8, "one_minus_dst_alpha": 9,
		"constant_color": 10, "one_minus_constant_color": 11, "constant_alpha": 12, "one_minus_constant_alpha": 13,
		"src_alpha_saturate": 14,
	}
	blendOperations = map[string]int{"add": 0, "substract": 1, "reverse_substract": 2, "min": 3, "max": 4}
)

func newState() State {
	face := StencilFace{Comparison: sampler.Always, CompareMask: 255, WriteMask: 255}
	return State{
		DepthComparison: sampler.Always, Stencil: [2]StencilFace{face, face},
		Colour: Equation{Source: 1}, Alpha: Equation{Source: 1},
	}
}

func (p *parser) viewport(l *Pipeline) {
	v := [6]float32{p.float("VIEWPORT"), p.float("VIEWPORT"), 5: 1}
	p.require("SIZE")
	v[2], v[3] = p.float("SIZE"), p.float("SIZE")
	for option := range p.options() {
		switch option {
		case "MIN_DEPTH":
			v[4] = p.float(option)
		case "MAX_DEPTH":
			v[5] = p.float(option)
		default:
			p.unknown("an option of VIEWPORT", "MIN_DEPTH", "MAX_DEPTH")
		}
	}
	l.State.Viewport = &v
}

func (p *parser) polygonMode(l *Pipeline) {
	l.State.PolygonMode = choose(&p.reader, "a polygon mode", polygonModes)
}

func (p *parser) labelled(label string) float32 {
	p.require(label)
	return p.float(label)
}

func (p *parser) depth(l *Pipeline) {
	s := &l.State
	for option := range p.block("DEPTH") {
		switch option {
		case "TEST":
			s.DepthTest = p.onOff(option)
		case "WRITE":
			s.DepthWrite = p.onOff(option)
		case "CLAMP":
			s.DepthClamp = p.onOff(option)
		case "COMPARE_OP":
			s.DepthComparison = choose(&p.reader, "a comparison", comparisons)
		case "BOUNDS":
			if least, most := p.labelled("min"), p.labelled("max"); least > 0 || most < 1 {
				p.warn("Amber never turns the test of BOUNDS on, and nor does regress")
			}
		case "BIAS":
			s.DepthBias = [3]float32{p.labelled("constant"), p.labelled("clamp"), p.labelled("slope")}
		default:
			p.unknown("an option of DEPTH, or END", "TEST", "WRITE", "CLAMP", "COMPARE_OP", "BOUNDS", "BIAS")
		}
	}
}

func (p *parser) stencil(l *Pipeline) {
	both := l.State.Stencil[:]
	faces := choose(&p.reader, "a face", map[string][]StencilFace{
		"front": both[:1], "back": both[1:], "front_and_back": both,
	})
	for option := range p.block("STENCIL") {
		if option == "TEST" {
			l.State.StencilTest = p.onOff(option)
			continue
		}
		bookmark := p.scanner
		for i := 0; i < len(faces) && p.err == nil; i++ {
			p.scanner = bookmark // each face reads the same value
			p.stencilOption(option, &faces[i])
		}
	}
}

func (p *parser) stencilOption(option string, face *StencilFace) {
	switch option {
	case "FAIL_OP":
		face.Fail = choose(&p.reader, "a stencil operation", stencilOperations)
	case "PASS_OP":
		face.Pass = choose(&p.reader, "a stencil operation", stencilOperations)
	case "DEPTH_FAIL_OP":
		face.DepthFail = choose(&p.reader, "a stencil operation", stencilOperations)
	case "COMPARE_OP":
		face.Comparison = choose(&p.reader, "a comparison", comparisons)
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
	s := &l.State
	s.Blends = true
	for option := range p.block("BLEND") {
		switch option {
		case "SRC_COLOR_FACTOR":
			s.Colour.Source = p.blendFactor()
		case "DST_COLOR_FACTOR":
			s.Colour.Destination = p.blendFactor()
		case "SRC_ALPHA_FACTOR":
			s.Alpha.Source = p.blendFactor()
		case "DST_ALPHA_FACTOR":
			s.Alpha.Destination = p.blendFactor()
		case "COLOR_OP":
			s.Colour.Operation = p.blendOperation()
		case "ALPHA_OP":
			s.Alpha.Operation = p.blendOperation()
		default:
			p.unknown("an option of BLEND, or END", "SRC_COLOR_FACTOR", "DST_COLOR_FACTOR", "COLOR_OP",
				"SRC_ALPHA_FACTOR", "DST_ALPHA_FACTOR", "ALPHA_OP")
		}
	}
}

func (p *parser) blendFactor() int {
	if p.at("src1_color", "one_minus_src1_color", "src1_alpha", "one_minus_src1_alpha") {
		p.next()
		p.lacks("dual-source blending")
	}
	return choose(&p.reader, "a blend factor", blendFactors)
}

func (p *parser) blendOperation() int {
	operation, ok := blendOperations[p.word("a blend operation")]
	if !ok {
		p.fail("expected add, substract, reverse_substract, min or max, not %v: advanced blending is not supported",
			p.last)
	}
	return operation
}
