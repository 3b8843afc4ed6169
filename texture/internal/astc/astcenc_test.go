package astc

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/x448/float16"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/vec"
)

type footprint struct{ width, height int }

var footprints = []footprint{
	{4, 4}, {5, 4}, {5, 5}, {6, 5}, {6, 6}, {8, 5}, {8, 6},
	{8, 8}, {10, 5}, {10, 6}, {10, 8}, {10, 10}, {12, 10}, {12, 12},
}

func (f footprint) String() string { return fmt.Sprintf("%dx%d", f.width, f.height) }

// profileLetters end astcenc's -c and -d options.
var profileLetters = [...]string{LDR: "l", SRGB: "s", HDR: "H"}

func TestAgainstAstcenc(t *testing.T) {
	testenv.Tools(t, "astcenc")
	for _, f := range footprints {
		t.Run(f.String(), func(t *testing.T) {
			t.Parallel()
			blocks := slices.Concat(randomBlocks(f), encodedPicture(t, f, SRGB), encodedPicture(t, f, HDR))
			for _, p := range []Profile{LDR, SRGB, HDR} {
				compare(t, blocks, f, p, astcencDecode(t, blocks, f, p))
			}
		})
	}
}

func compare(t *testing.T, blocks []byte, f footprint, p Profile, want []vec.Vec4) {
	// For LDR, astcenc rounds a float16 where decode_unorm8 keeps the top 8 bits.
	tolerance := [...]float64{LDR: 1.001 / 255, SRGB: 0, HDR: 0}[p]
	got := make([]vec.Vec4, f.width*f.height)
	for block := range slices.Chunk(blocks, 16) {
		Decode(got, block, f.width, f.height, p)
		for i := range got {
			if !near(got[i], want[i], tolerance) {
				t.Fatalf("block %x, texel %d: got %v, astcenc -d%s gives %v",
					block, i, got[i], profileLetters[p], want[i])
			}
		}
		want = want[len(got):]
	}
}

func near(a, b vec.Vec4, tolerance float64) bool {
	within := func(a, b float32) bool {
		x, y := float64(a), float64(b)
		return x == y || math.Abs(x-y) <= tolerance || math.IsNaN(x) && math.IsNaN(y)
	}
	return within(a.X, b.X) && within(a.Y, b.Y) && within(a.Z, b.Z) && within(a.W, b.W)
}

// randomBlocks returns noise under every block mode, most of it illegal, then
// legal blocks, then void extents.
func randomBlocks(f footprint) (blocks []byte) {
	random := rand.New(rand.NewPCG(uint64(f.width), uint64(f.height)))
	add := func(low, high uint64) {
		blocks = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(blocks, low), high)
	}
	for mode := range uint64(1 << 11) {
		add(random.Uint64()<<11|mode, random.Uint64())
	}
	for legal := 0; legal < 1500; {
		b := bitString{random.Uint64(), random.Uint64()}
		if _, ok := parseLayout(b, f.width, f.height); ok {
			add(b.low, b.high)
			legal++
		}
	}
	for i := range uint64(128) {
		extent := random.Uint64()
		if i&2 == 0 {
			extent = math.MaxUint64
		}
		add(extent<<12|0xDFC|i&1<<9, random.Uint64()>>(i/4))
	}
	return blocks
}

const (
	astcHeaderSize = 16
	ktxHeaderSize  = 64
	glHalfFloat    = 0x140B
	glRGBA         = 0x1908
	glRGBA16F      = 0x881A
)

// encodedPicture returns astcenc's blocks for ramps, edges and noise beside a flat area.
func encodedPicture(t *testing.T, f footprint, p Profile) []byte {
	const side = 36
	file := testenv.Must(binary.Append([]byte("\xABKTX 11\xBB\r\n\x1A\n"), binary.LittleEndian,
		[]uint32{0x04030201, glHalfFloat, 2, glRGBA, glRGBA16F, glRGBA, side, side, 0, 0, 1, 1, 0, 8 * side * side}))
	random := rand.New(rand.NewPCG(1, 2))
	for i := range side * side {
		x, y := max(i%side, maxSide), i/side
		texel := vec.V4(float32(x)/side, float32(y)/side, float32((x+y)/7%2), 1-random.Float32()*float32(y/18)/4)
		if x == maxSide {
			texel = vec.V4(0.2, 0.4, 0.6, 1)
		}
		if p == HDR {
			texel = texel.Scale(float32(x * x))
		}
		for _, value := range texel.Array() {
			file = binary.LittleEndian.AppendUint16(file, float16.Fromfloat32(value).Bits())
		}
	}
	return astcenc(t, "-c"+profileLetters[p], file, "in.ktx", "out.astc", f.String(), "-fast")[astcHeaderSize:]
}

// astcencDecode decodes the blocks as one column, so that each one's texels are adjacent.
func astcencDecode(t *testing.T, blocks []byte, f footprint, p Profile) []vec.Vec4 {
	rows := len(blocks) / 16 * f.height
	header := [astcHeaderSize]byte{
		0x13, 0xAB, 0xA1, 0x5C, byte(f.width), byte(f.height), 1,
		byte(f.width), 0, 0, byte(rows), byte(rows >> 8), byte(rows >> 16), 1, 0, 0,
	}
	file := astcenc(t, "-d"+profileLetters[p], append(header[:], blocks...), "in.astc", "out.ktx")
	keysSize := binary.LittleEndian.Uint32(file[ktxHeaderSize-4:])
	data := file[ktxHeaderSize+keysSize+4:]
	value := func(i int) float32 {
		if p == HDR {
			return float16.Frombits(binary.LittleEndian.Uint16(data[2*i:])).Float32()
		}
		return float32(data[i]) / 255
	}
	texels := make([]vec.Vec4, rows*f.width)
	for i := range texels {
		texels[i] = vec.V4(value(4*i), value(4*i+1), value(4*i+2), value(4*i+3))
	}
	return texels
}

func astcenc(t *testing.T, operation string, input []byte, inName, outName string, options ...string) []byte {
	in := testenv.File(t, inName, string(input))
	out := filepath.Join(filepath.Dir(in), outName)
	command := exec.Command("astcenc", slices.Concat([]string{operation, in, out}, options, []string{"-j", "1"})...)
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v: %v\n%s", command, err, output)
	}
	return testenv.Must(os.ReadFile(out))
}
