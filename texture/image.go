package texture

import (
	"errors"
	"fmt"

	"github.com/regress/regress/vec"
)

// Image is a rectangle of decoded texels, top row first. Alpha is straight, unless its Texture is Premultiplied.
type Image struct {
	Width, Height int
	Pix           []vec.Vec4 // texel (x, y) is Pix[y*Width+x]
}

// NewImage returns a transparent black image.
func NewImage(width, height int) *Image {
	return &Image{width, height, make([]vec.Vec4, width*height)}
}

// check says why an image cannot be read. The caller puts the image's name before the message.
func (m *Image) check() error {
	switch {
	case m == nil:
		return errors.New("is nil")
	case min(m.Width, m.Height) < 0 || len(m.Pix) < m.Width*m.Height:
		return fmt.Errorf("has %d texels, which cannot fill %d x %d", len(m.Pix), m.Width, m.Height)
	}
	return nil
}

// Row returns the texels of row y.
func (m *Image) Row(y int) []vec.Vec4 { return m.Pix[y*m.Width : (y+1)*m.Width] }

// At returns texel (x, y).
func (m *Image) At(x, y int) vec.Vec4 { return m.Pix[y*m.Width+x] }

// Map returns a new image of f applied to each texel.
func (m *Image) Map(f func(vec.Vec4) vec.Vec4) *Image {
	out := NewImage(m.Width, m.Height)
	for i, texel := range m.Pix {
		out.Pix[i] = f(texel)
	}
	return out
}

// Paint returns an image whose texel (x, y) is f(x, y).
func Paint(width, height int, f func(x, y int) vec.Vec4) *Image {
	m := NewImage(width, height)
	for y := range height {
		for x := range width {
			m.Pix[y*width+x] = f(x, y)
		}
	}
	return m
}
