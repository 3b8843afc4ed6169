package texture

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image/jpeg"
	"image/png"
	"slices"
)

const pngMagic = "\x89PNG\r\n\x1a\n"

// maxDeflateRatio is the most that deflate can expand (zlib's technical notes).
const maxDeflateRatio = 1032

func readPNG(data []byte) (*Texture, error) {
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
	samples := [...]int{0: 1, 2: 3, 3: 1, 4: 2, 6: 4}[data[colourTypeAt]]
	if config.Width*config.Height*samples*int(data[depthAt])/8 > compressed*maxDeflateRatio {
		return nil, fmt.Errorf("%d bytes of data cannot hold %d x %d pixels", compressed, config.Width, config.Height)
	}
	img, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	t := FromImage(img)
	t.Label, t.Profile = Unlabelled, pngProfile(colour)
	if _, ok := colour["sRGB"]; ok {
		t.Label = Advisory
	}
	return t, nil
}

// scanPNG adds up the IDAT chunks, and finds a truncated file before it is inflated.
func scanPNG(data []byte) (total int, colour map[string][]byte, err error) {
	const overhead = 12
	colour = map[string][]byte{}
	for data = data[len(pngMagic):]; len(data) >= overhead; {
		length := int(binary.BigEndian.Uint32(data))
		switch string(data[4:8]) {
		case "IEND":
			return total, colour, nil
		case "IDAT":
			total += length
		case "cICP", "iCCP", "sRGB", "gAMA", "cHRM":
			colour[string(data[4:8])] = section(data, 8, uint64(length))
		}
		data = data[min(len(data), overhead+length):]
	}
	return 0, nil, errTruncated
}

func writePNG(t *Texture) ([]byte, error) {
	var out bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, t.Surface(0, 0).Picture()); err != nil {
		return nil, err
	}
	if !t.Format.Encoded() && t.Format.Precision() < Half {
		return out.Bytes(), nil
	}
	const afterHeader, srgbChunk = 33, "\x00\x00\x00\x01sRGB\x00\xae\xce\x1c\xe9" // with the perceptual intent
	return slices.Insert(out.Bytes(), afterHeader, []byte(srgbChunk)...), nil
}

func readJPEG(data []byte) (*Texture, error) {
	config, err := jpeg.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	if err := flat(Format{Layout: RGBA8}, config.Width, config.Height).checkExpansion(1, len(data)); err != nil {
		return nil, err
	}
	if !bytes.Contains(data, []byte("\xff\xd9")) { // the end marker
		return nil, errTruncated
	}
	img, err := jpeg.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	t := FromImage(img)
	t.Label, t.Profile = Unlabelled, jpegProfile(data)
	return t, nil
}
