package texture

import (
	"errors"
	"fmt"

	"github.com/regress/regress/texture/internal/basis"
	"github.com/regress/regress/texture/internal/etc"
	"github.com/regress/regress/vec"
)

// The layouts of Basis Universal. No GPU samples them: a loader transcodes them to a format that it does.
const (
	etc1s      Layout = "etc1s"  // ETC1 blocks, with BasisLZ undone
	etc1sAlpha Layout = "etc1sa" // pairs of them
	uastc      Layout = "uastc"
	uastcAlpha Layout = "uastca"
)

func init() {
	add := func(name Layout, bytes, channels int, decode func([]vec.Vec4, []byte)) {
		layouts[name] = blocks(4, 4, bytes, channels, Unorm8, sameEverywhere(decode))
	}
	add(etc1s, 8, 3, etc.DecodeRGB)
	add(etc1sAlpha, 16, 4, basis.DecodeETC1SAlpha)
	add(uastc, 16, 3, basis.DecodeUASTC)
	add(uastcAlpha, 16, 4, basis.DecodeUASTC)
}

// basisFormat reads the data format descriptor of a KTX2 file that has no VkFormat.
func basisFormat(descriptor []byte, supercompression uint32) (Format, error) {
	const (
		// Offsets in the descriptor.
		blockSizeAt = 10
		modelAt     = 12
		transferAt  = 14
		samplesAt   = 28
		sampleBytes = 16
		channelAt   = 3 // in a sample

		modelETC1S   = 163
		modelUASTC   = 166
		transferSRGB = 2
		channelsRGBA = 3
		channelsRRRG = 5
	)
	if len(descriptor) < samplesAt+sampleBytes {
		return Format{}, errors.New("it has no VkFormat, as in Basis Universal, but its format descriptor is missing")
	}
	format := Format{SRGB: descriptor[transferAt] == transferSRGB}
	switch model, lz := descriptor[modelAt], supercompression == supercompressionBasisLZ; {
	case model == modelETC1S && lz:
		format.Layout = etc1s
		// A second sample is the slice of alpha. The block's size leaves out the descriptor's first four bytes.
		if 4+int(le.Uint16(descriptor[blockSizeAt:])) >= samplesAt+2*sampleBytes {
			format.Layout = etc1sAlpha
		}
	case model == modelUASTC && !lz:
		format.Layout = uastc
		if channels := descriptor[samplesAt+channelAt] & 15; channels == channelsRGBA || channels == channelsRRRG {
			format.Layout = uastcAlpha
		}
	case model == modelETC1S || model == modelUASTC:
		return Format{}, fmt.Errorf(
			"supercompression scheme %d is wrong here: ETC1S needs BasisLZ, and UASTC forbids it", supercompression)
	default:
		return Format{}, fmt.Errorf("colour model %d is not supported "+
			"(of Basis Universal, ETC1S and UASTC 4 x 4 are); convert it with: basisu -unpack IN.ktx2", model)
	}
	return format, nil
}

// expandBasisLZ replaces the levels of an ETC1S texture with their blocks.
func (t *Texture) expandBasisLZ(global []byte) (err error) {
	levels := make([]basis.Level, len(t.Levels))
	for i, data := range t.Levels {
		width, height, depth := t.Size(i)
		levels[i] = basis.Level{Data: data, Width: width, Height: height, Layers: t.Layers, PerLayer: t.Faces * depth}
	}
	if err := t.checkExpansion(len(levels), len(global)+len(t.Levels[0])+1); err != nil {
		return err
	}
	t.Levels, err = basis.Expand(global, levels, t.Format.Layout == etc1sAlpha)
	if err != nil {
		return fmt.Errorf("BasisLZ: %w", err)
	}
	return nil
}
