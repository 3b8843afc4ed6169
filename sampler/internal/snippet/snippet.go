// Package snippet finds the settings of a sampler in pasted text: C, C++, Objective-C, Swift, Rust or JavaScript that
// fills in a description or calls OpenGL, or a description as a debugger or a tracer prints it.
//
// It runs nothing, and gives values as they are written. It follows constants, but no arithmetic, calls or conditions.
package snippet

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/regress/regress/internal/config"
	"github.com/regress/regress/internal/enum"
)

// A Sampler is what a snippet says about one.
type Sampler struct {
	API    string // if a type or a function tells
	Start  Start
	Origin string // of its first mention
	Fields []Field
}

// A Field is a setting, with the last value that it is given.
type Field struct {
	config.Setting
	Conditional bool // it is set in one branch of the code
}

// A Start is what a description holds before its fields are set.
type Start uint8

const (
	NotShown Start = iota
	Zeros
	Defaults
	Unknown // it is not initialized, or comes from a function
)

// A Vocabulary tells the names of fields.
type Vocabulary struct {
	Has   func(name string) bool
	Tells func(name string) bool // only a sampler has such a field
}

var apiName = regexp.MustCompile(`^(C?D3DX?1[12]_|VK_|GL_|MTL|WGPU|gl$)`)

// IsCode reports whether text that is neither TOML nor JSON was meant as something else.
func IsCode(text string) bool {
	tokens := tokenize(text)
	for i, t := range tokens {
		next := tokens.at(i + 1).text
		enumerated := apiName.MatchString(t.text) && next != "=" || strings.Contains(t.text, "::") && t.isName()
		assignsMember := t.isName() && tokens.at(i-1).selects() && next == "="
		opensLiteral := tokens.at(i-1).text == "{" && t.isName() && (next == ":" || next == "=" && i == 1)
		if enumerated || assignsMember || opensLiteral || t.isName() && next == "(" {
			return true
		}
	}
	return false
}

// Read returns the one sampler that the text describes.
func Read(path, text string, fields Vocabulary) (Sampler, error) {
	tree, err := nest(path, tokenize(text))
	if err != nil {
		return Sampler{}, err
	}
	r := reader{path: path, fields: fields, variables: map[string]*description{}, constants: map[string]nodes{}}
	r.block(tree, nil)
	if r.err != nil {
		return Sampler{}, r.err
	}
	found := r.samplers()
	switch {
	case len(found) == 0:
		return Sampler{}, fmt.Errorf("%s: it is not TOML or JSON, nor code that fills in a sampler's description", path)
	case len(found) > 1:
		return Sampler{}, fmt.Errorf("%s: this is a second sampler, after that at %s; give one at a time",
			found[1].Origin, found[0].Origin)
	}
	if r.gl.seamless && found[0].API == "" {
		found[0].put(Field{Setting: config.Setting{Key: []string{"seamless"}, Values: []string{"true"}}})
	}
	return found[0].Sampler, nil
}

// A description is a structure that the code fills in, which may turn out not to be a sampler's.
type description struct {
	Sampler
	name      string
	structure *structure
	loose     bool // its fields are only names with values, in no variable
	depth     int  // of conditions, where it is first met
	used      bool // it has been passed to a function that makes a sampler
	places    map[string]int
}

func (d *description) field(name string) *Field {
	if place, ok := d.places[enum.Fold(name)]; ok {
		return &d.Fields[place]
	}
	return nil
}

func (d *description) put(f Field) {
	if old := d.field(f.Name()); old != nil {
		*old = f
		return
	}
	d.places[enum.Fold(f.Name())] = len(d.Fields)
	d.Fields = append(d.Fields, f)
}

func (d *description) restart(start Start) {
	d.Start, d.Fields, d.places = start, nil, map[string]int{}
}

// callArguments are listed by tracers beside a description's fields.
var callArguments = []string{"device", "this", "pCreateInfo", "pAllocator", "pSampler", "ppSamplerState"}

// samplers returns the descriptions with the best claim to be samplers.
func (r *reader) samplers() []*description {
	var named, loose, empty []*description
	extensions := r.joinExtensions()
	for _, d := range r.all {
		telling := slices.ContainsFunc(d.Fields, func(f Field) bool { return r.fields.Tells(f.Name()) })
		switch {
		case extensions[d]:
		case telling && d.loose:
			isArgument := func(f Field) bool { return slices.ContainsFunc(callArguments, f.Is) }
			d.Fields = slices.DeleteFunc(d.Fields, isArgument)
			loose = append(loose, d)
		case telling:
			named = append(named, d)
		case d.structure != nil:
			empty = append(empty, d)
		}
	}
	switch {
	case len(named) > 0:
		return named
	case len(loose) == 0:
		return empty
	case len(empty) == 1 && loose[0].API == "":
		loose[0].API = empty[0].API
	}
	return loose
}

// joinExtensions gives a Vulkan description the fields of the structure that its pNext points to.
func (r *reader) joinExtensions() map[*description]bool {
	joined := map[*description]bool{}
	for _, d := range r.all {
		next := d.field("pNext")
		if next == nil || len(next.Values) != 1 {
			continue
		}
		extension := r.variables[strings.TrimPrefix(next.Values[0], "&")]
		if extension == nil || extension == d || joined[extension] {
			continue
		}
		joined[extension] = true
		for _, f := range extension.Fields {
			if r.fields.Tells(f.Name()) {
				d.put(f)
			}
		}
	}
	return joined
}
