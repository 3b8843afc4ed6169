package gl

import "github.com/regress/regress/cmd/regress/internal/frame"

// The numbers of gl.xml, egl.xml and glx.xml.
const (
	texture1D        = 0x0DE0
	texture2D        = 0x0DE1
	texture3D        = 0x806F
	textureRectangle = 0x84F5
	textureCube      = 0x8513
	firstFace        = 0x8515
	texture0         = 0x84C0
	textureObject    = 0x1702
	samplerObject    = 0x82E6
	renderbuffer     = 0x8D41

	magFilter      = 0x2800
	minFilter      = 0x2801
	wrapS          = 0x2802
	wrapT          = 0x2803
	wrapR          = 0x8072
	borderColour   = 0x1004
	minLOD         = 0x813A
	maxLOD         = 0x813B
	baseLevel      = 0x813C
	maxLevel       = 0x813D
	lodBias        = 0x8501
	maxAnisotropy  = 0x84FE
	compareMode    = 0x884C
	compareFunc    = 0x884D
	never          = 0x0200
	srgbDecode     = 0x8A48
	skipDecode     = 0x8A4A
	reductionMode  = 0x9366
	generateMipmap = 0x8191

	cubeSeamless    = 0x884F
	framebufferSRGB = 0x8DB9
	rasterDiscard   = 0x8C89
	fragmentProgram = 0x8804
	unpackBuffer    = 0x88EC
	compileList     = 0x1300
	readOnly        = 0x88B8

	readFramebuffer  = 0x8CA8
	drawFramebuffer  = 0x8CA9
	colourAttachment = 0x8CE0
	depthAttachment  = 0x8D00
	depthStencil     = 0x821A

	fragmentShader = 0x8B30
	computeShader  = 0x91B9

	rgb          = 0x1907
	rgba         = 0x1908
	bgr          = 0x80E0
	bgra         = 0x80E1
	unsignedByte = 0x1401
	float        = 0x1406
	halfFloat    = 0x140B
	halfFloatOES = 0x8D61

	profileMask    = 0x9126
	profileES      = 4
	eglOpenGL      = 0x30A2
	eglColourSpace = 0x309D
	eglSRGB        = 0x3089
)

var targetShapes = map[uint64]frame.Shape{
	texture1D: frame.Line, texture2D: frame.Flat, texture3D: frame.Volume, textureRectangle: frame.Rectangle,
	textureCube: frame.Cube, 0x8C18: frame.LineArray, 0x8C1A: frame.FlatArray, 0x9009: frame.CubeArray,
	0x8C2A: frame.Unfiltered, 0x9100: frame.Unfiltered, 0x9102: frame.Unfiltered, 0x8D65: frame.Unfiltered,
}

const allFaces = 1<<6 - 1

// shapeOf returns a target's shape and the set of faces that it names. A proxy target names none.
func shapeOf(target uint64) (shape frame.Shape, faces uint8) {
	if target >= firstFace && target < firstFace+6 {
		return frame.Cube, 1 << (target - firstFace)
	}
	shape, known := targetShapes[target]
	if !known {
		return frame.Unfiltered, 0
	}
	return shape, allFaces
}
