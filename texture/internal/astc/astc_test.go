package astc

import (
	"encoding/binary"
	"encoding/hex"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/x448/float16"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/vec"
)

func codes(r, g, b, a float32) vec.Vec4 { return vec.V4(r/255, g/255, b/255, a/255) }

var (
	nan     = float32(math.NaN())
	magenta = vec.V4(1, 0, 1, 1)
)

// answers has one texel of each block as astcenc 4.2.0 decodes it.
var answers = []struct {
	block string
	footprint
	profile Profile
	texel   int
	want    vec.Vec4
	isHDR   bool
}{
	{"1320b9ada5e1f8a411f56bc9bcae3b7f", // mode 9
		footprint{4, 4}, SRGB, 9, codes(205, 141, 181, 255), false},
	{"51a83ffc7970115286f94571ec390382", // mode 14
		footprint{5, 4}, HDR, 11, vec.V4(1.1787109, 0.77246094, 4.75, 0.55126953), true},
	{"43d01ec72d346ae7ba035e499f629328", // mode 11
		footprint{5, 5}, HDR, 13, vec.V4(50.1875, 145.875, 8.390625, 1), true},
	{"53a0d4fc173084b7ce31f46ef2284e32", // mode 5
		footprint{6, 5}, HDR, 16, vec.V4(0.7080078, 0.7080078, 0.7080078, 0.0357666), false},
	{"4e28024e43800a8bbf2d94709084fac8", // mode 7
		footprint{6, 6}, HDR, 19, vec.V4(1.3232422, 1.2451172, 1.4013672, 1), true},
	{"07589166eba720ab5b658004babd7e84", // mode 0
		footprint{8, 5}, HDR, 21, vec.V4(0.44995117, 0.44995117, 0.44995117, 1), false},
	{"1778b834f9279c8e96a5c11e033a5454", // mode 2
		footprint{8, 6}, HDR, 25, vec.V4(0.000667572, 0.000667572, 0.000667572, 1), true},
	{"62882ae8ba31ce1118c72d04c14d3691", // mode 4
		footprint{8, 6}, SRGB, 25, codes(16, 16, 16, 177), false},
	{"2ed09b72a6d14f8a697835dd57e2bbb0", // mode 3
		footprint{8, 8}, HDR, 33, vec.V4(280.5, 280.5, 280.5, 1), true},
	{"22c0403b10e804cb4dc89aa795b52f54", // mode 6
		footprint{10, 5}, SRGB, 26, codes(160, 29, 8, 255), false},
	{"9318b3aca5c0cfd2f9132992fd39d2b9", // mode 1
		footprint{10, 6}, HDR, 31, vec.V4(0.17443848, 0.17443848, 0.17443848, 1), false},
	{"069023144f9265ae1c125b1fe754e903", // mode 10
		footprint{10, 8}, SRGB, 41, codes(149, 182, 132, 125), false},
	{"2e0085eb9e8369c2180f959a454e6fd8", // mode 8
		footprint{10, 10}, HDR, 51, vec.V4(0.44311523, 0.5449219, 0.31420898, 1), false},
	{"0e48b4c7e350381eabc74b5979976152", // mode 13
		footprint{12, 10}, SRGB, 61, codes(142, 167, 243, 162), false},
	{"fcfdffffffffffff12345678ffff0080", // void extent
		footprint{12, 12}, SRGB, 143, codes(0x34, 0x78, 255, 128), false},
	{"fcffffffffffffff003c00c0ff7b0038", // HDR void extent
		footprint{4, 4}, HDR, 0, vec.V4(1, -2, 65504, 0.5), true},
	{"fcffffffffffffff003c00c0ff7b0038", // the same, in the wrong profile
		footprint{4, 4}, LDR, 0, magenta, true},
	{"fc0f000000000000003c00c0ff7b0038", // empty extent
		footprint{4, 4}, HDR, 0, vec.V4(nan, nan, nan, nan), false},
	{"00000000000000000000000000000000", // reserved block mode
		footprint{4, 4}, LDR, 0, magenta, false},
}

func TestAnswers(t *testing.T) {
	for _, a := range answers {
		block, texels := testenv.Must(hex.DecodeString(a.block)), make([]vec.Vec4, a.width*a.height)
		Decode(texels, block, a.width, a.height, a.profile)
		if got := texels[a.texel]; !near(got, a.want, 0) {
			t.Errorf("block %s, texel %d: got %v, want %v", a.block, a.texel, got, a.want)
		}
		if got := IsHDR(block, a.width, a.height); got != a.isHDR {
			t.Errorf("block %s: IsHDR = %v", a.block, got)
		}
	}
}

func TestAgainstLlvmpipe(t *testing.T) {
	testenv.Captures(t, func(t *testing.T, dir string) {
		results := testenv.Must(filepath.Glob(filepath.Join(dir, "astc4x4_*.llvmpipe.csv")))
		if len(results) == 0 {
			t.Fatal("no ASTC captures")
		}
		for _, result := range results {
			name, p := strings.TrimSuffix(filepath.Base(result), ".llvmpipe.csv"), LDR
			if strings.Contains(name, "srgb") {
				p = SRGB
			}
			got := decodeKTX2(testenv.Must(os.ReadFile(filepath.Join(dir, "textures", name+".ktx2"))), p)
			want := testenv.Table(result)
			if len(got) != len(want) {
				t.Fatalf("%s: %d texels and %d results", name, len(got), len(want))
			}
			for i, row := range want {
				if p == SRGB {
					row = []float32{srgbEncode(row[0]), srgbEncode(row[1]), srgbEncode(row[2]), row[3]}
				}
				if want := vec.V4(row[0], row[1], row[2], row[3]); !near(got[i], want, 0.5/255) {
					t.Fatalf("%s, texel %d: got %v, want %v", name, i, got[i], want)
				}
			}
		}
	})
}

// decodeKTX2 decodes a file of one level of 4 x 4 blocks.
func decodeKTX2(file []byte, p Profile) []vec.Vec4 {
	width, height := int(binary.LittleEndian.Uint32(file[20:])), int(binary.LittleEndian.Uint32(file[24:]))
	blocks := file[binary.LittleEndian.Uint64(file[80:]):]
	texels := make([]vec.Vec4, width*height)
	var block [16]vec.Vec4
	for i := range texels {
		x, y := i%width, i/width
		Decode(block[:], blocks[16*(y/4*(width/4)+x/4):][:16], 4, 4, p)
		texels[i] = block[y%4*4+x%4]
	}
	return texels
}

func srgbEncode(linear float32) float32 {
	if linear <= 0.0031308 {
		return 12.92 * linear
	}
	return float32(1.055*math.Pow(float64(linear), 1/2.4) - 0.055)
}

func TestHalfFromUnormRoundsTowardsZero(t *testing.T) {
	for value := range 0xFFFF {
		half, exact := uint16(halfFromUnorm(value)), float32(value)/65536
		got, next := float16.Frombits(half).Float32(), float16.Frombits(half+1).Float32()
		if got > exact || next <= exact {
			t.Fatalf("%v became %v", exact, got)
		}
	}
}

func TestDecodeDoesNotAllocate(t *testing.T) {
	blocks, texels := randomBlocks(footprint{6, 6}), make([]vec.Vec4, 36)
	if n := testing.AllocsPerRun(1, func() {
		for block := range slices.Chunk(blocks, 16) {
			Decode(texels, block, 6, 6, HDR)
			IsHDR(block, 6, 6)
		}
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

// FuzzDecode checks that the profiles agree on a block that does not need HDR.
func FuzzDecode(f *testing.F) {
	for _, a := range answers {
		b := load(testenv.Must(hex.DecodeString(a.block)))
		f.Add(b.low, b.high, uint8(slices.Index(footprints, a.footprint)))
	}
	f.Fuzz(func(t *testing.T, low, high uint64, index uint8) {
		size := footprints[int(index)%len(footprints)]
		block := binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, low), high)
		var texels [HDR + 1][maxTexels]vec.Vec4
		for p := range HDR + 1 {
			Decode(texels[p][:size.width*size.height], block, size.width, size.height, p)
		}
		if IsHDR(block, size.width, size.height) {
			return
		}
		for i, ldr := range texels[LDR] {
			srgb, hdr := texels[SRGB][i], texels[HDR][i]
			if math.IsNaN(float64(hdr.X)) {
				hdr = magenta
			}
			if !near(ldr, srgb, 1.001/255) || !near(ldr, hdr, 1.001/255) {
				t.Fatalf("texel %d: LDR %v, sRGB %v, HDR %v", i, ldr, srgb, hdr)
			}
		}
	})
}

func BenchmarkDecode(b *testing.B) {
	for _, a := range answers[:3] {
		b.Run(a.footprint.String(), func(b *testing.B) {
			block, texels := testenv.Must(hex.DecodeString(a.block)), make([]vec.Vec4, a.width*a.height)
			for b.Loop() {
				Decode(texels, block, a.width, a.height, a.profile)
			}
		})
	}
}
