package metric

import (
	"image"
	"slices"

	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/vec"
)

// detail returns the stops of fine detail that were gained, or if negative lost, while the colours stayed.
func (v *view) detail(ignore []image.Rectangle) float64 {
	var all, texture, outlines tally
	var difference, drift, netDrift int
	squares, standsFor := v.squares()
	for _, s := range squares {
		if !s.hasChanged() {
			continue
		}
		difference += s.difference
		drift += abs(s.drift)
		netDrift += s.drift
		all.add(s.power)
		outlines.add([2]int{s.power[0] - s.texturePower[0], s.power[1] - s.texturePower[1]})
		if s.isTextured {
			texture.add(s.texturePower)
		}
	}
	isDeepBlur := all.stops() < -deepBlur && share(drift, difference) < mostDriftDeep &&
		share(abs(netDrift), difference) < mostDrift
	if share(drift, difference) > mostDrift && !isDeepBlur {
		return 0
	}
	textured := min(share(texture.count, all.count)/fullyTextured, 1)
	overall := float64(all.score(standsFor) * outlineWeight)
	inTexture := float64(texture.score(standsFor) * textured * textured)
	// Drivers filter textures differently, but they draw outlines alike.
	if inTexture != 0 && vec.Abs(outlines.stops()) < driversOutlines && !v.isOneDriver(ignore) {
		inTexture *= driversWeight
	}
	if vec.Abs(inTexture) > vec.Abs(overall) {
		return inTexture
	}
	return overall
}

// A tally averages the logarithm of the ratio of two pictures' contrast over some squares.
type tally struct {
	count                 int
	weights, signed, size float64
}

func (t *tally) add(power [2]int) {
	richer := max(power[0], power[1])
	if richer < powerFloor {
		return
	}
	// The halo that a blur casts into an empty square is faint, and must not outvote the edge that it came from.
	weight := vec.Sqrt(float64(min(richer, fullPower)))
	stops := float64(vec.Log2(share(power[1]+powerFloor, power[0]+powerFloor)) / 2)
	t.count++
	t.weights += weight
	t.signed += float64(weight * stops)
	t.size += float64(weight * vec.Abs(stops))
}

func (t tally) stops() float64 { return t.signed / max(t.weights, 1) }

// score is the mean size of the change, with the sign of its mean. What cancels in that mean counts twice,
// since a nearest filter sharpens some squares and softens others.
func (t tally) score(standsFor float64) float64 {
	size := (float64(2*t.size) - vec.Abs(t.signed)) / max(t.weights, 1)
	enough := min(float64(float64(t.count)*standsFor/fewestSquares), 1)
	if t.signed < 0 {
		size = -size
	}
	return float64(size * enough * enough)
}

// squares measures a sample of the squares that differ, and says how many each stands for.
func (v *view) squares() (squares []square, standsFor float64) {
	var corners []image.Point
	for y := 0; y < v.bounds.Dy(); y += squareSide {
		for x := 0; x < v.bounds.Dx(); x += squareSide {
			if !v.same(image.Rect(x, y, x+squareSide, y+squareSide)) {
				corners = append(corners, image.Pt(x, y))
			}
		}
	}
	squares = make([]square, min(len(corners), mostSquares))
	parallel.For(len(squares), func(i int) { squares[i] = v.square(corners[pick(i, len(squares), len(corners))]) })
	return squares, share(len(corners), len(squares))
}

// pick returns the i-th of n indices that are spread over a count. Knuth's multiplicative
// hash keeps them from falling in step with a pattern.
func pick(i, n, count int) int {
	first, end := int(int64(i)*int64(count)/int64(n)), int(int64(i+1)*int64(count)/int64(n))
	return first + int(uint32(i)*2654435761>>16)%(end-first)
}

// isOneDriver reports whether a good part of the smooth shading has kept its very bytes.
// Two drivers round differently, so their shading never matches that often.
func (v *view) isOneDriver(ignore []image.Rectangle) bool {
	const side = 4
	columns := v.bounds.Dx() / side
	count := columns * (v.bounds.Dy() / side)
	var shaded, kept int
	for i := range min(count, blocksVisited) {
		block := pick(i, min(count, blocksVisited), count)
		r := image.Rect(0, 0, side, side).Add(image.Pt(block%columns, block/columns).Mul(side))
		isIgnored := slices.ContainsFunc(ignore, func(area image.Rectangle) bool { return area.Canon().Overlaps(r) })
		if contrast := v.contrast(r); isIgnored || contrast < leastShading || contrast > mostShading {
			continue
		}
		shaded++
		if v.same(r) {
			kept++
		}
	}
	return share(kept, shaded) >= sameDriverShare
}

// contrast returns the range of the first picture's luma in an area.
func (v *view) contrast(r image.Rectangle) int32 {
	low, high := int32(fullScale), int32(0)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		row := v.row(0, y)
		for x := r.Min.X; x < r.Max.X; x++ {
			luma := v.luma(le.Uint32(row[4*x:]))
			low, high = min(low, luma), max(high, luma)
		}
	}
	return high - low
}

func share(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }

func abs[T int | int32](n T) T { return max(n, -n) }
