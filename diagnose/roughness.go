package diagnose

import (
	"math/bits"
	"slices"

	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/pbr"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

const (
	roughnessSteps = 50
	probesAcross   = 10 // of a face
	tapsAcross     = 4  // of a texel that is averaged
	leastTelling   = 4  // a smaller level has too few texels to tell how it was filtered

	mirrorGuess = roughnessSteps // the place, after the guesses at the centres, of the one that only averages
)

// A source is an environment in two parts, since bakers and formats clip or
// compress its highlights: red is the light up to a knee, and green the rest.
type source struct {
	body, highlights greyCube
	probe            pbr.Probe
}

func newSource(env greyCube, knee float32) source {
	if size := 1 << bits.Len(uint(max(env.size, 16)-1)); size != env.size {
		env = axisPoses()[0].view(env, size)
	}
	mean := env.mean()
	s := source{
		body:       paintCube(env.size, func(p place) float32 { return min(env.at(p), knee) / mean }),
		highlights: paintCube(env.size, func(p place) float32 { return max(env.at(p)-knee, 0) / mean }),
	}
	s.probe = newProbe(s.body, s.highlights)
	return s
}

func newProbe(body, highlights greyCube) pbr.Probe {
	faces := make([]*texture.Image, texture.CubeFaces)
	for face := range faces {
		faces[face] = texture.Paint(body.size, body.size, func(x, y int) vec.Vec4 {
			p := place{texture.Face(face), x, y}
			return vec.V4(body.at(p), highlights.at(p), 0, 1)
		})
	}
	return pbr.NewProbe(faces)
}

// A guess is what some texels of a level would hold at one roughness.
type guess struct {
	roughness float32
	averaged  bool       // over each texel, rather than taken at its centre
	light     []vec.Vec3 // in the source's parts
	// fromMips is the light through each of the reads that cmgen may have made, if the lobe is wide.
	fromMips [][]vec.Vec3
}

// A trial is some texels of a level, and every guess at them.
type trial struct {
	stops   []float32
	guesses []guess
}

func (s source) try(level greyCube, cubeSize int) trial {
	var probes []place
	across := min(level.size, probesAcross)
	for _, p := range places(across) {
		probes = append(probes, place{p.face, (2*p.x + 1) * level.size / (2 * across), (2*p.y + 1) * level.size / (2 * across)})
	}
	// Averaging matters only for a lobe that is not much wider than a texel, and
	// the taps resolve none that is narrower than their spacing.
	var atCentre, averaged []float32
	for step := 1; step <= roughnessSteps; step++ {
		r := float32(step) / roughnessSteps
		atCentre = append(atCentre, r)
		if texels := lobeInTexels(r, level.size); texels >= 0.8/tapsAcross && texels <= 2 {
			averaged = append(averaged, r)
		}
	}
	t := trial{stops: make([]float32, len(probes))}
	for i, r := range slices.Concat(atCentre, []float32{0}, averaged) {
		g := guess{roughness: r, averaged: i >= len(atCentre), light: make([]vec.Vec3, len(probes))}
		t.guesses = append(t.guesses, g)
	}
	stops, body, highlights := level.stops(), s.body.shrink(level.size), s.highlights.shrink(level.size)
	parallel.For(len(probes), func(i int) {
		p := probes[i]
		centre, taps := p.direction(level.size), make([]vec.Vec3, tapsAcross*tapsAcross)
		for j := range taps {
			taps[j] = place{p.face, p.x*tapsAcross + j%tapsAcross, p.y*tapsAcross + j/tapsAcross}.direction(level.size * tapsAcross)
		}
		t.stops[i] = stops.at(p)
		mirror := []vec.Vec3{{X: body.sample(centre), Y: highlights.sample(centre)}}
		for j, light := range slices.Concat(s.probe.Filter([]vec.Vec3{centre}, atCentre), mirror, s.probe.Filter(taps, averaged)) {
			t.guesses[j].light[i] = light
		}
	})
	// The dearer guesses are made only for a level that may need them.
	if t.estimate(blend{1, 1}, true).high >= leastWide {
		t.addMipReads(s.asCmgenReads(level.size, cubeSize), probes, level.size)
	}
	return t
}

// lobeInTexels returns the half-width 2α of a lobe, in texels at the middle of a face.
func lobeInTexels(roughness float32, size int) float32 { return roughness * roughness * float32(size) }

// A blend is how much of each of a source's parts reached the baker's filter.
type blend struct{ highlights, mean float32 }

// misfits returns how far each guess is from the level, in stops, at whatever gain suits it.
func (t trial) misfits(b blend) []float32 {
	all, weights := make([]float32, len(t.guesses)), vec.V3(1, b.highlights, 0).Scale(1/b.mean)
	parallel.With(len(all), func(differences *[]float32, i int) {
		misfit := func(lights []vec.Vec3) float32 {
			*differences = (*differences)[:0]
			for j, light := range lights {
				*differences = append(*differences, t.stops[j]-vec.Log2(light.Dot(weights)+darkest))
			}
			_, distance := spread(*differences)
			return distance
		}
		all[i] = misfit(t.guesses[i].light)
		for _, lights := range t.guesses[i].fromMips {
			all[i] = min(all[i], misfit(lights))
		}
	})
	return all
}

// findBlend returns the weight of the highlights that suits all levels at once.
// One level alone could trade a dimmer sun for a rougher lobe.
func (s source) findBlend(trials []trial) blend {
	body, highlights := s.body.mean(), s.highlights.mean()
	with := func(weight float32) blend { return blend{weight, body + float32(weight*highlights)} }
	if highlights == 0 || body == 0 {
		return with(1)
	}
	cost := func(weight float32) (sum float32) {
		for _, t := range trials {
			sum += slices.Min(t.misfits(with(weight)))
		}
		return sum
	}
	whole := cost(1)
	best, least := float32(1), whole
	consider := func(weights ...float32) {
		for _, weight := range weights {
			if c := cost(weight); c < least {
				best, least = weight, c
			}
		}
	}
	consider(1.0/64, 1.0/8, 8, 64, 512)
	for _, factor := range [...]float32{2.8, 1.7, 1.3, 1.14} {
		consider(best/factor, best*factor)
	}
	if least > 0.9*whole {
		return with(1)
	}
	return with(best)
}

// An estimate is the roughness that fits a level best, and the range that fits nearly as well.
type estimate struct {
	roughness, low, high float32
	misfit, contrast     float32 // in stops
}

// flat is the contrast, in stops, that rounding alone could give.
const flat = 0.01

func (e estimate) blank() bool { return e.contrast < flat }

// sure reports whether the fit explains most of the level, and rules out most other answers.
func (e estimate) sure() bool {
	return !e.blank() && e.misfit < 0.35*e.contrast && e.high-e.low < 0.4
}

// estimate chooses among the guesses; with centresOnly, among those that are not averaged.
func (t trial) estimate(b blend, centresOnly bool) estimate {
	misfits := t.misfits(b)
	if centresOnly {
		misfits = misfits[:roughnessSteps]
	}
	best := slices.Index(misfits, slices.Min(misfits))
	r := t.guesses[best].roughness
	e := estimate{roughness: r, low: r, high: r, misfit: misfits[best]}
	_, e.contrast = spread(slices.Clone(t.stops))
	for i, misfit := range misfits {
		if misfit <= float32(1.15*e.misfit)+0.002 {
			e.low, e.high = min(e.low, t.guesses[i].roughness), max(e.high, t.guesses[i].roughness)
		}
	}
	// Near its least, the square of the misfit is a parabola.
	const step = 1.0 / roughnessSteps
	if best > 0 && best+1 < len(misfits) && vec.Abs(t.guesses[best+1].roughness-t.guesses[best-1].roughness-2*step) < step/2 {
		rise := func(i int) float32 { return float32(misfits[i]*misfits[i]) - float32(e.misfit*e.misfit) }
		if before, after := rise(best-1), rise(best+1); before+after > 0 {
			e.roughness += float32(step / 2 * ((before - after) / (before + after)))
		}
	}
	e.low, e.high = min(e.low, e.roughness), max(e.high, e.roughness)
	return e
}

// averagesTexels reports whether a baker averaged its lobes over each texel, rather than taking them at the centres.
// It asks all the levels at once: one of a few texels alone could trade averaging for a rougher lobe, and by chance
// fit up to three times as well.
func averagesTexels(trials []trial, b blend) bool {
	gain := float32(1)
	for _, t := range trials {
		misfits := t.misfits(b)
		gain *= (slices.Min(misfits[:roughnessSteps]) + flat) / (slices.Min(misfits) + flat)
	}
	return gain > 3
}

// fitRoughness estimates each level against an environment in the cube's own
// frame. If the levels are plain mips it says so, and gives the lobes nearest to their blur.
func fitRoughness(levels []greyCube, env greyCube) (estimates []estimate, plainMips bool) {
	// The knee is just under where level 0 may have been clipped, or else where a sun begins.
	differences := env.shrink(min(levels[0].size, 16)).stops().texels
	for i, stops := range levels[0].shrink(16).stops().texels {
		differences[i] -= stops
	}
	offset, _ := spread(differences)
	s := newSource(env, min(0.9*levels[0].peak()*vec.Exp2(offset), 64*env.mean()))

	trials := make([]trial, len(levels))
	for i, level := range levels {
		trials[i] = s.try(level, levels[0].size)
	}
	b := s.findBlend(trials[1:])
	averages := averagesTexels(trials[1:], b)
	narrow, wide := 0, 0
	for i, t := range trials {
		tiny := levels[i].size < leastTelling
		e := t.estimate(b, tiny && !averages)
		estimates = append(estimates, e)
		switch {
		case i == 0 || !e.sure():
		case tiny && t.misfits(b)[mirrorGuess] > float32(2*e.misfit)+0.05: // far from the mere average
			wide++
		case tiny:
		case lobeInTexels(e.low, levels[i].size) < 0.3:
			narrow++
		default:
			wide++
		}
	}
	if plainMips = narrow > 0 && wide == 0; plainMips {
		for i := 1; i < len(trials); i++ {
			estimates[i] = trials[i].estimate(b, true)
		}
	}
	// Resampling alone blurs level 0 by a part of a texel.
	if first := &estimates[0]; lobeInTexels(first.low, levels[0].size) < 0.6 {
		first.roughness, first.low = 0, 0
	}
	return estimates, plainMips
}
