package bc

import "math"

var inf = float32(math.Inf(1))

// Answers of llvmpipe in Mesa 22.3.6, to texelFetch.

// mesaRows has the top row of chosen blocks, in units of the format's codes.
var mesaRows = []struct {
	format, reason, block string
	want                  [4][4]float32
}{
	{"bc1", "three colours", "1f38e5d9e41b4eb1",
		[4][4]float32{{57, 0, 255, 255}, {222, 60, 41, 255}, {140, 30, 148, 255}, {0, 0, 0, 255}}},
	{"bc1a", "three colours", "1f38e5d9e41b4eb1",
		[4][4]float32{{57, 0, 255, 255}, {222, 60, 41, 255}, {140, 30, 148, 255}, {0, 0, 0, 0}}},
	{"bc2", "rising ends still give four colours", "f05a3c96e1782db41f38e5d9e41b4eb1",
		[4][4]float32{{57, 0, 255, 0}, {222, 60, 41, 255}, {111, 19, 183, 170}, {166, 39, 112, 85}}},
	{"bc4u", "eight values", "e6143a0f88c6fa77",
		[4][4]float32{{200, 0, 0, 255}, {51, 0, 0, 255}, {140, 0, 0, 255}, {51, 0, 0, 255}}},
	{"bc4u", "six values", "14e6aa0f88c6fa77",
		[4][4]float32{{61, 0, 0, 255}, {187, 0, 0, 255}, {0, 0, 0, 255}, {255, 0, 0, 255}}},
	{"bc4s", "eight values", "649c3a0f88c6fa77",
		[4][4]float32{{71, 0, 0, 127}, {-71, 0, 0, 127}, {14, 0, 0, 127}, {-71, 0, 0, 127}}},
	{"bc4s", "six values from -128", "8064900f88c6fa77",
		[4][4]float32{{-127, 0, 0, 127}, {-83, 0, 0, 127}, {-127, 0, 0, 127}, {127, 0, 0, 127}}},
	{"bc5u", "both orders", "e6143a0f88c6fa7714e6aa0f88c6fa77",
		[4][4]float32{{200, 61, 0, 255}, {51, 187, 0, 255}, {140, 0, 0, 255}, {51, 255, 0, 255}}},
	{"bc5s", "both orders", "649c3a0f88c6fa778064900f88c6fa77",
		[4][4]float32{{71, -127, 0, 127}, {-71, -83, 0, 127}, {14, -127, 0, 127}, {-71, 127, 0, 127}}},
	{"bc6hu", "reserved mode", "f35a3c96e1782db41f38e5d9e41b4eb1",
		[4][4]float32{{0, 0, 0, 1}, {0, 0, 0, 1}, {0, 0, 0, 1}, {0, 0, 0, 1}}},
	{"bc6hs", "reserved mode", "ff5a3c96e1782db41f38e5d9e41b4eb1",
		[4][4]float32{{0, 0, 0, 1}, {0, 0, 0, 1}, {0, 0, 0, 1}, {0, 0, 0, 1}}},
	{"bc6hs", "negative infinity", "0f000000800000000000000000000000",
		[4][4]float32{{-inf, 0, 0, 1}, {-inf, 0, 0, 1}, {-inf, 0, 0, 1}, {-inf, 0, 0, 1}}},
	{"bc7", "reserved mode", "005a3c96e1782db41f38e5d9e41b4eb1",
		[4][4]float32{{0, 0, 0, 0}, {0, 0, 0, 0}, {0, 0, 0, 0}, {0, 0, 0, 0}}},
}

// mesaChecksums has the CRC-32 of the texels of blocktest.RandomBlock 0 to 4095, as
// little-endian float32. Normalised values were first rounded to the nearest code.
var mesaChecksums = map[string]uint32{
	"bc6hu": 0xe82baa90,
	"bc6hs": 0x936a79c7,
	"bc7":   0x338f2b30,
}
