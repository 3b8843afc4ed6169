package bc

import (
	"slices"

	"github.com/regress/regress/vec"
)

// A lineFormat is what a block can store: two ends, and for each texel one of a
// few stops on the line between them. Channels that it lacks are 0 in the points.
type lineFormat struct {
	stops []float32               // rising from 0 to 1, symmetrically
	snap  func(vec.Vec4) vec.Vec4 // returns the nearest end that can be stored
}

// A line is a lineFormat's approximation of some points.
type line struct {
	ends [2]vec.Vec4
	stop [texels]int // for each point
	loss float32     // the sum of squared errors
}

// fit starts from the points' principal axis, then takes turns choosing the
// stops for the ends and the ends for the stops.
func (f lineFormat) fit(points []vec.Vec4) line {
	const refinements = 4
	centre := mean(points)
	best := f.assign(points, principalEnds(points, centre))
	for range refinements {
		next := f.assign(points, f.leastSquaresEnds(points, centre, &best))
		if next.loss >= best.loss {
			break
		}
		best = next
	}
	return best
}

// assign snaps the ends and gives each point its nearest stop.
func (f lineFormat) assign(points []vec.Vec4, ends [2]vec.Vec4) line {
	l := line{ends: [2]vec.Vec4{f.snap(ends[0]), f.snap(ends[1])}}
	origin, direction := l.ends[0], l.ends[1].Sub(l.ends[0])
	for i, point := range points {
		if direction != (vec.Vec4{}) {
			l.stop[i] = nearest(f.stops, point.Sub(origin).Dot(direction)/direction.Dot(direction))
		}
		l.loss += squaredDistance(point, origin.Add(direction.Scale(f.stops[l.stop[i]])))
	}
	return l
}

// leastSquaresEnds regresses the points on their stops. Working about the centre
// keeps a constant channel exact, so that an opaque block stays opaque.
func (f lineFormat) leastSquaresEnds(points []vec.Vec4, centre vec.Vec4, l *line) [2]vec.Vec4 {
	stops := l.stop[:len(points)]
	if slices.Min(stops) == slices.Max(stops) {
		return [2]vec.Vec4{centre, centre}
	}
	var meanStop, variance float32
	var covariance vec.Vec4
	for _, stop := range stops {
		meanStop += f.stops[stop]
	}
	meanStop /= float32(len(points))
	for i, point := range points {
		t := f.stops[stops[i]] - meanStop
		variance += float32(t * t)
		covariance = covariance.Add(point.Sub(centre).Scale(t))
	}
	slope := covariance.Scale(1 / variance)
	return [2]vec.Vec4{centre.Add(slope.Scale(-meanStop)), centre.Add(slope.Scale(1 - meanStop))}
}

// reverse describes the same line from its other end.
func (f lineFormat) reverse(l *line) {
	l.ends[0], l.ends[1] = l.ends[1], l.ends[0]
	for i, stop := range l.stop {
		l.stop[i] = len(f.stops) - 1 - stop
	}
}

// principalEnds spans the points along their principal axis, found by power
// iteration from the farthest point.
func principalEnds(points []vec.Vec4, centre vec.Vec4) [2]vec.Vec4 {
	const iterations, negligible = 4, 1e-6
	var axis vec.Vec4
	for _, point := range points {
		if d := point.Sub(centre); d.Dot(d) > axis.Dot(axis) {
			axis = d
		}
	}
	if axis.Dot(axis) < negligible {
		return [2]vec.Vec4{centre, centre}
	}
	for range iterations {
		var next vec.Vec4
		for _, point := range points {
			d := point.Sub(centre)
			next = next.Add(d.Scale(d.Dot(axis)))
		}
		axis = next.Scale(1 / vec.Sqrt(next.Dot(next)))
	}
	var low, high float32
	for _, point := range points {
		t := point.Sub(centre).Dot(axis)
		low, high = min(low, t), max(high, t)
	}
	return [2]vec.Vec4{centre.Add(axis.Scale(low)), centre.Add(axis.Scale(high))}
}

func mean(points []vec.Vec4) (sum vec.Vec4) {
	for _, point := range points {
		sum = sum.Add(point)
	}
	return sum.Scale(1 / float32(len(points)))
}

// nearest returns the index of the first value that is closest to x.
func nearest(values []float32, x float32) (best int) {
	least := vec.Abs(values[0] - x)
	for i, value := range values {
		if distance := vec.Abs(value - x); distance < least {
			best, least = i, distance
		}
	}
	return best
}

func squaredDistance(a, b vec.Vec4) float32 { return a.Sub(b).Dot(a.Sub(b)) }

// saturate limits each channel to [0, 1]. NaN gives 0.
func saturate(v vec.Vec4) vec.Vec4 {
	return vec.V4(vec.Clamp(v.X, 0, 1), vec.Clamp(v.Y, 0, 1), vec.Clamp(v.Z, 0, 1), vec.Clamp(v.W, 0, 1))
}

// quantize returns the nearest code from 0 to one, which stands for 1.
func quantize(x float32, one int) int { return int(float32(vec.Clamp(x, 0, 1)*float32(one)) + 0.5) }
