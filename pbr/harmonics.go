package pbr

import (
	"math"

	"github.com/regress/regress/span"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// harmonics projects the light onto nine spherical harmonics and convolves them
// with the cosine (Ramamoorthi and Hanrahan 2001). By the addition theorem, a
// light from l adds (3/32 + (n·l)/2 + 15/32 (n·l)²)/π to irradiance/π.
func harmonics(tree lightTree) (out [3]span.Quadric) {
	const depth = 5 // 32 x 32 lights a face are ample for two bands
	var sums [3][10]float64
	total := 0.0
	for _, lights := range tree[min(len(tree)-1, depth)] {
		for _, light := range lights {
			x, y, z := float64(light.Direction.X), float64(light.Direction.Y), float64(light.Direction.Z)
			const k = 15. / 32
			terms := [10]float64{
				k * x * x, 2 * k * x * y, 2 * k * x * z, x / 2,
				k * y * y, 2 * k * y * z, y / 2,
				k * z * z, z / 2,
				3. / 32,
			}
			for c, power := range light.Power.XYZ().Array() {
				for i, term := range terms {
					sums[c][i] += float64(term * float64(power))
				}
			}
			total += float64(light.Power.W)
		}
	}
	for c, sum := range sums {
		// The lights' solid angles add up to only about 4π, which the last factor corrects.
		q := func(i int) float32 { return float32(sum[i] / math.Pi * (4 * math.Pi / total)) }
		out[c] = span.Quadric{
			XX: q(0), XY: q(1), XZ: q(2), X: q(3),
			YY: q(4), YZ: q(5), Y: q(6),
			ZZ: q(7), Z: q(8),
			One: q(9),
		}
	}
	return out
}

// HarmonicsFor returns the harmonics that a diffuse source reads.
func (e *Environment) HarmonicsFor(d Diffuse) (out [3]span.Quadric) {
	if d != DiffuseWindowed {
		return e.Harmonics
	}
	// The widest window that leaves no channel negative (Sloan, "Deringing Spherical Harmonics", 2017),
	// found by bisection of its cutoff, in bands.
	narrow, wide := float32(3), float32(13)
	for narrow+0.1 < wide {
		middle := float32((narrow + wide) / 2)
		if isPositive(window(e.Harmonics, middle)) {
			narrow = middle
		} else {
			wide = middle
		}
	}
	return window(e.Harmonics, narrow)
}

// window scales band l by sinc(π l/cutoff)⁴.
func window(harmonics [3]span.Quadric, cutoff float32) [3]span.Quadric {
	weight := func(band float32) float32 {
		sin, _ := vec.SinCos(math.Pi * band / cutoff)
		return vec.Pow(sin/(math.Pi*band/cutoff), 4)
	}
	w1, w2 := weight(1), weight(2)
	for c, q := range harmonics {
		harmonics[c] = span.Quadric{
			X: q.X * w1, Y: q.Y * w1, Z: q.Z * w1,
			XX: q.XX * w2, XY: q.XY * w2, XZ: q.XZ * w2, YY: q.YY * w2, YZ: q.YZ * w2, ZZ: q.ZZ * w2,
			One: q.One + (q.XX+q.YY+q.ZZ)*(1-w2)/3, // the squares' mean belongs to band 0
		}
	}
	return harmonics
}

// isPositive tries the harmonics at a grid of normals.
func isPositive(harmonics [3]span.Quadric) bool {
	const size = 8
	for face := range texture.Face(texture.CubeFaces) {
		for i := range size * size {
			normal := face.Direction(float32(i%size)+0.5, float32(i/size)+0.5, size)
			for _, q := range harmonics {
				if q.At(normal) < 0 {
					return false
				}
			}
		}
	}
	return true
}

// Coefficients returns harmonics as shaders take them: irradiance/π is their sum
// with the weights 1, y, z, x, xy, yz, 3z² - 1, xz and x² - y².
func Coefficients(harmonics [3]span.Quadric) (out [9][3]float32) {
	for c, q := range harmonics {
		mean := (q.XX + q.YY + q.ZZ) / 3
		coefficients := [...]float32{
			q.One + mean,
			q.Y, q.Z, q.X,
			q.XY, q.YZ, (q.ZZ - mean) / 2, q.XZ, (q.XX - q.YY) / 2,
		}
		for i, k := range coefficients {
			out[i][c] = k
		}
	}
	return out
}
