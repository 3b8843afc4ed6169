// Package shader runs users' SPIR-V vertex, fragment and compute shaders, with the same bytes on every machine.
//
// [Load] or [Compile] gives a [Module]. [Link] joins a vertex and a fragment shader into a [Program], whose
// [Program.Draw] gives a draw for package raster, and [NewKernel] prepares a compute shader. [Bindings] supply
// their buffers, uniforms and textures. A [Sanitizer] finds where GPUs may disagree on the results.
//
// Numbers have 32 bits. There are no geometry, tessellation, mesh or ray stages, and no subgroup operations.
// No module can read outside what is bound to it, or run for ever.
package shader

import (
	"cmp"
	"fmt"
	"image"
	"strings"
	"sync/atomic"

	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/shader/internal/host"
	"github.com/regress/regress/shader/internal/lower"
	"github.com/regress/regress/shader/internal/spirv"
)

// A Stage is a kind of shader.
type Stage uint8

const (
	Vertex Stage = iota
	Fragment
	Compute
)

var (
	stageNames  = enum.Names[Stage]{"vertex", "fragment", "compute"}
	stageModels = [...]spirv.Model{Vertex: spirv.Vertex, Fragment: spirv.Fragment, Compute: spirv.GLCompute}
)

func (s Stage) String() string { return stageNames.Name(s) }

// A Dialect is the API that a shader was written for.
type Dialect uint8

const (
	// Vulkan has y down and depth from 0 to w. Stages meet by location.
	Vulkan Dialect = iota
	// OpenGL, which is also WebGL 2, has y up and depth from -w to w. Stages meet by name, and uniforms may be loose.
	OpenGL
	// Direct3D has y up and depth from 0 to w. Stages meet by semantic. Register b0 is binding 0,
	// t0 is 16, s0 is 32 and u0 is 48.
	Direct3D
)

var dialectNames = enum.Names[Dialect]{"vulkan", "opengl", "direct3d"}

func (d Dialect) String() string { return dialectNames.Name(d) }

// UnmarshalText reads "vulkan", "opengl" or "direct3d".
func (d *Dialect) UnmarshalText(text []byte) error { return dialectNames.Parse(d, text) }

// A Module is SPIR-V that has been read. It is safe for concurrent use.
type Module struct {
	// Name is what messages and findings call it.
	Name string

	code      *spirv.Module
	mainFile  string // what the compiler called the source
	firstLine int
}

// Parse reads a SPIR-V binary. It refuses, by name, a capability that is lacking.
func Parse(binary []byte) (*Module, error) {
	code, err := spirv.Parse(binary)
	if err != nil {
		return nil, err
	}
	return &Module{code: code}, nil
}

// A Shader is one entry point of a module.
type Shader struct {
	Module    *Module
	Entry     string            // empty for the first of the right stage
	Constants map[uint32]uint32 // the bits of specialization constants, by their ids
}

// Options say how shaders are run.
type Options struct {
	Dialect Dialect
	Profile sampler.Profile // with which textures meet sampler states
	// Sanitizer, if it is set, collects findings. It changes no result, and makes shaders two or three times as slow.
	Sanitizer *Sanitizer
	// HalfFloats rounds what is of medium precision to float16, as phones' GPUs do.
	HalfFloats bool
	// Channels has how many channels of each colour output are kept or blended with. If it is nil, all are.
	Channels []int
	Watch    *Watch
	Budget   *Budget
}

// A Watch is told what the fragment shader does at one pixel. Its functions may be nil.
type Watch struct {
	Pixel  image.Point
	Lookup func(texture string, line int, t sampler.Trace)
	// Fragment comes after that fragment's lookups. Outputs are by location, and integers keep their bits.
	Fragment func(outputs [][4]float32, discarded bool)
}

// A Budget limits the work of all shaders that share it. With none, only each span of invocations is limited.
type Budget struct{ left atomic.Int64 }

// NewBudget returns one of so many steps. A step is an operation on up to 256 invocations.
func NewBudget(steps int64) *Budget {
	b := new(Budget)
	b.left.Store(steps)
	return b
}

// A stage is a shader on its way to being run.
type stage struct {
	*lower.Lowerer
	kind    Stage
	module  *Module
	entry   *spirv.Entry
	options *Options
}

func newStage(s Shader, kind Stage, options *Options, firstSlot int) (*stage, error) {
	if s.Module == nil || s.Module.code == nil {
		return nil, fmt.Errorf("there is no %v shader", kind)
	}
	st := &stage{kind: kind, module: s.Module, options: options}
	var others []string
	for i, entry := range s.Module.code.Entries {
		if entry.Model != stageModels[kind] {
			continue
		}
		others = append(others, entry.Name)
		if st.entry == nil && (s.Entry == "" || s.Entry == entry.Name) {
			st.entry = &s.Module.code.Entries[i]
		}
	}
	switch {
	case others == nil:
		return nil, st.wrap(fmt.Errorf("the module has no %v entry point", kind))
	case st.entry == nil:
		return nil, st.wrap(fmt.Errorf("there is no entry point %q, only %s", s.Entry, strings.Join(others, ", ")))
	}
	var err error
	st.Lowerer, err = lower.New(s.Module.code, st.entry, lower.Options{
		Constants: s.Constants, FirstSlot: firstSlot, OpenGL: options.Dialect == OpenGL,
		Sanitize: options.Sanitizer != nil, Half: options.HalfFloats,
	})
	return st, st.wrap(err)
}

func (s *stage) wrap(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", s.name(), err)
}

func (s *stage) name() string { return cmp.Or(s.module.Name, "the "+s.kind.String()+" shader") }

func (s *stage) hasMode(mode spirv.Mode) bool {
	_, has := s.entry.Modes[mode]
	return has
}

// setUp prepares the host of a new machine.
func (s *stage) setUp(h *host.Host) {
	h.MakeLocals(s.LocalWords)
	if budget := s.options.Budget; budget != nil {
		h.Budget = &budget.left
	}
	if sanitizer := s.options.Sanitizer; sanitizer != nil {
		h.Report = func(taint uint32, sink string, where [3]int) { sanitizer.add(s, s.SiteOf(taint), sink, where) }
	}
}

// checkBuiltIns refuses an input that the stage has no value for.
func (s *stage) checkBuiltIns(known func(spirv.BuiltIn) bool) error {
	for _, number := range s.Code.Inputs {
		if port := s.Inputs[number]; port.IsBuiltIn && !known(port.BuiltIn) {
			return s.wrap(fmt.Errorf("the input %s is not supported", port.Label()))
		}
	}
	return nil
}
