package bc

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
	decode func([]vec.Vec4, []byte)
	size   int
	one    float32 // the code that stands for 1
	slack  float32 // in codes: how far llvmpipe's 8-bit interpolation is from the real-valued one
}

var formats = map[string]format{
	"bc1":   {with(DecodeBC1, Exact), 8, 255, 2},
	"bc1a":  {with(DecodeBC1A, Exact), 8, 255, 2},
	"bc2":   {with(DecodeBC2, Exact), 16, 255, 2},
	"bc3":   {with(DecodeBC3, Exact), 16, 255, 2},
	"bc4u":  {with(DecodeBC4, false), 8, 255, 2},
	"bc4s":  {with(DecodeBC4, true), 8, 127, 2},
	"bc5u":  {with(DecodeBC5, false), 16, 255, 2},
	"bc5s":  {with(DecodeBC5, true), 16, 127, 2},
	"bc6hu": {with(DecodeBC6H, false), 16, 1, 0},
	"bc6hs": {with(DecodeBC6H, true), 16, 1, 0},
	"bc7":   {DecodeBC7, 16, 255, 0},

	"bc1.nvidia":  {with(DecodeBC1, NVIDIA), 8, 255, 0},
	"bc1a.nvidia": {with(DecodeBC1A, NVIDIA), 8, 255, 0},
	"bc2.nvidia":  {with(DecodeBC2, NVIDIA), 16, 255, 0},
	"bc3.nvidia":  {with(DecodeBC3, NVIDIA), 16, 255, 0},
}

func with[T bool | Rounding](decode func([]vec.Vec4, []byte, T), option T) func([]vec.Vec4, []byte) {
	return func(dst []vec.Vec4, block []byte) { decode(dst, block, option) }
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
			if _, ok := formats[name+"."+driver]; ok {
				name += "." + driver
			}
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
			if got := texel.Scale(f.one).Array(); !slices.EqualFunc(got[:], c.want[x][:], within(f.slack)) {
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
	s3tc, bptc := []string{"bc1", "bc1a", "bc3"}, []string{"bc6hu", "bc6hs", "bc7"}
	t.Run("nvidia", func(t *testing.T) { replay(t, "nvidia", slices.Concat(s3tc, bptc), identical) })
	t.Run("llvmpipe S3TC", func(t *testing.T) { replay(t, "llvmpipe", s3tc, within(2./255)) })
	// llvmpipe multiplies by 1/255, which can be off in the last place.
	t.Run("llvmpipe BPTC", func(t *testing.T) { replay(t, "llvmpipe", bptc, within(1e-7)) })
}

// The drivers interpolate in 8 bits, so only the specification's fractions can pin these down.
func TestExactInterpolation(t *testing.T) {
	for _, c := range []struct {
		format, block string
		red           []float32
	}{
		{"bc1", "00e800a0e4000000", []float32{29. / 31, 20. / 31, 26. / 31, 23. / 31}},
		{"bc1", "00a000e8e4000000", []float32{20. / 31, 29. / 31, 24.5 / 31, 0}},
		{"bc4u", "ff0088c6fa000000", []float32{1, 0, 6. / 7, 5. / 7, 4. / 7, 3. / 7, 2. / 7, 1. / 7}},
		{"bc4s", "807f88c6fa000000", []float32{-1, 1, -0.6, -0.2, 0.2, 0.6, -1, 1}},
	} {
		got := formats[c.format].texels(testenv.Must(hex.DecodeString(c.block)))
		for i, want := range c.red {
			if got[i].X != want {
				t.Errorf("%s %s: red of index %d = %v, want %v", c.format, c.block, i, got[i].X, want)
			}
		}
	}
}

// FuzzBlock decodes the bytes in every format, then encodes them as float32 texels.
func FuzzBlock(f *testing.F) {
	for _, c := range mesaRows {
		f.Add(testenv.Must(hex.DecodeString(c.block)))
	}
	f.Add(testenv.Must(binary.Append(nil, binary.LittleEndian, picture(true)[0])))
	f.Fuzz(func(t *testing.T, data []byte) {
		var padded [16 * texels]byte
		copy(padded[:], data)
		for name, format := range formats {
			limit := float32(1)
			if strings.HasPrefix(name, "bc6h") {
				limit = inf
			}
			for _, texel := range format.texels(padded[:]) {
				if !(max(vec.Abs(texel.X), vec.Abs(texel.Y), vec.Abs(texel.Z)) <= limit && texel.W >= 0 && texel.W <= 1) {
					t.Fatalf("%s: %v is out of range", name, texel)
				}
			}
		}
		src := make([]vec.Vec4, texels)
		testenv.Must(binary.Decode(padded[:], binary.LittleEndian, src))
		checkPromises(t, src)
	})
}
