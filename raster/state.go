package raster

import "github.com/regress/regress/vec"

// A Comparison is a test of a fragment's depth, or of a stencil reference, against what is stored.
// Less passes where the fragment's value is the lesser.
type Comparison uint8

const (
	NoTest Comparison = iota // everything passes, and nothing is written
	Never
	Less
	Equal
	LessEqual
	Greater
	NotEqual
	GreaterEqual
	Always
)

// DepthState is how a draw uses depth. A fragment's depth is rounded to the attachment's format before it is compared.
type DepthState struct {
	Compare Comparison
	Write   bool
	Clamp   bool // limit depths to the viewport's, and do not clip at the near and far planes
	Bias    DepthBias
	Bounds  *[2]float32 // if set, a sample whose stored depth is outside this range fails
}

// A DepthBias is added to the depth of triangles, in any PolygonMode.
type DepthBias struct {
	// Constant is in steps that the format is sure to resolve: 2^(1-n) for n bits of fixed point,
	// or the last place of the triangle's greatest depth for a float.
	Constant float32
	Slope    float32 // times the greater of the triangle's depth slopes in x and y
	Clamp    float32 // unless it is 0, the sum goes no further than this in its direction
}

// StencilState is how a draw uses the stencil. Lines and points face the front.
type StencilState struct{ Front, Back StencilFace }

// A StencilFace is the stencil test for primitives that face one way.
type StencilFace struct {
	Compare                           Comparison
	Reference, CompareMask, WriteMask uint8
	Fail, DepthFail, Pass             StencilOp
}

// A StencilOp is what happens to a stored stencil value.
type StencilOp uint8

const (
	StencilKeep StencilOp = iota
	StencilZero
	StencilReplace
	StencilIncrementClamp
	StencilDecrementClamp
	StencilInvert
	StencilIncrementWrap
	StencilDecrementWrap
)

// TargetState is how an output goes into its colour attachment. The zero value replaces all that is there.
type TargetState struct {
	Blend *Blend   // an integer format ignores it
	Keep  Channels // are not written: the inverse of Vulkan's write mask
}

// Channels are a set of colour channels.
type Channels uint8

const (
	Red Channels = 1 << iota
	Green
	Blue
	Alpha
)

// A Blend mixes an output with what is stored, in linear light. For a fixed-point format,
// the output and the factors are first clamped to its range.
type Blend struct {
	Color, Alpha Equation
	Constant     vec.Vec4
}

// An Equation weighs the source and the destination, and combines them.
type Equation struct {
	Src, Dst BlendFactor
	Op       BlendOp
}

// A BlendFactor is a weight in an Equation. The second source, Src1, is output 1.
type BlendFactor uint8

const (
	FactorZero BlendFactor = iota // leaves its term out, even if that is not finite
	FactorOne
	FactorSrcColor
	FactorOneMinusSrcColor
	FactorDstColor
	FactorOneMinusDstColor
	FactorSrcAlpha
	FactorOneMinusSrcAlpha
	FactorDstAlpha
	FactorOneMinusDstAlpha
	FactorConstantColor
	FactorOneMinusConstantColor
	FactorConstantAlpha
	FactorOneMinusConstantAlpha
	FactorSrcAlphaSaturate
	FactorSrc1Color
	FactorOneMinusSrc1Color
	FactorSrc1Alpha
	FactorOneMinusSrc1Alpha
)

// A BlendOp combines the two terms of an Equation.
type BlendOp uint8

const (
	BlendAdd BlendOp = iota
	BlendSubtract
	BlendReverseSubtract
	BlendMin // takes no factors
	BlendMax // takes no factors
)
