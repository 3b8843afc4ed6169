package etc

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

type format struct {
	decode      func([]vec.Vec4, []byte)
	size        int
	lowest, one float32 // the least value, and the code that stands for 1
}

var formats = map[string]format{
	"etc2rgb":   {DecodeRGB, 8, 0, 255},
	"etc2rgba1": {DecodeRGBA1, 8, 0, 255},
	"etc2rgba":  {DecodeRGBA, 16, 0, 255},
	"r11u":      {withSign(DecodeR11, false), 8, 0, 2047},
	"r11s":      {withSign(DecodeR11, true), 8, -1, 1023},
	"rg11u":     {withSign(DecodeRG11, false), 16, 0, 2047},
	"rg11s":     {withSign(DecodeRG11, true), 16, -1, 1023},
}

func withSign(decode func([]vec.Vec4, []byte, bool), signed bool) func([]vec.Vec4, []byte) {
	return func(dst []vec.Vec4, block []byte) { decode(dst, block, signed) }
}

func (f format) texels(block []byte) []vec.Vec4 {
	dst := slices.Repeat([]vec.Vec4{{X: 9, Y: 9, Z: 9, W: 9}}, texels) // so that a channel left unwritten shows
	f.decode(dst, block[:f.size])
	return dst
}

func randomBlock(seed int) []byte {
	sum := sha256.Sum256([]byte(strconv.Itoa(seed)))
	return sum[:16]
}

// replay decodes the captured textures of the named formats, and checks each
// channel against a driver's.
func replay(t *testing.T, driver string, names []string, agree func(got, want float32) bool) {
	testenv.Captures(t, func(t *testing.T, dir string) {
		replayed := 0
		for _, c := range testenv.JSON[[]struct{ Name, Texture string }](filepath.Join(dir, "cases.json")) {
			name, _, _ := strings.Cut(c.Name, "_")
			if !slices.Contains(names, name) || strings.Contains(c.Name, "srgb") {
				continue
			}
			replayed++
			f, file := formats[name], testenv.Must(os.ReadFile(filepath.Join(dir, c.Texture)))
			width, height := int(binary.LittleEndian.Uint32(file[20:])), int(binary.LittleEndian.Uint32(file[24:]))
			level := file[binary.LittleEndian.Uint64(file[80:]):]
			rows := testenv.Table(filepath.Join(dir, c.Name+"."+driver+".csv"))
			for i := range width * height {
				x, y := i%width, i/width
				got := f.texels(level[(y/4*width/4+x/4)*f.size:])[y%4*4+x%4].Array()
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

func identical(a, b float32) bool { return math.Float32bits(a) == math.Float32bits(b) }

func within(tolerance float32) func(a, b float32) bool {
	return func(a, b float32) bool { return a == b || vec.Abs(a-b) <= tolerance }
}

func TestChosenBlocksMatchMesa(t *testing.T) {
	for _, c := range mesaRows {
		f := formats[c.format]
		for x, texel := range f.texels(testenv.Must(hex.DecodeString(c.block)))[:4] {
			if got := texel.Scale(f.one).Array(); !slices.EqualFunc(got[:], c.want[x][:], within(0.001)) {
				t.Errorf("%s, %s: texel %d = %v, want %v", c.format, c.reason, x, got, c.want[x])
			}
		}
	}
}

func TestRandomBlocksMatchMesa(t *testing.T) {
	for name, want := range mesaChecksums {
		sum := crc32.NewIEEE()
		for seed := range 4096 {
			testenv.Must(0, binary.Write(sum, binary.LittleEndian, formats[name].texels(randomBlock(seed))))
		}
		if got := sum.Sum32(); got != want {
			t.Errorf("%s: checksum = %#08x, want %#08x", name, got, want)
		}
	}
}

func TestDecodersDoNotAllocate(t *testing.T) {
	dst := make([]vec.Vec4, texels)
	for name, f := range formats {
		for seed := range 32 {
			block := randomBlock(seed)
			if n := testing.AllocsPerRun(4, func() { f.decode(dst, block) }); n != 0 {
				t.Fatalf("%s: block %x takes %v allocations", name, block, n)
			}
		}
	}
}

func BenchmarkDecode(b *testing.B) {
	dst, blocks := make([]vec.Vec4, texels), make([][]byte, 256)
	for seed := range blocks {
		blocks[seed] = randomBlock(seed)
	}
	for _, name := range slices.Sorted(maps.Keys(formats)) {
		b.Run(name, func(b *testing.B) {
			for i, f := 0, formats[name]; b.Loop(); i++ {
				f.decode(dst, blocks[i%len(blocks)])
			}
		})
	}
}

func TestCaptures(t *testing.T) {
	names := []string{"etc2rgb", "etc2rgba"}
	t.Run("nvidia", func(t *testing.T) { replay(t, "nvidia", names, identical) })
	// llvmpipe multiplies by 1/255, which can be off in the last place.
	t.Run("llvmpipe", func(t *testing.T) { replay(t, "llvmpipe", names, within(1e-7)) })
}

func FuzzDecode(f *testing.F) {
	for _, c := range mesaRows {
		f.Add(testenv.Must(hex.DecodeString(c.block)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var block [16]byte
		copy(block[:], data)
		for name, format := range formats {
			for _, texel := range format.texels(block[:]) {
				for _, value := range texel.Array() {
					code := float32(math.Round(float64(value * format.one)))
					if value < format.lowest || value > 1 || value != code/format.one {
						t.Fatalf("%s: %v is not made of the format's codes", name, texel)
					}
				}
			}
		}
	})
}
