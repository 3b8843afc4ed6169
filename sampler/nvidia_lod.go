package sampler

import (
	"math"

	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// An nvidiaFootprint is the long axis of a pixel on the texture.
type nvidiaFootprint struct {
	axis  triple  // in texels
	major float64 // log₂ of its length, in 256ths
}

// locateNVIDIA sets the face, the coordinates and the level of detail that is asked for.
func (s *Sampler) locateNVIDIA(t *Trace, l Lookup) (f nvidiaFootprint) {
	t.U, t.V, t.W = tame(float64(l.Coord.X)), tame(float64(l.Coord.Y)), tame(float64(l.Coord.Z))
	dx, dy := widen(l.DX), widen(l.DY)
	diagonals := true
	if s.isCube() {
		t.Face = s.faceOf(l.Coord)
		at, _ := onFace(t.Face, ontoCube(l.Coord))
		t.U, t.V, t.W = vec.Clamp((at[0]+1)/2, 0, 1), vec.Clamp((at[1]+1)/2, 0, 1), 0
		right, below := l.Coord.Add(l.DX), l.Coord.Add(l.DY)
		dx, dy = s.unfoldedStep(t.Face, at, right), s.unfoldedStep(t.Face, at, below)
		diagonals = s.faceOf(right) == t.Face && s.faceOf(below) == t.Face
	}
	if l.Kind != ByGradients {
		t.Asked = cut(float64(l.LOD), 1./256)
		return f
	}

	for k, size := range s.scale(s.state.BaseLevel) {
		dx[k], dy[k] = scale10(tame(dx[k]), size), scale10(tame(dy[k]), size)
	}
	diagonal := func(sign float64) (d triple) {
		if !diagonals {
			return d
		}
		for k := range d {
			sum := add10(dx[k], sign*dy[k])
			d[k] = math.Copysign(chop(elevenSixteenths(math.Abs(sum)), 10), sum)
		}
		return d
	}
	longest := -1.0
	for _, axis := range [...]triple{dx, dy, diagonal(1), diagonal(-1)} {
		if length := nvidiaLength(axis); length > longest {
			f.axis, longest = axis, length
		}
	}
	f.major = nvidiaLog2(longest)
	area := math.Abs(add10(scale10(dx[0], dy[1]), -scale10(dx[1], dy[0])))
	t.Asked = max(min(nvidiaLog2(area)-f.major, f.major), f.major-anisotropyLog2(s.state.MaxAnisotropy)) / 256
	return f
}

// nvidiaLength is the greatest component, 11/32 of the middle one and a quarter of the least.
func nvidiaLength(v triple) float64 {
	a, b, c := math.Abs(v[0]), math.Abs(v[1]), math.Abs(v[2])
	middle := max(min(a, b), min(max(a, b), c))
	return chop(max(a, b, c)+times(elevenSixteenths(middle), 0.5)+times(min(a, b, c), 0.25), 10)
}

// anisotropyLog2 is, in 256ths, log₂ of the limit that the hardware has for a
// requested one. It keeps four fraction bits.
func anisotropyLog2(requested float32) float64 {
	if requested <= 1 {
		return 0
	}
	limit := 2.0
	for _, step := range [...]float64{4, 6, 8, 10, 12, 16} {
		if step <= float64(requested) {
			limit = step
		}
	}
	return cut(256*vec.Log2(limit), 16)
}

// ontoCube scales a direction so that its largest component is about ±1.
func ontoCube(d vec.Vec3) vec.Vec3 { return d.Scale(1 / max(vec.Abs(d.X), vec.Abs(d.Y), vec.Abs(d.Z))) }

// unfoldedStep is the way from a point on a face to a direction, along the unfolded cube.
func (s *Sampler) unfoldedStep(face texture.Face, from pair, to vec.Vec3) (step triple) {
	other := s.faceOf(to)
	_, _, centre := other.Axes()
	if _, _, own := face.Axes(); centre == own.Scale(-1) {
		return triple{1000, 1000} // the opposite face, which gives the last level
	}
	at, depth := onFace(face, ontoCube(to))
	crossed, _ := onFace(face, centre)
	for k := range at {
		if crossed[k] != 0 {
			at[k] = times(at[k], 2-depth)
		}
		step[k] = (at[k] - from[k]) / 2
	}
	return step
}

// scale10 multiplies in 10 significant bits, adding 7/8 of a last place first.
func scale10(x, factor float64) float64 {
	q := quantum(x, 10) * quantum(factor, 1)
	return math.Copysign(chop(math.Floor(math.Abs(chop(x, 10)*factor)/q+0.875)*q, 10), x*factor)
}

// add10 aligns its terms at 11 bits and keeps 10.
func add10(a, b float64) float64 {
	q := quantum(max(math.Abs(a), math.Abs(b)), 11)
	return chop(cut(a, q)+cut(b, q), 10)
}

// elevenSixteenths stands for 1/√2, and rounds at 11 bits.
func elevenSixteenths(x float64) float64 {
	q := quantum(x, 11)
	return times(round(times(x/q, 11./16)), q)
}

// spread lays pairs of taps along the axis on both levels. On the finer one they
// are 2^LOD texels apart, and on the coarser, one.
func (f nvidiaFootprint) spread(
	t *Trace, base int, blend float64, tap func(level int, offset triple, share, unit float64),
) {
	// The number of taps, as log₂ in 256ths, ignores bias and clamps. Taps are never closer than a texel of level 0.
	ratio := max(f.major-times(256, max(t.Asked, float64(-base))), 0)

	var step pair // a unit vector in 64ths, from the axis cut to 4 bits
	q := quantum(max(math.Abs(f.axis[0]), math.Abs(f.axis[1])), 4)
	for k, x := range f.axis[:2] {
		if cell := math.Abs(x) / q; cell >= 0.25 {
			step[k] = math.Floor(cell) + 0.5
		}
	}
	length := max(math.Sqrt(times(step[0], step[0])+times(step[1], step[1])), 1)
	for k := range step {
		step[k] = math.Copysign(round(64*step[k]/length), f.axis[k])
	}

	row := func(level int, ratio, share, stretch float64) (pairs float64) {
		octaves := math.Floor(ratio / 256)
		reciprocal := round(times(256, vec.Exp2(octaves-times(ratio, 1./256)))) // of the ratio's mantissa, in 256ths
		pairs, unit := math.Ceil(vec.Exp2(ratio/256)/2), 1024.0
		if ratio < 512 {
			unit = 512
		}
		inner := math.Floor(math.Ldexp(reciprocal*unit/256, -int(octaves)))
		upTo := func(k float64) float64 { // the weight of the k innermost pairs; the last takes what is left
			if k >= pairs {
				return round(times(unit/2, share/256))
			}
			return round(times(k*inner, share/256))
		}
		for k := 0.0; k < pairs; k++ {
			var offset triple
			for i := range step {
				if ratio < 256 { // under 2 to 1, the one pair spreads out from the centre as the ratio grows
					offset[i] = math.Floor(round(times(step[i], (256-reciprocal)/128))*stretch) / 128
				} else {
					offset[i] = math.Floor(step[i]*stretch) * (k + 0.5) / 64
				}
			}
			tap(level, triple{-offset[0], -offset[1]}, upTo(k+1)-upTo(k), unit)
			tap(level, offset, upTo(k+1)-upTo(k), unit)
		}
		return pairs
	}
	stretch := math.Floor(round(times(128, vec.Exp2(blend/256)))/2) / 64
	t.Probes = 2 * int(row(t.Levels[0], ratio, 256-blend, stretch))
	row(t.Levels[1], max(ratio+blend-256, 0), blend, 1)
}
