package lower

import (
	"slices"

	"github.com/regress/regress/shader/internal/host"
	"github.com/regress/regress/shader/internal/ir"
	"github.com/regress/regress/shader/internal/spirv"
	"github.com/regress/regress/span"
)

// Under the sanitizer, a word of an invocation's or a workgroup's memory is followed by its taint.
// That is kept exclusive-ored with neverWritten, so that memory of zeros has never been written.

// wordsEach is how many a scalar takes in a space.
func (l *Lowerer) wordsEach(s space) int {
	if l.sanitizes() && (s == inLocals || s == inShared) {
		return 2
	}
	return 1
}

// newLocals returns the offset of so many scalars.
func (l *Lowerer) newLocals(scalars int) int {
	first, each := l.localTop, l.wordsEach(inLocals)
	l.localTop += scalars
	if l.localTop > MaxScalars {
		fail("an invocation's arrays are over the limit of %d numbers", MaxScalars)
	}
	l.LocalWords = max(l.LocalWords, l.localTop*each)
	l.b.Call(&ir.Call{Effect: true, Run: func(h *host.Host, _, _ []*span.Float) {
		h.ClearLocals(first*each, scalars*each)
	}})
	return 4 * first
}

func (l *Lowerer) declareShared(in *spirv.Instruction) {
	to, each := l.resultType().Elem, l.wordsEach(inShared)
	offset := l.SharedBytes / each
	if offset/4+to.Scalars > MaxScalars {
		fail("a workgroup's memory is over the limit of %d bytes", 4*MaxScalars)
	}
	l.SharedBytes += 4 * to.Scalars * each
	p := &place{space: inShared, name: l.nameOf(in.ID(1), to), to: to}
	pointer := l.definePointer(p, l.clean(l.b.Int(host.SharedHandle)), l.clean(l.b.Int(offset)))
	if len(in.Words) > 3 {
		l.store(pointer, l.operand(3))
	}
}

// An address is a pointer as the host takes it.
type address struct {
	space          space
	handle, offset node
	each           int
}

func (l *Lowerer) addressOf(pointer value) address {
	each := l.wordsEach(pointer.place.space)
	offset := l.b.Op(ir.MulInt, pointer.parts[offsetPart][plain], l.b.Int(each))
	return address{pointer.place.space, pointer.parts[handlePart][plain], offset, each}
}

func (l *Lowerer) loadWord(a address, past int) node {
	if a.space == inLocals {
		return l.b.Call(&ir.Call{Results: 1, Run: func(h *host.Host, results, args []*span.Float) {
			h.LoadLocal(results[0].AsInt(), args[0].AsMask(), args[1].AsInt(), int32(past))
		}}, l.at.path.mask, a.offset)[0]
	}
	invariant := a.space == inUniforms
	load := &ir.Call{Results: 1, Invariant: invariant, Run: func(h *host.Host, results, args []*span.Float) {
		h.Load(results[0].AsInt(), args[0].AsMask(), args[1].AsInt(), args[2].AsInt(), int32(past))
	}}
	handle, isOneBuffer := a.handle.Constant()
	offset, isOnePlace := a.offset.Constant()
	if !load.Invariant || !isOneBuffer || !isOnePlace {
		return l.b.Call(load, l.at.path.mask, a.handle, a.offset)[0]
	}
	key := [2]uint32{handle, offset + uint32(past)}
	if l.uniforms[key] == nil {
		l.uniforms[key] = l.b.Call(load, l.b.Truth(true), a.handle, a.offset)[0]
	}
	return l.uniforms[key]
}

func (l *Lowerer) storeWord(a address, past int, word node) {
	store := &ir.Call{Effect: true, Run: func(h *host.Host, _, args []*span.Float) {
		h.Store(args[0].AsMask(), args[1].AsInt(), args[2].AsInt(), int32(past), args[3].AsInt())
	}}
	if a.space == inLocals {
		store.Run = func(h *host.Host, _, args []*span.Float) {
			h.StoreLocal(args[0].AsMask(), args[2].AsInt(), int32(past), args[3].AsInt())
		}
	}
	l.b.Call(store, l.at.path.mask, a.handle, a.offset, word)
}

func (l *Lowerer) loadTaint(a address, past int) node {
	// The selection marks it as something that may be neverWritten: see blame.
	stored := l.loadWord(a, past*a.each+4)
	isNew := l.b.Op(ir.EqualInt, stored, l.b.Bits(0))
	return l.b.Select(isNew, l.b.Bits(neverWritten), l.b.Op(ir.Xor, stored, l.b.Bits(neverWritten)))
}

func (l *Lowerer) storeTaint(a address, past int, t node) {
	l.storeWord(a, past*a.each+4, l.b.Op(ir.Xor, t, l.b.Bits(neverWritten)))
}

func (l *Lowerer) loadMemory(pointer value) (loaded []scalar) {
	p, a := pointer.place, l.addressOf(pointer)
	p.to.Leaves(0, p.layout, func(kind Kind, past int) {
		word := l.loadWord(a, past*a.each)
		if kind == Bool {
			word = l.b.Op(ir.LessUnsigned, l.b.Bits(0), word)
		}
		x := l.clean(word)
		if a.each > 1 {
			x[taint] = l.loadTaint(a, past)
		}
		loaded = append(loaded, x)
	})
	return loaded
}

func (l *Lowerer) storeMemory(pointer value, scalars []scalar) {
	p, a := pointer.place, l.addressOf(pointer)
	p.to.Leaves(0, p.layout, func(kind Kind, past int) {
		x := scalars[0]
		scalars = scalars[1:]
		if p.space == inBuffer {
			l.Writes = true
			l.sink(x, kind, "the buffer "+p.name)
			if kind == Float {
				x[plain] = l.b.Op(ir.Canonical, x[plain])
			}
		}
		l.storeWord(a, past*a.each, x[plain])
		if a.each > 1 {
			l.storeTaint(a, past, x[taint])
		}
	})
}

func (l *Lowerer) bufferSize(handle node) node {
	mask := l.at.path.mask
	if _, known := handle.Constant(); known {
		mask = l.b.Truth(true)
	}
	return l.b.Call(&ir.Call{Results: 1, Invariant: true, Run: func(h *host.Host, results, args []*span.Float) {
		h.Size(results[0].AsInt(), args[0].AsMask(), args[1].AsInt())
	}}, mask, handle)[0]
}

// checkedAgainstBuffer taints a pointer where what it points to is not all in its buffer.
func (l *Lowerer) checkedAgainstBuffer(pointer value) value {
	p := pointer.place
	if !l.sanitizes() || p.space != inBuffer && p.space != inUniforms {
		return pointer
	}
	offset := pointer.parts[offsetPart]
	end := l.b.Op(ir.AddInt, offset[plain], l.b.Int(p.to.Size(p.layout)))
	past := l.b.Op(ir.LessUnsigned, l.bufferSize(pointer.parts[handlePart][plain]), end)
	pointer.parts = slices.Clone(pointer.parts)
	pointer.parts[offsetPart] = l.doubted(offset, past, pastBuffer, p.name)
	return pointer
}

func (l *Lowerer) arrayLength(in *spirv.Instruction) {
	pointer := l.pointer(2)
	array, offset, layout := pointer.place.to.Part(int(in.Words[3]), pointer.place.layout)
	left := l.b.Op(ir.SubInt, l.bufferSize(pointer.parts[handlePart][plain]), l.b.Int(offset))
	left = l.b.Op(ir.MaxInt, left, l.b.Int(0))
	l.result(l.clean(l.b.Op(ir.DivInt, left, l.b.Int(max(array.step(layout), 1)))))
}

var updates = map[spirv.Op]host.Update{
	spirv.OpAtomicExchange:   func(_, x, _ int32) int32 { return x },
	spirv.OpAtomicIIncrement: func(old, _, _ int32) int32 { return old + 1 },
	spirv.OpAtomicIDecrement: func(old, _, _ int32) int32 { return old - 1 },
	spirv.OpAtomicIAdd:       func(old, x, _ int32) int32 { return old + x },
	spirv.OpAtomicISub:       func(old, x, _ int32) int32 { return old - x },
	spirv.OpAtomicSMin:       func(old, x, _ int32) int32 { return min(old, x) },
	spirv.OpAtomicSMax:       func(old, x, _ int32) int32 { return max(old, x) },
	spirv.OpAtomicUMin:       func(old, x, _ int32) int32 { return int32(min(uint32(old), uint32(x))) },
	spirv.OpAtomicUMax:       func(old, x, _ int32) int32 { return int32(max(uint32(old), uint32(x))) },
	spirv.OpAtomicAnd:        func(old, x, _ int32) int32 { return old & x },
	spirv.OpAtomicOr:         func(old, x, _ int32) int32 { return old | x },
	spirv.OpAtomicXor:        func(old, x, _ int32) int32 { return old ^ x },
	spirv.OpAtomicCompareExchange: func(old, x, comparator int32) int32 {
		if old == comparator {
			return x
		}
		return old
	},
}

func (l *Lowerer) atomicInstruction(in *spirv.Instruction) bool {
	switch {
	case in.Op == spirv.OpAtomicLoad:
		l.result(l.load(l.pointer(2))...)
	case in.Op == spirv.OpAtomicStore:
		l.store(l.pointer(0), l.operand(3))
	case updates[in.Op] != nil:
		l.atomic(in)
	default:
		return false
	}
	return true
}

func (l *Lowerer) atomic(in *spirv.Instruction) {
	pointer := l.checkedAgainstBuffer(l.pointer(2))
	p, a := pointer.place, l.addressOf(pointer)
	if p.space != inBuffer && p.space != inShared {
		fail("an atomic operation is on %s, which invocations do not share", p.name)
	}
	l.Writes = l.Writes || p.space == inBuffer
	l.addressSink(pointer)
	x := l.clean(l.b.Bits(0))
	comparator := x
	if in.Op == spirv.OpAtomicCompareExchange {
		x, comparator = l.operand(6)[0], l.operand(7)[0]
	} else if len(in.Words) > 5 {
		x = l.operand(5)[0]
	}
	l.sink(x, Int, "an atomic operation on "+p.name)
	update := updates[in.Op]
	old := l.clean(l.b.Call(&ir.Call{Results: 1, Effect: true, Run: func(h *host.Host, results, args []*span.Float) {
		var dst *span.Int
		if results[0] != nil {
			dst = results[0].AsInt()
		}
		h.Atomic(dst, args[0].AsMask(), args[1].AsInt(), args[2].AsInt(), args[3].AsInt(), args[4].AsInt(), update)
	}}, l.at.path.mask, a.handle, a.offset, x[plain], comparator[plain])[0])
	if a.each > 1 {
		old[taint] = l.loadTaint(a, 0)
		old = l.blame(old, p.name)
		if in.Op == spirv.OpAtomicExchange {
			l.storeTaint(a, 0, x[taint])
		}
	}
	l.result(old)
}
