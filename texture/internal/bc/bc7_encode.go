package bc

import (
	"github.com/regress/regress/texture/internal/unorm"
	"github.com/regress/regress/vec"
)

// EncodeBC7 encodes a block in whichever is closest of mode 6 and the four
// rotations of mode 5. An opaque block stays opaque.
func EncodeBC7(block []byte, src []vec.Vec4) {
	var points [texels]vec.Vec4
	for i := range points {
		points[i] = saturate(src[i])
	}
	best, loss := encodeMode6(&points)
	for rotation := range 4 {
		if other, otherLoss := encodeMode5(&points, rotation); otherLoss < loss {
			best, loss = other, otherLoss
		}
	}
	best.store(block)
}

// encodeMode6 fits one fine line to all four channels.
func encodeMode6(points *[texels]vec.Vec4) (s bitstream, loss float32) {
	l := mode6.fitAnchored(points)
	s.write(1<<6, 7)
	for c := range 4 {
		writeEnds(&s, &l, c, 7)
	}
	for _, end := range l.ends {
		s.write(quantize(end.X, 255)&1, 1)
	}
	writeIndices(&s, &l, 4)
	return s, l.loss
}

// encodeMode5 fits a coarse line to three channels, and another to the fourth.
func encodeMode5(points *[texels]vec.Vec4, rotation int) (s bitstream, loss float32) {
	var colours, alphas [texels]vec.Vec4
	for i, point := range points {
		point = rotate(point, rotation)
		colours[i], alphas[i].W = point.XYZ().Vec4(0), point.W
	}
	colour, alpha := mode5Colour.fitAnchored(&colours), mode5Alpha.fitAnchored(&alphas)
	s.write(1<<5, 6)
	s.write(rotation, 2)
	for c := range 3 {
		writeEnds(&s, &colour, c, 7)
	}
	writeEnds(&s, &alpha, 3, 8)
	writeIndices(&s, &colour, 2)
	writeIndices(&s, &alpha, 2)
	return s, colour.loss + alpha.loss
}

// fitAnchored returns a line on which texel 0's index has a top bit of 0.
func (f lineFormat) fitAnchored(points *[texels]vec.Vec4) line {
	l := f.fit(points[:])
	if l.stop[0] >= len(f.stops)/2 {
		f.reverse(&l)
	}
	return l
}

func writeEnds(s *bitstream, l *line, channel, width int) {
	for _, end := range l.ends {
		s.write(quantize(end.Array()[channel], 255)>>(8-width), width)
	}
}

func writeIndices(s *bitstream, l *line, width int) {
	s.write(l.stop[0], width-1)
	for _, stop := range l.stop[1:] {
		s.write(stop, width)
	}
}

var (
	mode6       = lineFormat{stopsOf(4), snapWithPBit}
	mode5Colour = lineFormat{stopsOf(2), func(v vec.Vec4) vec.Vec4 {
		return snapChannels(v, func(x float32) int { return unorm.Widen(quantize(x, 127), 7) })
	}}
	mode5Alpha = lineFormat{stopsOf(2), func(v vec.Vec4) vec.Vec4 {
		return vec.Vec4{W: unorm8[quantize(v.W, 255)]}
	}}
)

func stopsOf(indexWidth int) (stops []float32) {
	for _, weight := range weightTables[indexWidth] {
		stops = append(stops, float32(weight)/64)
	}
	return stops
}

// snapWithPBit returns four codes that are all even or all odd. An alpha of 0 or
// 1 settles which, since it must stay exact.
func snapWithPBit(v vec.Vec4) vec.Vec4 {
	floorCode := func(x float32) int { return int(vec.Clamp(x, 0, 1) * 255) }
	even := snapChannels(v, func(x float32) int { return min(floorCode(x)+1, 254) &^ 1 })
	odd := snapChannels(v, func(x float32) int { return floorCode(x) | 1 })
	if v.W >= 1 || v.W > 0 && squaredDistance(v, odd) < squaredDistance(v, even) {
		return odd
	}
	return even
}

func snapChannels(v vec.Vec4, code func(float32) int) vec.Vec4 {
	return vec.V4(unorm8[code(v.X)], unorm8[code(v.Y)], unorm8[code(v.Z)], unorm8[code(v.W)])
}
