// Package amber reads AmberScript, and judges a script's expectations against its buffers.
//
// It follows what Amber does where that differs from Amber's manual, so that a script means the same here as on a
// driver. It takes a few things that Amber refuses, such as 1 for 1.0. Running a script is left to package play.
package amber

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/internal/files"
)

// Limits on a script.
const (
	maxScriptBytes  = 16 << 20
	maxFileBytes    = 64 << 20  // of a file that it names
	maxMemory       = 512 << 20 // of all its buffers and files
	maxFramebuffer  = 8192      // a side
	maxColours      = 8         // attachments
	maxDeclarations = 4096      // of each kind
	maxBindings     = 1024      // in a pipeline
	maxCommands     = 1 << 20   // with every repeat counted
	maxWork         = 1 << 32   // pixels, vertices, workgroups and values, over all commands
	maxScalars      = 4096      // in a structure
	maxNesting      = 16        // of structures
	maxElementBytes = 1 << 20
	maxWarnings     = 20
)

// A Script is ready to run once. Running it changes its buffers.
type Script struct {
	Buffers   map[string]*Buffer
	Samplers  map[string]*Sampler
	Pipelines []*Pipeline
	Commands  []Command
	Warnings  []string // where the script does not mean what it seems to say

	folder  Folder
	virtual map[string]string // files, by their cleaned paths
}

// A Folder returns the contents of a file that a script names.
type Folder func(name string) ([]byte, error)

// Load reads a script. The files that it names must lie in its own folder, or below.
func Load(path string) (*Script, error) {
	text, err := files.ReadText(path, maxScriptBytes)
	if err != nil {
		return nil, err
	}
	s, err := Parse(string(text), func(name string) ([]byte, error) {
		root, err := os.OpenRoot(filepath.Dir(path))
		if err != nil {
			return nil, err
		}
		defer root.Close()
		name = filepath.FromSlash(name)
		if !filepath.IsLocal(name) {
			return nil, fmt.Errorf("%s: a script can read only the files in its own folder", name)
		}
		return files.ReadIn(root, name, maxFileBytes)
	})
	return s, files.Error(path, err)
}

type parser struct {
	reader
	Script
	structures map[string]*dataType
	shaders    map[string]*Shader
	pipelines  map[string]*Pipeline
	spirv14    bool // the script requires that version
	memory     int
	work       int
	steps      int // commands, with every repeat counted

	warnedOfTolerance bool // since a script that has one such mistake has dozens
}

// Parse is Load for text.
func Parse(text string, folder Folder) (*Script, error) {
	if err := checkLanguage(text); err != nil {
		return nil, err
	}
	p := &parser{
		reader: newReader(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)),
		Script: Script{
			Buffers: map[string]*Buffer{}, Samplers: map[string]*Sampler{},
			folder: folder, virtual: map[string]string{},
		},
		structures: map[string]*dataType{},
		shaders:    map[string]*Shader{},
		pipelines:  map[string]*Pipeline{},
	}
	for p.skipLines(); p.next().kind != endOfText; p.skipLines() {
		p.statement(p.last.text)
		p.endLine()
	}
	if p.err == nil {
		p.finish()
	}
	if p.err != nil {
		return nil, p.err
	}
	return &p.Script, nil
}

func checkLanguage(text string) error {
	switch text = strings.TrimSpace(text); {
	case strings.HasPrefix(text, "#!amber"):
		return nil
	case text == "":
		return errors.New("the file is empty")
	case strings.Contains(text, "[test]") || strings.Contains(text, " shader]") || strings.Contains(text, "[require]"):
		return errors.New("this is VkScript, which is not supported: only AmberScript is, which starts with #!amber")
	}
	return errors.New("this is not AmberScript, which starts with #!amber")
}

var declarations = map[string]func(*parser){
	"BUFFER":                 (*parser).buffer,
	"IMAGE":                  (*parser).image,
	"STRUCT":                 (*parser).structure,
	"SAMPLER":                (*parser).sampler,
	"SHADER":                 (*parser).shader,
	"VIRTUAL_FILE":           (*parser).virtualFile,
	"PIPELINE":               (*parser).pipeline,
	"DERIVE_PIPELINE":        (*parser).derivedPipeline,
	"DEVICE_FEATURE":         (*parser).feature,
	"DEVICE_PROPERTY":        (*parser).property,
	"DEVICE_EXTENSION":       (*parser).extension,
	"INSTANCE_EXTENSION":     (*parser).extension,
	"SET":                    (*parser).engineData,
	"REPEAT":                 (*parser).repeat,
	"ACCELERATION_STRUCTURE": func(p *parser) { p.lacks("ray tracing") },
}

func (p *parser) statement(keyword string) {
	if read, ok := declarations[keyword]; ok {
		read(p)
	} else if _, ok := commands[keyword]; ok {
		p.Commands = append(p.Commands, p.command(1))
	} else {
		p.unknown("a command", slices.Concat(slices.Sorted(maps.Keys(declarations)), commandNames())...)
	}
}

// finish settles what depends on the whole script, such as the size of a shared attachment.
func (p *parser) finish() {
	for _, pipeline := range p.Pipelines {
		p.addDefaultAttachment(pipeline)
		if depth := pipeline.DepthStencil; depth != nil {
			depth.Samples = max(depth.Samples, pipeline.Samples())
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.Buffers)) {
		p.last.line = p.Buffers[name].Line
		p.allocate(p.Buffers[name])
	}
	for _, pipeline := range p.Pipelines {
		p.checkPipeline(pipeline)
		for _, binding := range pipeline.Bindings {
			p.checkBinding(binding)
		}
	}
	p.chooseTargets()
}

func (p *parser) skipLines() {
	for p.peek().kind == endOfLine {
		p.next()
	}
}

func (p *parser) lacks(what string) { p.fail("%s is not supported", what) }

func (p *parser) warn(format string, args ...any) {
	warning := fmt.Sprintf("line %d: ", p.last.line) + fmt.Sprintf(format, args...)
	if len(p.Warnings) < maxWarnings && !slices.Contains(p.Warnings, warning) {
		p.Warnings = append(p.Warnings, warning)
	}
}

// reserve counts some items against the limit on memory, and reports whether they may be made.
func (p *parser) reserve(items, bytesEach int) bool {
	if bytesEach > 0 && items > (maxMemory-p.memory)/bytesEach {
		p.fail("the script's data is over the limit of %d MiB", maxMemory>>20)
		return false
	}
	p.memory += items * bytesEach
	return p.err == nil
}

// read returns a file that the script names.
func (p *parser) read(name string) []byte {
	if p.err != nil {
		return nil
	}
	data, err := p.folder(name)
	if err != nil {
		p.fail("%w", err)
	}
	p.reserve(len(data), 1)
	return data
}

func (p *parser) readText(name string) string {
	text, err := files.Text(p.read(name))
	if err != nil {
		p.fail("%s: %w", name, err)
	}
	return string(text)
}

func declare[T any](p *parser, line int, kind string, table map[string]T, name string, value T) {
	if _, taken := table[name]; taken {
		p.failAt(line, "there is already a %s named %s", kind, enum.Quote(name))
	} else if len(table) == maxDeclarations {
		p.failAt(line, "a script may declare at most %d of a kind", maxDeclarations)
	}
	table[name] = value
}

// named takes the name of something declared. After a fault it gives a blank one.
func named[T any](p *parser, what string, table map[string]*T) *T {
	if found := choose(&p.reader, what, table); found != nil {
		return found
	}
	return new(T)
}
