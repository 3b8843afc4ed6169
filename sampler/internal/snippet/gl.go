package snippet

import (
	"regexp"
	"strings"

	"github.com/regress/regress/internal/enum"
)

// glCalls tells apart the textures and samplers that OpenGL's calls set up.
type glCalls struct {
	bound    string // the texture, as the code names it
	seamless bool
}

var (
	glParameter = regexp.MustCompile(`^(tex|texture|sampler)parameteri?(i|ui|f)(32)?(v|slice)?(ext)?$`)
	glStorage   = regexp.MustCompile(`^(tex|texture)storage[123]d(ext)?$`)
)

// glCall reads a call of OpenGL's, as C, JavaScript, Rust or apitrace writes it, and reports whether this is one.
func (r *reader) glCall(function node, arguments []nodes) bool {
	name := enum.Fold(function.text[strings.LastIndex(function.text, ":")+1:])
	name = strings.TrimPrefix(name, "gl")
	for i, argument := range arguments {
		arguments[i] = argument[argument.index("=")+1:]
	}
	switch n := len(arguments); {
	case n >= 3 && glParameter.MatchString(name):
		d := r.glObject(name, arguments[0], function)
		key := r.resolve(arguments[n-2]).last().text
		r.set(d, key[strings.LastIndex(key, ":")+1:], -1, arguments[n-1], function)
		if target := arguments[0]; strings.Contains(target.String(), "TEXTURE_RECTANGLE") {
			r.set(d, "target", -1, target, function)
		}
	case n >= 2 && glStorage.MatchString(name):
		d := r.glObject(name, arguments[0], function)
		r.set(d, "TEXTURE_IMMUTABLE_FORMAT", -1, nodes{{text: "true"}}, function)
	case n == 2 && name == "bindtexture":
		r.gl.bound = arguments[1].String()
	case n == 1 && name == "enable" && strings.Contains(arguments[0].String(), "CUBE_MAP_SEAMLESS"):
		r.gl.seamless = true
	default:
		return false
	}
	return true
}

// glObject returns the texture or sampler that a call edits.
func (r *reader) glObject(function string, first nodes, at node) *description {
	name := r.gl.bound
	if strings.HasPrefix(function, "texture") || strings.HasPrefix(function, "sampler") {
		name = first.String()
	}
	d := r.variable("OpenGL's "+name, at)
	d.Start = Defaults
	return d
}
