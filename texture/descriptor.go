package texture

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"
)

// A dfdSample is one sample of a Khronos data format descriptor (Data Format Specification 1.3, §5).
type dfdSample struct {
	Offset       uint16
	LengthLess1  uint8
	Channel      uint8 // with the qualifiers below
	Position     uint32
	Lower, Upper uint32
}

const (
	dfdStencil  = 13
	dfdDepth    = 14
	dfdAlpha    = 15
	dfdLinear   = 0x10
	dfdExponent = 0x20
	dfdSigned   = 0x40
	dfdFloat    = 0x80
)

// dfdBlocks gives the colour model and the channels of block formats, by the start of their names.
// The first match counts.
var dfdBlocks = []struct {
	prefix   string
	model    uint8
	channels []uint8
}{
	{"bc1a", 128, []uint8{1}},
	{"bc1", 128, []uint8{0}},
	{"bc2", 129, []uint8{dfdAlpha, 0}},
	{"bc3", 130, []uint8{dfdAlpha, 0}},
	{"bc4", 131, []uint8{0}},
	{"bc5", 132, []uint8{0, 1}},
	{"bc6h", 133, []uint8{0}},
	{"bc7", 134, []uint8{0}},
	{"etc2rgba1", 161, []uint8{2, dfdAlpha}},
	{"etc2rgba", 161, []uint8{dfdAlpha, 2}},
	{"etc2rgb", 161, []uint8{2}},
	{"eacrg11", 161, []uint8{0, 1}},
	{"eacr11", 161, []uint8{0}},
	{"astc", 162, []uint8{0}},
	{"pvrtc", 164, []uint8{0}},
}

// dataFormatDescriptor returns a KTX2 file's descriptor, and the size of the format's data type.
func dataFormatDescriptor(f Format) (descriptor []byte, typeSize int) {
	l, name := layouts[f.Layout], string(f.Layout)
	model, transfer := uint8(1), uint8(1) // RGBSDA, linear
	if f.SRGB {
		transfer = 2
	}
	var samples []dfdSample
	add := func(channel uint8, offset, bits int) {
		s := dfdSample{Offset: uint16(offset), LengthLess1: uint8(bits - 1), Channel: channel}
		s.Upper = math.MaxUint32 >> max(0, 32-bits)
		switch {
		case l.precision == Uint || channel == dfdStencil:
			s.Upper = 1
		case l.precision == Sint:
			s.Channel, s.Lower, s.Upper = channel|dfdSigned, math.MaxUint32, 1
		case f.Layout == "bc6h" || f.Layout == R11G11B10F:
			s.Channel, s.Upper = channel|dfdFloat, math.Float32bits(1)
		case l.precision == Half || l.precision == Float:
			s.Channel, s.Lower, s.Upper = channel|dfdFloat|dfdSigned, math.Float32bits(-1), math.Float32bits(1)
		case l.precision == Snorm && f.Compressed():
			s.Channel, s.Lower, s.Upper = channel|dfdSigned, 1<<31, math.MaxInt32
		case l.precision == Snorm:
			s.Channel, s.Lower, s.Upper = channel|dfdSigned, -(s.Upper >> 1), s.Upper>>1
		case f.SRGB && channel == dfdAlpha:
			s.Channel |= dfdLinear
		}
		samples = append(samples, s)
	}
	channelOf := func(letter byte) uint8 { return map[byte]uint8{'g': 1, 'b': 2, 'a': dfdAlpha}[letter] }

	switch {
	case f.Compressed():
		for _, block := range dfdBlocks {
			if strings.HasPrefix(name, block.prefix) {
				model, typeSize = block.model, 1
				bits := max(64, 8*l.blockBytes/len(block.channels))
				for i, channel := range block.channels {
					add(channel, i*bits%(8*l.blockBytes), bits)
				}
				break
			}
		}
	case f.HasDepth():
		d := depthLayouts[f.Layout]
		add(dfdDepth, d.depth.shift, d.depth.bits)
		if d.stencil.bits > 0 {
			add(dfdStencil, d.stencil.shift, d.stencil.bits)
		}
		slices.SortFunc(samples, func(a, b dfdSample) int { return int(a.Offset) - int(b.Offset) })
		typeSize = ceilDiv(d.depth.bits, 16) * 2
	case f.Layout == RGB9E5:
		for c := range uint8(3) {
			// 8448 is the specification's upper limit for these mantissas, and 15 is the exponent's bias.
			mantissa := dfdSample{Offset: 9 * uint16(c), LengthLess1: 8, Channel: c, Upper: 8448}
			exponent := dfdSample{Offset: 27, LengthLess1: 4, Channel: c | dfdExponent, Lower: 15, Upper: 31}
			samples = append(samples, mantissa, exponent)
		}
		typeSize = 4
	case len(f.Layout.fields()) > 1:
		for _, field := range f.Layout.fields() {
			add(channelOf(field.channel), field.shift, field.bits)
		}
		typeSize = l.blockBytes
	default:
		order := f.Layout.letters()
		typeSize = l.blockBytes / len(order)
		for i := range order {
			add(channelOf(order[i]), 8*typeSize*i, 8*typeSize)
		}
	}

	const version, bt709 = 2, 1
	blockSize := 24 + binary.Size(samples)
	descriptor = le.AppendUint32(nil, uint32(4+blockSize))
	descriptor = le.AppendUint32(descriptor, 0) // Khronos's basic block
	descriptor = le.AppendUint32(descriptor, version|uint32(blockSize)<<16)
	descriptor = append(descriptor, model, bt709, transfer, 0, byte(l.blockWidth-1), byte(l.blockHeight-1), 0, 0)
	descriptor = le.AppendUint64(descriptor, uint64(l.blockBytes)) // the bytes of each plane
	descriptor, _ = binary.Append(descriptor, le, samples)
	return descriptor, typeSize
}
