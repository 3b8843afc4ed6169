package texture

import (
	"bytes"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/vec"
)

func firstPixel(img image.Image) color.Color { return color.NRGBAModel.Convert(img.At(0, 0)) }

// Each file holds white at an alpha of about a quarter.
func TestPremultipliedAlphaIsHonoured(t *testing.T) {
	const quarter, inSRGB = "\x40\x40\x40\x40", "\x89\x89\x89\x40"
	dx10 := func(format uint32, texel string) string {
		header := ddsHeader{Width: 1, Height: 1, FormatFlags: ddsFourCC, FourCC: [4]byte([]byte("DX10"))}
		return join(ddsMagic, le, header, join("", le, ddsExtension{Format: format, Flags2: 2}, texel))
	}
	dxt4 := ddsHeader{Width: 1, Height: 1, FormatFlags: ddsFourCC, FourCC: [4]byte([]byte("DXT4"))}
	pvr := pvrHeader{Version: 0x03525650, Flags: 2, Format: [8]byte{'r', 'g', 'b', 'a', 8, 8, 8, 8}, Width: 1}
	ktx2 := saved(t, "a.ktx2", FromImage(&image.NRGBA{Pix: []byte(inSRGB), Stride: 4, Rect: image.Rect(0, 0, 1, 1)}))
	ktx2[le.Uint32(ktx2[48:])+15] = 1
	for name, file := range map[string]string{
		"OpenEXR":  string(testenv.Must(os.ReadFile(testenv.Own("faults/pm.exr")))),
		"DDS":      dx10(28, quarter),
		"sRGB DDS": dx10(29, inSRGB),
		"DXT4":     join(ddsMagic, le, dxt4, "\x40\x40\x00\x00\x00\x00\x00\x00"+"\x08\x42\x08\x42\x00\x00\x00\x00"),
		"PVR":      join("", le, pvr, quarter),
		"KTX2":     string(ktx2),
	} {
		tex, want := testenv.Must(Parse([]byte(file))), color.NRGBA{255, 255, 255, 64}
		if stored := tex.Surface(0, 0).Decode(Rules{}).Pix[0]; vec.Abs(stored.X-0.25) > 0.01 {
			t.Errorf("%s: a GPU would read a quarter, not %v", name, stored)
		}
		if got := firstPixel(testenv.Must(ParseMap([]byte(file))).Surface(0, 0).Picture()); got != want {
			t.Errorf("%s: a material gets %v", name, got)
		}
		for _, out := range []string{"a.png", "a.exr", "a.ktx2", "a.dds"} {
			if got := firstPixel(testenv.Must(Parse(saved(t, out, tex))).Picture()); got != want {
				t.Errorf("%s, by way of %s: got %v, want %v", name, out, got, want)
			}
		}
	}
}

func TestOpenEXRIsWrittenPremultiplied(t *testing.T) {
	white := FromImage(&image.NRGBA{Pix: []byte{255, 255, 255, 51}, Stride: 4, Rect: image.Rect(0, 0, 1, 1)})
	if got := testenv.Must(Parse(saved(t, "a.exr", white))).Surface(0, 0).Decode(AsStored).Pix[0]; got.X != got.W {
		t.Errorf("white is stored as %v", got)
	}
	// Light with no alpha, such as a glow, has no straight form, and must survive.
	glow := testenv.Must(New(Format{Layout: RGBA32F}, []*Image{{1, 1, []vec.Vec4{vec.V4(3, 2, 1, 0)}}}))
	first := saved(t, "a.exr", glow)
	read := testenv.Must(Parse(first))
	if !bytes.Equal(read.Levels[0], glow.Levels[0]) || !bytes.Equal(saved(t, "b.exr", read), first) {
		t.Errorf("the glow became %v", read.Surface(0, 0).Decode(AsStored).Pix)
	}
}

func TestLegacyTenBitMasksAreSwapped(t *testing.T) {
	const lowest, alpha = "\xff\x03\x00\xc0", 0xc0000000
	for file, want := range map[string]vec.Vec4{
		legacyDDS(0x41, 32, [4]uint32{0x3ff00000, 0xffc00, 0x3ff, alpha}, lowest+lowest): vec.V4(1, 0, 0, 1),
		legacyDDS(0x41, 32, [4]uint32{0x3ff, 0xffc00, 0x3ff00000, alpha}, lowest+lowest): vec.V4(0, 0, 1, 1),
	} {
		if got := testenv.Must(Parse([]byte(file))).Surface(0, 0).Decode(AsStored).Pix[0]; got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

// KTX2 has no 16-bit sRGB, and the conversion to halves makes the alpha straight.
func TestKTX2FlagIsThatOfTheTexelsThatAreStored(t *testing.T) {
	source := flat(Format{Layout: RGBA16, SRGB: true}, 1, 1)
	source.Label, source.Premultiplied = Unlabelled, true
	source.Levels = [][]byte{{0, 0x80, 0, 0x80, 0, 0x80, 0, 0x80}} // white, times an alpha of a half
	path := filepath.Join(t.TempDir(), "white.ktx2")
	if err := Save(path, source); err != nil {
		t.Fatal(err)
	}
	straight := testenv.Must(Load(path)).WithAlpha(false)
	if got := straight.Surface(0, 0).Decode(Rules{}).At(0, 0).XYZ(); got != vec.V3(1, 1, 1) {
		t.Errorf("the colour is %v, and not white", got)
	}
}
