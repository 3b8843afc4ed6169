package change

import (
	"fmt"
	"image"
	"math"
	"strings"

	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/vec"
)

func (s *survey) flips() []candidate {
	golden := s.golden
	right, bottom := golden.width-1, golden.height-1
	return []candidate{
		s.candidate(FlippedY, "", fixed, func(s *sample) pixel { return golden.at(s.x, bottom-s.y).shown() }),
		s.candidate(FlippedX, "", fixed, func(s *sample) pixel { return golden.at(right-s.x, s.y).shown() }),
		// Where a picture is symmetrical, one flip is likelier than two.
		s.candidate(halfTurn, "with the other flip, a half turn", oneNumber, func(s *sample) pixel {
			return golden.at(right-s.x, bottom-s.y).shown()
		}),
	}
}

// halfTurn stands for both flips until the causes are listed.
const halfTurn = FlippedX + "+" + FlippedY

func (a candidate) isMove() bool { return a.name == Shifted || a.name == Resized }

// A stretch takes a place along one axis of the golden to the shot: place*scale + offset, from the picture's edge.
type stretch struct{ scale, offset float64 }

func (t stretch) source(place float64) float64 { return (place - t.offset) / t.scale }

// grown returns the stretch with a larger scale, leaving one place in the shot where it is.
func (t stretch) grown(by, about float64) stretch {
	return stretch{float64(t.scale * by), about + float64((t.offset-about)*by)}
}

// A move is a stretch along each axis.
type move struct{ x, y stretch }

var stay = move{stretch{scale: 1}, stretch{scale: 1}}

// moved predicts the shot by moving the golden. What comes in from outside may be clamped, wrapped, clear, black,
// white or the colour of the corner, whichever is nearest to the shot.
func (p *pair) moved(m move) prediction {
	golden := p.golden
	return func(s *sample) pixel {
		x, y := m.x.source(float64(s.x)+0.5), m.y.source(float64(s.y)+0.5)
		inside := golden.bilinear(x-0.5, y-0.5)
		if x >= 0.5 && y >= 0.5 && x <= float64(golden.width)-0.5 && y <= float64(golden.height)-0.5 {
			return inside
		}
		wrapped := golden.at(modulo(x, golden.width), modulo(y, golden.height)).shown()
		shot := s.shot.shown()
		for _, fill := range [...]pixel{wrapped, transparent, opaqueBlack, opaqueWhite, golden.at(0, 0).shown()} {
			if distance(fill, shot) < distance(inside, shot) {
				inside = fill
			}
		}
		return inside
	}
}

func modulo(place float64, length int) int { return (int(math.Floor(place))%length + length) % length }

// bilinear returns the premultiplied colour between pixels, whose centres are at whole numbers. The search for a move
// spends its time here, so it works in fixed point, and skips the blend on a whole pixel or a flat area.
func (p *picture) bilinear(x, y float64) pixel {
	const bits, one = 8, 1 << 8
	fixedX, fixedY := int(math.Floor(float64(x*one)+0.5)), int(math.Floor(float64(y*one)+0.5))
	left, top := fixedX>>bits, fixedY>>bits
	u, v := fixedX&(one-1), fixedY&(one-1)
	a := p.nearest(left, top)
	if u == 0 && v == 0 {
		return a.shown()
	}
	b, c, d := p.nearest(left+1, top), p.nearest(left, top+1), p.nearest(left+1, top+1)
	if a == b && a == c && a == d {
		return a.shown()
	}
	return lerp(lerp(a.shown(), b.shown(), u), lerp(c.shown(), d.shown(), u), v)
}

// A search looks for the move that fits a survey best.
type search struct {
	*survey
	best move
	cost float64
}

func (s *survey) newSearch() *search {
	return &search{survey: s.thinned(5), best: stay, cost: math.Inf(1)}
}

// try keeps a move if it is the best yet.
func (s *search) try(m move) bool {
	cost := s.fit(s.moved(m)).cost()
	if cost >= s.cost-tie {
		return false
	}
	s.best, s.cost = m, cost
	return true
}

// descend takes ever smaller steps, from a size in pixels, for as long as they help.
func (s *search) descend(step float64, neighbours func(m move, step float64) []move) {
	const finest, mostRounds = 1.0 / 8, 16
	for round := 0; step >= finest && s.cost > tie && round < mostRounds; round++ {
		improved := false
		for _, m := range append(neighbours(s.best, step), neighbours(s.best, -step)...) {
			improved = s.try(m) || improved
		}
		if !improved {
			step /= 2
		}
	}
}

// nudged returns a move shifted by a step across, down, and along both diagonals.
func nudged(m move, step float64) []move {
	across, down := m, m
	across.x.offset += step
	down.y.offset += step
	return []move{across, down, {across.x, down.y}, {across.x, stretch{m.y.scale, m.y.offset - step}}}
}

// moves returns the best shift and the best change of scale, if they are large enough to matter.
func (s *survey) moves(failed bool) (candidates []candidate) {
	columns, rows := s.profiles()
	var shift, zoom move
	parallel.Both(
		func() { shift = s.findShift(columns, rows) },
		func() { zoom = s.findZoom(columns, rows) },
	)
	length := max(vec.Abs(shift.x.offset), vec.Abs(shift.y.offset))
	if length >= leastShiftUnfailed || failed && length >= leastShift {
		candidates = append(candidates, s.candidate(Shifted, shift.offsets(), oneNumber, s.moved(shift)))
	}
	changed := s.changedBounds()
	growth := max(vec.Abs(zoom.x.scale-1)*float64(changed.Dx()), vec.Abs(zoom.y.scale-1)*float64(changed.Dy()))
	if growth >= leastGrowth {
		detail := "scaled by " + scales(zoom.x.scale, zoom.y.scale)
		candidates = append(candidates, s.candidate(Resized, detail, aFewNumbers, s.moved(zoom)))
	}
	return candidates
}

func (s *survey) findShift(columns, rows profiles) move {
	search := s.newSearch()
	downs := rows.offsets()
	for _, across := range columns.offsets() {
		for _, down := range downs {
			search.try(move{stretch{1, across}, stretch{1, down}})
		}
	}
	for _, step := range []float64{1, -1, 2, -2} { // the commonest shifts, which a regular pattern can hide
		for _, m := range nudged(stay, step) {
			search.try(m)
		}
	}
	step := 0.5
	if search.cost > settled {
		step = 8 // slanting and curved edges leave no clear mark on a profile
	}
	search.descend(step, nudged)
	return search.best
}

func (s *survey) findZoom(columns, rows profiles) move {
	search := s.newSearch()
	for _, m := range likelyZooms(columns, rows) {
		search.try(m)
	}
	if search.cost > hopeless {
		return stay
	}
	changed := s.changedBounds()
	middle := changed.Min.Add(changed.Max).Div(2)
	reach := float64(max(changed.Dx(), changed.Dy(), 8)) / 2
	search.descend(1, func(m move, step float64) []move {
		by := 1 + step/reach
		return append(nudged(m, step), move{m.x.grown(by, float64(middle.X)), m.y.grown(by, float64(middle.Y))})
	})
	return search.best
}

func (s *survey) changedBounds() (bounds image.Rectangle) {
	for _, one := range s.changed {
		bounds = bounds.Union(image.Rect(one.x, one.y, one.x+1, one.y+1))
	}
	return bounds
}

// offsets words a shift, such as "1 px right and 0.5 px up".
func (m move) offsets() string {
	var parts []string
	add := func(offset float64, forward, back string) {
		offset = math.Round(offset*4) / 4
		if offset > 0 {
			parts = append(parts, fmt.Sprintf("%g px %s", offset, forward))
		} else if offset < 0 {
			parts = append(parts, fmt.Sprintf("%g px %s", -offset, back))
		}
	}
	add(m.x.offset, "right", "left")
	add(m.y.offset, "down", "up")
	return strings.Join(parts, " and ")
}

func scales(x, y float64) string {
	if vec.Abs(x/y-1) < 0.01 {
		return fmt.Sprintf("%.3g", x)
	}
	return fmt.Sprintf("%.3g across and %.3g down", x, y)
}
