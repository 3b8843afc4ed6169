package diagnose

import (
	"math/bits"
	"slices"

	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/pbr"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// The roughness of a cube's level is found by trial. The environment is filtered with GGX lobes of many
// roughnesses at a few hundred of the level's texels, and the lobe that comes nearest is the answer.
const (
	roughnessSteps  = 50 // lobes that are tried, evenly spaced up to roughness 1
	probesAcross    = 10 // texels that are read across a face
	tapsAcross      = 4  // directions across a texel, when a lobe is averaged over it
	leastFittedSize = 4  // a smaller level has too few texels to tell how it was filtered

	// mirrorLobe is the index of the lobe of roughness 0, which only averages each texel.
	// The lobes at the texels' centres come before it, and the averaged ones after.
	mirrorLobe = roughnessSteps
)

// A splitEnvironment is an environment in two parts, since bakers and formats clip or compress its highlights. The
// body is the light up to a knee, and the highlights are the rest. The probe has the first in red and the second in
// green, so that one pass filters both.
type splitEnvironment struct {
	body, highlights greyCube
	probe            pbr.Probe
}

func splitAt(env greyCube, knee float32) splitEnvironment {
	if size := 1 << bits.Len(uint(max(env.size, 16)-1)); size != env.size {
		env = axisPoses()[0].view(env, size)
	}
	mean := env.mean()
	s := splitEnvironment{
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

// A lobe is what some texels of a level would hold at one roughness.
type lobe struct {
	roughness float32
	averaged  bool       // over each texel, rather than taken at its centre
	light     []vec.Vec3 // in the environment's parts
	// fromMips is the light through each of the reads that cmgen may have made, if the lobe is wide.
	fromMips [][]vec.Vec3
}

// A levelSample is some texels of a level, in stops, and every lobe that they are compared with.
type levelSample struct {
	stops []float32
	lobes []lobe
}

// sampleLevel reads some texels of a level, and filters the environment with every lobe there.
func (s splitEnvironment) sampleLevel(level greyCube, cubeSize int) levelSample {
	var probes []place
	across := min(level.size, probesAcross)
	spaced := func(i int) int { return (2*i + 1) * level.size / (2 * across) }
	for _, p := range places(across) {
		probes = append(probes, place{p.face, spaced(p.x), spaced(p.y)})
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
	t := levelSample{stops: make([]float32, len(probes))}
	for i, r := range slices.Concat(atCentre, []float32{0}, averaged) {
		g := lobe{roughness: r, averaged: i >= len(atCentre), light: make([]vec.Vec3, len(probes))}
		t.lobes = append(t.lobes, g)
	}
	stops, body, highlights := level.stops(), s.body.shrink(level.size), s.highlights.shrink(level.size)
	parallel.For(len(probes), func(i int) {
		p := probes[i]
		centre, taps := p.direction(level.size), make([]vec.Vec3, tapsAcross*tapsAcross)
		for j := range taps {
			tap := place{p.face, p.x*tapsAcross + j%tapsAcross, p.y*tapsAcross + j/tapsAcross}
			taps[j] = tap.direction(level.size * tapsAcross)
		}
		t.stops[i] = stops.at(p)
		mirror := []vec.Vec3{{X: body.sample(centre), Y: highlights.sample(centre)}}
		lights := slices.Concat(s.probe.Filter([]vec.Vec3{centre}, atCentre), mirror, s.probe.Filter(taps, averaged))
		for j, light := range lights {
			t.lobes[j].light[i] = light
		}
	})
	// cmgen's reads are slow to model, so they are added only for a level that may be that rough.
	if t.estimate(highlightMix{1, 1}, true).high >= leastWide {
		t.addMipReads(s.asCmgenReads(level.size, cubeSize), probes, level.size)
	}
	return t
}

// lobeInTexels returns the half-width 2α of a lobe, in texels at the middle of a face.
func lobeInTexels(roughness float32, size int) float32 { return roughness * roughness * float32(size) }

// A highlightMix is the weight of the highlights in what the baker filtered, and the mean light at that weight.
type highlightMix struct{ highlights, mean float32 }

// misfits returns how far each lobe is from the level, in stops, at whatever gain suits it.
func (t levelSample) misfits(b highlightMix) []float32 {
	all, weights := make([]float32, len(t.lobes)), vec.V3(1, b.highlights, 0).Scale(1/b.mean)
	parallel.With(len(all), func(differences *[]float32, i int) {
		misfit := func(lights []vec.Vec3) float32 {
			*differences = (*differences)[:0]
			for j, light := range lights {
				*differences = append(*differences, t.stops[j]-vec.Log2(light.Dot(weights)+darkest))
			}
			_, distance := medianAndDeviation(*differences)
			return distance
		}
		all[i] = misfit(t.lobes[i].light)
		for _, lights := range t.lobes[i].fromMips {
			all[i] = min(all[i], misfit(lights))
		}
	})
	return all
}

// findMix returns the weight of the highlights that suits all levels at once.
// One level alone could trade a dimmer sun for a rougher lobe.
func (s splitEnvironment) findMix(samples []levelSample) highlightMix {
	body, highlights := s.body.mean(), s.highlights.mean()
	with := func(weight float32) highlightMix { return highlightMix{weight, body + float32(weight*highlights)} }
	if highlights == 0 || body == 0 {
		return with(1)
	}
	cost := func(weight float32) (sum float32) {
		for _, t := range samples {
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
	// A coarse scan of weights, and then a search in ever smaller steps.
	consider(1.0/64, 1.0/8, 8, 64, 512)
	for _, factor := range [...]float32{2.8, 1.7, 1.3, 1.14} {
		consider(best/factor, best*factor)
	}
	if least > 0.9*whole { // too small a gain to believe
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

// estimate chooses among the lobes; with centresOnly, among those that are not averaged.
func (t levelSample) estimate(b highlightMix, centresOnly bool) estimate {
	misfits := t.misfits(b)
	if centresOnly {
		misfits = misfits[:roughnessSteps]
	}
	best := slices.Index(misfits, slices.Min(misfits))
	r := t.lobes[best].roughness
	e := estimate{roughness: r, low: r, high: r, misfit: misfits[best]}
	_, e.contrast = medianAndDeviation(slices.Clone(t.stops))
	for i, misfit := range misfits {
		if misfit <= float32(1.15*e.misfit)+0.002 {
			e.low, e.high = min(e.low, t.lobes[i].roughness), max(e.high, t.lobes[i].roughness)
		}
	}
	// Near its least, the square of the misfit is a parabola. Its vertex is taken if the lobes either side
	// are one step away.
	const step = 1.0 / roughnessSteps
	isInside := best > 0 && best+1 < len(misfits)
	if isInside && vec.Abs(t.lobes[best+1].roughness-t.lobes[best-1].roughness-2*step) < step/2 {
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
func averagesTexels(samples []levelSample, b highlightMix) bool {
	gain := float32(1)
	for _, t := range samples {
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
	offset, _ := medianAndDeviation(differences)
	s := splitAt(env, min(0.9*levels[0].peak()*vec.Exp2(offset), 64*env.mean()))

	samples := make([]levelSample, len(levels))
	for i, level := range levels {
		samples[i] = s.sampleLevel(level, levels[0].size)
	}
	b := s.findMix(samples[1:])
	averages := averagesTexels(samples[1:], b)
	// Plain mips are no blurrier than their texels, so all their lobes come out narrow.
	narrow, wide := 0, 0
	for i, t := range samples {
		tiny := levels[i].size < leastFittedSize
		e := t.estimate(b, tiny && !averages)
		estimates = append(estimates, e)
		switch {
		case i == 0 || !e.sure(): // it tells nothing
		case tiny && t.misfits(b)[mirrorLobe] > float32(2*e.misfit)+0.05: // far from the mere average
			wide++
		case tiny: // it tells nothing
		case lobeInTexels(e.low, levels[i].size) < 0.3:
			narrow++
		default:
			wide++
		}
	}
	plainMips = narrow > 0 && wide == 0
	if plainMips {
		for i := 1; i < len(samples); i++ {
			estimates[i] = samples[i].estimate(b, true)
		}
	}
	// Resampling alone blurs level 0 by a part of a texel.
	if first := &estimates[0]; lobeInTexels(first.low, levels[0].size) < 0.6 {
		first.roughness, first.low = 0, 0
	}
	return estimates, plainMips
}
