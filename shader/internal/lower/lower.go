// Package lower turns an entry point of a SPIR-V module into package ir's operations.
//
// It runs the module on symbols. Every call is inlined, every vector is taken apart, and variables become the
// values that they hold. Both arms of a branch are worked out, each under the mask of its lanes.
package lower

import (
	"errors"
	"fmt"
	"runtime"

	"github.com/regress/regress/shader/internal/ir"
	"github.com/regress/regress/shader/internal/spirv"
)

// Limits on a shader, far above what real ones reach.
const (
	MaxOperations = 1 << 20 // after inlining
	MaxNesting    = 64      // of calls, of loops, and of types
	MaxScalars    = 1 << 14 // in a value, in all the arrays of an invocation, and in a workgroup's memory

	maxWork = 32 * MaxOperations // copies and searches, which make no operation
)

// Options say how to lower an entry point.
type Options struct {
	Constants map[uint32]uint32 // by SpecId
	FirstSlot int               // of its resources
	Sanitize  bool
	Half      bool // medium precision is float16
	OpenGL    bool // the shader is for that, so its y runs up the picture
}

// A Shader is a lowered entry point.
type Shader struct {
	Code *ir.Program
	// Inputs has those that the entry point declares. The program's inputs are numbered by it.
	Inputs  []Port
	Outputs []Port // of the program
	Sites   []Site // a taint's lowest bits are an index of them

	LocalSize               [3]int
	LocalWords, SharedBytes int

	Derivatives, Discards, Writes, Barriers bool
}

// A Lowerer is an entry point whose declarations have been read.
type Lowerer struct {
	Shader
	Resources []Resource
	// Declared has all its outputs.
	Declared []Port

	module  *spirv.Module
	entry   *spirv.Entry
	options Options
	b       *ir.Builder
	planes  int // of a scalar that are in use

	types           map[spirv.ID]*Type
	globals         map[spirv.ID]value
	inputs, outputs []int // variables
	nextSlot        int

	at      edge // where lowering has got to
	frame   *frame
	in      *spirv.Instruction
	relaxed bool // it is of medium precision

	globalVariables int
	localTop        int // words
	depth           int
	leavers         int // how many blocks have ended an invocation
	work            int
	stored          map[cell]bool // by an instruction that can be reached
	uniforms        map[[2]uint32]*ir.Node
	sites           map[siteKey]uint32
}

// A cell is one scalar of a variable.
type cell struct{ variable, index int }

// A failure is thrown by fail, to unwind the interpreter.
type failure struct{ error }

func fail(format string, args ...any) { panic(failure{fmt.Errorf(format, args...)}) }

// catch also turns an index out of range into an error. That is what an instruction comes to whose operands break
// the specification's rules, of which there are too many to check one by one. Nothing has been run by then.
func (l *Lowerer) catch(err *error) {
	switch thrown := recover().(type) {
	case nil:
		return
	case failure:
		*err = thrown.error
	case runtime.Error:
		*err = errors.New("the module is not valid SPIR-V, and spirv-val will say why")
		if l.in != nil {
			*err = fmt.Errorf("%w: the operands of an instruction with opcode %d do not fit", *err, l.in.Op)
		}
	default:
		panic(thrown)
	}
	if l.in != nil && l.in.Line.Number > 0 {
		*err = fmt.Errorf("line %d: %w", l.in.Line.Number, *err)
	}
}

func (l *Lowerer) spend(work int) {
	l.work += work
	if l.work > maxWork || l.b.Len() > MaxOperations {
		fail("with its calls inlined, the shader is over the limit of %d operations", MaxOperations)
	}
}

// New reads the declarations of an entry point.
func New(m *spirv.Module, entry *spirv.Entry, options Options) (_ *Lowerer, err error) {
	l := &Lowerer{
		module: m, entry: entry, options: options, b: ir.NewBuilder(), planes: 1, nextSlot: options.FirstSlot,
		types: map[spirv.ID]*Type{}, globals: map[spirv.ID]value{},
		uniforms: map[[2]uint32]*ir.Node{}, sites: map[siteKey]uint32{}, stored: map[cell]bool{},
	}
	defer l.catch(&err)
	switch {
	case options.Sanitize && m.Relaxed && !options.Half:
		l.planes = len(scalar{})
	case options.Sanitize:
		l.planes = taint + 1
	}
	l.Sites = make([]Site, firstSite)
	l.b.Scope = l.b.Scope.Unguarded()
	l.at = edge{path: &path{mask: l.b.Truth(true)}, scope: l.b.Scope}
	for i := range m.Globals {
		l.declare(&m.Globals[i])
	}
	l.findLocalSize()
	l.globalVariables = len(l.at.variables)
	return l, nil
}

// Slots is how many the resources take.
func (l *Lowerer) Slots() int { return l.nextSlot - l.options.FirstSlot }

func (l *Lowerer) declare(in *spirv.Instruction) {
	l.in = in
	l.spend(len(in.Words))
	switch {
	case in.Op == spirv.OpVariable:
		l.declareGlobal(in)
	case in.Op == spirv.OpUndef:
		l.instruction(in)
	case in.Op < spirv.OpConstantTrue:
		l.declareType(in)
	default:
		l.declareConstant(in)
	}
}

func (l *Lowerer) declareConstant(in *spirv.Instruction) {
	given, isGiven := uint32(0), false
	if id, has := l.module.Decoration(spirv.Target{ID: in.ID(1)}, spirv.SpecID); has {
		given, isGiven = l.options.Constants[id]
	}
	switch in.Op {
	case spirv.OpConstantTrue, spirv.OpConstantFalse, spirv.OpSpecConstantTrue, spirv.OpSpecConstantFalse:
		holds := in.Op == spirv.OpConstantTrue || in.Op == spirv.OpSpecConstantTrue
		if isGiven {
			holds = given != 0
		}
		l.result(l.clean(l.b.Truth(holds)))
	case spirv.OpConstant, spirv.OpSpecConstant:
		if !isGiven {
			given = in.Words[2]
		}
		l.result(l.clean(l.b.Bits(given)))
	case spirv.OpConstantComposite, spirv.OpSpecConstantComposite:
		l.construct(in)
	case spirv.OpConstantNull:
		l.result(l.filled(l.resultType(), l.clean(l.b.Bits(0)))...)
	case spirv.OpSpecConstantOp:
		words := append([]uint32{in.Words[0], in.Words[1]}, in.Words[3:]...)
		l.instruction(&spirv.Instruction{Op: spirv.Op(in.Words[2]), Words: words})
	default:
		fail("constants with opcode %d are not supported", in.Op)
	}
	builtIn, has := l.module.Decoration(spirv.Target{ID: in.ID(1)}, spirv.IsBuiltIn)
	if has && spirv.BuiltIn(builtIn) == spirv.WorkgroupSize {
		for k, size := range l.value(in.ID(1)).parts {
			l.LocalSize[k] = constant(size)
		}
	}
}

func (l *Lowerer) findLocalSize() {
	if l.LocalSize != [3]int{} {
		return
	}
	for k, size := range l.entry.Modes[spirv.LocalSize] {
		l.LocalSize[k] = int(size)
	}
	for k, id := range l.entry.Modes[spirv.LocalSizeID] {
		l.LocalSize[k] = constant(l.value(spirv.ID(id)).parts[0])
	}
}

// An Interface says how the ports of a stage are connected.
type Interface struct {
	// Missing reports an input that nothing gives a value. It may be nil.
	Missing func(Port) bool
	// Wanted reports an output that something takes.
	Wanted func(Port) bool
}

// Finish lowers the entry point's function. A built-in output that is never written is left out.
func (l *Lowerer) Finish(ports Interface) (_ *Shader, err error) {
	defer l.catch(&err)
	l.connectInputs(ports.Missing)
	l.call(l.entry.Function, nil)
	l.in = nil
	var outputs []*ir.Node
	for k, output := range l.outputCells() {
		port, x := l.Declared[k], l.at.variables[output.variable][output.index]
		optional := port.IsBuiltIn && port.BuiltIn != spirv.Position
		if !ports.Wanted(port) || optional && !l.stored[output] {
			continue
		}
		l.sink(l.blame(x, port.Label()), port.Kind, "the output "+port.Label())
		if port.Kind == Float {
			x[plain] = l.b.Op(ir.Canonical, x[plain])
		}
		l.Outputs, outputs = append(l.Outputs, port), append(outputs, x[plain])
	}
	l.Code, err = l.b.Finish(outputs)
	return &l.Shader, err
}

func (l *Lowerer) outputCells() (all []cell) {
	for _, variable := range l.outputs {
		for index := range l.at.variables[variable] {
			all = append(all, cell{variable, index})
		}
	}
	return all
}

// instruction lowers one that does not end a block.
func (l *Lowerer) instruction(in *spirv.Instruction) {
	l.in = in
	l.spend(len(in.Words))
	l.relaxed = l.module.Relaxed && len(in.Words) > 1 &&
		l.module.Has(spirv.Target{ID: in.ID(1)}, spirv.RelaxedPrecision)
	if f, found := componentwise[in.Op]; found {
		l.eachComponent(f, in.Words[2:])
		return
	}
	handled := l.memoryInstruction(in) || l.compositeInstruction(in) || l.arithmeticInstruction(in) ||
		l.flowInstruction(in) || l.imageInstruction(in) || l.atomicInstruction(in)
	if !handled {
		fail("the instruction with opcode %d is not supported", in.Op)
	}
}
