package scene

import (
	"strings"

	"github.com/regress/regress/internal/config"
	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// The built-in environments.
const (
	Terrace = config.BuiltIn + "terrace" // made to expose faults
	Furnace = config.BuiltIn + "furnace" // 1 in every direction
)

const (
	terraceLDR   = config.BuiltIn + "terrace-ldr"
	checker      = config.BuiltIn + "checker"
	mipColors    = config.BuiltIn + "mip-colors"
	letteredCube = config.BuiltIn + "lettered-cube"
	greyRamp     = config.BuiltIn + "srgb-ramp"
	fineChecker  = config.BuiltIn + "fine-checker"
	colorCube    = config.BuiltIn + "color-cube"
	mipCube      = config.BuiltIn + "mip-cube"
)

// A BuiltIn is a texture that the program makes. Its name works wherever a file's does.
type BuiltIn struct {
	Name, Summary string

	format texture.Format
	paint  func() [][]*texture.Image // by level and face
}

var (
	rgbe  = texture.Format{Layout: texture.RGBE}
	srgb8 = texture.Format{Layout: texture.RGBA8, SRGB: true}
	white = vec.V4(1, 1, 1, 1)
)

// BuiltIns returns the built-in textures.
func BuiltIns() []BuiltIn {
	terrace := func() [][]*texture.Image { return [][]*texture.Image{{paintTerrace()}} }
	return []BuiltIn{
		// The terrace is RGBE, so that its .hdr file holds exactly what is drawn.
		{Terrace, "the default environment, 1024 x 512", rgbe, terrace},
		{terraceLDR, "the same, clamped to 8-bit sRGB", srgb8, terrace},
		{Furnace, "an environment that is 1 everywhere", rgbe, painter(16, 8, 1, 1, whiteTexel)},
		{checker, "64 x 64: eight squares a side, with no mips", srgb8, painter(64, 64, 1, 1, checkerTexel)},
		{fineChecker, "2 x 2: black and white texels, with no mips", srgb8, painter(2, 2, 1, 1, fineCheckerTexel)},
		{
			mipColors, "64 x 64: a colour for each level, chequered by the texel",
			srgb8, painter(64, 64, 1, 7, mipColorsTexel),
		},
		{greyRamp, "256 x 1: every sRGB code", srgb8, painter(256, 1, 1, 1, rampTexel)},
		{
			letteredCube, "a 256 cube with each face's name on it",
			srgb8, painter(letterSize, letterSize, 6, 1, letteredTexel),
		},
		{colorCube, "a cube of 2 x 2 faces in six flat colours", srgb8, painter(2, 2, 6, 1, colorCubeTexel)},
		{mipCube, "a 64 cube with a flat colour for each level", srgb8, painter(64, 64, 6, 7, mipCubeTexel)},
	}
}

// LoadTexture reads a file, or makes a built-in texture such as Terrace.
func LoadTexture(name string) (*texture.Texture, error) {
	if !strings.HasPrefix(name, config.BuiltIn) {
		return texture.Load(name)
	}
	b, err := enum.Pick(BuiltIns(), func(b BuiltIn) string { return b.Name }, name)
	if err != nil {
		return nil, err
	}
	return texture.New(b.format, b.paint()...)
}

type texelAddress struct{ level, face, x, y int }

// painter returns a function that paints every level and face of a texture.
func painter(width, height, faces, levels int, texel func(texelAddress) vec.Vec4) func() [][]*texture.Image {
	return func() [][]*texture.Image {
		images := make([][]*texture.Image, levels)
		for level := range images {
			for face := range faces {
				at := func(x, y int) vec.Vec4 { return texel(texelAddress{level, face, x, y}) }
				images[level] = append(images[level], texture.Paint(width>>level, height>>level, at))
			}
		}
		return images
	}
}

func whiteTexel(texelAddress) vec.Vec4         { return white }
func checkerTexel(p texelAddress) vec.Vec4     { return chequer(p.x/8, p.y/8, white) }
func fineCheckerTexel(p texelAddress) vec.Vec4 { return grey(float32((p.x + p.y) % 2)) }
func mipColorsTexel(p texelAddress) vec.Vec4   { return chequer(p.x, p.y, rainbow[p.level]) }
func rampTexel(p texelAddress) vec.Vec4        { return grey(texture.SRGB.Decode(float32(p.x) / 255)) }
func colorCubeTexel(p texelAddress) vec.Vec4   { return faceColors[p.face] }
func mipCubeTexel(p texelAddress) vec.Vec4     { return rainbow[p.level] }

// rainbow colours levels: red, orange, yellow, green, cyan, blue, violet, white.
var rainbow = [...]vec.Vec4{
	vec.V4(1, 0, 0, 1), vec.V4(1, 0.25, 0, 1), vec.V4(1, 1, 0, 1), vec.V4(0, 1, 0, 1),
	vec.V4(0, 1, 1, 1), vec.V4(0, 0.1, 1, 1), vec.V4(0.5, 0, 1, 1), white,
}

// faceColors are red, green and blue for +X, +Y and +Z, and their complements opposite.
var faceColors = [...]vec.Vec4{
	vec.V4(0.8, 0, 0, 1), vec.V4(0, 0.5, 0.5, 1),
	vec.V4(0, 0.5, 0, 1), vec.V4(0.6, 0, 0.6, 1),
	vec.V4(0, 0, 0.9, 1), vec.V4(0.5, 0.5, 0, 1),
}

func grey(level float32) vec.Vec4 { return vec.V4(level, level, level, 1) }

func chequer(x, y int, colour vec.Vec4) vec.Vec4 {
	if (x+y)%2 == 0 {
		return colour
	}
	return colour.Mul(grey(0.1))
}

const letterSize = 256

// strokes are the lines of each glyph, as x0, y0, x1, y1 in a box 2 wide and 4 high.
var strokes = map[rune][][4]float32{
	'-': {{0, 2, 2, 2}},
	'+': {{0, 2, 2, 2}, {1, 1, 1, 3}},
	'X': {{0, 0, 2, 4}, {2, 0, 0, 4}},
	'Y': {{0, 0, 1, 2}, {2, 0, 1, 2}, {1, 2, 1, 4}},
	'Z': {{0, 0, 2, 0}, {2, 0, 0, 4}, {0, 4, 2, 4}},
}

// letteredTexel writes each face's name so that it reads upright in the stored image.
func letteredTexel(p texelAddress) vec.Vec4 {
	const unit = letterSize / 16 // texels
	distance := float32(unit)
	for i, glyph := range texture.Face(p.face).String() {
		// Glyphs are 3 units apart. Starting at (5.5, 6) centres the two on a face of 16 units.
		at := vec.V3(float32(p.x)+0.5, float32(p.y)+0.5, 0).Scale(1. / unit).Sub(vec.V3(float32(3*i)+5.5, 6, 0))
		for _, s := range strokes[glyph] {
			from, line := at.Sub(vec.V3(s[0], s[1], 0)), vec.V3(s[2]-s[0], s[3]-s[1], 0)
			nearest := line.Scale(vec.Clamp(from.Dot(line)/line.Dot(line), 0, 1))
			distance = min(distance, from.Sub(nearest).Length())
		}
	}
	// A stroke reaches a quarter of a unit each way, and fades over one texel.
	return white.Lerp(faceColors[p.face], vec.Clamp((distance-0.25)*unit, 0, 1))
}
