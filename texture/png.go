package texture

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"slices"

	"github.com/regress/regress/texture/internal/bitmap"
	fastpng "github.com/regress/regress/texture/internal/png"
)

const pngMagic = fastpng.Magic

// maxDeflateRatio is the most that deflate can expand (zlib's technical notes).
const maxDeflateRatio = 1032

func readPNG(data []byte, how reading) (*Texture, error) {
	config, err := png.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	if err := flat(Format{Layout: RGBA8}, config.Width, config.Height).checkExpansion(1, len(data)); err != nil {
		return nil, err
	}
	compressed, colour, err := scanPNG(data)
	if err != nil {
		return nil, err
	}
	const depthAt, colourTypeAt = 24, 25
	// The samples in a pixel, by colour type: grey, RGB, palette, grey with alpha, and RGBA.
	samples := [...]int{0: 1, 2: 3, 3: 1, 4: 2, 6: 4}[data[colourTypeAt]]
	if config.Width*config.Height*samples*int(data[depthAt])/8 > compressed*maxDeflateRatio {
		return nil, fmt.Errorf("%d bytes of data cannot hold %d x %d pixels", compressed, config.Width, config.Height)
	}
	img, err := decodePNG(data)
	if err != nil {
		return nil, err
	}
	t := FromImage(img)
	t.Label, t.Profile = Unlabelled, pngProfile(colour)
	t.Unread = unreadFrames(data)
	if _, ok := colour["sRGB"]; ok {
		t.Label = Advisory
	}
	if how == asShown {
		t.turnUpright(bitmap.EXIFOrientation(colour["eXIf"]))
	}
	return t, nil
}

func decodePNG(data []byte) (image.Image, error) {
	if img := fastpng.Decode(data); img != nil {
		return img, nil
	}
	return png.Decode(bytes.NewReader(data))
}

// scanPNG adds up the IDAT chunks, collects those on colour and EXIF, and finds a truncated file before it is inflated.
func scanPNG(data []byte) (total int, colour map[string][]byte, err error) {
	colour = map[string][]byte{}
	for chunk := range fastpng.Chunks(data) {
		switch kind := chunk.Type(); kind {
		case "IEND":
			return total, colour, nil
		case "IDAT":
			total += len(chunk.Data())
		case "cICP", "iCCP", "sRGB", "gAMA", "cHRM", "eXIf":
			colour[kind] = chunk.Data()
		}
	}
	return 0, nil, errTruncated
}

func writePNG(t *Texture) ([]byte, error) {
	data, err := encodePNG(t.straightPicture())
	if err != nil || !t.Format.Encoded() && !t.Format.Precision().exceedsCodes() {
		return data, err
	}
	const afterHeader, perceptual = 33, 0
	return slices.Insert(data, afterHeader, fastpng.AppendChunk(nil, "sRGB", []byte{perceptual})...), nil
}

func encodePNG(img image.Image) ([]byte, error) {
	if codes, ok := img.(*image.NRGBA); ok {
		return fastpng.Encode(codes), nil
	}
	var out bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, img)
	return out.Bytes(), err
}
