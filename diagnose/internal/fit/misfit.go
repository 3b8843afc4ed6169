package fit

import (
	"slices"

	"github.com/regress/regress/vec"
)

// A residual is a golden's codes less those of the candidate that explains it. It is our model's own error.
type residual struct {
	codes []patch
	read  []float32 // how rough the light is that each sphere reads
}

// nearest returns the sphere of k's row whose light is nearest to a roughness.
func (r *residual) nearest(k int, roughness float32, columns int) int {
	nearest := k
	for column := range columns {
		if other := k - k%columns + column; abs(r.read[other]-roughness) < abs(r.read[nearest]-roughness) {
			nearest = other
		}
	}
	return nearest
}

// shareOf returns the multiple of a known error that comes nearest to off, by weighted least squares.
func (weights patch) shareOf(known, off patch) float32 {
	var along, length float32
	known, off = known[:len(weights)], off[:len(weights)]
	for i, w := range weights {
		weighted := float32(w * known[i])
		along += float32(weighted * off[i])
		length += float32(weighted * known[i])
	}
	return vec.Clamp(along/length, 0, mostDiscounted)
}

func (off patch) subtract(known patch, share float32) {
	known = known[:len(off)]
	for i := range off {
		off[i] -= float32(share * known[i])
	}
}

// discountGolden subtracts the golden's residual from sphere k's, so that our model's own error is not blamed on the
// shot. A fault may make the sphere read another level, so it also tries the residual of the golden's sphere that read
// that level, and takes whichever leaves less.
func (m *model) discountGolden(off, weights patch, k int, read float32) {
	known := m.golden.codes[k]
	share := weights.shareOf(known, off)
	if alike := m.golden.nearest(k, read, m.sweep.Columns); alike != k {
		other := m.golden.codes[alike]
		otherShare := weights.shareOf(other, off)
		if weights.meanDistance(off, other, otherShare) < weights.meanDistance(off, known, share) {
			known, share = other, otherShare
		}
	}
	off.subtract(known, share)
}

// mostDiffuse returns the sphere that shows the most diffuse light and the least else.
func (m *model) mostDiffuse() int { return m.spheres() - 1 - m.mirrorBall() }

// findResiduals fills the scratch's residuals: the shot's codes less those of the scratch's light, and less our
// model's known errors.
//
// Engines get irradiance in many ways, but each uses one way for every sphere. So the error in the shape of diffuse
// light is read off the most diffuse sphere, and most of it is subtracted from the others. An error in its brightness
// or its colour is kept.
func (m *model) findResiduals(s *scratch, d *differ) {
	for _, k := range m.used {
		d.offset(s.residuals[k], s, k)
		if m.golden != nil {
			m.discountGolden(s.residuals[k], d.weightsOf(k), k, s.read[k])
		}
	}
	mostDiffuse := m.mostDiffuse()
	copy(s.diffuseError, s.residuals[mostDiffuse])
	s.diffuseError.centre(d.weightsOf(mostDiffuse))
	for _, k := range m.used {
		if k != mostDiffuse && m.sweep.RowMetallic(k/m.sweep.Columns) < 1 {
			share := d.weightsOf(k).shareOf(s.diffuseError, s.residuals[k])
			s.residuals[k].subtract(s.diffuseError, diffuseDiscount*share)
		}
	}
}

// centre takes from each channel its weighted mean.
func (p patch) centre(weights patch) {
	var means [3]float32
	for i, w := range weights {
		means[i%3] += float32(3 * w * p[i])
	}
	for i := range p {
		p[i] -= means[i%3]
	}
}

// correlation returns the correlation of the shot with predicted codes, each sphere about its own mean colour.
func (d *differ) correlation(predicted []patch) float32 {
	var both, seenPower, predictedPower float32
	for k := range predicted {
		weights, seen, expected := d.weightsOf(k), slices.Clone(d.view.codes[k]), slices.Clone(predicted[k])
		seen.centre(weights)
		expected.centre(weights)
		both += weights.dot(seen, expected)
		seenPower += weights.dot(seen, seen)
		predictedPower += weights.dot(expected, expected)
	}
	return both / vec.Sqrt(float32(seenPower*predictedPower)+1)
}

// misfit returns the mean size of a sphere's residual, in codes.
func (d *differ) misfit(s *scratch, k int) float32 {
	if d.masked && slices.Max(d.lit[k]) == 0 {
		return holeMisfit
	}
	return d.weightsOf(k).meanSize(s.residuals[k])
}
