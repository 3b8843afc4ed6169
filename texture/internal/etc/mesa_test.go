package etc

// Answers of llvmpipe in Mesa 22.3.6, to texelFetch.

// mesaRows has the top row of chosen blocks, in units of the format's codes.
var mesaRows = []struct {
	format, reason, block string
	want                  [4][4]float32
}{
	{"etc2rgb", "individual", "4ab7d26d11001010",
		[4][4]float32{{81, 200, 234, 255}, {110, 229, 255, 255}, {55, 174, 208, 255}, {26, 145, 179, 255}}},
	{"etc2rgba1", "opaque differential", "4ab2d26e11001010",
		[4][4]float32{{87, 194, 227, 255}, {116, 223, 255, 255}, {77, 185, 218, 255}, {48, 156, 189, 255}}},
	{"etc2rgba1", "differential with a hole", "4ab2d26c11001010",
		[4][4]float32{{74, 181, 214, 255}, {116, 223, 255, 255}, {0, 0, 0, 0}, {48, 156, 189, 255}}},
	{"etc2rgba1", "T with a hole", "fbb3d26c11001010",
		[4][4]float32{{255, 187, 51, 255}, {255, 75, 143, 255}, {0, 0, 0, 0}, {180, 0, 61, 255}}},
	{"etc2rgba1", "H with a hole", "4afbd26c11001010",
		[4][4]float32{{176, 108, 255, 255}, {130, 62, 232, 255}, {0, 0, 0, 0}, {147, 45, 198, 255}}},
	{"etc2rgba1", "planar has no holes", "4ab2fb6c11001010",
		[4][4]float32{{150, 50, 121, 255}, {167, 42, 123, 255}, {185, 33, 126, 255}, {202, 25, 128, 255}}},
	{"r11u", "clamps below", "80f07de9c53a61f8",
		[4][4]float32{{0, 0, 0, 2047}, {1268, 0, 0, 2047}, {308, 0, 0, 2047}, {668, 0, 0, 2047}}},
	{"r11u", "multiplier 0", "670d7de9c53a61f8",
		[4][4]float32{{818, 0, 0, 2047}, {828, 0, 0, 2047}, {826, 0, 0, 2047}, {827, 0, 0, 2047}}},
	{"r11s", "clamps below", "05f07de9c53a61f8",
		[4][4]float32{{-1023, 0, 0, 1023}, {280, 0, 0, 1023}, {-680, 0, 0, 1023}, {-320, 0, 0, 1023}}},
	{"r11s", "base -128", "801d7de9c53a61f8",
		[4][4]float32{{-1023, 0, 0, 1023}, {-1016, 0, 0, 1023}, {-1023, 0, 0, 1023}, {-1023, 0, 0, 1023}}},
	{"rg11u", "two channels", "672d7de9c53a61f8c0351b4e72d8a903",
		[4][4]float32{{668, 1468, 0, 2047}, {828, 1780, 0, 2047}, {796, 1732, 0, 2047}, {812, 1588, 0, 2047}}},
	{"rg11s", "two channels", "672d7de9c53a61f8c0351b4e72d8a903",
		[4][4]float32{{664, -584, 0, 1023}, {824, -272, 0, 1023}, {792, -320, 0, 1023}, {808, -464, 0, 1023}}},
}

// mesaChecksums has the CRC-32 of the texels of blocktest.RandomBlock 0 to 4095, as
// little-endian float32. Normalised values were first rounded to the nearest code.
var mesaChecksums = map[string]uint32{
	"etc2rgb":   0x85e50b32,
	"etc2rgba1": 0x2b992533,
	"etc2rgba":  0x58a17978,
	"r11u":      0x441ce8b4,
	"r11s":      0x807ac1a9,
	"rg11u":     0x1faae708,
	"rg11s":     0xa72d2f08,
}
