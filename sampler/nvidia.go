package sampler

import (
	"math"
	"sync"

	"github.com/regress/regress/sampler/internal/unit"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// This file and its neighbours model an NVIDIA texture unit. The arithmetic was
// inferred from measurements, and docs/nvidia.md describes it. It is carried in
// float64, in which every step here is exact.

// round rounds halves up.
func round(x float64) float64 { return math.Floor(x + 0.5) }

// times is a product that cannot be fused with a sum.
func times(a, b float64) float64 { return float64(a * b) }

// quantum is the last place of x when it is cut to that many significant bits.
func quantum(x float64, bits int) float64 {
	_, exponent := math.Frexp(x)
	return math.Ldexp(1, exponent-bits)
}

// cut rounds towards zero to a multiple of q.
func cut(x, q float64) float64 { return times(math.Trunc(x/q), q) }

// chop cuts x to that many significant bits.
func chop(x float64, bits int) float64 { return cut(x, quantum(x, bits)) }

func (s *Sampler) filterNVIDIA(t *Trace, l Lookup) {
	footprint := s.locateNVIDIA(t, l)
	s.chooseLevels(t, l)
	blend := round(times(256, t.Blend))
	t.Blend = blend / 256
	at := nvidiaCoordinates(t)

	var sum nvidiaSum
	tap := func(level int, offset triple, share, unit float64) {
		s.addFootprintNVIDIA(t, &sum, level, at, offset, share, unit)
	}
	if l.Kind == ByGradients && s.state.MaxAnisotropy > 1 {
		footprint.spread(t, s.state.BaseLevel, blend, tap)
	} else {
		tap(t.Levels[0], triple{}, 256-blend, 256)
		tap(t.Levels[1], triple{}, blend, 256)
	}
	if t.Reduction = s.reduction(t); t.Reduction == Average {
		t.Result = sum.result(s.summed(t))
	} else {
		t.Result = s.reduce(t)
	}
}

// nvidiaCoordinates floors the coordinates to the unit's 21 fraction bits.
func nvidiaCoordinates(t *Trace) (at triple) {
	for k, x := range (triple{t.U, t.V, t.W}) {
		at[k] = times(math.Floor(x*0x1p21), 0x1p-21)
	}
	return at
}

// nvidiaCorner turns a coordinate in texels into one from the first texel's centre, in 256ths.
func nvidiaCorner(x float64) float64 { return times(round(times(x, 256)), 1./256) - 0.5 }

// addFootprintNVIDIA divides a whole number of units, share, among the texels of one tap,
// and adds them to the sum.
func (s *Sampler) addFootprintNVIDIA(t *Trace, sum *nvidiaSum, level int, at, offset triple, share, unit float64) {
	if share == 0 {
		return
	}
	at = s.inTexels(level, at)
	for k := range at {
		at[k] += offset[k]
	}
	if t.Filter == Nearest {
		first := len(t.Texels)
		s.addNearest(t, level, at, share/unit)
		sum.add(s, t, t.Texels[first:])
		return
	}
	size := s.extent(level)
	for k, mode := range s.state.addresses() {
		// Clamping acts on the coordinate, after the texel offset, so it takes the fraction away too.
		at[k] = nvidiaCorner(at[k]) + float64(t.Offset[k])
		switch {
		case s.seamless():
			at[k] = vec.Clamp(at[k], -0.5, size[k]-0.5)
		case mode == Clamp:
			at[k] = vec.Clamp(at[k], 0, size[k]-1)
		case mode == MirrorOnce:
			at[k] = vec.Clamp(at[k], -size[k], size[k]-1)
		}
	}
	i, j := math.Floor(at[0]), math.Floor(at[1])
	addSlice := func(k, share float64) {
		right := round(times(at[0]-i, share))
		left := share - right
		topLeft, bottomRight := round(times(left, 1-(at[1]-j))), round(times(right, at[1]-j))
		weights := [4]float64{topLeft, right - bottomRight, left - topLeft, bottomRight}
		sum.addQuad(s, t, quad{Place{level, t.Face, int(i), int(j), int(k)}, weights}, unit)
	}
	if !s.isVolume() {
		addSlice(0, share)
		return
	}
	k := math.Floor(at[2])
	near := round(times(1-(at[2]-k), share))
	addSlice(k, near)
	addSlice(k+1, share-near)
}

// An nvidiaSum adds up each channel: in whole codes for normalized formats,
// and for floats after cutting each quad's texels to the step of its largest.
type nvidiaSum [4]float64

// nvidiaNumbers is how the filter holds a format's channels.
type nvidiaNumbers struct {
	format       texture.Format
	fixed        [4]bool
	greatestCode float64 // that stands for 1 in a fixed channel
	bits         int     // that are significant in the others
	srgb         bool    // the hardware's table decodes it
}

func (p *Profile) nvidiaNumbers(format texture.Format) *nvidiaNumbers {
	precision := format.Precision()
	n := &nvidiaNumbers{format: format, greatestCode: 0x1p16 - 1, bits: 24, srgb: p.inHardware(format)}
	for c := range n.fixed {
		n.fixed[c] = precision.Unorm() && (!format.Encoded() || c == 3)
	}
	switch precision {
	case texture.Unorm24:
		n.greatestCode = 0x1p24 - 1
	case texture.Half, texture.Unorm8:
		n.bits = 11
	}
	return n
}

// nvidiaOutcomes is how it holds the zeros and ones of a comparison.
var nvidiaOutcomes = &nvidiaNumbers{bits: 24}

func (s *Sampler) summed(t *Trace) *nvidiaNumbers {
	if t.Comparison != NoComparison {
		return nvidiaOutcomes
	}
	return s.numbers
}

// addQuad adds a quad whose weights are whole numbers of 1/unit.
func (sum *nvidiaSum) addQuad(s *Sampler, t *Trace, q quad, unit float64) {
	first := len(t.Texels)
	s.addQuad(t, q, 1/unit, func(lost float64) float64 { return round(lost / 3) })
	sum.add(s, t, t.Texels[first:])
}

func (sum *nvidiaSum) add(s *Sampler, t *Trace, tap []Texel) {
	n := s.summed(t)
	for c := range sum {
		if n.fixed[c] {
			for _, texel := range tap {
				sum[c] += times(round(times(float64(texel.Decoded.Array()[c]), n.greatestCode)), texel.Weight)
			}
			continue
		}
		step := 0x1p-200 // finer than any float32, for a tap whose texels are all 0
		for i := range tap {
			step = max(step, n.step(&tap[i], s.sharedExponents(t, &tap[i]), c))
		}
		for _, texel := range tap {
			sum[c] += times(cut(float64(texel.Decoded.Array()[c]), step), texel.Weight)
		}
	}
}

// sharedExponents returns the surface that an RGB9E5 texel is in, and otherwise nil.
func (s *Sampler) sharedExponents(t *Trace, texel *Texel) *texture.Surface {
	if s.texture.Format.Layout != texture.RGB9E5 || texel.Border {
		return nil
	}
	return new(s.texture.Surface(texel.Level, s.surface(t, texel.Place)))
}

// step is the precision to which a texel's channel limits its tap.
func (n *nvidiaNumbers) step(texel *Texel, surface *texture.Surface, channel int) float64 {
	value := float64(texel.Decoded.Array()[channel])
	switch {
	case n.srgb:
		return nvidiaSRGB()[code(texel.Stored.Array()[channel])].step
	case n.format.Layout == texture.RGB9E5 && channel < 3 && !texel.Border:
		// The top five bits of the last byte are the shared exponent. Its bias is 15, and 14 bits are kept below it.
		exponent := int(surface.Data[4*(texel.Y*surface.Width+texel.X)+3] >> 3)
		return math.Ldexp(1, exponent-15-14)
	case value == 0:
		return 0
	}
	return quantum(value, n.bits+4)
}

// finest is the least last place that a result can have.
func (n *nvidiaNumbers) finest() float64 {
	if n.bits == 11 {
		return 0x1p-24 // float16's subnormals
	}
	return 0
}

func (sum *nvidiaSum) result(n *nvidiaNumbers) vec.Vec4 {
	for c, total := range sum {
		switch {
		case n.fixed[c] && n.greatestCode > 0x1p16: // a depth of 24 bits
			sum[c] = chop(total, 24) / n.greatestCode
		case n.fixed[c]:
			sum[c] = round(total) / n.greatestCode
		default:
			q := max(quantum(total, n.bits), n.finest())
			sum[c] = math.Copysign(round(math.Abs(total)/q)*q, total)
		}
	}
	return narrow(*sum)
}

type srgbEntry struct {
	value float32
	step  float64
}

// nvidiaSRGB is the decoding table, in which eight codes share an exponent.
var nvidiaSRGB = sync.OnceValue(func() *[256]srgbEntry {
	var table [256]srgbEntry
	exact := func(code int) float64 { return float64(texture.SRGB.Decode(float32(code) / 255)) }
	for code := range table {
		step := max(quantum(exact(code|7), 8), unit.FinestSRGBStep)
		table[code] = srgbEntry{float32(math.RoundToEven(exact(code)/step) * step), step}
	}
	return &table
})

// nvidiaBorder converts the border colour to what the format could store.
func nvidiaBorder(colour vec.Vec4, format texture.Format) vec.Vec4 {
	var stored [4]float64
	for c, x := range colour.Array() {
		stored[c] = float64(x)
		switch {
		case format.Precision() == texture.Half:
			stored[c] = chop(stored[c], 11)
		case format.SRGB && c < 3:
			stored[c] = float64(code(texture.SRGB.Encode(x))) / 255
		case format.Precision() == texture.Unorm8 || format.HasDepth():
			stored[c] = nvidiaUnorm(stored[c], format)
		}
	}
	return narrow(stored)
}

// nvidiaIntegerBorder keeps the low bits of a colour that is out of range, where the specification clamps.
func nvidiaIntegerBorder(colour vec.Vec4, format texture.Format) vec.Vec4 {
	far := vec.V4(1, 1, 1, 1).Scale(0x1p32)
	least, greatest := format.Limit(far.Scale(-1)).Array(), format.Limit(far).Array()
	var stored [4]float64
	for c, x := range colour.Array() {
		low := int64(least[c])
		count := min(int64(greatest[c])-low+1, 1<<32)
		above := int64(vec.Clamp(x, -0x1p32, 0x1p32)) - low
		stored[c] = float64(low + (above%count+count)%count)
	}
	return format.Limit(narrow(stored))
}

// nvidiaCodes is how many values a fixed-point format has. It is 0 for any other.
func nvidiaCodes(format texture.Format) float64 {
	switch format.Precision() {
	case texture.Unorm8:
		return 0x1p8
	case texture.Unorm16:
		return 0x1p16
	case texture.Unorm24:
		return 0x1p24
	}
	return 0
}

// nvidiaUnorm converts a number from 0 to 1 to a fixed-point format, from four more bits, halves down.
func nvidiaUnorm(x float64, format texture.Format) float64 {
	codes := nvidiaCodes(format)
	switch {
	case codes == 0:
		return x
	case codes == 0x1p24 && x < 1./16: // the four more bits cannot tell 2^24 from 2^24 - 1 here, and halves go up
		return round(times(x, codes)) / (codes - 1)
	}
	return math.Ceil(times(cut(x, 1/(16*codes)), codes-1)-0.5) / (codes - 1)
}

// nvidiaLog2 returns log₂x in 256ths, from a table on the top 8 fraction bits.
func nvidiaLog2(x float64) float64 {
	m, exponent := math.Frexp(max(x, 1e-30))
	return float64((exponent-1)*256) + float64(unit.Tables().Log2[int(m*512)-256])
}
