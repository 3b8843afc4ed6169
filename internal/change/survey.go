package change

import (
	"image"

	"github.com/regress/regress/internal/parallel"
)

// A sample is one pixel of a pair, standing for a number of others like it.
type sample struct {
	x, y         int
	golden, shot pixel // with straight alpha
	weight       int
	outline      bool // it lies on a strong edge, which drivers anti-alias differently
}

// A survey is a stratified sample of a pair. Changed and kept pixels are drawn apart, and so are
// edges and flat areas, so that a thin line on a large page is seen as well as the page.
type survey struct {
	*pair
	changed, kept []sample
	// The shares of the whole picture, and of the golden's edges, that have changed.
	extent, edgeExtent float64
	// The errors of the golden itself, which a candidate's are measured against.
	changedError, keptError int
}

// strata are the flat places and the edges among the pixels that were visited.
type strata struct {
	flat, edges []image.Point
	stride      int // each stands for so many pixels
}

func (p *pair) survey() *survey {
	var changed, kept strata
	parallel.Both(
		func() { changed = p.visit(p.differingRuns(), true) },
		func() { kept = p.visit(p.rows(), false) },
	)
	s := &survey{pair: p, changed: p.draw(changed, changedSamples), kept: p.draw(kept, keptSamples)}
	s.extent = share(weightOf(s.changed), weightOf(s.changed)+weightOf(s.kept))
	changedEdges := len(changed.edges) * changed.stride
	s.edgeExtent = share(changedEdges, changedEdges+len(kept.edges)*kept.stride)
	return s.of(s.changed, s.kept)
}

// of returns the survey with other samples.
func (s survey) of(changed, kept []sample) *survey {
	s.changed, s.kept = changed, kept
	s.changedError, s.keptError = errorOf(changed, unchanged), errorOf(kept, unchanged)
	return &s
}

func share(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }

func weightOf(samples []sample) (sum int) {
	for i := range samples {
		sum += samples[i].weight
	}
	return sum
}

func (p *pair) rows() (rows []image.Rectangle) {
	for y := range p.golden.height {
		rows = append(rows, image.Rect(0, y, p.golden.width, y+1))
	}
	return rows
}

// differingRuns returns the parts of rows outside which the pictures have the same bytes.
func (p *pair) differingRuns() (runs []image.Rectangle) {
	const length = 128 // pixels that are compared at once, which is far faster than reading each
	for _, row := range p.rows() {
		for x := 0; x < row.Max.X; x += length {
			run := image.Rect(x, row.Min.Y, min(x+length, row.Max.X), row.Max.Y)
			if p.same(run) {
				continue
			}
			if last := len(runs) - 1; last >= 0 && runs[last].Max == image.Pt(x, row.Max.Y) {
				runs[last].Max = run.Max
			} else {
				runs = append(runs, run)
			}
		}
	}
	return runs
}

// strideFor returns a step that visits about that many of some pixels. It is odd and shares no factor with the width,
// so that it visits every column in turn.
func strideFor(pixels, visits, width int) int {
	stride := 1 + pixels/visits
	for stride > 1 && (stride%2 == 0 || gcd(stride, width) > 1) {
		stride++
	}
	return stride
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// visit steps through some runs of pixels, and sorts those that have changed, or those that have not.
func (p *pair) visit(runs []image.Rectangle, changed bool) strata {
	pixels := 0
	for _, run := range runs {
		pixels += run.Dx()
	}
	s := strata{stride: strideFor(pixels, visited, p.golden.width)}
	skip := 0
	for _, run := range runs {
		x, y := run.Min.X+skip, run.Min.Y
		for ; x < run.Max.X; x += s.stride {
			if (p.difference(x, y) > rounding) != changed || p.ignores(x, y) {
				continue
			}
			if p.golden.isEdge(x, y) {
				s.edges = append(s.edges, image.Pt(x, y))
			} else {
				s.flat = append(s.flat, image.Pt(x, y))
			}
		}
		skip = x - run.Max.X
	}
	return s
}

func (p *picture) isEdge(x, y int) bool {
	here, right, below := p.at(x, y), p.nearest(x+1, y), p.nearest(x, y+1)
	if here == right && here == below {
		return false
	}
	here = here.shown()
	return max(distance(here, right.shown()), distance(here, below.shown())) >= edgeStep
}

func (p *picture) isOutline(x, y int) bool {
	here := p.at(x, y).shown()
	for _, to := range [...]image.Point{{-1, 0}, {1, 0}, {0, -1}, {0, 1}, {-2, -2}, {2, -2}, {-2, 2}, {2, 2}} {
		if distance(here, p.nearest(x+to.X, y+to.Y).shown()) >= outlineStep {
			return true
		}
	}
	return false
}

// draw takes up to a number of samples from each stratum.
func (p *pair) draw(s strata, most int) (samples []sample) {
	for _, places := range [][]image.Point{s.flat, s.edges} {
		count := min(len(places), most)
		for i := range count {
			first, end := i*len(places)/count, (i+1)*len(places)/count
			at := places[first+scatter(i)%(end-first)]
			golden, shot := p.golden.at(at.X, at.Y), p.shot.at(at.X, at.Y)
			weight := (end - first) * s.stride
			samples = append(samples, sample{at.X, at.Y, golden, shot, weight, p.golden.isOutline(at.X, at.Y)})
		}
	}
	return samples
}

// scatter is Knuth's multiplicative hash. It keeps samples from falling in step with a pattern.
func scatter(i int) int { return int(uint32(i) * 2654435761 >> 16) }

// thinned returns a survey with one in n of the samples, for a search.
func (s *survey) thinned(n int) *survey {
	thin := func(samples []sample) (few []sample) {
		if len(samples) < fewSamples {
			return samples
		}
		for i := 0; i < len(samples); i += n {
			one := samples[min(i+scatter(i)%n, len(samples)-1)]
			one.weight *= n
			few = append(few, one)
		}
		return few
	}
	return s.of(thin(s.changed), thin(s.kept))
}
