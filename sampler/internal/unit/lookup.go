package unit

import (
	"math"

	"github.com/regress/regress/internal/atlas"
	"github.com/regress/regress/span"
)

// Filter does lookups at a level of detail, or by gradients.
func (u *Unit) Filter(stack *span.Stack, dst Result, r *Request) {
	if u.canBlend(r) {
		u.filterInFloat32(stack, dst.Floats, r)
		return
	}
	var quads *batch
	if u.takeQuadDifferences(stack, r) {
		quads = batches.Get().(*batch)
		defer batches.Put(quads)
		quads.call = r.call()
		job{u, quads, 0, quadsIn(r.Coord.Len())}.chooseLevels(r)
	}
	for j := range u.jobs(dst, r) {
		j.single = u.MinNearest && u.MagNearest
		j.locate(r)
		if quads != nil {
			j.takeLevels(quads, r)
		} else {
			j.chooseLevels(r)
		}
		if j.readsOneTexel(r) {
			j.copyTexels(dst)
			continue
		}
		j.begin(r)
		switch {
		case !u.IsNVIDIA:
			j.filterExactly(r)
		case j.byGradients && u.Anisotropic:
			j.spreadNVIDIA(r)
		default:
			j.filterNVIDIA(r)
		}
		for c := range u.channels(r) {
			j.finish(dst, r, c, c)
		}
	}
	atlas.FillMissing(dst.Floats, u.channels(r))
}

// Gather reads one channel of the base level's quad, as four lookups that each put all their weight on one texel.
func (u *Unit) Gather(dst Result, r *Request) {
	if u.Combiner == Least || u.Combiner == Greatest {
		averaging := *u
		averaging.Combiner = Average
		u = &averaging
	}
	for j := range u.jobs(dst, r) {
		j.locate(r)
		for c, place := range [4]int{2, 3, 1, 0} {
			j.begin(r)
			weighGathered(j.batch, &u.Rules, place, j.n)
			j.tap(r, 0)
			j.finish(dst, r, r.Channel, c)
		}
	}
}

// Fetch reads single texels, past filters and clamps.
func (u *Unit) Fetch(dst Result, r *Request) {
	for j := range u.jobs(dst, r) {
		j.single = true
		weighFetched(j.batch, &u.Rules, r.Coord, r.Layer, r.LOD, j.first, j.n)
		findTexels(j.batch, &u.layout, &u.Rules, 0, true, j.n)
		j.read(0, 4)
		for c := range dst.Floats {
			putTexels(&dst.Floats[c], &j.texels[0][c], &u.Rules, j.first, j.n)
			if dst.Integers != nil {
				putBits(&dst.Integers[c], &j.texels[0][c], j.first, j.n)
			}
		}
	}
}

// QueryLOD gives the level that would be read, and the level of detail before its clamps.
func (u *Unit) QueryLOD(stack *span.Stack, dst Result, r *Request) {
	r.takeDifferences(stack)
	for j := range u.jobs(dst, r) {
		j.locate(r)
		j.chooseLevels(r)
		putLOD(dst.Floats, j.batch, r.Bias, j.first, j.n)
	}
	dst.Floats[2].Set(0)
	dst.Floats[3].Set(0)
}

func (j job) locate(r *Request) {
	dx, dy := r.DX, r.DY
	if dx == nil {
		dx, dy = r.Coord, r.Coord // they are not read
	}
	switch {
	case !j.Cube:
		locateFlat(j.batch, &j.Rules, r.Coord, r.Layer, j.first, j.n)
	case j.IsNVIDIA:
		locateNVIDIA(j.batch, &j.Rules, r.Coord, dx, dy, r.Layer, j.first, j.n)
	default:
		locateOnCube(j.batch, &j.Rules, r.Coord, dx, dy, r.Layer, j.first, j.n)
	}
}

func (j job) measure(r *Request) {
	if !j.Cube {
		takeFlatGradients(j.batch, &j.Rules, r.DX, r.DY, j.first, j.n)
	}
	if j.IsNVIDIA {
		measureNVIDIA(j.batch, &j.Rules, Tables(), j.n)
	} else {
		measure(j.batch, &j.Rules, j.n)
	}
}

// chooseLevels needs a cube's lanes to have been located.
func (j job) chooseLevels(r *Request) {
	if r.ByGradients {
		j.measure(r)
	} else {
		takeLOD(j.batch, &j.Rules, r.LOD, j.first, j.n)
	}
	chooseLevels(j.batch, &j.Rules, r.Bias, j.first, j.n)
	if len(j.MipWeights) > 1 {
		bendBlend(j.batch, &j.Rules, j.MipWeights, r.Bias, j.first, j.n)
	}
}

// combiner is Average where llvmpipe would take no extreme.
func (u *Unit) combiner(r *Request) Combiner {
	if r.Ref != nil && u.AveragesComparisons {
		return Average
	}
	return u.Combiner
}

// channels is how many have to be worked out. The weights of NVIDIA's taps need not add up to 1.
func (u *Unit) channels(r *Request) int {
	switch {
	case u.IsNVIDIA || u.Combiner >= Signed:
		return 4
	case r.Ref != nil:
		return 1
	}
	return u.Channels
}

func (j job) begin(r *Request) {
	if r.Ref != nil {
		takeRef(j.batch, &j.Rules, r.Ref, j.first, j.n)
	}
	switch j.combiner(r) {
	case Least:
		fillSums(j.batch, math.Inf(1), j.n)
	case Greatest:
		fillSums(j.batch, math.Inf(-1), j.n)
	default:
		clear(j.sum[0][:max(j.channels(r), r.Channel+1)])
	}
}

// slices is how many quads make a tap.
func (j job) slices() int {
	if j.Volume && !j.single {
		return 2
	}
	return 1
}

// readsOneTexel reports whether a lookup's result is a texel as it stands.
func (j job) readsOneTexel(r *Request) bool {
	oneTap := j.single && j.Mip != Unrounded && !(r.ByGradients && j.Anisotropic)
	return oneTap && j.Combiner == Average && !j.IsNVIDIA && r.Ref == nil
}

func (j job) copyTexels(dst Result) {
	findNearest(j.batch, &j.Rules, j.n)
	j.wrap(0)
	findTexels(j.batch, &j.layout, &j.Rules, 0, false, j.n)
	j.read(0, j.Channels)
	putAsSums(dst.Floats, j.batch, j.Channels, j.first, j.n)
}

func (j job) filterExactly(r *Request) {
	j.taps = [2]summary{}
	shareLevels(j.batch, &j.Rules, j.n)
	taps := [2]int{greatest(&j.taps[0]), greatest(&j.taps[1])}
	for probe := 1; probe <= max(taps[0], taps[1]); probe++ {
		for which, count := range taps {
			if probe > count {
				continue
			}
			for slice := range j.slices() {
				weigh(j.batch, &j.Rules, which, probe, slice, j.n)
				j.tap(r, which)
			}
		}
	}
}

// tap adds the quad that has just been weighed, on the first or the second level.
func (j job) tap(r *Request, which int) {
	j.wrap(which)
	// A texel with no weight is left out where it may be infinite, or change the precision of the others.
	findTexels(j.batch, &j.layout, &j.Rules, which, j.Infinite || j.IsNVIDIA, j.n)
	if j.floats != nil && j.Combiner == Average && !j.IsNVIDIA && r.Ref == nil {
		addFloats(j.batch, j.floats.Texels, j.count(), max(j.Channels, r.Channel+1), j.n)
		return
	}
	j.fetch(r, which)
	j.add(r, which)
}

func (j job) wrap(which int) {
	axes := 2
	if j.Volume {
		axes = 3
	}
	for k := range axes {
		size := j.Size[k]
		wrap(&j.pairs[k], &j.corner[k], &j.level[which], size, size&(size-1) == 0, j.Modes[k], j.n)
	}
}

func (j job) fetch(r *Request, which int) {
	j.read(which, max(j.channels(r), r.Channel+1))
	if r.Ref != nil {
		compare(j.batch, &j.Passes, j.count(), j.n)
	}
}

// count is how many texels of a quad can have any weight.
func (j job) count() int {
	if j.single {
		return 1
	}
	return 4
}

func (j job) add(r *Request, which int) {
	combiner := j.combiner(r)
	for c := range max(j.channels(r), r.Channel+1) {
		switch {
		case combiner == Least || combiner == Greatest:
			addExtreme(j.batch, &j.Rules, combiner == Greatest, which, c, j.count(), j.n)
		case combiner != Average:
			addIntegers(j.batch, combiner == Signed, c, j.count(), j.n)
		case j.IsNVIDIA:
			addNVIDIA(j.batch, j.NVIDIA.format(r, c), c, j.n)
		default:
			addWeighted(j.batch, c, j.n)
		}
	}
}

// finish turns one channel's sum into a component of the result.
func (j job) finish(dst Result, r *Request, channel, component int) {
	sum, floats := &j.sum[0][channel], &dst.Floats[component]
	switch combiner := j.combiner(r); {
	case combiner >= Signed:
		roundIntegers(sum, j.IsNVIDIA, j.n)
		if dst.Integers != nil {
			putIntegers(&dst.Integers[component], sum, j.first, j.n)
		}
	case combiner != Average && j.BlendsExtremes:
		blendExtremes(j.batch, channel, j.n)
	case combiner == Average && j.IsNVIDIA:
		roundNVIDIA(sum, j.NVIDIA.format(r, channel), j.n)
	}
	putSums(floats, sum, j.first, j.n)
}
