// Package glsl finds which samplers a shader's source reads, and how.
//
// It is no compiler. It runs the preprocessor, and follows calls from main; a branch that is never taken still counts.
package glsl

import (
	"fmt"
	"slices"
	"strings"

	"github.com/regress/regress/cmd/regress/internal/frame"
)

// A Shader is what one stage does with textures.
type Shader struct {
	Samplers []Sampler // those that main can reach
	Curves   frame.Curves
	Stores   bool // it writes to an image
}

// A Sampler is a uniform, or one element or member of it.
type Sampler struct {
	Name              string // as glGetUniformLocation takes it: "maps[1]", "material.albedo"
	Shape             frame.Shape
	Binding, Location int           // from its layout, or -1
	Lookups           frame.Lookups // empty if it is read in a way that was not understood
}

// maxSamplers is above any device's number of units.
const maxSamplers = 512

// Read returns what a shader does. One that has no main, or is too large to follow, gives the zero Shader.
func Read(source string) Shader {
	tokens, whole := preprocess(source)
	u := unit{functions: map[string][]function{}, structs: map[string][]variable{}, constants: map[string]int{}}
	u.parse(tokens)
	if !whole || u.functions["main"] == nil {
		return Shader{}
	}
	r := follow(u.functions)
	shader := Shader{Curves: r.curves | frame.Seen, Stores: r.stores}
	for _, v := range u.uniforms {
		shader.Samplers = u.flatten(shader.Samplers, v, "", r)
	}
	return shader
}

// A unit is a shader's declarations.
type unit struct {
	functions map[string][]function // overloads share a name
	structs   map[string][]variable
	constants map[string]int
	uniforms  []variable
	flattened int
}

type function struct {
	parameters []string
	body       []string
}

type variable struct {
	name, typeName    string
	length            int // 0 unless it is an array
	binding, location int
}

func (u *unit) parse(tokens []string) {
	for len(tokens) > 0 {
		end := slices.IndexFunc(tokens, func(t string) bool { return t == ";" || t == "{" })
		if end < 0 {
			return
		}
		head := tokens[:end]
		if tokens[end] == ";" {
			u.declare(head)
			tokens = tokens[end+1:]
			continue
		}
		_, rest := arguments(tokens[end:])
		u.define(head, tokens[end:len(tokens)-len(rest)])
		tokens = rest
	}
}

func (u *unit) declare(statement []string) {
	equals := slices.Index(statement, "=")
	switch {
	case slices.Contains(statement, "uniform"):
		u.uniforms = append(u.uniforms, u.variables(statement)...)
	case equals > 0:
		// A global with a value counts as a function, which is reached by naming it.
		name, value := statement[equals-1], statement[equals+1:]
		u.constants[name] = evaluate(value, u.constants)
		u.functions[name] = append(u.functions[name], function{body: value})
	}
}

func (u *unit) define(head, body []string) {
	if at(head, len(head)-2) == "struct" {
		var members []variable
		for rest := body[1:]; slices.Contains(rest, ";"); {
			end := slices.Index(rest, ";")
			members = append(members, u.variables(rest[:end])...)
			rest = rest[end+1:]
		}
		u.structs[head[len(head)-1]] = members
		return
	}
	open := slices.Index(head, "(")
	if open < 1 || head[len(head)-1] != ")" {
		return
	}
	f := function{body: body}
	parameters, _ := arguments(head[open:])
	for _, parameter := range parameters {
		f.parameters = append(f.parameters, lastName(parameter))
	}
	u.functions[head[open-1]] = append(u.functions[head[open-1]], f)
}

// variables reads a declaration such as "layout(binding = 1) uniform highp sampler2D a, b[2]".
func (u *unit) variables(tokens []string) (variables []variable) {
	common := variable{binding: -1, location: -1}
	for len(tokens) > 0 {
		token := tokens[0]
		tokens = tokens[1:]
		var args [][]string
		if token == "layout" || at(tokens, 0) == "[" {
			args, tokens = arguments(tokens)
		}
		length := evaluate(slices.Concat(args...), u.constants)
		_, isStruct := u.structs[token]
		_, isSampler := ShapeOf(token)
		switch {
		case token == "layout":
			u.readLayout(&common, args)
		case common.typeName == "" && (isStruct || isSampler):
			common.typeName, common.length = token, length
		case common.typeName != "" && isName(token):
			v := common
			v.name, v.length = token, max(v.length, length)
			variables = append(variables, v)
		}
	}
	return variables
}

func (u *unit) readLayout(v *variable, qualifiers [][]string) {
	for _, q := range qualifiers {
		switch at(q, 0) + at(q, 1) {
		case "binding=":
			v.binding = evaluate(q[2:], u.constants)
		case "location=":
			v.location = evaluate(q[2:], u.constants)
		}
	}
}

// flatten appends the samplers within a variable that the shader reads.
func (u *unit) flatten(samplers []Sampler, v variable, prefix string, r *reach) []Sampler {
	shape, isSampler := ShapeOf(v.typeName)
	lookups, read := r.lookups(v.name)
	if isSampler && !read {
		return samplers
	}
	if strings.HasSuffix(v.typeName, "Shadow") && lookups != 0 {
		lookups |= frame.Compared
	}
	for i := 0; i < max(v.length, 1) && len(samplers) < maxSamplers && u.flattened < 16*maxSamplers; i++ {
		u.flattened++
		name := prefix + v.name
		if v.length > 0 {
			name += fmt.Sprintf("[%d]", i)
		}
		if isSampler {
			samplers = append(samplers, Sampler{name, shape, offset(v.binding, i), offset(v.location, i), lookups})
		}
		for _, member := range u.structs[v.typeName] {
			samplers = u.flatten(samplers, member, name+".", r)
		}
	}
	return samplers
}

func offset(first, i int) int {
	if first < 0 {
		return -1
	}
	return first + i
}

var shapes = map[string]frame.Shape{
	"1D": frame.Line, "1DArray": frame.LineArray, "2D": frame.Flat, "2DArray": frame.FlatArray, "3D": frame.Volume,
	"Cube": frame.Cube, "CubeArray": frame.CubeArray, "2DRect": frame.Rectangle,
	"2DMS": frame.Unfiltered, "2DMSArray": frame.Unfiltered, "Buffer": frame.Unfiltered,
	"ExternalOES": frame.Unfiltered,
}

// ShapeOf returns the shape that a type such as usampler2DArray reads, and whether it is a sampler's.
func ShapeOf(typeName string) (frame.Shape, bool) {
	suffix, isSampler := strings.CutPrefix(strings.TrimLeft(typeName, "iu"), "sampler")
	shape, known := shapes[strings.TrimSuffix(suffix, "Shadow")]
	return shape, isSampler && known
}
