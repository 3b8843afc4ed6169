package texture

import "slices"

// An api numbers formats in its own way.
type api int

const (
	vulkan api = iota // VkFormat, in KTX2
	openGL            // sized internal formats, in KTX
	dxgi              // DXGI_FORMAT, in DDS
)

// A numbering is a layout's number in each API, and its sRGB twin's. 0 is none.
type numbering struct {
	layout       Layout
	linear, srgb [3]uint32
}

type numbers = [3]uint32

// numberings may list a layout or a number twice. The first match counts, whichever is looked up.
var numberings = slices.Concat([]numbering{
	{"r8", numbers{9, 0x8229, 61}, numbers{15, 0x8FBD}},
	{"rg8", numbers{16, 0x822B, 49}, numbers{22, 0x8FBE}},
	{"rgb8", numbers{23, 0x8051}, numbers{29, 0x8C41}},
	{"bgr8", numbers{30}, numbers{36}},
	{"rgba8", numbers{37, 0x8058, 28}, numbers{43, 0x8C43, 29}},
	{"rgba8", numbers{51, 0, 27}, numbers{57}}, // A8B8G8R8_PACK32; typeless
	{"bgra8", numbers{44, 0x93A1, 87}, numbers{50, 0, 91}},
	{"bgra8", numbers{0, 0, 90}, numbers{}},
	{"bgrx8", numbers{0, 0, 88}, numbers{0, 0, 93}},
	{"a8", numbers{1000470001, 0x803C, 65}, numbers{}},
	{"l8", numbers{0, 0x8040}, numbers{0, 0x8C47}},
	{"la8", numbers{0, 0x8045}, numbers{0, 0x8C45}},
	{"r8s", numbers{10, 0x8F94, 63}, numbers{}},
	{"rg8s", numbers{17, 0x8F95, 51}, numbers{}},
	{"rgb8s", numbers{24, 0x8F96}, numbers{}},
	{"rgba8s", numbers{38, 0x8F97, 31}, numbers{}},
	{"r16", numbers{70, 0x822A, 56}, numbers{}},
	{"rg16", numbers{77, 0x822C, 35}, numbers{}},
	{"rgb16", numbers{84, 0x8054}, numbers{}},
	{"rgba16", numbers{91, 0x805B, 11}, numbers{}},
	{"r16s", numbers{71, 0x8F98, 58}, numbers{}},
	{"rg16s", numbers{78, 0x8F99, 37}, numbers{}},
	{"rgb16s", numbers{85, 0x8F9A}, numbers{}},
	{"rgba16s", numbers{92, 0x8F9B, 13}, numbers{}},
	{"r16f", numbers{76, 0x822D, 54}, numbers{}},
	{"rg16f", numbers{83, 0x822F, 34}, numbers{}},
	{"rgb16f", numbers{90, 0x881B}, numbers{}},
	{"rgba16f", numbers{97, 0x881A, 10}, numbers{}},
	{"r32f", numbers{100, 0x822E, 41}, numbers{}},
	{"rg32f", numbers{103, 0x8230, 16}, numbers{}},
	{"rgb32f", numbers{106, 0x8815, 6}, numbers{}},
	{"rgba32f", numbers{109, 0x8814, 2}, numbers{}},

	// Vulkan and OpenGL name packed channels from the highest bit down.
	{"a4b4g4r4", numbers{2, 0x8056}, numbers{}},
	{"a4r4g4b4", numbers{3}, numbers{}},
	{"b4g4r4a4", numbers{1000340000, 0, 115}, numbers{}},
	{"r4g4b4a4", numbers{1000340001}, numbers{}},
	{"b5g6r5", numbers{4, 0x8D62, 85}, numbers{}},
	{"r5g6b5", numbers{5}, numbers{}},
	{"a1b5g5r5", numbers{6, 0x8057}, numbers{}},
	{"a1r5g5b5", numbers{7}, numbers{}},
	{"b5g5r5a1", numbers{8, 0, 86}, numbers{}},
	{"b10g10r10a2", numbers{58}, numbers{}},
	{"r10g10b10a2", numbers{64, 0x8059, 24}, numbers{}},
	{"b10g10r10a2s", numbers{59}, numbers{}},
	{"r10g10b10a2s", numbers{65}, numbers{}},
	{"g4r4", numbers{1}, numbers{}},
	{R11G11B10F, numbers{122, 0x8C3A, 26}, numbers{}},
	{RGB9E5, numbers{123, 0x8C3D, 67}, numbers{}},

	{"r8ui", numbers{13, 0x8232, 62}, numbers{}}, {"r8i", numbers{14, 0x8231, 64}, numbers{}},
	{"rg8ui", numbers{20, 0x8238, 50}, numbers{}}, {"rg8i", numbers{21, 0x8237, 52}, numbers{}},
	{"rgb8ui", numbers{27, 0x8D7D}, numbers{}}, {"rgb8i", numbers{28, 0x8D8F}, numbers{}},
	{"rgba8ui", numbers{41, 0x8D7C, 30}, numbers{}}, {"rgba8i", numbers{42, 0x8D8E, 32}, numbers{}},
	{"r16ui", numbers{74, 0x8234, 57}, numbers{}}, {"r16i", numbers{75, 0x8233, 59}, numbers{}},
	{"rg16ui", numbers{81, 0x823A, 36}, numbers{}}, {"rg16i", numbers{82, 0x8239, 38}, numbers{}},
	{"rgb16ui", numbers{88, 0x8D77}, numbers{}}, {"rgb16i", numbers{89, 0x8D89}, numbers{}},
	{"rgba16ui", numbers{95, 0x8D76, 12}, numbers{}}, {"rgba16i", numbers{96, 0x8D88, 14}, numbers{}},
	{"r32ui", numbers{98, 0x8236, 42}, numbers{}}, {"r32i", numbers{99, 0x8235, 43}, numbers{}},
	{"rg32ui", numbers{101, 0x823C, 17}, numbers{}}, {"rg32i", numbers{102, 0x823B, 18}, numbers{}},
	{"rgb32ui", numbers{104, 0x8D71, 7}, numbers{}}, {"rgb32i", numbers{105, 0x8D83, 8}, numbers{}},
	{"rgba32ui", numbers{107, 0x8D70, 3}, numbers{}}, {"rgba32i", numbers{108, 0x8D82, 4}, numbers{}},
	{"r10g10b10a2ui", numbers{68, 0x906F, 25}, numbers{}},
	{"r10g10b10a2i", numbers{69}, numbers{}},
	{"b10g10r10a2ui", numbers{62}, numbers{}}, {"b10g10r10a2i", numbers{63}, numbers{}},
	{"bgr8ui", numbers{34}, numbers{}}, {"bgr8i", numbers{35}, numbers{}},
	{"bgra8ui", numbers{48}, numbers{}}, {"bgra8i", numbers{49}, numbers{}},
	{"r8ui", numbers{127, 0x8D48}, numbers{}}, // a stencil alone

	{"d16", numbers{124, 0x81A5, 55}, numbers{}},
	{"d16s8", numbers{128}, numbers{}},
	{"d24x8", numbers{125, 0, 46}, numbers{}},
	{"d24s8", numbers{0, 0, 45}, numbers{}},
	{"s8d24", numbers{129, 0x88F0}, numbers{}},
	{"d32f", numbers{126, 0x8CAC, 40}, numbers{}},
	{"d32fs8", numbers{130, 0x8CAD, 20}, numbers{}},
	// Typeless.
	{"d24s8", numbers{0, 0, 44}, numbers{}},
	{"d32fs8", numbers{0, 0, 19}, numbers{}}, {"d32fs8", numbers{0, 0, 21}, numbers{}},

	{"bc1a", numbers{133, 0x83F1, 71}, numbers{134, 0x8C4D, 72}},
	{"bc1", numbers{131, 0x83F0, 71}, numbers{132, 0x8C4C, 72}},
	{"bc2", numbers{135, 0x83F2, 74}, numbers{136, 0x8C4E, 75}},
	{"bc3", numbers{137, 0x83F3, 77}, numbers{138, 0x8C4F, 78}},
	{"bc4", numbers{139, 0x8DBB, 80}, numbers{}},
	{"bc4s", numbers{140, 0x8DBC, 81}, numbers{}},
	{"bc5", numbers{141, 0x8DBD, 83}, numbers{}},
	{"bc5s", numbers{142, 0x8DBE, 84}, numbers{}},
	{"bc6h", numbers{143, 0x8E8F, 95}, numbers{}},
	{"bc6hs", numbers{144, 0x8E8E, 96}, numbers{}},
	{"bc7", numbers{145, 0x8E8C, 98}, numbers{146, 0x8E8D, 99}},
	// Typeless.
	{"bc1a", numbers{0, 0, 70}, numbers{}},
	{"bc2", numbers{0, 0, 73}, numbers{}},
	{"bc3", numbers{0, 0, 76}, numbers{}},
	{"bc4", numbers{0, 0, 79}, numbers{}},
	{"bc5", numbers{0, 0, 82}, numbers{}},
	{"bc6h", numbers{0, 0, 94}, numbers{}},
	{"bc7", numbers{0, 0, 97}, numbers{}},

	{"etc2rgb", numbers{147, 0x9274}, numbers{148, 0x9275}},
	{"etc1", numbers{147, 0x8D64}, numbers{148}}, // a subset of ETC2
	{"etc2rgba1", numbers{149, 0x9276}, numbers{150, 0x9277}},
	{"etc2rgba", numbers{151, 0x9278}, numbers{152, 0x9279}},
	{"eacr11", numbers{153, 0x9270}, numbers{}},
	{"eacr11s", numbers{154, 0x9271}, numbers{}},
	{"eacrg11", numbers{155, 0x9272}, numbers{}},
	{"eacrg11s", numbers{156, 0x9273}, numbers{}},

	{"pvrtc2a", numbers{1000054000, 0x8C03}, numbers{1000054004, 0x8A56}},
	{"pvrtc4a", numbers{1000054001, 0x8C02}, numbers{1000054005, 0x8A57}},
	{"pvrtc2", numbers{1000054000, 0x8C01}, numbers{1000054004, 0x8A54}},
	{"pvrtc4", numbers{1000054001, 0x8C00}, numbers{1000054005, 0x8A55}},
}, astcNumberings())

func astcNumberings() (all []numbering) {
	for index, size := range astcBlocks {
		i, name := uint32(index), astcLayout(size[0], size[1])
		all = append(all,
			numbering{name, numbers{157 + 2*i, 0x93B0 + i, 134 + 4*i}, numbers{158 + 2*i, 0x93D0 + i, 135 + 4*i}},
			numbering{name + hdrSuffix, numbers{1000066000 + i}, numbers{}})
	}
	return all
}

// format returns the format of that number.
func (a api) format(number uint32) (Format, bool) {
	for _, n := range numberings {
		if number != 0 && (n.linear[a] == number || n.srgb[a] == number) {
			return Format{Layout: n.layout, SRGB: n.srgb[a] == number}, true
		}
	}
	return Format{}, false
}

// number returns that of a format, or 0.
func (a api) number(f Format) uint32 {
	i := slices.IndexFunc(numberings, func(n numbering) bool { return n.layout == f.Layout })
	switch {
	case i < 0:
		return 0
	case f.SRGB:
		return numberings[i].srgb[a]
	}
	return numberings[i].linear[a]
}

// storable returns t, or a copy in a plain format that the API has, and that format's number.
func (a api) storable(t *Texture) (*Texture, uint32, error) {
	if number := a.number(t.Format); number != 0 && t.Format.Packing == Unpacked {
		return t, number, nil
	}
	plain := Format{Layout: t.Format.Precision().plainLayout()}
	if t.Format.HasDepth() {
		plain.Layout = depthLayouts[t.Format.Layout].standIn(a)
	} else if t.Format.Packing != Unpacked || t.Format.SRGB && plain.Layout != RGBA8 { // there is no 16-bit sRGB
		plain.Layout = RGBA16F
	} else {
		plain.SRGB = t.Format.SRGB
	}
	t, err := t.Convert(plain)
	return t, a.number(plain), err
}
