package metric

import (
	"errors"
	"image"
	"math"

	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// The paper's observer sits 0.7 m from a screen of 3840 pixels that is 0.7 m wide.
const pixelsPerDegree = 3840 * math.Pi / 180

// FLIP returns the mean LDR FLIP error (Andersson et al. 2020), from 0 for no
// visible difference to 1, and a map of it. Transparent pixels are seen over black.
func FLIP(want, got image.Image) (mean float64, errorMap *image.Gray, err error) {
	size := want.Bounds().Size()
	if got.Bounds().Size() != size {
		return 0, nil, &SizeError{size, got.Bounds().Size()}
	}
	if want.Bounds().Empty() {
		return 0, nil, errors.New("the pictures are empty")
	}
	a, b := perceive(want), perceive(got)
	largest := colourDistance(huntLab(vec.V3(0, 1, 0)), huntLab(vec.V3(0, 0, 1)))
	errorMap = image.NewGray(image.Rectangle{Max: size})
	rowSums := make([]float64, size.Y)
	parallel.For(size.Y, func(y int) {
		for i := y * size.X; i < (y+1)*size.X; i++ {
			colour := compress(colourDistance(a.colour(i), b.colour(i)) / largest)
			feature := max(vec.Abs(a.edges.values[i]-b.edges.values[i]), vec.Abs(a.points.values[i]-b.points.values[i]))
			e := min(vec.Pow(colour, 1-vec.Sqrt(feature/math.Sqrt2)), 1)
			errorMap.Pix[i] = uint8(float32(255*e) + 0.5)
			rowSums[y] += float64(e)
		}
	})
	for _, s := range rowSums {
		mean += s
	}
	return mean / float64(size.X*size.Y), errorMap, nil
}

// A percept is a picture as the observer sees it. The opponent channels are
// YyCxCz without its scales and offset, which a normalised filter leaves alone.
type percept struct {
	luminance, redGreen, blueYellow plane
	edges, points                   plane
}

func perceive(img image.Image) percept {
	pix := codes(img)
	newPlane := func() plane { return plane{make([]float32, len(pix)/4), img.Bounds().Dx()} }
	luminance, redGreen, blueYellow := newPlane(), newPlane(), newPlane()
	var linear [256]float32
	for code := range linear {
		linear[code] = texture.SRGB.Decode(float32(code) / 255)
	}
	for i := range luminance.values {
		p := pix[4*i:]
		c := toXYZ(vec.V3(linear[p[0]], linear[p[1]], linear[p[2]]).Scale(float32(p[3]) / 255))
		luminance.values[i], redGreen.values[i], blueYellow.values[i] = c.Y, c.X-c.Y, c.Y-c.Z
	}

	// Blue-yellow sensitivity is two Gaussians. Each has a volume of a √(b/π).
	wide, narrow := sensitivity(blueYellow, 0.04), sensitivity(blueYellow, 0.025)
	const wideShare = 34.1 * 0.2 / (34.1*0.2 + 13.5*0.158113883)
	for i := range blueYellow.values {
		blueYellow.values[i] = vec.Lerp(narrow.values[i], wide.values[i], wideShare)
	}
	return percept{
		sensitivity(luminance, 0.0047), sensitivity(redGreen, 0.0053), blueYellow,
		features(luminance, func(t float32) float32 { return -t }),
		features(luminance, func(t float32) float32 { return float32(t*t) - 1 }),
	}
}

func level(float32) float32 { return 1 }

// sensitivity blurs by exp(-π² d² / b), for d in degrees.
func sensitivity(p plane, b float32) plane {
	const radius = 10 // three sigmas of the widest
	taps := gaussianTaps(vec.Sqrt(b/2)*(pixelsPerDegree/math.Pi), radius, level)
	return p.filter(taps, taps)
}

// features returns the magnitude of the response to a derivative of a Gaussian, along x and y.
func features(p plane, derivative func(float32) float32) plane {
	const sigma, radius = 0.082 / 2 * pixelsPerDegree, 9
	along, across := gaussianTaps(sigma, radius, derivative), gaussianTaps(sigma, radius, level)
	x, y := p.filter(along, across), p.filter(across, along)
	for i := range x.values {
		x.values[i] = vec.V3(x.values[i], y.values[i], 0).Length()
	}
	return x
}

// toXYZ takes linear sRGB to XYZ over that of white, and toRGB takes it back.
func toXYZ(c vec.Vec3) vec.Vec3 {
	return vec.V3(
		c.Dot(vec.V3(0.4124564, 0.3575761, 0.1804375))/0.95047,
		c.Dot(vec.V3(0.2126729, 0.7151522, 0.0721750)),
		c.Dot(vec.V3(0.0193339, 0.1191920, 0.9503041))/1.08883)
}

func toRGB(c vec.Vec3) vec.Vec3 {
	c = c.Mul(vec.V3(0.95047, 1, 1.08883))
	return vec.V3(
		c.Dot(vec.V3(3.2404542, -1.5371385, -0.4985314)),
		c.Dot(vec.V3(-0.9692660, 1.8760108, 0.0415560)),
		c.Dot(vec.V3(0.0556434, -0.2040259, 1.0572252)))
}

func (p *percept) colour(i int) vec.Vec3 {
	y := p.luminance.values[i]
	c := toRGB(vec.V3(y+p.redGreen.values[i], y, y-p.blueYellow.values[i]))
	return huntLab(vec.V3(vec.Clamp(c.X, 0, 1), vec.Clamp(c.Y, 0, 1), vec.Clamp(c.Z, 0, 1)))
}

// huntLab is L*a*b* with the chroma scaled by lightness, for the Hunt effect.
func huntLab(rgb vec.Vec3) vec.Vec3 {
	f := func(t float32) float32 {
		const delta = 6.0 / 29
		if t > delta*delta*delta {
			return vec.Pow(t, 1.0/3)
		}
		return t/(3*delta*delta) + 4.0/29
	}
	c := toXYZ(rgb)
	x, y, z := f(c.X), f(c.Y), f(c.Z)
	lightness := float32(116*y) - 16
	return vec.V3(1, 5*(x-y), 2*(y-z)).Scale(lightness)
}

// colourDistance is HyAB to the power 0.7.
func colourDistance(a, b vec.Vec3) float32 {
	d := a.Sub(b)
	return vec.Pow(vec.Abs(d.X)+vec.V3(0, d.Y, d.Z).Length(), 0.7)
}

// compress gives the smallest 40% of distances 95% of the range.
func compress(distance float32) float32 {
	if distance < 0.4 {
		return distance * (0.95 / 0.4)
	}
	return 0.95 + (distance-0.4)/(0.6/0.05)
}
