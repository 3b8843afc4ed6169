package page

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"image"
	"image/color"
	"image/jpeg"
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
	light := &bitmap{s.Width, s.Height, 4, 4, make([]byte, 0, 16*s.Width*s.Height), b}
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
// would premultiply, colour-manage and cut to 8 bits. unpack, in assets/picture.js, reads it.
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

// preview returns a JPEG of at most side pixels each way. Colour is averaged, over
// grey; a single channel keeps its maximum, so that a small error stays in sight.
func (b *bitmap) preview(side int) []byte {
	b = b.codes()
	step := (max(b.Width, b.Height) + side - 1) / side
	small := image.NewRGBA(image.Rect(0, 0, (b.Width+step-1)/step, (b.Height+step-1)/step))
	for y := range small.Rect.Dy() {
		for x := range small.Rect.Dx() {
			block := image.Rect(x*step, y*step, (x+1)*step, (y+1)*step).Intersect(b.bounds())
			if b.Channels == 1 {
				small.SetRGBA(x, y, b.peak(block))
			} else {
				small.SetRGBA(x, y, b.mean(block))
			}
		}
	}
	var data bytes.Buffer
	jpeg.Encode(&data, small, &jpeg.Options{Quality: 70})
	return data.Bytes()
}

func (b *bitmap) peak(block image.Rectangle) color.RGBA {
	var most byte
	for y := block.Min.Y; y < block.Max.Y; y++ {
		for _, value := range b.row(y, block.Min.X, block.Max.X) {
			most = max(most, value)
		}
	}
	return color.RGBA{most, most, most, 255}
}

func (b *bitmap) mean(block image.Rectangle) color.RGBA {
	var red, green, blue int
	for y := block.Min.Y; y < block.Max.Y; y++ {
		for row := b.row(y, block.Min.X, block.Max.X); len(row) > 0; row = row[4*b.Depth:] {
			alpha := int(row[3*b.Depth])
			grey := 128 * (255 - alpha)
			red, green, blue = red+int(row[0])*alpha+grey, green+int(row[b.Depth])*alpha+grey, blue+int(row[2*b.Depth])*alpha+grey
		}
	}
	total := 255 * block.Dx() * block.Dy()
	return color.RGBA{uint8(red / total), uint8(green / total), uint8(blue / total), 255}
}
