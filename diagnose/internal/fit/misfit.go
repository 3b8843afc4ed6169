package fit

import (
	"slices"

	"github.com/regress/regress/vec"
)

// A residual is what a golden shows that its own account does not.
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

// shareOf returns the multiple of a known error that comes nearest to off.
func (weights patch) shareOf(known, off patch) float32 {
	var along, length float32
	known, off = known[:len(weights)], off[:len(weights)]
	for i, w := range weights {
		weighted := float32(w * known[i])
		along += float32(weighted * off[i])
		length += float32(weighted * known[i])
	}
	return vec.Clamp(along/length, 0, mostForgiven)
}

func (off patch) subtract(known patch, share float32) {
	known = known[:len(off)]
	for i := range off {
		off[i] -= float32(share * known[i])
	}
}

// forgiveGolden takes from off its share of the golden's residual. Our model errs alike on the same sphere,
// and on one that reads the same level.
func (m *model) forgiveGolden(off, weights patch, k int, read float32) {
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

// mattest returns the sphere that shows the most diffuse light and the least else.
func (m *model) mattest() int { return m.spheres() - 1 - m.mirrorBall() }

// hold leaves in the scratch what its light does not explain of each sphere.
//
// Engines get irradiance in many ways, but use the same for every sphere. So the error in its shape is read off
// the mattest sphere, and forgiven on the others. An error in its level or its colour is not.
func (m *model) hold(s *scratch, d *development) {
	for _, k := range m.used {
		d.offset(s.left[k], s, k)
		if m.golden != nil {
			m.forgiveGolden(s.left[k], d.weightsOf(k), k, s.read[k])
		}
	}
	mattest := m.mattest()
	copy(s.pattern, s.left[mattest])
	s.pattern.centre(d.weightsOf(mattest))
	for _, k := range m.used {
		if k != mattest && m.sweep.RowMetallic(k/m.sweep.Columns) < 1 {
			s.left[k].subtract(s.pattern, patternForgiven*d.weightsOf(k).shareOf(s.pattern, s.left[k]))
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

// likeness returns the correlation of the shot with predicted codes, each sphere about its own mean colour.
func (d *development) likeness(predicted []patch) float32 {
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

// misfit returns the mean of what hold left of a sphere, in codes.
func (d *development) misfit(s *scratch, k int) float32 {
	if d.masked && slices.Max(d.lit[k]) == 0 {
		return holeMisfit
	}
	return d.weightsOf(k).meanSize(s.left[k])
}
