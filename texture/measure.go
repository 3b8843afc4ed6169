package texture

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/jpeg"
	"image/png"

	"github.com/regress/regress/internal/exr"
	"github.com/regress/regress/texture/internal/radiance"
)

// Measure returns the width and height that a file's header declares, before any EXIF turn, and decodes nothing.
// The start of a PNG, a JPEG or a GPU's container will usually do. It returns zeros if the data are too short,
// or if the header is not one that Parse would take.
func Measure(data []byte) (width, height int) {
	for _, c := range containers {
		if c.is(data) {
			size := c.measure(data)
			if size.X < 1 || max(size.X, size.Y) > MaxSize {
				return 0, 0
			}
			return size.X, max(size.Y, 1) // a 1D texture declares no height
		}
	}
	return 0, 0
}

func configSize(config image.Config, _ error) image.Point {
	return image.Pt(config.Width, config.Height)
}

func measurePNG(data []byte) image.Point { return configSize(png.DecodeConfig(bytes.NewReader(data))) }

func measureJPEG(data []byte) image.Point {
	return configSize(jpeg.DecodeConfig(bytes.NewReader(data)))
}

func measureRadiance(data []byte) image.Point {
	file, err := radiance.Parse(data)
	if err != nil {
		return image.Point{}
	}
	return image.Pt(file.Width, file.Height)
}

func measureEXR(data []byte) image.Point {
	file, err := exr.Parse(data)
	if err != nil {
		return image.Point{}
	}
	return image.Pt(file.Width, file.Height)
}

// headerOrZero decodes a header, if all of it is there.
func headerOrZero[Header any](data []byte, order binary.ByteOrder) (h Header) {
	_, _ = binary.Decode(data, order, &h)
	return h
}

func measureKTX2(data []byte) image.Point {
	h := headerOrZero[ktx2Header](data[len(ktx2Magic):], le)
	return image.Pt(int(h.Width), int(h.Height))
}

func measureKTX(data []byte) image.Point {
	data = data[len(ktxMagic):]
	h := headerOrZero[ktxHeader](data, ktxOrder(data))
	return image.Pt(int(h.Width), int(h.Height))
}

func measureDDS(data []byte) image.Point {
	h := headerOrZero[ddsHeader](data[len(ddsMagic):], le)
	return image.Pt(int(h.Width), int(h.Height))
}

func measurePVR(data []byte) image.Point {
	h := headerOrZero[pvrHeader](data, le)
	return image.Pt(int(h.Width), int(h.Height))
}

func measureASTC(data []byte) image.Point {
	if len(data) < astcHeaderSize {
		return image.Point{}
	}
	return image.Pt(int(astcSide(data, 0)), int(astcSide(data, 1)))
}

func measureBabylon(data []byte) image.Point {
	header, _, err := readBabylonHeader(data)
	if err != nil {
		return image.Point{}
	}
	return image.Pt(int(header.Width), int(header.Width))
}
