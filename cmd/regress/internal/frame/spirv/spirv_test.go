package spirv

import (
	"encoding/binary"
	"math"
	"slices"
	"testing"

	"github.com/regress/regress/cmd/regress/internal/frame"
)

const fragment = 4

// module has an image and an array of samplers, which meet in a function that reads at a level.
func module(level float32) []byte {
	const main, helper, image, samplers, float, integer, one, lod = 1, 2, 3, 4, 5, 6, 7, 8
	const sampleExplicitLod, mainText, skyText = 88, 0x6e69616d, 0x796b73
	words := []uint32{magic, 0x10000, 0, 20, 0}
	for _, in := range [][]uint32{
		{opEntryPoint, fragment, main, mainText, 0}, {opName, image, skyText},
		{opDecorate, image, decorationSet, 1}, {opDecorate, image, decorationBinding, 2},
		{opDecorate, samplers, decorationBinding, 5}, {opTypeFloat, float, 32},
		{opConstant, integer, one, 1}, {opConstant, float, lod, math.Float32bits(level)},
		{opVariable, 0, image, uniformConstant}, {opVariable, 0, samplers, uniformConstant},
		{opFunction, 0, main}, {opAccessChain, 0, 10, samplers, one}, {opFunctionCall, 0, 11, helper, image, 10},
		{opFunction, 0, helper}, {opFunctionParameter, 0, 12}, {opFunctionParameter, 0, 13},
		{opLoad, 0, 14, 12}, {opLoad, 0, 15, 13}, {opSampledImage, 0, 16, 14, 15},
		{sampleExplicitLod, 0, 17, 16, 0, operandLOD, lod},
	} {
		in[0] |= uint32(len(in)) << 16
		words = append(words, in...)
	}
	code, _ := binary.Append(nil, binary.LittleEndian, words) // words have a fixed size
	return code
}

func TestAnImageMeetsItsSamplerInAFunction(t *testing.T) {
	for level, lookups := range map[float32]frame.Lookups{0: frame.AtBase, 3: frame.AtLevel} {
		want := []Read{{"sky", Place{Set: 1, Binding: 2}, Place{Binding: 5, Element: 1}, lookups}}
		if got := Parse(module(level))[Entry{fragment, "main"}]; got == nil || !slices.Equal(got.Reads, want) {
			t.Errorf("at level %v: %v", level, got)
		}
	}
	if code := module(0); Parse(code[:len(code)-4]) != nil {
		t.Error("a module that is cut off is taken")
	}
}

func FuzzParse(f *testing.F) {
	f.Add(module(3))
	f.Fuzz(func(t *testing.T, code []byte) {
		for _, shader := range Parse(code) {
			if len(shader.Reads) > maxReads || shader.Curves&frame.Seen == 0 {
				t.Error(shader)
			}
		}
	})
}
