package pvrtc

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/vec"
)

// decode returns four codes a texel, and fails if a value is not a code over 255.
func decode(t *testing.T, data []byte, width, height, bitsPerTexel int) (codes []byte) {
	row := make([]vec.Vec4, width)
	for y := range height {
		DecodeRow(row, data, width, height, y, bitsPerTexel)
		for x, texel := range row {
			for _, value := range texel.Array() {
				code := byte(math.Round(float64(value) * 255))
				if value != float32(code)/255 {
					t.Fatalf("texel (%d, %d) = %v, which is not 8-bit codes", x, y, texel)
				}
				codes = append(codes, code)
			}
		}
	}
	return codes
}

// noise is a surface with every mode, since any bytes are legal.
func noise(size int) []byte {
	data := make([]byte, size)
	rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

func TestSize(t *testing.T) {
	for _, c := range []struct{ width, height, bitsPerTexel, want int }{
		{1, 1, 4, 32}, {8, 8, 4, 32}, {16, 4, 4, 64}, {1, 64, 4, 256}, {256, 128, 4, 16384},
		{1, 1, 2, 32}, {16, 8, 2, 32}, {32, 4, 2, 64}, {8, 64, 2, 256}, {256, 128, 2, 8192},
	} {
		if got := Size(c.width, c.height, c.bitsPerTexel); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

// The checksums are of what Imagination's PVRTDecompress makes of the same bytes.
func TestNoiseAgainstImagination(t *testing.T) {
	for _, c := range []struct {
		width, height, bitsPerTexel int
		want                        uint32
	}{
		{8, 8, 4, 0x93a9563f},
		{64, 64, 4, 0xc4fdcfc2},
		{128, 16, 4, 0xe29b6c88},
		{8, 64, 4, 0x9b67ff78},
		{16, 8, 2, 0x2a2acb30},
		{128, 64, 2, 0x5dfca7bd},
		{256, 16, 2, 0x446a5a1a},
		{32, 128, 2, 0xfd6d9a2d},
		{1, 1, 4, 0xd26ad1b3},
		{4, 4, 4, 0x8df0a494},
		{32, 2, 4, 0x7c7f051e},
		{2, 2, 2, 0x8924f96e},
		{8, 4, 2, 0xe4376132},
		{4, 32, 2, 0xe30e0bc8},
	} {
		data := noise(Size(c.width, c.height, c.bitsPerTexel))
		if got := crc32.ChecksumIEEE(decode(t, data, c.width, c.height, c.bitsPerTexel)); got != c.want {
			t.Errorf("%d x %d at %d bits: checksum %#08x, want %#08x", c.width, c.height, c.bitsPerTexel, got, c.want)
		}
	}
}

// firstLevel skips the header and the metadata of a KTX 1 or PVR 3 file.
func firstLevel(file []byte) []byte {
	if bytes.HasPrefix(file, []byte("PVR")) {
		return file[52+binary.LittleEndian.Uint32(file[48:]):]
	}
	return file[68+binary.LittleEndian.Uint32(file[60:]):]
}

func TestCorpusMeans(t *testing.T) {
	type entry struct {
		File, Format  string
		Width, Height int
		Mean          [4]float64 `json:"mean_rgba"`
	}
	checked := 0
	for _, e := range testenv.JSON[[]entry](testenv.Data(t, "corpus/manifest.json")) {
		if !strings.HasPrefix(e.Format, "PVRTC1_4BPP") {
			continue
		}
		checked++
		file := testenv.Must(os.ReadFile(testenv.Data(t, "corpus/"+e.File)))
		var sums [4]float64
		for i, code := range decode(t, firstLevel(file), e.Width, e.Height, 4) {
			sums[i%4] += float64(code)
		}
		for c, sum := range sums {
			if mean := sum / float64(255*e.Width*e.Height); math.Abs(mean-e.Mean[c]) > 1e-6 {
				t.Errorf("%s: channel %d has mean %.6f, want %.6f", e.File, c, mean, e.Mean[c])
			}
		}
	}
	if checked == 0 {
		t.Error("the corpus has no PVRTC file")
	}
}

func TestDecodeRowDoesNotAllocate(t *testing.T) {
	data, row := noise(Size(64, 64, 4)), make([]vec.Vec4, 64)
	if n := testing.AllocsPerRun(10, func() {
		DecodeRow(row, data, 64, 64, 5, 2)
		DecodeRow(row, data, 64, 64, 5, 4)
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func FuzzDecodeRow(f *testing.F) {
	f.Add([]byte{}, uint8(0), uint8(0), false)
	f.Add(noise(64), uint8(5), uint8(1), true)
	f.Add(bytes.Repeat([]byte{0xFF}, 128), uint8(2), uint8(5), false)
	f.Fuzz(func(t *testing.T, start []byte, logWidth, logHeight uint8, twoBits bool) {
		width, height, bitsPerTexel := 1<<(logWidth%7), 1<<(logHeight%7), 4
		if twoBits {
			bitsPerTexel = 2
		}
		data := make([]byte, Size(width, height, bitsPerTexel))
		copy(data, start)
		decode(t, data, width, height, bitsPerTexel)
	})
}

func BenchmarkDecodeRow(b *testing.B) {
	const side = 1024
	for name, bitsPerTexel := range map[string]int{"2bpp": 2, "4bpp": 4} {
		b.Run(name, func(b *testing.B) {
			data, row := noise(Size(side, side, bitsPerTexel)), make([]vec.Vec4, side)
			for y := 0; b.Loop(); y++ {
				DecodeRow(row, data, side, side, y%side, bitsPerTexel)
			}
		})
	}
}
