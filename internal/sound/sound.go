// Package sound checks a picture that a program made, before anything reads its pixels.
package sound

import (
	"errors"
	"fmt"
	"image"
	"reflect"
	"slices"
)

// Picture returns why a picture's pixels cannot be read, if they cannot. The message starts with what it is called.
func Picture(called string, img image.Image) error {
	if err := check(img); err != nil {
		return fmt.Errorf("%s %w", called, err)
	}
	return nil
}

func check(img image.Image) error {
	if v := reflect.ValueOf(img); img == nil || v.Kind() == reflect.Pointer && v.IsNil() {
		return errors.New("is nil")
	}
	switch m := img.(type) {
	case *image.Paletted:
		return checkPaletted(m)
	case *image.NRGBA:
		return checkPix(m.Pix, m.Stride, m.Rect, 4)
	case *image.RGBA:
		return checkPix(m.Pix, m.Stride, m.Rect, 4)
	case *image.NRGBA64:
		return checkPix(m.Pix, m.Stride, m.Rect, 8)
	case *image.RGBA64:
		return checkPix(m.Pix, m.Stride, m.Rect, 8)
	case *image.Gray:
		return checkPix(m.Pix, m.Stride, m.Rect, 1)
	case *image.Gray16:
		return checkPix(m.Pix, m.Stride, m.Rect, 2)
	}
	return nil
}

func checkPix(pix []byte, stride int, bounds image.Rectangle, pixelSize int) error {
	width, height := bounds.Dx(), bounds.Dy()
	if !bounds.Empty() && (stride < 0 || (height-1)*stride+width*pixelSize > len(pix)) {
		return fmt.Errorf("has %d bytes at a stride of %d, which cannot hold %d x %d pixels",
			len(pix), stride, width, height)
	}
	return nil
}

func checkPaletted(m *image.Paletted) error {
	if len(m.Palette) == 0 {
		return errors.New("is a palette image with no palette")
	}
	if err := checkPix(m.Pix, m.Stride, m.Rect, 1); err != nil || m.Rect.Empty() {
		return err
	}
	for y := range m.Rect.Dy() {
		row := m.Pix[y*m.Stride:][:m.Rect.Dx()]
		lacking := func(index uint8) bool { return int(index) >= len(m.Palette) || m.Palette[index] == nil }
		if x := slices.IndexFunc(row, lacking); x >= 0 {
			return fmt.Errorf("uses colour %d, which its palette of %d lacks", row[x], len(m.Palette))
		}
	}
	return nil
}
