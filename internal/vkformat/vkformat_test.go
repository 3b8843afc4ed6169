package vkformat

import (
	"math"
	"strings"
	"testing"

	"github.com/regress/regress/internal/testenv"
)

func floats(values ...float32) (bits [4]uint32) {
	for i, x := range values {
		bits[i] = math.Float32bits(x)
	}
	return bits
}

// The bytes are worked out from the specification's "Format Definition".
func TestNamesGiveTheirBits(t *testing.T) {
	const one = 0x3f800000
	for _, c := range []struct {
		name, data string
		texel      [4]uint32
	}{
		{"B8G8R8A8_UNORM", "\x00\x33\xff\x66", floats(1, 0.2, 0, 0.4)},
		{"VK_FORMAT_A8B8G8R8_UNORM_PACK32", "\x00\x33\xff\x66", floats(0, 0.2, 1, 0.4)},
		{"B8G8R8_SRGB", "\x00\x0a\xff", floats(1, 10./255/12.92, 0, 1)},
		{"B8G8R8A8_SINT", "\x01\x02\xff\x04", [4]uint32{math.MaxUint32, 2, 1, 4}},
		{"R4G4_UNORM_PACK8", "\xf3", floats(1, 0.2, 0, 1)},
		{"R4G4B4A4_UNORM_PACK16", "\x06\xf3", floats(1, 0.2, 0, 0.4)},
		{"R5G6B5_UNORM_PACK16", "\x00\xf8", floats(1, 0, 0, 1)},
		{"A1R5G5B5_UNORM_PACK16", "\x1f\x80", floats(0, 0, 1, 1)},
		{"A2B10G10R10_SNORM_PACK32", "\xff\x05\x08\xc0", floats(1, -1, 0, -1)},
		{"A2R10G10B10_SNORM_PACK32", "\xff\x05\x08\x40", floats(0, -1, 1, 1)},
		{"A2R10G10B10_UINT_PACK32", "\x01\x08\xf0\xbf", [4]uint32{1023, 2, 1, 2}},
		{"A2B10G10R10_SINT_PACK32", "\x01\x08\xf0\x7f", [4]uint32{1, 2, math.MaxUint32, 1}},
		{"R8G8_UINT", "\x07\xff", [4]uint32{7, 255, 0, 1}},
		{"R16G16_SFLOAT", "\x00\x3c\x00\xc0", floats(1, -2, 0, 1)},
		{"B10G11R11_UFLOAT_PACK32", "\xc0\x03\x3e\x00", floats(1, float32(math.Inf(1)), 0, 1)},
		{"X8_D24_UNORM_PACK32", "\xff\xff\xff\x00", floats(1, 0, 0, 1)},
		{"D24_UNORM_S8_UINT", "\xff\xff\xff\x2a", [4]uint32{one, 42, 0, one}},
		{"D32_SFLOAT_S8_UINT", "\x00\x00\x80\x3f\x2a\x00\x00\x00", [4]uint32{one, 42, 0, one}},
		{"S8_UINT", "\x2a", [4]uint32{0, 42, 0, one}},
	} {
		codec := testenv.Must(testenv.Must(Parse(c.name)).Codec())
		written := []byte(strings.Repeat("\xaa", codec.Size))
		codec.Write(written, c.texel)
		if read := codec.Read([]byte(c.data)); read != c.texel || string(written) != c.data {
			t.Errorf("%s reads %x, want %x, and writes %x, want %x", c.name, read, c.texel, written, c.data)
		}
	}
}

func TestEveryUncompressedCoreFormatIsKnown(t *testing.T) {
	for fields, kinds := range map[string]string{
		"R8 R8G8 R8G8B8 B8G8R8 R8G8B8A8 B8G8R8A8": "UNORM SNORM UINT SINT SRGB",
		"R16 R16G16 R16G16B16 R16G16B16A16":       "UNORM SNORM UINT SINT SFLOAT",
		"R32 R32G32 R32G32B32 R32G32B32A32":       "UINT SINT SFLOAT",
		"A8B8G8R8 A2R10G10B10 A2B10G10R10":        "UNORM_PACK32 SNORM_PACK32 UINT_PACK32 SINT_PACK32",
		"R4G4B4A4 B4G4R4A4 A4R4G4B4 A4B4G4R4":     "UNORM_PACK16",
		"R5G6B5 B5G6R5 R5G5B5A1 B5G5R5A1":         "UNORM_PACK16",
	} {
		for _, name := range strings.Fields(fields) {
			for _, kind := range strings.Fields(kinds) {
				if _, err := Parse(name + "_" + kind); err != nil {
					t.Error(err)
				}
			}
		}
	}
	for _, name := range []string{"", "R8_USCALED", "R64_SFLOAT", "R16_SRGB", "BC1_RGB_UNORM_BLOCK", "R8_SFLOAT"} {
		if format, err := Parse(name); err == nil {
			t.Errorf("%q gives %v", name, format)
		}
	}
}
