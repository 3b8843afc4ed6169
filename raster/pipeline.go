package raster

import "image"

// Limits on a draw with a Pipeline.
const (
	// MaxVaryings limits its varyings, and its mesh's attributes of both kinds together.
	MaxVaryings = 128
	// MaxClipDistances limits its clip distances.
	MaxClipDistances = 8
	// MaxOutputs limits its outputs, and a Target's colour attachments.
	MaxOutputs = 8
	// MaxVertices limits its indices, or its mesh's Count, times its instances.
	MaxVertices = 1 << 26
	// MaxPointSize limits the width of lines, in pixels. Points are clamped to sizes from 1 to this.
	MaxPointSize = 1024
)

// A Pipeline is the fixed state of a draw, in Vulkan's words. The zero value draws one instance of a list
// of filled triangles over the whole target, with no tests and no blending.
type Pipeline struct {
	Topology      Topology
	Instances     int // 0 means 1
	FirstInstance int

	ClipDistances int      // how many the vertex shader sets
	Viewport      Viewport // the zero value is the whole target, with depths from 0 to 1
	PolygonMode   PolygonMode
	Clockwise     bool             // front faces run clockwise in the picture
	LineWidth     float32          // in pixels; 0 means 1
	Scissor       *image.Rectangle // nil is the whole target

	Varyings []Interpolation
	Outputs  int // how many colours the fragment shader sets; 0 means 1

	// What the fragment shader does besides. Tests come after it if it discards, writes depth or a sample mask,
	// or has side effects, and otherwise before it.
	Discards         bool // it calls Fragments.Discard
	WritesDepth      bool // it sets Fragments.Depth
	WritesSampleMask bool // it sets Fragments.SampleMask
	PerSample        bool // it runs once for each covered sample
	EarlyTests       bool // tests come first whatever it does, so a depth that it sets is ignored
	// SideEffects says that a shader writes to memory. Every shader of the frame then runs on one
	// goroutine, in an order that no number of threads changes.
	SideEffects bool

	Depth   DepthState
	Stencil StencilState
	Targets []TargetState // for each colour attachment; a missing one is the zero value
}

// A Topology says how vertices make primitives. A primitive's first vertex provokes it, except that
// a fan's centre never does.
type Topology uint8

const (
	TriangleList Topology = iota
	TriangleStrip
	TriangleFan
	LineList
	LineStrip
	PointList
)

// A PolygonMode says what is drawn of a triangle.
type PolygonMode uint8

const (
	PolygonFill PolygonMode = iota
	PolygonLine
	PolygonPoint
)

// A Viewport is where clip space lands, in pixels. A negative height turns the picture over.
// Its edges must be within MaxSize of the origin, and its depths from 0 to 1.
type Viewport struct {
	X, Y, Width, Height float32
	MinDepth, MaxDepth  float32
}

// An Interpolation says how a varying goes from vertices to fragments: Smooth, Linear or Flat,
// perhaps with | Centroid or | AtSample. With neither, it is taken at the pixel's centre.
type Interpolation uint8

const (
	Smooth   Interpolation = 0      // perspective-correct
	Linear   Interpolation = 1 << 0 // in the picture
	Flat     Interpolation = 1 << 1 // the bits of the provoking vertex, which may be an integer's
	Centroid Interpolation = 1 << 2 // at the first covered sample, unless all are covered
	AtSample Interpolation = 1 << 3 // which implies PerSample
)
