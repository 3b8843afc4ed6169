package amber

import (
	"path"
	"strconv"
	"strings"
)

// A Stage is the kind of a shader, in AmberScript's word.
type Stage string

const (
	Vertex   Stage = "vertex"
	Fragment Stage = "fragment"
	Compute  Stage = "compute"
	Multi    Stage = "multi" // a module with several entry points
)

// A Language is what a shader is written in.
type Language string

const (
	GLSL     Language = "GLSL"
	HLSL     Language = "HLSL"
	Assembly Language = "SPIRV-ASM"
	Binary   Language = "SPIRV-BIN"

	Passthrough Language = "PASSTHROUGH" // no text: it copies location 0 to the position
	hexadecimal Language = "SPIRV-HEX"
)

// A Shader is a named source.
type Shader struct {
	Name     string
	Line     int // of its declaration
	Stage    Stage
	Language Language
	Target   string // such as spv1.3, if the script states or implies one
	Text     string

	// Where the text is: in a file, or from a line of the script on.
	File      string
	FirstLine int
}

var (
	stages = map[string]Stage{"vertex": Vertex, "fragment": Fragment, "compute": Compute, "multi": Multi}

	otherStages = []string{
		"geometry", "tessellation_control", "tessellation_evaluation",
		"ray_generation", "any_hit", "closest_hit", "miss", "intersection", "callable",
	}
	languages = map[string]Language{
		"GLSL": GLSL, "HLSL": HLSL, "SPIRV-ASM": Assembly, "SPIRV-BIN": Binary, "SPIRV-HEX": hexadecimal,
		"PASSTHROUGH": Passthrough,
	}
)

func (p *parser) stage() Stage {
	if p.at(otherStages...) {
		p.lacks("the " + p.next().text + " stage")
	}
	return choose(&p.reader, "a stage", stages)
}

func (p *parser) shader() {
	s := &Shader{Line: p.last.line, Stage: p.stage(), Name: p.word("the shader's name")}
	declare(p, s.Line, "shader", p.shaders, s.Name, s)
	if p.accept("OPENCL-C") {
		p.lacks("OpenCL C")
	}
	s.Language = choose(&p.reader, "a language", languages)
	if s.Language == Passthrough {
		if s.Stage != Vertex {
			p.fail("only a vertex shader can be PASSTHROUGH")
		}
		return
	}
	if p.accept("TARGET_ENV") {
		s.Target = p.word("a target such as spv1.3")
	}
	p.source(s)
	if strings.TrimSpace(s.Text) == "" {
		p.failAt(s.Line, "the shader is empty")
	}
	switch s.Language {
	case hexadecimal:
		s.Language, s.Text = Binary, p.unhex(s)
	case GLSL, HLSL:
		if s.Stage == Multi {
			p.failAt(s.Line, "a multi shader must be SPIR-V")
		}
	}
}

func (p *parser) source(s *Shader) {
	switch {
	case p.accept("VIRTUAL_FILE"):
		s.File = cleanPath(p.word("a file's name"))
		text, ok := p.virtual[s.File]
		if !ok {
			p.fail("no VIRTUAL_FILE before this is named %v", p.last)
		}
		s.Text = text
	case p.accept("FILE"):
		s.File = cleanPath(p.word("a file's name"))
		if s.Language == Binary {
			s.Text = string(p.read(s.File))
		} else {
			s.Text = p.readText(s.File)
		}
	case s.Language == Binary:
		p.fail("SPIRV-BIN needs a FILE")
	default:
		s.FirstLine = p.peek().line + 1
		s.Text = p.embedded("SHADER")
	}
}

// embedded takes the lines up to END as they stand.
func (p *parser) embedded(command string) string {
	opened := p.last.line
	p.endLine()
	text, closed := p.verbatim()
	if !closed {
		p.failAt(opened, "%s has no END", command)
	}
	p.next()
	return text
}

func (p *parser) virtualFile() {
	name, line := cleanPath(p.word("a file's name")), p.last.line
	declare(p, line, "file", p.virtual, name, p.embedded("VIRTUAL_FILE"))
}

func cleanPath(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }

// unhex reads a module's bytes.
func (p *parser) unhex(s *Shader) string {
	var module []byte
	for field := range strings.FieldsSeq(s.Text) {
		b, err := strconv.ParseUint(strings.TrimPrefix(field, "0x"), 16, 8)
		if err != nil {
			p.failAt(s.Line, "expected a byte in hexadecimal, not %v", token{kind: word, text: field})
			break
		}
		module = append(module, byte(b))
	}
	return string(module)
}

// Include returns a file that a shader includes: a virtual one if there is one, or else the folder's.
// It looks beside the shader first.
func (s *Script) Include(from *Shader, name string) ([]byte, error) {
	beside := path.Join(path.Dir(from.File), name)
	for _, candidate := range []string{beside, name} {
		if text, ok := s.virtual[candidate]; ok {
			return []byte(text), nil
		}
	}
	if data, err := s.folder(beside); err == nil {
		return data, nil
	}
	return s.folder(name)
}

// chooseTargets gives shaders the version that an extension implies, as the conformance suite's runner does.
func (p *parser) chooseTargets() {
	for _, s := range p.shaders {
		if s.Target == "" && p.spirv14 {
			s.Target = "spv1.4"
		}
	}
}
