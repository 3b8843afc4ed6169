package page

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"image"
	"math"

	"github.com/klauspost/compress/zlib"

	"github.com/regress/regress/texture"
)

// A bitmap is a picture's own values, top row first: RGBA with straight alpha, or one channel.
type bitmap struct {
	Width    int `json:"width"`
	Height   int `json:"height"`
	Channels int `json:"channels"`
	Depth    int `json:"depth"` // big-endian bytes in a channel: 1 or 2 for a code, and 4 for linear light as a float
	pix      []byte
	shown    *bitmap // the codes that stand for floats
}

func newBitmap(t *texture.Texture) *bitmap {
	s := t.Surface(0, 0)
	b := &bitmap{Width: s.Width, Height: s.Height, Channels: 4}
	switch m := s.Picture().(type) {
	case *image.NRGBA:
		b.Depth, b.pix = 1, m.Pix
	case *image.NRGBA64:
		b.Depth, b.pix = 2, m.Pix
	}
	if !s.Format.HighRange() {
		return b
	}
	light := &bitmap{Width: s.Width, Height: s.Height, Channels: 4, Depth: 4, shown: b}
	light.pix = make([]byte, 0, 16*s.Width*s.Height)
	for _, row := range s.Rows(texture.Rules{}) {
		for _, texel := range row {
			for _, value := range texel.Array() {
				light.pix = binary.BigEndian.AppendUint32(light.pix, math.Float32bits(value))
			}
		}
	}
	return light
}

func (b *bitmap) bounds() image.Rectangle { return image.Rect(0, 0, b.Width, b.Height) }

// codes returns b, or what stands for it if it holds floats.
func (b *bitmap) codes() *bitmap { return cmp.Or(b.shown, b) }

func (b *bitmap) row(y, from, to int) []byte {
	size := b.Channels * b.Depth
	return b.pix[size*(y*b.Width+from) : size*(y*b.Width+to)]
}

// A patch is the exact values of part of a bitmap. It is not a PNG, which a browser
// would premultiply, colour-manage and cut to 8 bits. unpack, in assets/exhibit.js, reads it.
type patch struct {
	X        int  `json:"x"`
	Y        int  `json:"y"`
	Width    int  `json:"width"`
	Height   int  `json:"height"`
	Relative bool `json:"relative"` // each byte has had the actual picture's taken from it
	// Data is zlib. Each row is split by the bytes of a pixel, and each byte has had its left neighbour taken from it.
	Data []byte `json:"data"`
}

// pack returns the part of b in area, relative to base if that has the same shape.
func (b *bitmap) pack(area image.Rectangle, base *bitmap) *patch {
	area = area.Intersect(b.bounds())
	p := &patch{X: area.Min.X, Y: area.Min.Y, Width: area.Dx(), Height: area.Dy()}
	p.Relative = base != nil && base.bounds() == b.bounds() && base.Channels == b.Channels && base.Depth == b.Depth
	var data bytes.Buffer
	deflate, size := zlib.NewWriter(&data), b.Channels*b.Depth
	out, under := make([]byte, size*p.Width), make([]byte, size*p.Width)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		row := b.row(y, area.Min.X, area.Max.X)
		if p.Relative {
			under = base.row(y, area.Min.X, area.Max.X)
		}
		for k := range size {
			var left byte
			for x := range p.Width {
				value := row[x*size+k] - under[x*size+k]
				out[k*p.Width+x], left = value-left, value
			}
		}
		deflate.Write(out) // to memory, which cannot fail
	}
	deflate.Close()
	p.Data = data.Bytes()
	return p
}
