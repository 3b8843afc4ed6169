package bc

import (
	"encoding/binary"

	"github.com/regress/regress/vec"
)

// EncodeBC1 encodes colours and ignores alpha. It never uses the spare index,
// so the block is opaque as BC1A too.
func EncodeBC1(block []byte, src []vec.Vec4) {
	var points [texels]vec.Vec4
	for i := range points {
		points[i] = colourOf(src[i])
	}
	// Equal ends mean three colours, but then every texel is at stop 0.
	l := fourColours.fit(points[:])
	if packRGB565(l.ends[0]) < packRGB565(l.ends[1]) {
		fourColours.reverse(&l)
	}
	var indices uint32
	for i, stop := range l.stop {
		indices |= [...]uint32{0, 2, 3, 1}[stop] << (2 * i)
	}
	storeColours(block, l.ends, indices)
}

// EncodeBC1A encodes colours, and makes texels with alpha under 1/2 transparent black.
func EncodeBC1A(block []byte, src []vec.Vec4) {
	points, positions := make([]vec.Vec4, 0, texels), make([]int, 0, texels)
	for i, texel := range src[:texels] {
		if texel.W >= 0.5 {
			points, positions = append(points, colourOf(texel)), append(positions, i)
		}
	}
	if len(points) == texels {
		EncodeBC1(block, src)
		return
	}
	var l line
	if len(points) > 0 {
		l = threeColours.fit(points)
	}
	if packRGB565(l.ends[0]) > packRGB565(l.ends[1]) {
		threeColours.reverse(&l)
	}
	indices := ^uint32(0) // all spare
	for n, i := range positions {
		indices = indices&^(3<<(2*i)) | [...]uint32{0, 2, 1}[l.stop[n]]<<(2*i)
	}
	storeColours(block, l.ends, indices)
}

// EncodeBC3 encodes colours and alphas. Alphas of 0 and 1 stay exact.
func EncodeBC3(block []byte, src []vec.Vec4) {
	EncodeBC1(block[8:], src)

	var alphas [texels]float32
	low, high := 255, 0
	innerLow, innerHigh := 255, 0 // of the codes other than 0 and 255
	for i := range alphas {
		alphas[i] = vec.Clamp(src[i].W, 0, 1)
		code := quantize(alphas[i], 255)
		low, high = min(low, code), max(high, code)
		if code != 0 && code != 255 {
			innerLow, innerHigh = min(innerLow, code), max(innerHigh, code)
		}
	}
	// Falling ends give eight values; rising ones give six, and 0 and 1 for free.
	best, loss := packRamp(&alphas, high, low)
	if other, otherLoss := packRamp(&alphas, innerLow, innerHigh); otherLoss < loss {
		best = other
	}
	binary.LittleEndian.PutUint64(block, best)
}

// packRamp returns the one-channel block with the ends p and q, and its squared error.
func packRamp(values *[texels]float32, p, q int) (block uint64, loss float32) {
	r := exactRamp([]byte{byte(p), byte(q)}, false)
	block = uint64(p | q<<8)
	for i, value := range values {
		index := nearest(r[:], value)
		block |= uint64(index) << (16 + 3*i)
		loss += float32((r[index] - value) * (r[index] - value))
	}
	return block, loss
}

var (
	fourColours  = lineFormat{[]float32{0, 1. / 3, 2. / 3, 1}, snapRGB565}
	threeColours = lineFormat{[]float32{0, 1. / 2, 1}, snapRGB565}
)

func colourOf(texel vec.Vec4) vec.Vec4 { return saturate(texel).XYZ().Vec4(0) }

func snapRGB565(v vec.Vec4) vec.Vec4 {
	return vec.V4(float32(quantize(v.X, 31))/31, float32(quantize(v.Y, 63))/63, float32(quantize(v.Z, 31))/31, 0)
}

func packRGB565(v vec.Vec4) uint16 {
	return uint16(quantize(v.X, 31)<<11 | quantize(v.Y, 63)<<5 | quantize(v.Z, 31))
}

func storeColours(block []byte, ends [2]vec.Vec4, indices uint32) {
	binary.LittleEndian.PutUint16(block, packRGB565(ends[0]))
	binary.LittleEndian.PutUint16(block[2:], packRGB565(ends[1]))
	binary.LittleEndian.PutUint32(block[4:], indices)
}
