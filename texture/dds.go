package texture

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
	"slices"
)

const ddsMagic = "DDS "

// ddsWriter marks our own legacy headers, which are written only for linear data.
var ddsWriter = [4]byte([]byte("RGRS"))

// ddsHeader is DDS_HEADER with its DDS_PIXELFORMAT.
type ddsHeader struct {
	Size, Flags, Height, Width, Pitch, Depth, Levels uint32
	Writer                                           [4]byte // the first of 11 reserved words
	_                                                [10]uint32
	FormatSize, FormatFlags                          uint32
	FourCC                                           [4]byte
	Bits                                             uint32
	Masks                                            [4]uint32
	Caps, Caps2                                      uint32
	_                                                [3]uint32
}

// ddsExtension is DDS_HEADER_DXT10.
type ddsExtension struct{ Format, Dimension, Flags, Layers, Flags2 uint32 }

// The bits of FormatFlags.
const (
	ddsAlphaPixels = 0x1
	ddsAlphaOnly   = 0x2
	ddsFourCC      = 0x4
	ddsRGB         = 0x40
	ddsLuminance   = 0x20000
	ddsSigned      = 0x80000
	ddsNVTTSRGB    = 0x40000000 // NVIDIA Texture Tools' own mark for sRGB
)

// The bits of Caps2.
const (
	ddsCube     = 0x200
	ddsAllFaces = 0xFC00
	ddsVolume   = 0x200000
)

// The values in a ddsExtension.
const (
	dx10Texture1D     = 2
	dx10Texture2D     = 3
	dx10Texture3D     = 4
	dx10Cube          = 0x4 // in Flags
	dx10AlphaMode     = 0x7 // the bits of Flags2 that hold it
	dx10Premultiplied = 2
)

var (
	fourCCs = map[string]Layout{
		"DXT1": "bc1a", "DXT2": "bc2", "DXT3": "bc2", "DXT4": "bc3", "DXT5": "bc3",
		"ATI1": "bc4", "BC4U": "bc4", "BC4S": "bc4s",
		"ATI2": "bc5", "BC5U": "bc5", "BC5S": "bc5s",
		"ETC ": "etc1", "ETC1": "etc1",
	}
	// d3dFormats are Direct3D 9's numbers, which writers put in place of a FourCC.
	d3dFormats = map[uint32]Layout{
		20: "bgr8", 21: "bgra8", 22: "bgrx8", 23: "b5g6r5", 24: "b5g5r5x1", 25: "b5g5r5a1", 26: "b4g4r4a4",
		27: "b2g3r3", 28: "a8", 30: "b4g4r4x4", 31: "r10g10b10a2", 32: RGBA8, 33: "rgbx8", 34: "rg16",
		35: "b10g10r10a2", 36: RGBA16, 50: "l8", 51: "la8", 52: "l4a4", 60: "rg8s", 63: "rgba8s", 64: "rg16s",
		81: "l16", 110: "rgba16s", 111: "r16f", 112: "rg16f", 113: RGBA16F, 114: "r32f", 115: "rg32f", 116: RGBA32F,
	}
)

const ddsAdvice = "is not supported; convert it with: texconv -f R8G8B8A8_UNORM -sx _rgba IN.dds"

func (h *ddsHeader) legacyLayout() (Layout, error) {
	if h.FormatFlags&ddsFourCC != 0 {
		if layout := cmp.Or(fourCCs[string(h.FourCC[:])], d3dFormats[le.Uint32(h.FourCC[:])]); layout != "" {
			return layout, nil
		}
		return "", fmt.Errorf("the FourCC %q %s", h.FourCC[:], ddsAdvice)
	}
	letters, masks, suffix := "rgba", h.Masks, ""
	switch {
	case h.FormatFlags&ddsLuminance != 0:
		letters = "lgba"
		masks[1], masks[2] = 0, 0
		if h.Bits == 8 && masks[3] == 0 || masks[0]>>h.Bits != 0 { // some writers shift the masks past the texel
			masks = [4]uint32{0xff, 3: 0xff00 * (h.Bits / 16)}
		}
	case h.FormatFlags&ddsSigned != 0:
		suffix = "s"
	case masks[1] == 0xffc00 && masks[0]|masks[2] == 0x3ff003ff:
		// D3DX swapped the masks of red and blue in 10:10:10:2, and DirectXTex reads and writes them so too.
		masks[0], masks[2] = masks[2], masks[0]
	}
	if h.FormatFlags&(ddsAlphaPixels|ddsAlphaOnly|ddsSigned) == 0 {
		masks[3] = 0
	}
	var fields []bitField
	for c, mask := range masks {
		if mask != 0 {
			fields = append(fields, bitField{letters[c], bits.TrailingZeros32(mask), bits.OnesCount32(mask)})
		}
	}
	slices.SortFunc(fields, func(a, b bitField) int { return a.shift - b.shift })
	end := 0
	for _, f := range fields {
		if f.shift == end {
			end += f.bits
		}
	}
	if end < int(h.Bits) {
		fields = append(fields, bitField{'x', end, int(h.Bits) - end})
	}
	if layout, ok := layoutOf(fields, suffix); ok && layouts[layout].blockBytes*8 == int(h.Bits) {
		return layout, nil
	}
	return "", fmt.Errorf("a %d-bit texel with the masks %#x %s", h.Bits, h.Masks, ddsAdvice)
}

// readLegacy sets the format of a texture whose file has no DX10 header.
func (h *ddsHeader) readLegacy(t *Texture) (err error) {
	if t.Format.Layout, err = h.legacyLayout(); err != nil {
		return err
	}
	if h.Caps2&ddsCube != 0 && h.Caps2&ddsAllFaces != ddsAllFaces {
		return errors.New("the cube lacks some of its faces")
	}
	t.Format.SRGB = h.FormatFlags&ddsNVTTSRGB != 0 && t.Format.CanBeSRGB()
	if !t.Format.SRGB && h.Writer != ddsWriter {
		t.Label = Unlabelled
	}
	name := string(h.FourCC[:])
	t.Premultiplied = h.FormatFlags&ddsFourCC != 0 && (name == "DXT2" || name == "DXT4")
	return nil
}

func readDDS(data []byte) (*Texture, error) {
	var h ddsHeader
	read, err := binary.Decode(data[len(ddsMagic):], le, &h)
	if err != nil {
		return nil, errTruncated
	}
	data = data[len(ddsMagic)+read:]
	t := shaped(Format{}, h.Width, h.Height, 1, 1, 1)
	cube, volume := h.Caps2&ddsCube != 0, h.Caps2&ddsVolume != 0
	if string(h.FourCC[:]) == "DX10" {
		var x ddsExtension
		if read, err = binary.Decode(data, le, &x); err != nil {
			return nil, errTruncated
		}
		data = data[read:]
		var known bool
		if t.Format, known = dxgi.format(x.Format); !known {
			return nil, fmt.Errorf("DXGI format %d %s", x.Format, ddsAdvice)
		}
		cube = cube || x.Flags&dx10Cube != 0
		volume = x.Dimension == dx10Texture3D
		t.Layers = max(1, int(x.Layers))
		t.Premultiplied = x.Flags2&dx10AlphaMode == dx10Premultiplied
		t.markOneD(x.Dimension == dx10Texture1D && !cube)
	} else if err := h.readLegacy(t); err != nil {
		return nil, err
	}
	if cube {
		t.Faces = CubeFaces
	} else if volume {
		t.Depth = max(1, int(h.Depth))
	}
	if err := t.checkShape(max(1, int(h.Levels))); err != nil {
		return nil, err
	}

	t.Levels = make([][]byte, max(1, h.Levels))
	total := 0
	for level := range t.Levels {
		total += t.levelBytes(level)
	}
	if cube && t.Layers == CubeFaces && total > len(data) { // some writers count faces as layers
		t.Layers, total = 1, total/CubeFaces
	}
	if total > len(data) {
		return nil, fmt.Errorf("truncated: %d bytes of texels, where its size calls for %d", len(data), total)
	}
	t.eachDDSPart(func(level, _, size int) {
		t.Levels[level] = append(t.Levels[level], data[:size]...)
		data = data[size:]
	})
	return t, nil
}

// eachDDSPart goes through the levels' bytes in DDS's order: a whole chain for each face of each layer.
func (t *Texture) eachDDSPart(visit func(level, offset, size int)) {
	for chain := range t.Layers * t.Faces {
		for level := range t.Levels {
			size := t.levelBytes(level) / (t.Layers * t.Faces)
			visit(level, chain*size, size)
		}
	}
}

// setLegacy describes the commonest layouts without the DX10 header, as texconv
// does, since many readers take nothing else. It reports whether it could.
func (h *ddsHeader) setLegacy(layout Layout) bool {
	switch layout {
	case "bc1", "bc1a":
		copy(h.FourCC[:], "DXT1")
	case "bc2":
		copy(h.FourCC[:], "DXT3")
	case "bc3":
		copy(h.FourCC[:], "DXT5")
	case RGBA8:
		h.FormatFlags = ddsRGB | ddsAlphaPixels
		h.FourCC = [4]byte{}
		h.Bits = 32
		h.Masks = [4]uint32{0xff, 0xff00, 0xff0000, 0xff000000}
	default:
		return false
	}
	h.Writer = ddsWriter
	return true
}

func writeDDS(t *Texture) ([]byte, error) {
	t, number, err := dxgi.storable(t)
	if err != nil {
		return nil, err
	}
	const (
		// The bits of Flags.
		required      = 0x1007 // caps, height, width and pixel format
		hasPitch      = 0x8
		hasLevels     = 0x20000
		hasLinearSize = 0x80000
		hasDepth      = 0x800000

		// The bits of Caps.
		isComplex = 0x8
		isTexture = 0x1000
		isMipped  = 0x400000
	)
	h := ddsHeader{
		Size: 124, Flags: required | hasLevels | hasPitch, Caps: isTexture,
		Width: uint32(t.Width), Height: uint32(t.Height), Levels: uint32(len(t.Levels)),
		Pitch:      uint32(t.Format.Bytes(t.Width, 1)),
		FormatSize: 32, FormatFlags: ddsFourCC, FourCC: [4]byte([]byte("DX10")),
	}
	x := ddsExtension{Format: number, Dimension: dx10Texture2D, Layers: uint32(t.Layers)}
	if t.Format.Compressed() {
		h.Flags = h.Flags&^hasPitch | hasLinearSize
		h.Pitch = uint32(t.Format.Bytes(t.Width, t.Height))
	}
	if len(t.Levels) > 1 {
		h.Caps |= isComplex | isMipped
	}
	switch {
	case t.Faces == CubeFaces:
		h.Caps |= isComplex
		h.Caps2 = ddsCube | ddsAllFaces
		x.Flags = dx10Cube
	case t.Depth > 1:
		h.Flags |= hasDepth
		h.Depth = uint32(t.Depth)
		h.Caps |= isComplex
		h.Caps2 = ddsVolume
		x.Dimension = dx10Texture3D
	case t.savesAsOneD():
		x.Dimension = dx10Texture1D
	}
	if t.Premultiplied {
		x.Flags2 = dx10Premultiplied
	}
	legacy := !t.Format.SRGB && !t.Premultiplied && t.Layers == 1 && !t.savesAsOneD() && h.setLegacy(t.Format.Layout)
	out, _ := binary.Append([]byte(ddsMagic), le, h)
	if !legacy {
		out, _ = binary.Append(out, le, x)
	}
	t.eachDDSPart(func(level, offset, size int) { out = append(out, t.Levels[level][offset:][:size]...) })
	return out, nil
}
