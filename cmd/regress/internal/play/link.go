package play

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"

	"github.com/regress/regress/cmd/regress/internal/amber"
	"github.com/regress/regress/raster"
	"github.com/regress/regress/shader"
	"github.com/regress/regress/texture"
)

// A pipeline is one that is ready to run. It has a kernel or a program.
type pipeline struct {
	*amber.Pipeline
	kernel  *shader.Kernel
	program *shader.Program
	formats []texture.Format // of its colours

	clearColour  [4]float32
	clearDepth   float32
	clearStencil uint8
}

func (p *player) link(ctx context.Context, declared *amber.Pipeline) (*pipeline, error) {
	shaders := map[amber.Stage]shader.Shader{amber.Fragment: {Module: emptyFragment()}}
	for _, stage := range []amber.Stage{amber.Vertex, amber.Fragment, amber.Compute} {
		entry, attached := declared.Entries[stage]
		if !attached {
			continue
		}
		module, err := p.compile(ctx, entry.Shader)
		if err != nil {
			return nil, err
		}
		shaders[stage] = shader.Shader{Module: module, Entry: entry.Point, Constants: entry.Constants}
	}
	l := &pipeline{Pipeline: declared, clearDepth: 1}
	options := shader.Options{
		Profile: p.options.Profile, HalfFloats: p.options.HalfFloats, Sanitizer: &p.sanitizer, Budget: p.budget,
	}
	var err error
	if l.Compute {
		l.kernel, err = shader.NewKernel(shaders[amber.Compute], options)
		return l, err
	}
	options.Channels = []int{}
	for _, colour := range l.Colours {
		format, err := formatOf(colour.Buffer)
		if err != nil {
			return nil, err
		}
		l.formats = append(l.formats, format)
		options.Channels = append(options.Channels, channelsUsed(format, l.State()))
	}
	if pixel := p.options.Trace; pixel != nil {
		options.Watch = p.tracer.watch(*pixel, l)
	}
	l.program, err = shader.Link(shaders[amber.Vertex], shaders[amber.Fragment], options)
	return l, err
}

// channelsUsed counts alpha where a blend takes it, though the format has none.
func channelsUsed(format texture.Format, state raster.Pipeline) int {
	for _, target := range state.Targets {
		for _, factor := range []raster.BlendFactor{target.Blend.Color.Src, target.Blend.Color.Dst} {
			switch factor {
			case raster.FactorSrcAlpha, raster.FactorOneMinusSrcAlpha, raster.FactorSrcAlphaSaturate:
				return 4
			}
		}
	}
	return format.Channels()
}

var (
	stages    = map[amber.Stage]shader.Stage{amber.Fragment: shader.Fragment, amber.Compute: shader.Compute}
	languages = map[amber.Language]shader.Language{
		amber.GLSL: shader.GLSL, amber.HLSL: shader.HLSL, amber.Assembly: shader.Assembly, amber.Binary: shader.SPIRV,
	}
)

func (p *player) compile(ctx context.Context, s *amber.Shader) (*shader.Module, error) {
	if module := p.modules[s]; module != nil {
		return module, nil
	}
	if s.Language == amber.Passthrough {
		return passthrough(s.Name), nil
	}
	compile := p.options.Compile
	if compile == nil {
		compile = shader.Compile
	}
	source := shader.Source{
		Name: s.Name, Text: []byte(s.Text), Stage: stages[s.Stage], Language: languages[s.Language],
		Target: cmp.Or(s.Target, p.options.Target), Includes: includes{p.script, s}, FirstLine: s.FirstLine,
	}
	module, err := compile(ctx, source)
	p.modules[s] = module
	return module, err
}

// includes are the files that one shader may include.
type includes struct {
	script *amber.Script
	from   *amber.Shader
}

func (i includes) Open(name string) (fs.File, error) {
	data, err := i.script.Include(i.from, name)
	if err != nil {
		return nil, err
	}
	return included{bytes.NewReader(data)}, nil
}

type included struct{ *bytes.Reader }

func (included) Stat() (fs.FileInfo, error) { return nil, errors.ErrUnsupported }
func (included) Close() error               { return nil }
