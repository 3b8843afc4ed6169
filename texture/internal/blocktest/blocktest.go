// Package blocktest checks decoders of 4 x 4 blocks against drivers.
package blocktest

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"hash/crc32"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/vec"
)

const texels = 16

// A Format is a decoder and the size of its blocks.
type Format struct {
	Decode func([]vec.Vec4, []byte)
	Size   int
	One    float32 // the code that stands for 1
	Slack  float32 // in codes: how far CheckRow lets a value stray
	Lowest float32 // the least value, where a test checks it
}

// Formats are named as the captures are. NAME.DRIVER stands for NAME on that driver.
type Formats map[string]Format

// With fixes a decoder's option.
func With[T any](decode func([]vec.Vec4, []byte, T), option T) func([]vec.Vec4, []byte) {
	return func(dst []vec.Vec4, block []byte) { decode(dst, block, option) }
}

// Texels decodes one block.
func (f Format) Texels(block []byte) []vec.Vec4 {
	dst := slices.Repeat([]vec.Vec4{{X: 9, Y: 9, Z: 9, W: 9}}, texels) // so that a channel left unwritten shows
	f.Decode(dst, block[:f.Size])
	return dst
}

// RandomBlock returns 16 bytes that depend on the seed alone.
func RandomBlock(seed int) []byte {
	sum := sha256.Sum256([]byte(strconv.Itoa(seed)))
	return sum[:16]
}

// Identical reports whether two values have the same bits.
func Identical(a, b float32) bool { return math.Float32bits(a) == math.Float32bits(b) }

// Within returns a looser test than Identical.
func Within(tolerance float32) func(a, b float32) bool {
	return func(a, b float32) bool { return a == b || vec.Abs(a-b) <= tolerance }
}

// Replay decodes the captured textures of the named formats, and checks each
// channel against a driver's.
func (formats Formats) Replay(t *testing.T, driver string, names []string, agree func(got, want float32) bool) {
	testenv.Captures(t, func(t *testing.T, dir string) {
		replayed := 0
		for _, c := range testenv.JSON[[]struct{ Name, Texture string }](filepath.Join(dir, "cases.json")) {
			name, _, _ := strings.Cut(c.Name, "_")
			if !slices.Contains(names, name) || strings.Contains(c.Name, "srgb") {
				continue
			}
			replayed++
			if _, ok := formats[name+"."+driver]; ok {
				name += "." + driver
			}
			f, file := formats[name], testenv.Must(os.ReadFile(filepath.Join(dir, c.Texture)))
			width, height := int(binary.LittleEndian.Uint32(file[20:])), int(binary.LittleEndian.Uint32(file[24:]))
			level := file[binary.LittleEndian.Uint64(file[80:]):]
			rows := testenv.Table(filepath.Join(dir, c.Name+"."+driver+".csv"))
			for i := range width * height {
				x, y := i%width, i/width
				got := f.Texels(level[(y/4*width/4+x/4)*f.Size:])[y%4*4+x%4].Array()
				if !slices.EqualFunc(got[:], rows[i], agree) {
					t.Fatalf("%s: texel (%d, %d) = %v, want %v", c.Name, x, y, got, rows[i])
				}
			}
		}
		if replayed == 0 {
			t.Fatalf("no captures of %v", names)
		}
	})
}

// CheckRow checks the top row of a block that is given in hexadecimal. The wanted values are in codes.
func (formats Formats) CheckRow(t *testing.T, name, reason, block string, want [4][4]float32) {
	f := formats[name]
	for x, texel := range f.Texels(testenv.Must(hex.DecodeString(block)))[:4] {
		if got := texel.Scale(f.One).Array(); !slices.EqualFunc(got[:], want[x][:], Within(f.Slack)) {
			t.Errorf("%s, %s: texel %d = %v, want %v", name, reason, x, got, want[x])
		}
	}
}

// CheckRandomBlocks checks the CRC-32 of the texels of RandomBlock 0 to 4095.
func (formats Formats) CheckRandomBlocks(t *testing.T, checksums map[string]uint32) {
	for name, want := range checksums {
		sum := crc32.NewIEEE()
		for seed := range 4096 {
			testenv.Must(0, binary.Write(sum, binary.LittleEndian, formats[name].Texels(RandomBlock(seed))))
		}
		if got := sum.Sum32(); got != want {
			t.Errorf("%s: checksum = %#08x, want %#08x", name, got, want)
		}
	}
}

// CheckNoAllocation fails if a decoder allocates.
func (formats Formats) CheckNoAllocation(t *testing.T) {
	dst := make([]vec.Vec4, texels)
	for name, f := range formats {
		for seed := range 32 {
			block := RandomBlock(seed)
			if n := testing.AllocsPerRun(4, func() { f.Decode(dst, block) }); n != 0 {
				t.Fatalf("%s: block %x takes %v allocations", name, block, n)
			}
		}
	}
}

// Benchmark times each decoder on random blocks.
func (formats Formats) Benchmark(b *testing.B) {
	dst, blocks := make([]vec.Vec4, texels), make([][]byte, 256)
	for seed := range blocks {
		blocks[seed] = RandomBlock(seed)
	}
	for _, name := range slices.Sorted(maps.Keys(formats)) {
		b.Run(name, func(b *testing.B) {
			for i, f := 0, formats[name]; b.Loop(); i++ {
				f.Decode(dst, blocks[i%len(blocks)])
			}
		})
	}
}
