package metric

import (
	"image"
	"math"
	"sync"

	"github.com/regress/regress/internal/convolve"
	"github.com/regress/regress/span"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

const (
	// FLIP's observer sits 0.7 m from a screen of 3840 pixels that is 0.7 m wide.
	pixelsPerDegree = 3840 * math.Pi / 180
	flipRadius      = 10 // three sigmas of the widest filter
	flipWidth       = span.Width - 2*flipRadius
	// Blue-yellow sensitivity is two Gaussians. Each has a volume of a √(b/π).
	wideShare = 34.1 * 0.2 / (34.1*0.2 + 13.5*0.158113883)
)

// toXYZ takes linear sRGB to XYZ over that of white, and toRGB takes it back.
var (
	toXYZ = [3]vec.Vec3{
		vec.V3(0.4124564/0.95047, 0.3575761/0.95047, 0.1804375/0.95047),
		vec.V3(0.2126729, 0.7151522, 0.0721750),
		vec.V3(0.0193339/1.08883, 0.1191920/1.08883, 0.9503041/1.08883),
	}
	toRGB = [3]vec.Vec4{
		vec.V4(3.2404542*0.95047, -1.5371385, -0.4985314*1.08883, 0),
		vec.V4(-0.9692660*0.95047, 1.8760108, 0.0415560*1.08883, 0),
		vec.V4(0.0556434*0.95047, -0.2040259, 1.0572252*1.08883, 0),
	}
)

// sensitivity is a blur by exp(-π² d² / b), for d in degrees, as far as five sigmas.
func sensitivity(b float32) []float32 {
	sigma := vec.Sqrt(b/2) * (pixelsPerDegree / math.Pi)
	return gaussianTaps(sigma, min(int(5*sigma), flipRadius), level)
}

// A feature is a derivative of a Gaussian.
type feature []float32

// newFeature takes its sigma from FLIP's feature width, 0.082 degrees, and reaches three sigmas, which is 9 pixels.
func newFeature(factor func(float32) float32) feature {
	return gaussianTaps(0.082/2*pixelsPerDegree, 9, factor)
}

var (
	luminanceBlur, redGreenBlur = sensitivity(0.0047), sensitivity(0.0053)
	wideBlur, narrowBlur        = sensitivity(0.04), sensitivity(0.025)

	featureBlur = newFeature(level)
	edges       = newFeature(func(t float32) float32 { return -t })
	points      = newFeature(func(t float32) float32 { return float32(t*t) - 1 })
)

// A plane is one channel of a tile, with flipRadius pixels more on each side.
type plane [(tileHeight + 2*flipRadius) * planeStride]float32

// planeStride keeps a column's pixels in different sets of the cache.
const planeStride = span.Width + 16

// A percept is a tile of one picture as the observer sees it. The opponent channels
// are YyCxCz without its scales and offset, which a normalised filter leaves alone.
type percept struct {
	luminance, redGreen, blueYellow plane
	down                            [span.Width + 2*flipRadius]float32
}

var linear = sync.OnceValue(func() *[256]float32 {
	var table [256]float32
	for code := range table {
		table[code] = texture.SRGB.Decode(float32(code) / 255)
	}
	return &table
})

// load reads an area of picture k, repeating the pixels at its edges.
func (p *percept) load(v *view, k int, r image.Rectangle) {
	var rgb, xyz span.Vec3
	var opponent span.Float
	r, decode := r.Inset(-flipRadius), linear()
	for y := range r.Dy() {
		row := v.row(k, min(max(r.Min.Y+y, 0), v.bounds.Dy()-1))
		red, green, blue := rgb[0].Resize(r.Dx()), rgb[1].Resize(r.Dx()), rgb[2].Resize(r.Dx())
		for x := range red {
			pixel := [4]byte(row[min(max(4*(r.Min.X+x), 0), len(row)-4):])
			alpha := float32(1)
			if pixel[3] != 255 && !v.light {
				alpha = float32(pixel[3]) / 255
			}
			red[x], green[x], blue[x] = decode[pixel[0]]*alpha, decode[pixel[1]]*alpha, decode[pixel[2]]*alpha
		}
		for i, m := range toXYZ {
			xyz[i].Plane(&rgb, vec.V4(m.X, m.Y, m.Z, 0))
		}
		xyz[1].Store(p.luminance[y*planeStride:][:r.Dx()])
		opponent.Sub(&xyz[0], &xyz[1]).Store(p.redGreen[y*planeStride:][:r.Dx()])
		opponent.Sub(&xyz[1], &xyz[2]).Store(p.blueYellow[y*planeStride:][:r.Dx()])
	}
}

// filter returns row y of a plane under a separable filter.
func (p *percept) filter(st *span.Stack, channel *plane, y int, across, down []float32) *span.Float {
	z := st.Float()
	convolve.Rows(p.down[:span.Width], channel[(y+flipRadius-len(down)/2)*planeStride:], down, planeStride)
	convolve.Rows(z.Resize(span.Width), p.down[flipRadius-len(across)/2:], across, 1)
	return z
}

// colour returns row y in linear sRGB.
func (p *percept) colour(st *span.Stack, y int) *span.Vec3 {
	blur := func(channel *plane, taps []float32) *span.Float { return p.filter(st, channel, y, taps, taps) }
	xyz, rgb := st.Vec3(), st.Vec3()
	xyz[1].Copy(blur(&p.luminance, luminanceBlur))
	xyz[0].Add(&xyz[1], blur(&p.redGreen, redGreenBlur))
	narrow, wide := blur(&p.blueYellow, narrowBlur), blur(&p.blueYellow, wideBlur)
	xyz[2].Sub(&xyz[1], st.Float().Lerp(narrow, wide, st.Uniform(wideShare)))
	for i, row := range toRGB {
		rgb[i].Plane(xyz, row).Clamp(&rgb[i], 0, 1)
	}
	return rgb
}

// feature returns the magnitude of row y's response along x and y.
func (p *percept) feature(st *span.Stack, y int, f feature) *span.Float {
	dx, dy := p.filter(st, &p.luminance, y, f, featureBlur), p.filter(st, &p.luminance, y, featureBlur, f)
	return dx.Mul(dx, dx).MulAdd(dy, dy, dx).Sqrt(dx)
}
