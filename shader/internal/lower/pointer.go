package lower

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/regress/regress/shader/internal/ir"
	"github.com/regress/regress/shader/internal/spirv"
)

// A space is where a variable is kept.
type space uint8

const (
	inRegisters space = iota
	inLocals
	inShared
	inBuffer
	inUniforms // a buffer that does not change
	inHandles  // an image or a sampler, which is known by its handle
)

// mostInRegisters limits a variable with an array in it, since an index that is not constant selects among them all.
const mostInRegisters = 64

// A place is what is known of a pointer. The pointer's two scalars are a handle and an offset in bytes.
type place struct {
	space  space
	name   string
	to     *Type
	layout Layout

	variable  int   // in registers
	offsets   []int // that the offset may be, in registers
	resources bool  // to is an array of them, so an index moves the handle
}

const handlePart, offsetPart = 0, 1

func (l *Lowerer) pointer(k int) value {
	v := l.value(l.in.ID(k))
	if v.place == nil {
		fail("%%%d is used as a pointer to a known variable, but is none", l.in.ID(k))
	}
	return v
}

func (l *Lowerer) definePointer(p *place, handle, offset scalar) value {
	v := value{of: l.resultType(), parts: []scalar{handlePart: handle, offsetPart: offset}, place: p}
	l.define(l.in.ID(1), v)
	return v
}

func (l *Lowerer) nameOf(variable spirv.ID, of *Type) string {
	self, unnamed := spirv.Target{ID: variable}, "a variable"
	if binding, has := l.module.Decoration(self, spirv.Binding); has {
		unnamed = fmt.Sprintf("binding %d of set %d", binding, l.number(self, spirv.DescriptorSet))
	}
	return cmp.Or(l.module.Name(self), of.Name, unnamed)
}

// declarePrivate is for a variable of which each invocation has its own.
func (l *Lowerer) declarePrivate(in *spirv.Instruction, isPort bool) *place {
	to, offset := l.resultType().Elem, 0
	p := &place{name: l.nameOf(in.ID(1), to), to: to, offsets: []int{0}}
	if to.hasArray && to.Scalars > mostInRegisters && !isPort {
		p.space, offset = inLocals, l.newLocals(to.Scalars)
	} else {
		p.variable = l.newVariable(l.filled(to, l.unwrittenScalar()))
	}
	pointer := l.definePointer(p, l.clean(l.b.Int(0)), l.clean(l.b.Int(offset)))
	if len(in.Words) > 3 {
		l.store(pointer, l.operand(3))
	}
	return p
}

func (l *Lowerer) declareGlobal(in *spirv.Instruction) {
	switch class := spirv.Class(in.Words[2]); class {
	case spirv.PrivateClass:
		l.declarePrivate(in, false)
	case spirv.InputClass, spirv.OutputClass:
		l.spend(len(l.entry.Interface))
		if slices.Contains(l.entry.Interface, in.Words[1]) {
			l.declarePort(in, class)
		}
	case spirv.WorkgroupClass:
		l.declareShared(in)
	case spirv.UniformConstantClass, spirv.UniformClass, spirv.StorageBufferClass, spirv.PushConstantClass:
		l.declareResource(in, class)
	default:
		fail("variables of storage class %d are not supported", class)
	}
}

func (l *Lowerer) accessChain(in *spirv.Instruction) {
	base := l.pointer(2)
	p, handle, offset := *base.place, base.parts[handlePart], base.parts[offsetPart]
	moved := func(x scalar, by node) scalar {
		x[plain] = l.b.Op(ir.AddInt, x[plain], by)
		return x
	}
	for k := 3; k < len(in.Words); k++ {
		index, whole := l.operand(k)[0], p.to
		if whole.Kind == Struct {
			var past int
			p.to, past, p.layout = whole.Part(constant(index), p.layout)
			offset, p.offsets = moved(offset, l.b.Int(past)), sums(p.offsets, past, 0, 1)
			continue
		}
		step := whole.step(p.layout)
		p.to = whole.Elem
		var at node
		at, offset = l.limitIndex(index, whole, &p, offset)
		if p.resources {
			handle = moved(handle, l.b.Op(ir.MulInt, at, l.b.Int(elements(p.to))))
			p.resources = p.to.Kind == Array
			continue
		}
		offset = moved(offset, l.b.Op(ir.MulInt, at, l.b.Int(step)))
		if bits, known := at.Constant(); known {
			p.offsets = sums(p.offsets, int(bits)*step, 0, 1)
		} else if p.space == inRegisters {
			l.spend(len(p.offsets) * whole.Count)
			p.offsets = sums(p.offsets, 0, step, whole.Count)
		}
	}
	l.definePointer(&p, handle, offset)
}

// sums adds to each offset each of count steps from first on.
func sums(offsets []int, first, step, count int) (all []int) {
	for _, offset := range offsets {
		for k := range count {
			all = append(all, offset+first+k*step)
		}
	}
	return all
}

// limitIndex keeps an index inside its variable, and taints the pointer where it was not. In a buffer it is
// only kept from wrapping round, since a GPU reads whatever lies there.
func (l *Lowerer) limitIndex(index scalar, whole *Type, p *place, offset scalar) (node, scalar) {
	l.sink(index, Int, "an index of "+p.name)
	last := whole.Count - 1
	if whole.Count > 0 && l.sanitizes() {
		offset = l.doubted(offset, l.b.Op(ir.LessUnsigned, l.b.Int(last), index[plain]), badIndex, p.name)
	}
	if !p.resources && (p.space == inBuffer || p.space == inUniforms) {
		last = 4*mostScalars/max(whole.step(p.layout), 1) + 1
	}
	return l.b.Op(ir.MinUnsigned, index[plain], l.b.Int(last)), offset
}

// elements counts the resources in an array of them.
func elements(t *Type) int {
	count := 1
	for ; t.Kind == Array; t = t.Elem {
		count = int(min(int64(count)*int64(t.Count), mostScalars))
	}
	return count
}

func (l *Lowerer) load(pointer value) []scalar {
	p := pointer.place
	l.checkSize(p.to)
	var loaded []scalar
	switch p.space {
	case inRegisters:
		loaded = l.loadRegisters(pointer, l.at.variables[p.variable])
	case inHandles:
		loaded = l.loadHandles(pointer)
	default:
		pointer = l.checkedAgainstBuffer(pointer)
		loaded = l.loadMemory(pointer)
	}
	if !l.sanitizes() {
		return loaded
	}
	loaded = slices.Clone(loaded)
	for k := range loaded {
		loaded[k] = l.blame(loaded[k], p.name)
		loaded[k][taint] = l.either(pointer.parts[offsetPart][taint], loaded[k][taint])
	}
	return loaded
}

func (l *Lowerer) loadRegisters(pointer value, held []scalar) []scalar {
	p := pointer.place
	loaded := held[p.offsets[0]/4:][:p.to.Scalars]
	for _, offset := range p.offsets[1:] {
		l.spend(len(loaded))
		loaded = l.chooseAll(l.pointsAt(pointer, offset), held[offset/4:], loaded)
	}
	return loaded
}

func (l *Lowerer) pointsAt(pointer value, offset int) node {
	if len(pointer.place.offsets) == 1 {
		return l.b.Truth(true)
	}
	return l.b.Op(ir.EqualInt, pointer.parts[offsetPart][plain], l.b.Int(offset))
}

// chooseAll has as many results as no has.
func (l *Lowerer) chooseAll(truth node, yes, no []scalar) []scalar {
	chosen := make([]scalar, len(no))
	for k := range chosen {
		chosen[k] = l.choose(truth, yes[k], no[k])
	}
	return chosen
}

// loadHandles gives a combined image and sampler the same handle twice.
func (l *Lowerer) loadHandles(pointer value) (handles []scalar) {
	to := pointer.place.to
	for k := range to.Scalars {
		element := l.b.Int(k * elements(to) / to.Scalars)
		handles = append(handles, l.clean(l.b.Op(ir.AddInt, pointer.parts[handlePart][plain], element)))
	}
	return handles
}

// addressSink reports a store through a pointer that is out of bounds.
func (l *Lowerer) addressSink(pointer value) {
	if l.sanitizes() {
		address := l.clean(pointer.parts[offsetPart][plain])
		address[taint] = pointer.parts[offsetPart][taint]
		l.sink(address, Int, "the address of a store")
	}
}

// store needs no mask for registers, since what a variable holds is kept for each path.
func (l *Lowerer) store(pointer value, scalars []scalar) {
	p := pointer.place
	if len(scalars) != p.to.Scalars || p.space == inHandles || p.space == inUniforms {
		fail("a value is stored where it cannot be, in %s", p.name)
	}
	pointer = l.checkedAgainstBuffer(pointer)
	l.addressSink(pointer)
	if p.space != inRegisters {
		l.storeMemory(pointer, scalars)
		return
	}
	held := slices.Clone(l.at.variables[p.variable])
	l.spend(len(held))
	for _, offset := range p.offsets {
		part := held[offset/4:][:len(scalars)]
		copy(part, l.chooseAll(l.pointsAt(pointer, offset), scalars, part))
		for k := range part {
			l.stored[cell{p.variable, offset/4 + k}] = true
		}
	}
	l.at.variables[p.variable] = held
}

func (l *Lowerer) memoryInstruction(in *spirv.Instruction) bool {
	switch in.Op {
	case spirv.OpVariable:
		l.declarePrivate(in, false)
	case spirv.OpAccessChain, spirv.OpInBoundsAccessChain:
		l.accessChain(in)
	case spirv.OpLoad:
		l.result(l.load(l.pointer(2))...)
	case spirv.OpStore:
		l.store(l.pointer(0), l.operand(1))
	case spirv.OpCopyMemory:
		l.store(l.pointer(0), l.load(l.pointer(1)))
	case spirv.OpArrayLength:
		l.arrayLength(in)
	default:
		return false
	}
	return true
}
