// Package play runs an AmberScript on packages shader and raster.
package play

import (
	"context"
	"fmt"
	"image"
	"maps"
	"slices"

	"github.com/regress/regress/cmd/regress/internal/amber"
	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/raster"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/shader"
	"github.com/regress/regress/texture"
)

// maxSteps limits the work of all a script's shaders. See [shader.NewBudget].
const maxSteps = 1 << 30

// Options say how a script is run.
type Options struct {
	Profile    sampler.Profile
	HalfFloats bool
	Target     string       // for shaders that state none
	Trace      *image.Point // a pixel whose fragments are wanted

	// These take the place of the script's own, by name. Shaders see a texture, and the buffer stays for the rest.
	Textures map[string]*texture.Texture
	Samplers map[string]sampler.State

	// Compile is [shader.Compile] if it is nil.
	Compile func(context.Context, shader.Source) (*shader.Module, error)
}

// A Result is what a script did, up to its end or to an error.
type Result struct {
	Expectations int       // how many there are, however often each was judged
	Failures     []Failure // each expectation's first
	Findings     []shader.Finding
	Warnings     []string
	Fragments    []Fragment    // at the traced pixel, in the order of drawing
	LastDrawn    *amber.Buffer // the first colour of the last draw or clear, if there was one
}

// A Failure is an expectation that did not hold.
type Failure struct {
	Line    int    `json:"line"`
	Message string `json:"message"`
}

type player struct {
	Result
	script    *amber.Script
	options   Options
	sanitizer shader.Sanitizer
	budget    *shader.Budget
	renderer  raster.Renderer
	tracer    tracer

	modules   map[*amber.Shader]*shader.Module
	pipelines map[*amber.Pipeline]*pipeline
	samples   map[*amber.Buffer][]byte // of multisampled images, one after another
	failed    map[int]bool             // by the line of each expectation that has been judged
}

// Run does a script's commands, with the sanitizer on. It goes on past a failed expectation, and stops at an error.
func Run(ctx context.Context, script *amber.Script, options Options) (Result, error) {
	p := &player{
		Result: Result{Warnings: slices.Clone(script.Warnings)},
		script: script, options: options, budget: shader.NewBudget(maxSteps),
		modules:   map[*amber.Shader]*shader.Module{},
		pipelines: map[*amber.Pipeline]*pipeline{},
		samples:   map[*amber.Buffer][]byte{},
		failed:    map[int]bool{},
	}
	err := p.prepare(ctx)
	if err == nil {
		err = p.do(ctx, script.Commands)
	}
	p.Expectations, p.Findings, p.Fragments = len(p.failed), p.sanitizer.Findings(), p.tracer.fragments
	if p.tracer.full {
		p.Warnings = append(p.Warnings, fmt.Sprintf("the trace stops after %d fragments and lookups", maxTraced))
	}
	return p.Result, err
}

// prepare finds what is lacking before anything is run.
func (p *player) prepare(ctx context.Context) error {
	if err := checkNames("image", p.options.Textures, p.script.Buffers); err != nil {
		return err
	}
	if err := checkNames("sampler", p.options.Samplers, p.script.Samplers); err != nil {
		return err
	}
	p.options.Textures = maps.Clone(p.options.Textures)
	for _, declared := range p.script.Pipelines {
		linked, err := p.link(ctx, declared)
		if err != nil {
			return err
		}
		p.pipelines[declared] = linked
		p.ownStorageImages(declared)
	}
	return nil
}

func checkNames[R, D any](kind string, replacements map[string]R, declared map[string]D) error {
	for _, name := range slices.Sorted(maps.Keys(replacements)) {
		if _, err := find(kind, declared, name); err != nil {
			return err
		}
	}
	return nil
}

func find[T any](kind string, declared map[string]T, name string) (T, error) {
	value, ok := declared[name]
	switch {
	case ok:
		return value, nil
	case len(declared) == 0:
		return value, fmt.Errorf("it has no %s, so none named %s", kind, enum.Quote(name))
	}
	nearest := enum.Nearest(slices.Sorted(maps.Keys(declared)), name)
	return value, fmt.Errorf("it has no %s named %s; the nearest is %s", kind, enum.Quote(name), nearest)
}

func (p *player) do(ctx context.Context, commands []amber.Command) error {
	for _, command := range commands {
		if repeat, ok := command.Action.(amber.Repeat); ok {
			for range repeat.Times {
				if err := p.do(ctx, repeat.Commands); err != nil {
					return err
				}
			}
		} else if err := p.act(ctx, command); err != nil {
			return &amber.Error{Line: command.Line, Err: err}
		}
	}
	return nil
}

func (p *player) act(ctx context.Context, command amber.Command) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	switch a := command.Action.(type) {
	case amber.Expectation:
		p.judge(command.Line, a)
	case amber.Copy:
		return a.Do()
	case amber.ClearColour:
		p.pipelines[a.Pipeline].clearColour = a.Colour
	case amber.ClearDepth:
		p.pipelines[a.Pipeline].clearDepth = a.Depth
	case amber.ClearStencil:
		p.pipelines[a.Pipeline].clearStencil = a.Stencil
	case amber.Clear:
		return p.render(ctx, p.pipelines[a.Pipeline], nil)
	case amber.Draw:
		return p.draw(ctx, command.Line, a)
	case amber.Dispatch:
		bindings, err := p.bind(a.Pipeline)
		if err != nil {
			return err
		}
		return p.pipelines[a.Pipeline].kernel.Dispatch(ctx, bindings, a.Groups[0], a.Groups[1], a.Groups[2])
	}
	return nil
}

func (p *player) judge(line int, e amber.Expectation) {
	if p.failed[line] {
		return
	}
	err := e.Check()
	p.failed[line] = err != nil
	if err != nil {
		p.Failures = append(p.Failures, Failure{line, err.Error()})
	}
}

// warn leaves out what a repeated command has said already.
func (p *player) warn(line int, message string) {
	const most = 40
	warning := fmt.Sprintf("line %d: %s", line, message)
	if len(p.Warnings) < most && !slices.Contains(p.Warnings, warning) {
		p.Warnings = append(p.Warnings, warning)
	}
}
