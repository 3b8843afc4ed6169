package png

import (
	"bufio"
	"bytes"
	"image"
	"io"

	"github.com/klauspost/compress/zlib"

	"github.com/regress/regress/internal/pages"
)

// Decode returns the picture in a sound file of the usual kind, and otherwise nil.
// The caller has checked the header, and that it can afford a picture of that size.
func Decode(file []byte) *image.NRGBA {
	var header []byte
	var pieces []io.Reader
	previous := ""
	for chunk := range Chunks(file) {
		kind, data := chunk.Type(), chunk.Data()
		switch {
		case !chunk.intact(), (kind == "IHDR") != (previous == ""), kind == "PLTE", kind == "tRNS":
			return nil
		case kind == "IHDR":
			header = data
		case kind == "IDAT" && (pieces == nil || previous == kind):
			pieces = append(pieces, bytes.NewReader(data))
		case kind == "IEND" && len(data) == 0:
			return decode(header, bufio.NewReaderSize(io.MultiReader(pieces...), 32<<10))
		case kind == "IDAT", kind == "IEND":
			return nil
		}
		previous = kind
	}
	return nil
}

func decode(header []byte, compressed *bufio.Reader) *image.NRGBA {
	for step, format := range formats {
		if string(header[8:]) == format {
			width, height := int(be.Uint32(header)), int(be.Uint32(header[4:]))
			img := image.NewNRGBA(image.Rect(0, 0, width, height))
			pages.PreferHuge(img.Pix)
			if inflate(img, compressed, step) {
				return img
			}
		}
	}
	return nil
}

// inflate fills img from rows that have step bytes to a pixel, and reports whether they were all that there was.
func inflate(img *image.NRGBA, compressed *bufio.Reader, step int) bool {
	rows, err := zlib.NewReader(compressed)
	if err != nil {
		return false
	}
	length := 1 + step*img.Rect.Dx()
	line, above := make([]byte, length+1), make([]byte, img.Stride) // the last pixel is read as four bytes too
	for y := range img.Rect.Dy() {
		if _, err := io.ReadFull(rows, line[:length]); err != nil || filter(line[0]) > paeth {
			return false
		}
		row := img.Pix[y*img.Stride:][:img.Stride]
		filter(line[0]).undo(row, line[1:], above, step)
		above = row
	}
	return atEnd(rows) && atEnd(compressed) // zlib checks its sum at the end
}

func atEnd(r io.Reader) bool {
	_, err := io.ReadFull(r, make([]byte, 1))
	return err == io.EOF
}
