package change

import (
	"cmp"
	"math"
	"slices"

	"github.com/regress/regress/internal/convolve"
	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/vec"
)

// A profile is the strength of the edges in each column of a picture, or in each row. It moves as the picture does,
// so a move can be sought along one axis at a time.
type profile []float32

// profiles are the golden's and the shot's along one axis.
type profiles struct{ golden, shot profile }

func (p *pair) profiles() (columns, rows profiles) {
	parallel.Both(
		func() { columns.golden, rows.golden = p.golden.profiles() },
		func() { columns.shot, rows.shot = p.shot.profiles() },
	)
	return columns, rows
}

func (p *picture) profiles() (columns, rows profile) {
	const lines = 96 // about this many are read across each axis, at an odd stride so as not to miss a pattern
	columns, rows = make(profile, p.width), make(profile, p.height)
	for y, stride := 0, (1+p.height/lines)|1; y < p.height; y += stride {
		row, before := p.run(y, 0, p.width), p.at(0, y).luma()
		for x := range columns {
			luma := pixelOf(row[4*x:]).luma()
			columns[x] += float32(abs(luma - before))
			before = luma
		}
	}
	above, stride := make([]int, p.width), (1+p.width/lines)|1
	for y := range rows {
		row, sum := p.run(y, 0, p.width), 0
		for x := 0; x < p.width; x += stride {
			luma := pixelOf(row[4*x:]).luma()
			sum += abs(luma - above[x])
			above[x] = luma
		}
		rows[y] = float32(sum)
	}
	rows[0] = 0 // it has no row above
	return columns, rows
}

// peaks returns the indices of the n highest local maxima.
func peaks(scores []float32, n int) (indices []int) {
	for i, score := range scores {
		if score > 0 && (i == 0 || score > scores[i-1]) && (i == len(scores)-1 || score >= scores[i+1]) {
			indices = append(indices, i)
		}
	}
	slices.SortStableFunc(indices, func(i, j int) int { return cmp.Compare(scores[j], scores[i]) })
	return indices[:min(n, len(indices))]
}

// centred returns the root of a profile less its mean, so that no one edge rules.
func (p profile) centred() profile {
	roots, sum := make(profile, len(p)), float32(0)
	for i, strength := range p {
		roots[i] = vec.Sqrt(strength)
		sum += roots[i]
	}
	for i := range roots {
		roots[i] -= sum / float32(len(roots))
	}
	return roots
}

// offsets returns no shift, and the whole shifts at which the profiles correlate best.
func (p profiles) offsets() []float64 {
	const candidates, lanes = 4, convolve.Block
	reach := min(len(p.golden)/3, farthestShift)
	scores := make([]float32, (2*reach/lanes+1)*lanes)
	padded := make([]float32, len(scores)+len(p.shot))
	copy(padded[reach:], p.shot.centred())
	convolve.Rows(scores, padded, p.golden.centred(), 1)
	offsets := []float64{0}
	for _, i := range peaks(scores[:2*reach+1], candidates) {
		if i != reach {
			offsets = append(offsets, float64(i-reach))
		}
	}
	return offsets
}

// An integral is the running sum of a profile, from which any span of it is one subtraction.
type integral []float64

func (p profile) integral() integral {
	sums := make(integral, len(p)+1)
	for i, strength := range p {
		sums[i+1] = sums[i] + float64(strength)
	}
	return sums
}

// upTo sums the edges before a place. Entry i of a profile is the edge at i, and covers half a pixel each way.
func (s integral) upTo(place float64) float64 {
	place += 0.5
	i := min(int(place), len(s)-2)
	return s[i] + float64((s[i+1]-s[i])*(place-float64(i)))
}

// A matcher correlates two profiles in a number of bins, under any stretch.
type matcher struct {
	golden integral
	shot   []float64 // the root of each bin
	length float64
}

func (p profiles) matcher(bins int) matcher {
	m := matcher{p.golden.integral(), make([]float64, min(bins, (len(p.shot)+1)/2)), float64(len(p.shot))}
	shot, width := p.shot.integral(), m.length/float64(len(m.shot))
	for i := range m.shot {
		m.shot[i] = math.Sqrt(max(shot.upTo(float64(float64(i+1)*width))-shot.upTo(float64(float64(i)*width)), 0))
	}
	return m
}

// match is Pearson's correlation under a scale about an anchor, over the bins that come from inside the golden.
func (m matcher) match(scale, anchor float64) float32 {
	t := m.about(scale, anchor)
	first, width := t.source(0), m.length/float64(len(m.shot))/scale
	var n, a, b, aa, bb, ab float64
	before := -1.0
	for i := 0; i <= len(m.shot); i++ {
		place := first + float64(float64(i)*width)
		if place < 1 || place > m.length-1 {
			continue
		}
		sum := m.golden.upTo(place)
		if before >= 0 {
			golden, shot := math.Sqrt(max(sum-before, 0)), m.shot[i-1]
			n++
			a += golden
			b += shot
			aa += float64(golden * golden)
			bb += float64(shot * shot)
			ab += float64(golden * shot)
		}
		before = sum
	}
	spread := (float64(n*aa) - float64(a*a)) * (float64(n*bb) - float64(b*b))
	if !(spread > 1) { // one of them is flat
		return 0
	}
	return float32((float64(n*ab) - float64(a*b)) / math.Sqrt(spread))
}

// about returns the stretch that leaves an anchor in place: 0 is the first edge of the picture, and 1 the last.
func (m matcher) about(scale, anchor float64) stretch {
	return stay.x.grown(scale, float64(anchor*m.length))
}

// The scales that are searched are so many steps each way, which reach from 1/3 to 3.
const scaleSteps, stepsInAnOctave = 110, 70

func scaleAt(step float64) float64 { return vec.Exp2((step - scaleSteps) / stepsInAnOctave) }

// scan returns the match at every step of scale.
func (m matcher) scan(anchor float64) []float32 {
	scores := make([]float32, 2*scaleSteps+1)
	for step := range scores {
		scores[step] = m.match(scaleAt(float64(step)), anchor)
	}
	return scores
}

// refine returns the best scale within a step of a given one.
func refine(step int, match func(scale float64) float32) float64 {
	const parts = 6
	best, highest := 1.0, float32(math.Inf(-1))
	for part := -parts; part <= parts; part++ {
		scale := scaleAt(float64(step) + float64(part)/parts)
		if score := match(scale); score > highest {
			best, highest = scale, score
		}
	}
	return best
}

// bestScale returns the refined scale at the highest peak of a scan, or 1 if it has none.
func bestScale(scan []float32, match func(scale float64) float32) float64 {
	highest := peaks(scan, 1)
	if len(highest) == 0 {
		return 1
	}
	return refine(highest[0], match)
}

// zoomAnchors are the places that a wrong viewport or field of view leaves still: the middle, or a left corner.
var zoomAnchors = []struct{ x, y float64 }{{0.5, 0.5}, {0, 0}, {0, 1}}

// likelyZooms returns the changes of scale under which the profiles match best, along both axes or each by itself.
func likelyZooms(columns, rows profiles) (zooms []move) {
	const coarse, fine, candidates = 96, 400, 2
	coarseX, coarseY := columns.matcher(coarse), rows.matcher(coarse)
	fineX, fineY := columns.matcher(fine), rows.matcher(fine)
	for _, anchor := range zoomAnchors {
		matchX := func(scale float64) float32 { return fineX.match(scale, anchor.x) }
		matchY := func(scale float64) float32 { return fineY.match(scale, anchor.y) }
		add := func(x, y float64) { zooms = append(zooms, move{fineX.about(x, anchor.x), fineY.about(y, anchor.y)}) }

		across, down := coarseX.scan(anchor.x), coarseY.scan(anchor.y)
		both := make([]float32, len(across))
		for step := range both {
			both[step] = across[step] + down[step]
		}
		for _, step := range peaks(both, candidates) {
			scale := refine(step, func(scale float64) float32 { return matchX(scale) + matchY(scale) })
			add(scale, scale)
		}
		x, y := bestScale(across, matchX), bestScale(down, matchY)
		add(x, x)
		add(y, y)
		add(x, 1)
		add(1, y)
		add(x, y)
	}
	return zooms
}
