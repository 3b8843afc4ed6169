package etc

import (
	"encoding/hex"
	"math"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/texture/internal/blocktest"
)

var formats = blocktest.Formats{
	"etc2rgb":   {Decode: DecodeRGB, Size: 8, One: 255, Slack: 0.001},
	"etc2rgba1": {Decode: DecodeRGBA1, Size: 8, One: 255, Slack: 0.001},
	"etc2rgba":  {Decode: DecodeRGBA, Size: 16, One: 255, Slack: 0.001},
	"r11u":      {Decode: blocktest.With(DecodeR11, false), Size: 8, One: 2047, Slack: 0.001},
	"r11s":      {Decode: blocktest.With(DecodeR11, true), Size: 8, One: 1023, Slack: 0.001, Lowest: -1},
	"rg11u":     {Decode: blocktest.With(DecodeRG11, false), Size: 16, One: 2047, Slack: 0.001},
	"rg11s":     {Decode: blocktest.With(DecodeRG11, true), Size: 16, One: 1023, Slack: 0.001, Lowest: -1},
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
	names := []string{"etc2rgb", "etc2rgba"}
	t.Run("nvidia", func(t *testing.T) { formats.Replay(t, "nvidia", names, blocktest.Identical) })
	// llvmpipe multiplies by 1/255, which can be off in the last place.
	t.Run("llvmpipe", func(t *testing.T) { formats.Replay(t, "llvmpipe", names, blocktest.Within(1e-7)) })
}

func FuzzDecode(f *testing.F) {
	for _, c := range mesaRows {
		f.Add(testenv.Must(hex.DecodeString(c.block)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var block [16]byte
		copy(block[:], data)
		for name, format := range formats {
			for _, texel := range format.Texels(block[:]) {
				for _, value := range texel.Array() {
					code := float32(math.Round(float64(value * format.One)))
					if value < format.Lowest || value > 1 || value != code/format.One {
						t.Fatalf("%s: %v is not made of the format's codes", name, texel)
					}
				}
			}
		}
	})
}
