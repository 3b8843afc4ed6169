// Package cause is the table of what goes wrong in a picture. A row says how to
// put the fault into a case, which forms of it the search tries, what it looks
// like and how to mend it. docs/extending.md explains each key.
package cause

import (
	"bytes"
	"embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
)

// A Name is that of a row, such as "max-lod-zero".
type Name string

// Unknown is the name of a difference that no row explains.
const Unknown Name = "unknown"

// A Row is one cause.
type Row struct {
	Name    Name   `toml:"name"`
	Meaning string `toml:"meaning"`
	Symptom string `toml:"symptom"`
	// Forms are the ways in which people make the mistake. The first is the one that is injected.
	// A row with none is found only by comparing two pictures.
	Forms []Form `toml:"form"`
	// Penalty is by how many stops the fault must cut the misfit to be believed.
	Penalty float32 `toml:"penalty"`
	// LonePenalty is added to that where there is no golden.
	LonePenalty float32 `toml:"lone_penalty"`
	// DependsOn lists the engine's conventions that change how the fault looks. It is tried with each of their values.
	DependsOn []Name `toml:"depends_on"`
	// TriedWith lists causes that are tried together with this one. The pair looks like neither, so the search would
	// not reach it one fault at a time.
	TriedWith []Name `toml:"tried_with"`
	// Looks is what the fault does to the columns' apparent roughness, if that alone tells it.
	Looks Look `toml:"looks"`
	// Hides lists the causes that cannot be told apart from a form of this one, and are not named beside it.
	Hides []Name `toml:"hides"`
	// Solver names Go code that proposes values, for a fault that has too many to list.
	Solver Solver `toml:"solver"`
	// Fix has advice under "api", and in an engine's terms under the start of its presets' names.
	Fix map[string]string `toml:"fix"`
}

// A Look is a way for the columns of a sweep to be other than as rough as they should be.
type Look string

const (
	Mirrors  Look = "mirrors" // all of them
	Capped   Look = "capped"  // the smooth ones are right, and the rest alike
	Stepped  Look = "stepped" // some are too sharp and some too blurry, and neighbours are alike
	Sharper  Look = "sharper"
	Blurrier Look = "blurrier"
)

// A Solver names a function of the search that proposes values for a fault.
type Solver string

// A Form is a list of settings on a case.
type Form struct {
	Set     []string `toml:"set"`     // KEY=VALUE, where {} stands for the form's value
	Default string   `toml:"default"` // the value that is injected unless another is given
	Try     []string `toml:"try"`     // the values that the search starts from
	// Healthy makes the value a number that the search tunes, and gives the range in which it is no fault.
	// It scales the intended value of its key if that range includes 1 and not 0, and else is added to it.
	Healthy []float32 `toml:"healthy"`
	// Penalty is added to the row's, for a rare form or one that can be bent to fit anything.
	Penalty float32 `toml:"penalty"`
	// Subtle says that healthy engines look much the same, so that it is tried only beside a golden.
	Subtle bool `toml:"subtle"`
	// Detail is printed after the name. {} stands for the value, and {roughness} for how rough the sweep looks.
	Detail string `toml:"detail"`
}

// Settings returns the form's settings, with {} replaced by a value.
func (f Form) Settings(value string) []string {
	settings := make([]string, len(f.Set))
	for i, setting := range f.Set {
		settings[i] = strings.ReplaceAll(setting, "{}", value)
	}
	return settings
}

// Picture is given to FixFor in place of an engine, when the picture is not the sweep.
const Picture = "picture"

// FixFor returns the advice in the terms of an engine's preset, or else in those of the graphics APIs.
func (r Row) FixFor(engine string) string {
	longest := ""
	for prefix := range r.Fix {
		if strings.HasPrefix(engine, prefix) && len(prefix) > len(longest) {
			longest = prefix
		}
	}
	if longest == "" {
		return r.Fix["api"]
	}
	return r.Fix[longest]
}

//go:embed rows
var files embed.FS

// topics are the files of the table, in the order in which it is listed.
var topics = []string{"levels", "color", "environment", "output", "shading", "material", "picture"}

var rows = sync.OnceValue(func() (all []Row) {
	for _, topic := range topics {
		text, err := files.ReadFile("rows/" + topic + ".toml")
		if err != nil {
			panic(err) // a fault in this package, which its tests would show
		}
		all = append(all, MustParse(text)...)
	}
	return all
})

// MustParse reads the rows of a file that is part of the program.
func MustParse(text []byte) []Row {
	var file struct {
		Rows []Row `toml:"row"`
	}
	if err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&file); err != nil {
		panic(fmt.Errorf("a table of causes: %w", err))
	}
	return file.Rows
}

// Rows returns a copy of the table. The slices and maps in its rows are shared, and must not be changed.
func Rows() []Row { return slices.Clone(rows()) }

// Named returns a row, or one that has only the name if there is none.
func Named(name Name) Row {
	if i := slices.IndexFunc(rows(), func(r Row) bool { return r.Name == name }); i >= 0 {
		return rows()[i]
	}
	return Row{Name: name}
}
