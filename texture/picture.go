package texture

import (
	"encoding/binary"
	"image"
	"image/color"
	"image/draw"
	"sync"

	"github.com/regress/regress/internal/sound"
)

// FromImage returns a picture as an sRGB texture with straight alpha: RGBA16 if
// the image has 16 bits, and RGBA8 otherwise. It may share the image's pixels.
// A picture that carries its texture, from Texture.Picture, gives that back.
// One that cannot be read, being nil or lacking its palette, gives nil, for which Check and Save give an error.
func FromImage(img image.Image) *Texture {
	if sound.Picture("it", img) != nil {
		return nil
	}
	if p, ok := img.(interface{ Texture() *Texture }); ok {
		return p.Texture()
	}
	bounds := img.Bounds()
	t := flat(Format{Layout: RGBA8, SRGB: true}, bounds.Dx(), bounds.Dy())
	var data []byte
	switch m := img.(type) {
	case *image.NRGBA:
		data = tightRows(m.Pix, m.Stride, t)
	case *image.RGBA:
		if m.Opaque() {
			data = tightRows(m.Pix, m.Stride, t)
		}
	case *image.YCbCr, *image.Gray: // opaque, so the library's fast conversion loses nothing
		opaque := image.NewRGBA(bounds)
		draw.Draw(opaque, bounds, img, bounds.Min, draw.Src)
		data = opaque.Pix
	case *image.NRGBA64, *image.RGBA64, *image.Gray16:
		t.Format.Layout = RGBA16
	}
	if data == nil {
		data = make([]byte, 0, t.levelBytes(0))
		for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
			for x := bounds.Min.X; x < bounds.Max.X; x++ {
				data = appendPixel(data, t.Format.Layout, img.At(x, y))
			}
		}
	}
	t.Levels = [][]byte{data}
	return t
}

func tightRows(pix []byte, stride int, t *Texture) []byte {
	if stride == 4*t.Width {
		return pix[:t.levelBytes(0)]
	}
	data := make([]byte, 0, t.levelBytes(0))
	for y := range t.Height {
		data = append(data, pix[y*stride:][:4*t.Width]...)
	}
	return data
}

func appendPixel(data []byte, layout Layout, pixel color.Color) []byte {
	if layout == RGBA8 {
		c := color.NRGBAModel.Convert(pixel).(color.NRGBA)
		return append(data, c.R, c.G, c.B, c.A)
	}
	c := color.NRGBA64Model.Convert(pixel).(color.NRGBA64)
	return le.AppendUint64(data, uint64(c.R)|uint64(c.G)<<16|uint64(c.B)<<32|uint64(c.A)<<48)
}

// Picture returns the surface as an *image.NRGBA, or an *image.NRGBA64 if it
// has 16-bit codes. Codes are kept as they are; floats and packed light are clamped and sRGB-encoded.
func (s Surface) Picture() image.Image {
	bounds := image.Rect(0, 0, s.Width, s.Height)
	if s.Format.Layout == RGBA8 && s.Format.Packing == Unpacked {
		return &image.NRGBA{Pix: s.Data, Stride: 4 * s.Width, Rect: bounds}
	}
	curve, rules := NoCurve, AsStored
	if s.Format.Precision().exceedsCodes() || s.Format.Packing != Unpacked {
		curve, rules = SRGB, Rules{}
	}
	if s.Format.Precision() == Unorm16 {
		img := image.NewNRGBA64(bounds)
		for y, row := range s.Rows(AsStored) {
			for x, texel := range row {
				for c, value := range texel.Array() {
					binary.BigEndian.PutUint16(img.Pix[y*img.Stride+8*x+2*c:], uint16(toUnorm(value, 65535)))
				}
			}
		}
		return img
	}
	img := image.NewNRGBA(bounds)
	for y, row := range s.Rows(rules) {
		for x, texel := range row {
			for c, value := range curve.EncodeColor(texel).Array() {
				img.Pix[y*img.Stride+4*x+c] = uint8(toUnorm(value, 255))
			}
		}
	}
	return img
}

// Picture returns the Picture of the first surface, with straight alpha. If that leaves out floats,
// a colour profile, premultiplied colour, other surfaces or t.Unread, it is wrapped in a type that
// carries t, which FromImage and its method Texture() *Texture give back. A nil texture gives nil.
func (t *Texture) Picture() image.Image {
	if t == nil {
		return nil
	}
	isPartial := t.Surfaces(0) > 1 || len(t.Levels) > 1 || len(t.Unread) > 0
	if !isPartial && !t.Format.HighRange() && t.Profile == "" && !t.Premultiplied {
		return t.straightPicture()
	}
	c := &carrier{source: t}
	if !t.Format.HighRange() {
		c.codes()
	}
	return c
}

// firstSurface returns a texture of only the first surface of level 0.
func (t *Texture) firstSurface() *Texture {
	first := *t
	first.Depth, first.Faces, first.Layers = 1, 1, 1
	first.Levels = [][]byte{t.Surface(0, 0).Data}
	return &first
}

func (t *Texture) straightPicture() image.Image {
	return t.firstSurface().WithAlpha(false).Surface(0, 0).Picture()
}

// A carrier is a picture that keeps its texture. It makes codes of floats only when they are asked for,
// since a comparison reads the texture itself.
type carrier struct {
	source *Texture
	once   sync.Once
	made   image.RGBA64Image
}

func (c *carrier) codes() image.RGBA64Image {
	c.once.Do(func() { c.made = c.source.straightPicture().(image.RGBA64Image) })
	return c.made
}

func (c *carrier) Texture() *Texture              { return c.source }
func (c *carrier) Bounds() image.Rectangle        { return image.Rect(0, 0, c.source.Width, c.source.Height) }
func (c *carrier) ColorModel() color.Model        { return c.codes().ColorModel() }
func (c *carrier) At(x, y int) color.Color        { return c.codes().At(x, y) }
func (c *carrier) RGBA64At(x, y int) color.RGBA64 { return c.codes().RGBA64At(x, y) }

// HighRange reports whether the format holds values below 0 or above 1.
func (f Format) HighRange() bool {
	p := f.Precision()
	return p != Unorm8 && p != Unorm16 || f.Packing != Unpacked
}
