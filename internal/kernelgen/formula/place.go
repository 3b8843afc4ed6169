package formula

import (
	"go/types"
	"slices"

	"github.com/regress/regress/internal/kernelgen/graph"
)

// A place is memory that a parameter leads to.
type place struct {
	base   *graph.Node
	offset int64
	holds  types.Type
	owner  types.Type

	// If it differs between lanes: a lane's number, or an int32 that is already within bounds.
	index   *graph.Node
	stride  int64
	entries int64 // of the array that is indexed, or 0
}

// mostUnrolled is the longest array that can be read whole, and the most turns of an unrolled loop.
const mostUnrolled = 32

func (in *interpreter) root(base *graph.Node, t types.Type) place {
	// Portable code uses the same offsets as the assembly.
	if Sizes.Sizeof(t) != types.SizesFor("gc", "386").Sizeof(t) {
		refuse("the layout of " + t.String() + " depends on the machine; leave out ints, pointers and padding")
	}
	return place{base: base, holds: t, owner: t}
}

func (p place) field(i int) place {
	fields := slices.Collect(p.holds.Underlying().(*types.Struct).Fields())
	p.offset += Sizes.Offsetsof(fields)[i]
	p.holds = fields[i].Type()
	return p
}

// elements returns an array as a slice.
func (in *interpreter) elements(p place) slice {
	array := p.holds.Underlying().(*types.Array)
	p.holds = array.Elem()
	return slice{first: p, length: in.Integer(graph.Int, array.Len())}
}

func (in *interpreter) element(s slice, index *graph.Node) place {
	p, stride := s.first, Sizes.Sizeof(s.first.holds)
	if index.Kind == graph.Int && index.Op == graph.Add && index.Args[1].Op == graph.Constant {
		p.offset += int64(fixed(index.Args[1])) * stride
		index = index.Args[0]
	}
	k, isFixed := index.Integer()
	switch {
	case isFixed:
		p.offset += k * stride
	case index.Kind == graph.Int && !index.Varying:
		p.base = in.Apply(graph.Advance, graph.Pointer, uint64(stride), p.base, index)
	case p.index != nil:
		refuse("only one index can differ between lanes")
	case index.Kind == graph.Int:
		p.index, p.stride = index, stride
	default:
		p.index, p.stride = in.within(s, index, 1), stride
		p.entries, _ = s.length.Integer()
	}
	return p
}

// within clamps an index, so that a slice has that many elements from there on. Lanes past the end
// of a loop hold anything, and so no formula can be trusted to do this.
func (in *interpreter) within(s slice, index *graph.Node, count int) *graph.Node {
	if s.parameter != "" {
		in.kernel.Least[s.parameter] = max(in.kernel.Least[s.parameter], count)
	} else if fixed(s.length) < count {
		refuse("the array is too short")
	}
	return in.Limit(index, in.Binary(graph.Sub, s.length, in.Integer(graph.Int, int64(count))))
}

func (in *interpreter) access(p place) graph.Access {
	return graph.Access{Offset: p.offset, Size: Sizes.Sizeof(p.holds), Signed: !in.isUnsigned(p.holds), Owner: p.owner}
}

// parts returns the fields or elements of what a place holds, if it has any.
func (in *interpreter) parts(p place) (parts []place) {
	switch u := p.holds.Underlying().(type) {
	case *types.Struct:
		for i := range u.NumFields() {
			parts = append(parts, p.field(i))
		}
	case *types.Array:
		if u.Len() > mostUnrolled {
			refuse("this array is too long to copy; take its address")
		}
		for i := range u.Len() {
			parts = append(parts, in.element(in.elements(p), in.Integer(graph.Int, i)))
		}
	}
	return parts
}

func (in *interpreter) load(p place) value {
	if parts := in.parts(p); parts != nil {
		return groupOf(len(parts), func(i int) value { return in.load(parts[i]) })
	}
	return number{in.loadNumber(p, in.kindOf(p.holds), in.access(p))}
}

func (in *interpreter) loadNumber(p place, kind graph.Kind, at graph.Access) *graph.Node {
	switch {
	case p.index == nil:
		return in.Read(graph.Load, kind, 0, at, p.base, nil)
	case p.index.Kind == graph.I32 && at.Size == 4 && p.stride%4 == 0:
		words := in.Binary(graph.Mul, p.index, in.Integer(graph.I32, p.stride/4))
		if p.stride != 4 {
			p.entries = 0
		}
		return in.Read(graph.Gather, kind, uint64(p.entries), at, p.base, words)
	case p.index.Kind == graph.I32:
		refuse("each lane can look up only values of four bytes")
	case p.stride != at.Size || kind == graph.Flag:
		refuse("a lane's number can index only an array of numbers")
	case kind == graph.Int:
		kind = graph.I32
	}
	return in.LoadLanes(kind, at, p.base, p.index)
}

func (in *interpreter) store(p place, v value) {
	if parts := in.parts(p); parts != nil {
		for i, part := range parts {
			in.store(part, v.(*group).parts[i])
		}
		return
	}
	in.storeNumber(p, in.access(p), v.(number).Node)
}

func (in *interpreter) storeNumber(p place, at graph.Access, n *graph.Node) {
	switch {
	case in.selecting > 0:
		refuse("a store cannot depend on a condition that differs between lanes; choose the value instead")
	case p.index == nil || p.index.Kind != graph.Int || p.index.Op == graph.Reorder || p.stride != at.Size:
		refuse("a kernel can store only to an array of numbers, at a lane's number")
	case at.Size < 4:
		refuse("a kernel can store only values of four or eight bytes")
	}
	in.Store(at, p.base, p.index, n)
}
