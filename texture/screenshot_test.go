package texture

import (
	"bytes"
	"image"
	"image/color"
	"image/gif"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/tiff"
	_ "golang.org/x/image/webp"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/vec"
)

func words32(values ...int) (out string) {
	for _, value := range values {
		out += string(le.AppendUint32(nil, uint32(value)))
	}
	return out
}

func words16(values ...int) (out string) {
	for _, value := range values {
		out += string(le.AppendUint16(nil, uint16(value)))
	}
	return out
}

// bmpFile has a 40-byte header, and then masks or a palette.
func bmpFile(width, height, bits, compression int, table, pixels string) string {
	header := words32(40, width, height) + words16(1, bits) + words32(compression, 0, 0, 0, 0, 0)
	return "BM" + words32(0, 0, 54+len(table)) + header + table + pixels
}

func tgaFile(kind byte, width, height int, bits, descriptor byte, pixels string) string {
	return string([]byte{2: kind, 11: 0}) + words16(width, height) + string([]byte{bits, descriptor}) + pixels
}

// tiffFile is grey, in one strip.
func tiffFile(width, height, bits, compression int, strip string) string {
	tags := [][2]int{{256, width}, {257, height}, {258, bits}, {259, compression}, {273, 86}, {279, len(strip)}}
	file := "II*\x00" + words32(8) + words16(len(tags))
	for _, tag := range tags {
		file += words16(tag[0], 4) + words32(1, tag[1])
	}
	return file + words32(0) + strip
}

func webpFile(kind, data string) string {
	return "RIFF" + words32(12+len(data)) + "WEBP" + kind + words32(len(data)) + data
}

func gifFile() string {
	frame := image.NewPaletted(image.Rect(0, 0, 1, 2), color.Palette{color.Black, color.RGBA{0x33, 0x66, 0xff, 0xff}})
	frame.Pix[1] = 1
	var out bytes.Buffer
	testenv.Must(0, gif.Encode(&out, frame, nil))
	return strings.TrimSuffix(out.String(), ";")
}

// handMadeScreenshots are files as small programs write them, each with its last texel.
func handMadeScreenshots() map[string]vec.Vec4 {
	blue, dark := vec.V4(0.2, 0.4, 1, 1), vec.V4(0.2, 0.2, 0.2, 1)
	const palette = "\x00\x00\x00\x00\xff\x66\x33\x00"
	rgbaMasks := words32(0xff, 0xff00, 0xff0000, 0xff000000)
	all := map[string]vec.Vec4{}
	all[bmpFile(1, 2, 24, 0, "", "\xff\x66\x33-abc")] = blue
	all[bmpFile(1, -2, 32, 0, "", "abc\x00\xff\x66\x33\x00")] = blue
	all[bmpFile(1, 1, 32, 0, "", "\xff\x66\x33\x33")] = vec.V4(0.2, 0.4, 1, 0.2)
	all[bmpFile(1, 1, 32, 6, rgbaMasks, "\x33\x66\xff\x00")] = vec.V4(0.2, 0.4, 1, 0)
	all[bmpFile(1, 1, 16, 3, words32(0xf800, 0x7e0, 0x1f), "\xe0\x07")] = vec.V4(0, 1, 0, 1)
	all[bmpFile(1, 1, 16, 0, "", "\x00\x7c")] = vec.V4(1, 0, 0, 1)
	all[bmpFile(4, 1, 4, 2, palette, "\x04\x01")] = blue
	all[bmpFile(5, 1, 8, 1, palette, "\x00\x02\x02\x00\x00\x03\x00\x00\x01\x00")] = blue
	all[tgaFile(2, 1, 2, 24, 0, "\xff\x66\x33abc")] = blue
	all[tgaFile(2, 2, 1, 32, 0x30, "\xff\x66\x33\x00abc\x00")] = blue
	all[tgaFile(10, 2, 2, 24, 0x20, "\x00abc\x82\xff\x66\x33")] = blue
	all[tgaFile(2, 1, 1, 16, 0, "\x1f\x00")] = vec.V4(0, 0, 1, 1)
	all["P6\n# by hand\n1 2\n255\nabc\x33\x66\xff"] = blue
	all["P6 2 1 255 \n\n\n\x33\x66\xff"] = blue
	all["P6\r\n1 1\r\n255\r\n\x33\x66\xff"] = blue
	all["P3\r\n1 1\r\n5\r\n1 2 # red and green\r\n5"] = blue
	all["P5 1 1 1000\n\x00\xc8"] = dark
	all["P1 3 1 001"] = vec.V4(0, 0, 0, 1)
	all["P7\nWIDTH 1\nHEIGHT 1\nDEPTH 2\nMAXVAL 255\nTUPLTYPE GRAYSCALE_ALPHA\nENDHDR\n\x33\xff"] = dark
	all["PF\n1 2\n-1.0\n"+words32(0x40000000, 0x3f800000, 0, 0, 0, 0)] = vec.V4(2, 1, 0, 1)
	all["Pf\n1 1\n1,000000\n\x40\x80\x00\x00"] = vec.V4(4, 4, 4, 1)
	all[tiffFile(2, 1, 4, 1, "\xf3")] = dark
	all[tiffFile(3, 1, 8, 32773, "\xfe\x33")] = dark
	all[tiffFile(3, 1, 8, 5, "\x80\x0c\xe0\x40")] = dark // clear, 0x33, and the code that is being defined
	all[gifFile()] = blue
	all[webpFile("VP8L", "\x2f\x00\x00\x00\x10\x07\x10\x11\x11\x88\x88\xfe\x07\x00")] = vec.Vec4{}
	return all
}

func TestHandMadeScreenshots(t *testing.T) {
	for file, want := range handMadeScreenshots() {
		tex, err := Parse([]byte(file))
		if err != nil {
			t.Errorf("%q: %v", file, err)
			continue
		}
		if pix := tex.Surface(0, 0).Decode(AsStored).Pix; pix[len(pix)-1] != want {
			t.Errorf("%q: got %v, want %v", file, pix, want)
		}
		checkMeasure(t, tex.Container, []byte(file))
		for length := range len(file) - 1 { // a header's CR LF makes one byte ambiguous
			if _, err := Parse([]byte(file[:length])); err == nil {
				t.Errorf("%q was read from its first %d bytes", file, length)
			}
		}
	}
}

func TestLyingScreenshotsAreRefusedCheaply(t *testing.T) {
	const side = 11000
	filler := strings.Repeat("\x01", 1<<20)
	screen := gifFile()[:6] + words16(side, side) + gifFile()[10:]
	lossy := "\x10\x01\x00\x9d\x01\x2a" + words16(side, side) + filler
	for cause, file := range map[string]string{
		"BMP: truncated: ":         bmpFile(side, side, 24, 0, "", filler),
		"BMP: truncated":           bmpFile(side, side, 8, 1, "", filler+"\x00\x01"),
		"BMP: a size of":           bmpFile(1<<30, -1<<31, 24, 0, "", ""),
		"BMP: compression 4":       bmpFile(1, 1, 0, 4, "", ""),
		"TGA: truncated: ":         tgaFile(2, side, side, 32, 0, filler),
		"TGA: truncated":           tgaFile(10, side, side, 32, 0, filler),
		"PPM: truncated":           "P6 11000 11000 255\n" + filler,
		"PGM: truncated":           "P2 11000 11000 255\n" + filler,
		"PFM: truncated":           "PF 11000 11000 -1\n" + filler,
		"is not a whole number":    "P6 99999999999999999999 1 255\n",
		"over its maximum of 5":    "P2 1 1 5 6",
		"write it in binary mode":  "P5\r\n2 2\r\n255\r\n\r\na\r\nb",
		"TIFF: its data cannot":    tiffFile(side, side, 8, 1, filler),
		"TIFF: strip or tile 0":    tiffFile(side, side, 8, 8, string(deflated([]byte(filler)))+filler),
		"TIFF: JPEG compression":   tiffFile(1, 1, 8, 7, "a"),
		"not in the LZW table":     tiffFile(9, 9, 8, 5, "\x80\x0c\xff\xff"),
		"cannot hold a real":       screen,
		"WebP: 1048586 bytes":      webpFile("VP8 ", lossy),
		"WebP: 26 bytes cannot":    webpFile("VP8L", "\x2f\xff\xff\xff\x0f\x00"),
		"WebP: truncated":          webpFile("VP8 ", lossy)[:1000],
		"WebP: it holds no pictur": webpFile("VP8X", "0123456789"),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Parse([]byte(file))
		runtime.ReadMemStats(&after)
		testenv.WantError(t, err, cause)
		if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 10<<20 {
			t.Errorf("%s: it allocated %d bytes", cause, allocated)
		}
	}
}

// fuzzKinds starts from the hand-made files of some containers, and from others.
func fuzzKinds(f *testing.F, containers []string, others ...[]byte) {
	for file := range handMadeScreenshots() {
		if slices.Contains(containers, testenv.Must(Parse([]byte(file))).Container) {
			f.Add([]byte(file))
		}
	}
	for _, file := range others {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		width, height := Measure(data)
		if width*height > 1<<18 {
			return
		}
		if tex, err := Parse(data); err == nil && len(tex.Surface(0, 0).Decode(Rules{}).Pix) != width*height {
			t.Errorf("it is %s, and was measured as %d x %d", tex.dimensions(), width, height)
		}
	})
}

func FuzzBMP(f *testing.F)    { fuzzKinds(f, []string{"BMP"}) }
func FuzzTGA(f *testing.F)    { fuzzKinds(f, []string{"TGA"}) }
func FuzzGIF(f *testing.F)    { fuzzKinds(f, []string{"GIF"}) }
func FuzzNetpbm(f *testing.F) { fuzzKinds(f, []string{"PBM", "PGM", "PPM", "PAM", "PFM"}) }

func FuzzWebP(f *testing.F) {
	still := webpFile("VP8L", "\x2f\x00\x00\x00\x10\x07\x10\x11\x11\x88\x88\xfe\x07\x00")[12:]
	frame := "ANMF" + words32(16+len(still)) + strings.Repeat("\x00", 16) + still
	body := "WEBPVP8X" + words32(10, 0x12, 1) + "\x00\x00" + frame + frame
	fuzzKinds(f, []string{"WebP"}, []byte("RIFF"+words32(len(body))+body))
}

func FuzzTIFF(f *testing.F) {
	var files [][]byte
	bounds := image.Rect(0, 0, 3, 2)
	for _, img := range []image.Image{image.NewRGBA64(bounds), image.NewPaletted(bounds, color.Palette{color.Black})} {
		var out bytes.Buffer
		testenv.Must(0, tiff.Encode(&out, img, &tiff.Options{Compression: tiff.Deflate}))
		files = append(files, out.Bytes())
	}
	fuzzKinds(f, []string{"TIFF"}, files...)
}

func FuzzGainMap(f *testing.F) {
	fuzzKinds(f, nil, ultraHDR(adobeSegment(xmpAttributes), 1), ultraHDR(isoSegment(), 1))
}
