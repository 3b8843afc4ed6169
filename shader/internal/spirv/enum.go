package spirv

// A Model is the stage of an entry point.
type Model uint32

const (
	Vertex    Model = 0
	Fragment  Model = 4
	GLCompute Model = 5
)

// A Mode is a setting of an entry point.
type Mode uint32

const (
	PixelCenterInteger Mode = 6
	OriginLowerLeft    Mode = 8
	EarlyFragmentTests Mode = 9
	LocalSize          Mode = 17
	LocalSizeID        Mode = 38
)

// A Class is where a variable is stored.
type Class uint32

const (
	UniformConstantClass Class = 0
	InputClass           Class = 1
	UniformClass         Class = 2
	OutputClass          Class = 3
	WorkgroupClass       Class = 4
	PrivateClass         Class = 6
	FunctionClass        Class = 7
	PushConstantClass    Class = 9
	StorageBufferClass   Class = 12
)

// A Dim is the shape of an image.
type Dim uint32

const (
	Dim1D     Dim = 0
	Dim2D     Dim = 1
	Dim3D     Dim = 2
	DimCube   Dim = 3
	DimBuffer Dim = 5
)

// A Decoration says more about an id or a member.
type Decoration uint32

const (
	RelaxedPrecision Decoration = 0
	SpecID           Decoration = 1
	BufferBlock      Decoration = 3
	RowMajor         Decoration = 4
	ArrayStride      Decoration = 6
	MatrixStride     Decoration = 7
	IsBuiltIn        Decoration = 11
	NoPerspective    Decoration = 13
	Flat             Decoration = 14
	Centroid         Decoration = 16
	Sample           Decoration = 17
	Location         Decoration = 30
	Component        Decoration = 31
	Index            Decoration = 32
	Binding          Decoration = 33
	DescriptorSet    Decoration = 34
	Offset           Decoration = 35
	UserSemantic     Decoration = 5635
)

// An ImageOperand is a bit that says which optional operands a lookup has.
type ImageOperand uint32

const (
	WithBias         ImageOperand = 0x0001
	WithLOD          ImageOperand = 0x0002
	WithGrad         ImageOperand = 0x0004
	WithConstOffset  ImageOperand = 0x0008
	WithOffset       ImageOperand = 0x0010
	WithConstOffsets ImageOperand = 0x0020
	WithSample       ImageOperand = 0x0040
	WithMinLOD       ImageOperand = 0x0080
)

// A BuiltIn is a variable that the pipeline reads or writes.
type BuiltIn uint32

const (
	Position             BuiltIn = 0
	PointSize            BuiltIn = 1
	ClipDistance         BuiltIn = 3
	CullDistance         BuiltIn = 4
	VertexID             BuiltIn = 5
	InstanceID           BuiltIn = 6
	PrimitiveID          BuiltIn = 7
	FragCoord            BuiltIn = 15
	PointCoord           BuiltIn = 16
	FrontFacing          BuiltIn = 17
	SampleID             BuiltIn = 18
	SamplePosition       BuiltIn = 19
	SampleMask           BuiltIn = 20
	FragDepth            BuiltIn = 22
	HelperInvocation     BuiltIn = 23
	NumWorkgroups        BuiltIn = 24
	WorkgroupSize        BuiltIn = 25
	WorkgroupID          BuiltIn = 26
	LocalInvocationID    BuiltIn = 27
	GlobalInvocationID   BuiltIn = 28
	LocalInvocationIndex BuiltIn = 29
	VertexIndex          BuiltIn = 42
	InstanceIndex        BuiltIn = 43
	BaseVertex           BuiltIn = 4424
	BaseInstance         BuiltIn = 4425
	DrawIndex            BuiltIn = 4426
)
