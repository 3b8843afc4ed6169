package lower

import "github.com/regress/regress/shader/internal/spirv"

// A Kind is a kind of type. Those up to Handle are single scalars.
type Kind uint8

const (
	Float Kind = iota
	Int
	Uint
	Bool
	Image
	Sampler
	Handle
	SampledImage // two handles
	Vector
	Matrix
	Array
	Struct
	Pointer
	Void
)

// A Type is that of a value. Its scalars are in the order of their declaration, and a matrix's by column.
type Type struct {
	Kind    Kind
	Name    string
	Elem    *Type // what a pointer points to, or what an image gives
	Count   int   // 0 for an array of no fixed length
	Members []Member
	Scalars int // it stops counting at mostScalars

	id       spirv.ID
	stride   int // of an array, if it is stated
	depth    int
	hasArray bool
	image    *imageType
}

// mostScalars keeps offsets in bytes within an int32.
const mostScalars = 1 << 28

type imageType struct {
	dim                            spirv.Dim
	arrayed, multisampled, storage bool
	texel                          Kind
	channels                       int
}

// A Member is one of a structure's.
type Member struct {
	Name string
	Type *Type

	first, offset int // its first scalar, and its stated offset in bytes
	layout        Layout
}

// A Layout is how a type lies in memory. The zero value is four bytes for each scalar, with no gaps.
type Layout struct {
	Stated       bool // by the module's decorations
	matrixStride int
	rowMajor     bool
}

var handleType = &Type{Kind: Handle, Scalars: 1}

func (l *Lowerer) typeOf(id spirv.ID) *Type {
	t := l.types[id]
	if t == nil {
		fail("%%%d is used as a type, but is none", id)
	}
	return t
}

func (l *Lowerer) declareType(in *spirv.Instruction) {
	self := spirv.Target{ID: in.ID(0)}
	t := &Type{id: self.ID, Name: l.module.Name(self), Scalars: 1}
	switch in.Op {
	case spirv.OpTypeVoid, spirv.OpTypeFunction:
		t.Kind, t.Scalars = Void, 0
	case spirv.OpTypeBool:
		t.Kind = Bool
	case spirv.OpTypeInt, spirv.OpTypeFloat:
		if in.Words[1] != 32 {
			fail("numbers of %d bits are not supported", in.Words[1])
		}
		if in.Op == spirv.OpTypeInt {
			t.Kind = [...]Kind{Uint, Int}[in.Words[2]]
		}
	case spirv.OpTypeVector, spirv.OpTypeMatrix:
		t.Kind = Vector
		if in.Op == spirv.OpTypeMatrix {
			t.Kind = Matrix
		}
		if in.Words[2] < 2 || in.Words[2] > 4 {
			fail("a vector or a matrix has 2 to 4 parts, not %d", in.Words[2])
		}
		t.repeat(l.typeOf(in.ID(1)), int(in.Words[2]))
	case spirv.OpTypeArray, spirv.OpTypeRuntimeArray:
		l.declareArray(t, in)
	case spirv.OpTypeStruct:
		l.declareStruct(t, in)
	case spirv.OpTypePointer:
		t.Kind, t.Elem, t.Scalars = Pointer, l.typeOf(in.ID(2)), 2
	case spirv.OpTypeSampler:
		t.Kind = Sampler
	case spirv.OpTypeImage:
		const forStorage = 2
		t.Kind = Image
		t.image = &imageType{
			dim: spirv.Dim(in.Words[2]), arrayed: in.Words[4] != 0, multisampled: in.Words[5] != 0,
			storage: in.Words[6] == forStorage, texel: l.typeOf(in.ID(1)).Kind, channels: formatChannels[in.Words[7]],
		}
	case spirv.OpTypeSampledImage:
		t.Kind, t.image = SampledImage, l.typeOf(in.ID(1)).image
		t.repeat(handleType, 2)
	default:
		fail("types with opcode %d are not supported", in.Op)
	}
	if t.depth > MaxNesting {
		fail("types are nested past the limit of %d", MaxNesting)
	}
	l.types[self.ID] = t
}

func (t *Type) repeat(elem *Type, count int) {
	t.Elem, t.Count, t.Scalars = elem, count, int(min(int64(count)*int64(elem.Scalars), mostScalars))
	t.depth, t.hasArray = elem.depth+1, t.Kind == Array
}

func (l *Lowerer) declareArray(t *Type, in *spirv.Instruction) {
	count := 0
	if in.Op == spirv.OpTypeArray {
		count = constant(l.value(in.ID(2)).parts[0])
		if count < 1 {
			fail("an array has a length of %d", count)
		}
	}
	t.Kind, t.stride = Array, l.number(spirv.Target{ID: t.id}, spirv.ArrayStride)
	t.repeat(l.typeOf(in.ID(1)), count)
}

func (l *Lowerer) declareStruct(t *Type, in *spirv.Instruction) {
	t.Kind, t.Scalars = Struct, 0
	for k, id := range in.Words[1:] {
		target, of := spirv.Member(t.id, k), l.typeOf(spirv.ID(id))
		t.Members = append(t.Members, Member{
			Name: l.module.Name(target), Type: of, first: t.Scalars, offset: l.number(target, spirv.Offset),
			layout: Layout{true, l.number(target, spirv.MatrixStride), l.module.Has(target, spirv.RowMajor)},
		})
		t.Scalars, t.depth = min(t.Scalars+of.Scalars, mostScalars), max(t.depth, of.depth+1)
		t.hasArray = t.hasArray || of.hasArray
	}
	t.Count = len(t.Members)
}

// number returns a decoration's, or 0.
func (l *Lowerer) number(t spirv.Target, kind spirv.Decoration) int {
	n, _ := l.module.Decoration(t, kind)
	return int(min(n, 4*mostScalars))
}

// IsScalar reports whether the type has no parts.
func (t *Type) IsScalar() bool { return t.Kind <= Handle }

// leaf returns the kind of the scalars of a scalar, a vector or a matrix.
func (t *Type) leaf() Kind {
	for t.Kind == Vector || t.Kind == Matrix {
		t = t.Elem
	}
	return t.Kind
}

// step is how far apart the parts of a vector, a matrix or an array are.
func (t *Type) step(in Layout) int {
	switch {
	case !in.Stated:
		return 4 * t.Elem.Scalars
	case t.Kind == Array:
		return t.stride
	case t.Kind == Matrix && !in.rowMajor, t.Kind == Vector && in.rowMajor:
		return in.matrixStride
	}
	return 4
}

// Part returns a member, an element, a column or a component, and how many bytes in it is.
func (t *Type) Part(k int, in Layout) (part *Type, offset int, layout Layout) {
	if t.Kind != Struct {
		return t.Elem, k * t.step(in), in
	}
	m := &t.Members[k]
	if !in.Stated {
		return m.Type, 4 * m.first, in
	}
	layout = m.layout
	layout.rowMajor = layout.rowMajor && layout.matrixStride > 0
	return m.Type, m.offset, layout
}

// Leaves visits each scalar.
func (t *Type) Leaves(offset int, in Layout, visit func(kind Kind, offset int)) {
	if t.IsScalar() {
		visit(t.Kind, offset)
		return
	}
	for k := 0; k < t.Count && t.Scalars > 0 && t.Kind != Pointer; k++ {
		part, past, layout := t.Part(k, in)
		part.Leaves(offset+past, layout, visit)
	}
}

// Size is the bytes that a type reaches over, leaving out an array of no fixed length.
func (t *Type) Size(in Layout) (size int) {
	if t.IsScalar() {
		return 4
	}
	first := t.Count - 1
	if t.Kind == Struct {
		first = 0
	}
	for k := max(first, 0); k < t.Count && t.Scalars > 0; k++ {
		part, offset, layout := t.Part(k, in)
		size = max(size, min(offset+part.Size(layout), 4*mostScalars))
	}
	return size
}
