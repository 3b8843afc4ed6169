package dxbc

import (
	"encoding/binary"
	"math"
	"slices"
	"testing"

	"github.com/regress/regress/cmd/regress/internal/frame"
)

func pixelShader() []byte {
	const r, v, vx, texture, sampler = 0x001000f2, 0x00101246, 0x0010100a, 0x00107e46, 0x00106000
	const literal, indexedConstant, rx = 0x00004001, 0x06208e46, 0x0010000a
	program := []uint32{
		0x50, 0,
		0x0300005a, sampler, 1, // dcl_sampler s1
		0x8c000048, 0x00000182, r, 0, v, 1, texture, 3, sampler, 1, vx, 1, // sample_l_indexable r0, v1, t3, s1, v1.x
		0x0b000048, r, 1, v, 1, texture, 4, sampler, 0, literal, 0, // sample_l r1, v1, t4, s0, l(0)
		0x0700002d, r, 2, v, 1, texture, 5, // ld r2, v1, t5
		0x0a000038, r, 0, indexedConstant, 0, 7, rx, 2, literal, math.Float32bits(1 / 2.4), // mul by cb0[r2.x + 7]
	}
	program[1] = uint32(len(program))
	// It has one binding, of t3, whose name follows it.
	reflection := []uint32{0, 0, 1, 16, 48, 2, 5, 9, 0, 3, 1, 0, 0x796b73}
	const dxbc, rdef, shex, firstPart = 0x43425844, 0x46454452, 0x58454853, 40
	size := func(part []uint32) uint32 { return uint32(4 * len(part)) }
	words := slices.Concat([]uint32{dxbc, 0, 0, 0, 0, 1, 0, 2, firstPart, firstPart + 8 + size(reflection)},
		[]uint32{rdef, size(reflection)}, reflection, []uint32{shex, size(program)}, program)
	code, _ := binary.Append(nil, binary.LittleEndian, words) // words have a fixed size
	return code
}

func TestReadsAndCurves(t *testing.T) {
	code := pixelShader()
	want := []Read{{"sky", 3, 1, frame.AtLevel}, {"", 4, 0, frame.AtBase}, {"", 5, NoSampler, frame.Fetched}}
	if got := Parse(code); got == nil || !slices.Equal(got.Reads, want) || got.Curves != frame.Seen|frame.Encodes {
		t.Error(got)
	}
	if Parse(code[:len(code)-4]) != nil {
		t.Error("a shader that is cut off is taken")
	}
}

func FuzzParse(f *testing.F) {
	f.Add(pixelShader())
	f.Fuzz(func(t *testing.T, code []byte) {
		outside := func(r Read) bool { return r.Texture < 0 || r.Texture >= 128 }
		if shader := Parse(code); shader != nil && slices.ContainsFunc(shader.Reads, outside) {
			t.Error(shader.Reads)
		}
	})
}
