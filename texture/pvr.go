package texture

import (
	"encoding/binary"
	"fmt"
	"slices"
)

const pvrMagic = "PVR\x03"

const pvrAdvice = "convert it with: PVRTexToolCLI -i IN.pvr -f r8g8b8a8 -o OUT.pvr"

// pvrHeader is that of the PVR file format, version 3.
type pvrHeader struct {
	Version, Flags        uint32
	Format                [8]byte // a number, or four channels' letters and then their bits
	ColorSpace, Type      uint32
	Height, Width, Depth  uint32
	Layers, Faces, Levels uint32
	MetadataLength        uint32
}

var pvrFormats = map[uint64]Layout{
	0: "pvrtc2", 1: "pvrtc2a", 2: "pvrtc4", 3: "pvrtc4a", 6: "etc1",
	7: "bc1a", 8: "bc2", 9: "bc2", 10: "bc3", 11: "bc3", 12: "bc4", 13: "bc5", 14: "bc6h", 15: "bc7",
	19: RGB9E5, 22: "etc2rgb", 23: "etc2rgba", 24: "etc2rgba1", 25: "eacr11", 26: "eacrg11",
}

func (h *pvrHeader) layout() (Layout, bool) {
	const firstASTC, signedFloat, unsignedFloat = 27, 12, 13
	number := le.Uint64(h.Format[:])
	signed := h.Type < signedFloat && h.Type%2 == 1 // the types of integers are unsigned and signed by turns
	if i := number - firstASTC; i < uint64(len(astcBlocks)) {
		return astcLayout(astcBlocks[i][0], astcBlocks[i][1]), true
	}
	if layout, ok := pvrFormats[number]; ok {
		if _, has := layouts[layout+"s"]; has && (signed || h.Type == signedFloat) {
			layout += "s"
		}
		return layout, true
	}
	var fields []bitField
	for i, bits := range h.Format[4:] {
		if bits != 0 {
			fields = append(fields, bitField{channel: h.Format[i], bits: int(bits)})
		}
	}
	if slices.ContainsFunc(fields, func(f bitField) bool { return f.bits%8 != 0 }) {
		slices.Reverse(fields) // packed channels are listed from the highest bit down
	}
	switch {
	case h.Type == signedFloat || h.Type == unsignedFloat:
		return layoutOf(fields, "f")
	case signed:
		return layoutOf(fields, "s")
	}
	return layoutOf(fields, "")
}

func (h *pvrHeader) isPremultiplied() bool {
	const flag, dxt2, dxt4 = 0x02, 8, 10
	number := le.Uint64(h.Format[:])
	return h.Flags&flag != 0 || number == dxt2 || number == dxt4
}

func readPVR(data []byte) (*Texture, error) {
	var h pvrHeader
	read, err := binary.Decode(data, le, &h)
	if err != nil || read+int(h.MetadataLength) > len(data) {
		return nil, errTruncated
	}
	layout, known := h.layout()
	if !known {
		return nil, fmt.Errorf("the pixel format %#x is not supported (PVRTC2, Basis and video formats are not); %s",
			le.Uint64(h.Format[:]), pvrAdvice)
	}
	t := shaped(Format{Layout: layout}, h.Width, h.Height, h.Depth, h.Faces, h.Layers).As(h.ColorSpace == 1)
	t.Premultiplied = h.isPremultiplied()
	return t, t.takeLevels(data[read+int(h.MetadataLength):], max(1, int(h.Levels)))
}

// takeLevels cuts t's levels from data, where they lie one after another.
func (t *Texture) takeLevels(data []byte, levels int) error {
	if err := t.checkShape(levels); err != nil {
		return err
	}
	for level := range levels {
		if len(data) < t.levelBytes(level) {
			return fmt.Errorf("truncated in level %d", level)
		}
		t.Levels = append(t.Levels, data[:t.levelBytes(level)])
		data = data[t.levelBytes(level):]
	}
	t.detectHDR()
	return nil
}
