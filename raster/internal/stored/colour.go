package stored

import (
	"image"
	"slices"
	"sync"

	"github.com/regress/regress/internal/lane"
	"github.com/regress/regress/internal/quantize"
	"github.com/regress/regress/raster/internal/scan"
	"github.com/regress/regress/span"
	"github.com/regress/regress/texture"
)

// Colours are a tile of a colour attachment, in the bytes of its format.
type Colours struct {
	scratch [2]span.Float
	encoded [4 * span.Width]byte
	samples [scan.MaxSamples][]byte
	codec   texture.Codec

	kind      kind
	srgb      bool
	red, blue int // their places in fourBytes
}

// A kind is a family of formats. Those that most targets have do not go through the codec.
type kind uint8

const (
	anyFormat kind = iota
	fourBytes
	fourHalves
	fourWords
)

var kinds = map[texture.Layout]kind{
	texture.RGBA8: fourBytes, "bgra8": fourBytes, texture.RGBA16F: fourHalves,
	texture.RGBA32F: fourWords, "rgba32ui": fourWords, "rgba32i": fourWords,
}

var (
	srgbCodes = sync.OnceValue(func() *quantize.Table { return quantize.New(texture.SRGB.Threshold) })

	unormValues = valuesOf(texture.NoCurve)
	srgbValues  = valuesOf(texture.SRGB)
)

func valuesOf(curve texture.Curve) func() *[256]float32 {
	return sync.OnceValue(func() *[256]float32 {
		var values [256]float32
		for code := range values {
			values[code] = curve.Decode(float32(code) / 255)
		}
		return &values
	})
}

// Reset makes room for a format.
func (c *Colours) Reset(format texture.Format, codec texture.Codec, samples int) {
	c.codec, c.kind, c.srgb = codec, kinds[format.Layout], format.SRGB
	c.red, c.blue = 0, 2
	if format.Packing != texture.Unpacked || format.SRGB && c.kind != fourBytes {
		c.kind = anyFormat
	}
	if format.Layout == "bgra8" {
		c.red, c.blue = 2, 0
	}
	size := codec.Size * len(scan.Codes{})
	for s := range samples {
		c.samples[s] = slices.Grow(c.samples[s][:0], size)[:size]
	}
}

// Fill sets a sample of every pixel.
func (c *Colours) Fill(sample int, texel [4]uint32) {
	clear(c.samples[sample][:c.codec.Size])
	c.codec.Write(c.samples[sample], texel)
	repeat(c.samples[sample], c.codec.Size)
}

// Load copies a sample from an area of its surface.
func (c *Colours) Load(sample int, s *texture.Surface, area image.Rectangle) {
	for y := range area.Dy() {
		copy(c.samples[sample][y*tileSize*c.codec.Size:], row(s, c.codec.Size, area, y))
	}
}

// Save is the reverse of Load.
func (c *Colours) Save(sample int, s *texture.Surface, area image.Rectangle) {
	for y := range area.Dy() {
		copy(row(s, c.codec.Size, area, y), c.samples[sample][y*tileSize*c.codec.Size:])
	}
}

func (c *Colours) codes(sample uint8) *scan.Codes {
	return (*scan.Codes)(lane.Pixels(c.samples[sample]))
}

// Read sets the lanes that cover a sample to what it holds, and the others to anything.
func (c *Colours) Read(dst *span.Vec4, b *scan.Batch, sample uint8) {
	if c.kind == fourBytes {
		c.readBytes(dst, b, sample)
		return
	}
	lanes := [4][]int32{}
	for channel := range lanes {
		lanes[channel] = dst[channel].AsInt().Resize(b.Lanes)
	}
	for i, p := range b.Pixels[:b.Lanes] {
		if b.Masks[i]>>sample&1 == 0 {
			continue
		}
		for channel, bits := range c.codec.Read(c.samples[sample][int(p)*c.codec.Size:]) {
			lanes[channel][i] = int32(bits)
		}
	}
}

func (c *Colours) readBytes(dst *span.Vec4, b *scan.Batch, sample uint8) {
	n, codes := b.Lanes, c.codes(sample)
	alphas, colours := unormValues(), unormValues()
	if c.srgb {
		colours = srgbValues()
	}
	first, second, third, alpha := dst[c.red].Resize(n), dst[1].Resize(n), dst[c.blue].Resize(n), dst[3].Resize(n)
	for i, p := range b.Pixels[:n] {
		texel := &codes[p%tilePixels]
		first[i], second[i], third[i] = colours[texel[0]], colours[texel[1]], colours[texel[2]]
		alpha[i] = alphas[texel[3]]
	}
}

// Write stores the lanes that cover a sample, in order.
func (c *Colours) Write(b *scan.Batch, src *span.Vec4, sample uint8) {
	switch c.kind {
	case fourBytes:
		c.encode(b, src)
		b.StoreCodes(c.codes(sample), &c.encoded, sample)
	case fourHalves:
		packHalves(c.scratch[0].AsInt().Resize(b.Lanes), &src[0], &src[1])
		packHalves(c.scratch[1].AsInt().Resize(b.Lanes), &src[2], &src[3])
		c.writeWords(b, c.scratch[:], sample)
	case fourWords:
		c.writeWords(b, src[:], sample)
	default:
		c.writeAny(b, src, sample)
	}
}

// writeWords takes a span for each word of a texel.
func (c *Colours) writeWords(b *scan.Batch, words []span.Float, sample uint8) {
	size, masks := 4*len(words), b.Masks[:b.Lanes]
	for w := range words {
		dst := c.samples[sample][4*w:]
		for i, word := range words[w].AsInt().Values(len(masks)) {
			if masks[i]>>sample&1 != 0 {
				le.PutUint32(dst[int(b.Pixels[i])*size:], uint32(word))
			}
		}
	}
}

func (c *Colours) writeAny(b *scan.Batch, src *span.Vec4, sample uint8) {
	red, green, blue, alpha := src[0].AsInt(), src[1].AsInt(), src[2].AsInt(), src[3].AsInt()
	for i, p := range b.Pixels[:b.Lanes] {
		if b.Masks[i]>>sample&1 != 0 {
			texel := [4]uint32{uint32(red.At(i)), uint32(green.At(i)), uint32(blue.At(i)), uint32(alpha.At(i))}
			c.codec.Write(c.samples[sample][int(p)*c.codec.Size:], texel)
		}
	}
}

func (c *Colours) encode(b *scan.Batch, src *span.Vec4) {
	if !c.srgb {
		pack(lane.Pixels(c.encoded[:])[:b.Lanes], &src[c.red], &src[1], &src[c.blue], &src[3])
		return
	}
	channels := b.Channels(src)
	alpha := Round(&c.scratch[0], &src[3], 255).Values(len(channels[3])) // since the table rounds alpha less exactly
	srgbCodes().Pack(c.encoded[:], channels[c.red], channels[1], channels[c.blue], alpha)
}
