package texture

import (
	"bytes"
	"image"
	"image/jpeg"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress/internal/testenv"
)

func jpegSegment(marker byte, body string) []byte {
	return append(be.AppendUint16([]byte{0xff, marker}, uint16(2+len(body))), body...)
}

// Each of these gives gains of -1 to 6 stops, a gamma of 2, and offsets of 1/4 and 1/8.
const (
	xmpAttributes = `g:GainMapMin="-1" g:GainMapMax="6" g:Gamma="2" g:OffsetSDR="0.25" g:OffsetHDR=" 0.125">`
	xmpElements   = `g:Gamma="2" g:OffsetSDR="0.25" g:OffsetHDR="0.125"> <g:GainMapMin>-1</g:GainMapMin>
		<g:GainMapMax> <rdf:Seq> <rdf:li>0</rdf:li> <rdf:li>0</rdf:li> <rdf:li>6</rdf:li> </rdf:Seq> </g:GainMapMax>`
)

func adobeSegment(properties string) []byte {
	return jpegSegment(0xe1, "http://ns.adobe.com/xap/1.0/\x00"+`<rdf:Description xmlns:rdf="r" `+
		`xmlns:g="http://ns.adobe.com/hdr-gain-map/1.0/" `+properties+`</rdf:Description>`)
}

func isoSegment() []byte {
	fractions := []int32{0, 1, 6, 1, -2, 2, 12, 2, 2, 1, 1, 4, 1, 8}
	return jpegSegment(0xe2, join("urn:iso:std:iso:ts:21496:-1\x00"+"\x00\x00\x00\x00\x40", be, fractions, ""))
}

// greyJPEG has flat blocks, which survive compression.
func greyJPEG(width, height int, segment []byte, code func(x int) byte) []byte {
	img := image.NewGray(image.Rect(0, 0, width, height))
	for i := range img.Pix {
		img.Pix[i] = code(i % width)
	}
	var out bytes.Buffer
	testenv.Must(0, jpeg.Encode(&out, img, &jpeg.Options{Quality: 100}))
	return slices.Insert(out.Bytes(), 2, segment...)
}

// ultraHDR is a grey picture, whose map is 64 on the left and 255 on the right.
func ultraHDR(metadata []byte, scale int) []byte {
	base := greyJPEG(16*scale, 8*scale, adobeSegment(`g:Version="1.0">`), func(int) byte { return 188 })
	return append(base, greyJPEG(16, 8, metadata, func(x int) byte { return []byte{64, 255}[x/8] })...)
}

func TestAGainMapIsApplied(t *testing.T) {
	light := func(code float64) float64 {
		return (math.Pow((188./255+0.055)/1.055, 2.4)+0.25)*math.Exp2(-1+7*math.Sqrt(code/255)) - 0.125
	}
	for name, metadata := range map[string][]byte{
		"attributes": adobeSegment(xmpAttributes), "elements": adobeSegment(xmpElements), "ISO": isoSegment(),
	} {
		for scale, codes := range map[int]map[int]float64{
			1: {0: 64, 7: 64, 8: 255, 15: 255},
			4: {0: 64, 31: 64 + 191*0.375, 32: 64 + 191*0.625, 63: 255},
		} {
			tex := testenv.Must(Parse(ultraHDR(metadata, scale)))
			img := tex.Surface(0, 0).Decode(Rules{})
			for x, code := range codes {
				if got := float64(img.At(x, 5).Z); math.Abs(got/light(code)-1) > 1e-4 || tex.Unread != nil {
					t.Errorf("%s, 1:%d, at %d: got %g, want %g; %q unread",
						name, scale, x, got, light(code), tex.Unread)
				}
			}
			if isGrey := img.At(0, 0).X == img.At(0, 0).Z; isGrey == (name == "elements") {
				t.Errorf("%s: the first pixel is %v", name, img.At(0, 0))
			}
		}
	}
}

func TestAGainMapThatCannotBeAppliedIsNamed(t *testing.T) {
	file := ultraHDR(isoSegment(), 1)
	stripped := testenv.Must(Parse(file[:bytes.LastIndex(file, []byte("\xff\xd8"))]))
	if !strings.Contains(strings.Join(stripped.Unread, ""), "which is missing") || stripped.Format.HighRange() {
		t.Errorf("with no map it is %v, and %q is unread", stripped.Format, stripped.Unread)
	}
	if material := testenv.Must(ParseMap(file)); material.Format.HighRange() {
		t.Errorf("a material's map is %v", material.Format)
	}
	for cause, file := range map[string][]byte{
		"truncated":          file[:len(file)-20],
		"has no GainMapMax":  ultraHDR(adobeSegment(">"), 1),
		"is not a number":    ultraHDR(adobeSegment(`g:GainMapMax="much">`), 1),
		"are over the limit": ultraHDR(adobeSegment(`g:GainMapMax="NaN">`), 1),
		"must be above 0":    ultraHDR(adobeSegment(`g:GainMapMax="1" g:Gamma="0">`), 1),
	} {
		_, err := Parse(file)
		testenv.WantError(t, err, "its gain map", cause)
	}
}
