package texture

import (
	"encoding/binary"
	"image"
	"image/color"
	"image/draw"
)

// FromImage returns a picture as an sRGB texture with straight alpha: RGBA16 if
// the image has 16 bits, and RGBA8 otherwise. It may share the image's pixels.
// A picture that carries its texture, from Texture.Picture, gives that back.
func FromImage(img image.Image) *Texture {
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
	if s.Format.Precision() >= Half || s.Format.Packing != Unpacked {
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

// Picture returns the Picture of the first surface. If that leaves out floats, a
// colour profile, other surfaces or t.Unread, it is wrapped in a type that carries t,
// which FromImage and its method Texture() *Texture give back.
func (t *Texture) Picture() image.Image {
	img := t.Surface(0, 0).Picture()
	if t.Format.HighRange() || t.Profile != "" || t.Surfaces(0) > 1 || len(t.Levels) > 1 || len(t.Unread) > 0 {
		return carrier{img.(image.RGBA64Image), t}
	}
	return img
}

type carrier struct {
	image.RGBA64Image
	source *Texture
}

func (c carrier) Texture() *Texture { return c.source }

// HighRange reports whether the format holds values below 0 or above 1.
func (f Format) HighRange() bool { return f.Precision() >= Snorm || f.Packing != Unpacked }
