package fit

import (
	"github.com/regress/regress/vec"
)

// A region is some spheres' codes, with their two terms and the points that count.
type region struct {
	codes, weights, specular, diffuse []patch
}

func (r *region) add(codes, weights, specular, diffuse patch) {
	r.codes, r.weights = append(r.codes, codes), append(r.weights, weights)
	r.specular, r.diffuse = append(r.specular, specular), append(r.diffuse, diffuse)
}

// gains are those of the specular and the diffuse term.
type gains struct{ specular, diffuse float32 }

// predict returns a region's codes under gains.
func (d *describer) predict(r *region, g gains) []patch {
	codes, light := newPatches(len(r.codes), d.differ.points), make(patch, len(r.specular[0]))
	for k := range codes {
		for i := range light {
			light[i] = float32(g.specular*r.specular[k][i]) + float32(g.diffuse*r.diffuse[k][i])
		}
		d.encode(codes[k], light, d.taps, d.exposure)
	}
	return codes
}

// slope overwrites to with (to - from) / step, and returns it.
func slope(from, to []patch, step float32) []patch {
	for k := range to {
		for i := range to[k] {
			to[k][i] = (to[k][i] - from[k][i]) / step
		}
	}
	return to
}

func (r *region) dot(a, b []patch) (mean float32) {
	for k, weights := range r.weights {
		mean += weights.dot(a[k], b[k]) / float32(len(r.weights))
	}
	return mean
}

// fit returns the gains that suit a region best, by the Gauss-Newton method, and the misfit that is left. It fits the
// specular gain, and the diffuse one too if both is set.
func (d *describer) fit(r *region, g gains, both bool) (gains, float32) {
	const rounds, damping, settled = 4, 0.01, 0.02
	for range rounds {
		before := g
		now := d.predict(r, g)
		// s and f are the derivatives of the codes by the specular and the diffuse gain, from finite differences.
		ds, dd := max(float32(0.1*g.specular), 0.02), max(float32(0.1*g.diffuse), 0.02)
		s := slope(now, d.predict(r, gains{g.specular + ds, g.diffuse}), ds)
		f := newPatches(len(now), d.differ.points)
		if both {
			f = slope(now, d.predict(r, gains{g.specular, g.diffuse + dd}), dd)
		}
		over := slope(r.codes, now, 1)
		// The damped 2 x 2 normal equations are solved by Cramer's rule.
		ss, sf, ff := r.dot(s, s)+damping, r.dot(s, f), r.dot(f, f)+damping
		so, fo := r.dot(s, over), r.dot(f, over)
		determinant := max(float32(ss*ff)-float32(sf*sf), 1e-6)
		// A step is limited, since a tone curve is far from linear.
		moved := func(gain, step float32) float32 { return vec.Clamp(gain-step, float32(gain/8), float32(4*gain)+0.1) }
		g.specular = moved(g.specular, (float32(ff*so)-float32(sf*fo))/determinant)
		g.diffuse = moved(g.diffuse, (float32(ss*fo)-float32(sf*so))/determinant)
		if abs(g.specular-before.specular)+abs(g.diffuse-before.diffuse) < settled {
			break
		}
	}
	var misfit float32
	for k, codes := range d.predict(r, g) {
		misfit += r.weights[k].meanDistance(r.codes[k], codes, 1) / float32(len(r.codes))
	}
	return g, misfit
}

// shows reports whether a term adds enough to a region for its gain to be measured.
func (d *describer) shows(r *region, without gains) bool {
	lost := slope(d.predict(r, gains{1, 1}), d.predict(r, without), 1)
	return r.dot(lost, lost) > leastTerm*leastTerm
}
