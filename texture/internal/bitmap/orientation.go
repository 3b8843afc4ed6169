package bitmap

import (
	"bytes"

	"github.com/regress/regress/texture/internal/ifd"
)

// An Orientation says where a picture's first row and first column belong. It is TIFF's tag 274, which EXIF shares.
type Orientation uint8

const (
	TopLeft Orientation = iota + 1 // upright
	TopRight
	BottomRight
	BottomLeft
	LeftTop
	RightTop
	RightBottom
	LeftBottom
)

// OrientationOf returns that of a TIFF directory. It is upright if there is no valid one.
func OrientationOf(d *ifd.Directory) Orientation {
	value := d.Number(ifd.Orientation, int(TopLeft))
	if value < int(TopLeft) || value > int(LeftBottom) {
		return TopLeft
	}
	return Orientation(value)
}

// EXIFPrefix starts a JPEG's EXIF segment. Some writers keep it in other kinds of file too.
const EXIFPrefix = "Exif\x00\x00"

// EXIFOrientation returns that of EXIF data. Viewers pass over damaged data, and so does this.
func EXIFOrientation(exif []byte) Orientation {
	d, err := ifd.First(bytes.TrimPrefix(exif, []byte(EXIFPrefix)))
	if err != nil {
		return TopLeft
	}
	return OrientationOf(d)
}

// Upright returns stored pixels as they are to be shown, and their size then. It may return pix itself.
func (o Orientation) Upright(pix []byte, width, height int) (_ []byte, newWidth, newHeight int) {
	if o <= TopLeft {
		return pix, width, height
	}
	size := len(pix) / (width * height)
	start := 0
	across, down := size, size*width // steps through pix
	if o == TopRight || o == BottomRight || o == RightBottom || o == LeftBottom {
		start += (width - 1) * across
		across = -across
	}
	if o == BottomRight || o == BottomLeft || o == RightTop || o == RightBottom {
		start += (height - 1) * down
		down = -down
	}
	if o >= LeftTop {
		width, height = height, width
		across, down = down, across
	}
	turned := make([]byte, 0, len(pix))
	for y := range height {
		for x := range width {
			turned = append(turned, pix[start+y*down+x*across:][:size]...)
		}
	}
	return turned, width, height
}
