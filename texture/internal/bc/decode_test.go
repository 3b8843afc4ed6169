package bc

import (
	"encoding/binary"
	"encoding/hex"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/texture/internal/blocktest"
	"github.com/regress/regress/vec"
)

// The slack is how far llvmpipe's 8-bit interpolation is from the real-valued one.
var formats = blocktest.Formats{
	"bc1":   {Decode: blocktest.With(DecodeBC1, Exact), Size: 8, One: 255, Slack: 2},
	"bc1a":  {Decode: blocktest.With(DecodeBC1A, Exact), Size: 8, One: 255, Slack: 2},
	"bc2":   {Decode: blocktest.With(DecodeBC2, Exact), Size: 16, One: 255, Slack: 2},
	"bc3":   {Decode: blocktest.With(DecodeBC3, Exact), Size: 16, One: 255, Slack: 2},
	"bc4u":  {Decode: blocktest.With(DecodeBC4, false), Size: 8, One: 255, Slack: 2},
	"bc4s":  {Decode: blocktest.With(DecodeBC4, true), Size: 8, One: 127, Slack: 2},
	"bc5u":  {Decode: blocktest.With(DecodeBC5, false), Size: 16, One: 255, Slack: 2},
	"bc5s":  {Decode: blocktest.With(DecodeBC5, true), Size: 16, One: 127, Slack: 2},
	"bc6hu": {Decode: blocktest.With(DecodeBC6H, false), Size: 16, One: 1},
	"bc6hs": {Decode: blocktest.With(DecodeBC6H, true), Size: 16, One: 1},
	"bc7":   {Decode: DecodeBC7, Size: 16, One: 255},

	"bc1.nvidia":  {Decode: blocktest.With(DecodeBC1, NVIDIA), Size: 8, One: 255},
	"bc1a.nvidia": {Decode: blocktest.With(DecodeBC1A, NVIDIA), Size: 8, One: 255},
	"bc2.nvidia":  {Decode: blocktest.With(DecodeBC2, NVIDIA), Size: 16, One: 255},
	"bc3.nvidia":  {Decode: blocktest.With(DecodeBC3, NVIDIA), Size: 16, One: 255},
}

func TestChosenBlocksMatchMesa(t *testing.T) {
	for _, c := range mesaRows {
		formats.CheckRow(t, c.format, c.reason, c.block, c.want)
	}
}

func TestRandomBlocksMatchMesa(t *testing.T) { formats.CheckRandomBlocks(t, mesaChecksums) }

func TestDecodersDoNotAllocate(t *testing.T) { formats.CheckNoAllocation(t) }

func BenchmarkDecode(b *testing.B) { formats.Benchmark(b) }

func TestCaptures(t *testing.T) {
	s3tc, bptc := []string{"bc1", "bc1a", "bc3"}, []string{"bc6hu", "bc6hs", "bc7"}
	t.Run("nvidia", func(t *testing.T) { formats.Replay(t, "nvidia", slices.Concat(s3tc, bptc), blocktest.Identical) })
	t.Run("llvmpipe S3TC", func(t *testing.T) { formats.Replay(t, "llvmpipe", s3tc, blocktest.Within(2./255)) })
	// llvmpipe multiplies by 1/255, which can be off in the last place.
	t.Run("llvmpipe BPTC", func(t *testing.T) { formats.Replay(t, "llvmpipe", bptc, blocktest.Within(1e-7)) })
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
		got := formats[c.format].Texels(testenv.Must(hex.DecodeString(c.block)))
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
			for _, texel := range format.Texels(padded[:]) {
				largest := max(vec.Abs(texel.X), vec.Abs(texel.Y), vec.Abs(texel.Z))
				if !(largest <= limit && texel.W >= 0 && texel.W <= 1) {
					t.Fatalf("%s: %v is out of range", name, texel)
				}
			}
		}
		src := make([]vec.Vec4, texels)
		testenv.Must(binary.Decode(padded[:], binary.LittleEndian, src))
		checkPromises(t, src)
	})
}
