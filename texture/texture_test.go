package texture

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/vec"
)

func TestSRGBFollowsTheStandard(t *testing.T) {
	for code := range 256 {
		x := float64(code) / 255
		want := math.Pow((x+0.055)/1.055, 2.4)
		if x <= 0.04045 {
			want = x / 12.92
		}
		got := SRGB.Decode(float32(code) / 255)
		if back := toUnorm(SRGB.Encode(got), 255); got != float32(want) || int(back) != code {
			t.Errorf("code %d decodes to %g, want %g, and encodes to %d", code, got, want, back)
		}
	}
}

func TestLayoutsDecodeKnownBytes(t *testing.T) {
	for _, c := range []struct {
		format string
		data   string
		want   vec.Vec4
	}{
		{"bgra8", "\x00\x33\xff\x66", vec.V4(1, 0.2, 0, 0.4)},
		{"RGBA8_SRGB", "\x00\x0a\xff\x66", vec.V4(0, 10./255/12.92, 1, 0.4)},
		{"la16", "\x33\x33\xff\xff", vec.V4(0.2, 0.2, 0.2, 1)},
		{"rg16f", "\x00\x3c\x00\xc0", vec.V4(1, -2, 0, 1)},
		{"r32f", "\x00\x00\x20\x41", vec.V4(10, 0, 0, 1)},
		{"rgbe", "\x80\x40\x00\x82", vec.V4(2, 1, 0, 1)},
	} {
		var format Format
		testenv.Must(0, format.UnmarshalText([]byte(c.format)))
		img := Surface{format, 1, 1, []byte(c.data)}.Decode(Rules{})
		if back := testenv.Must(format.encode([]*Image{img})); img.Pix[0] != c.want || string(back) != c.data {
			t.Errorf("%s: decoded %v, want %v; encoded %q", c.format, img.Pix[0], c.want, back)
		}
	}
}

func gradient(format Format, width int) *Texture {
	return testenv.Must(New(format, []*Image{Paint(width, 5, func(x, y int) vec.Vec4 {
		return vec.V4(float32(x/7)/50, float32(x*y%13)/13, 0.25, 1-float32(y)/4)
	})}))
}

func saved(t testing.TB, name string, tex *Texture) []byte {
	path := filepath.Join(t.TempDir(), name)
	testenv.Must(0, Save(path, tex))
	return testenv.Must(os.ReadFile(path))
}

func TestFilesKeepTheirTexels(t *testing.T) {
	for name, tex := range map[string]*Texture{
		"a.png":      gradient(Format{Layout: RGBA8, SRGB: true}, 300),
		"b.PNG":      gradient(Format{Layout: RGBA16, SRGB: true}, 9),
		"a.hdr":      gradient(Format{Layout: RGBE}, 300),
		"narrow.hdr": gradient(Format{Layout: RGBE}, 7),
	} {
		data := saved(t, name, tex)
		back := testenv.Must(Parse(data))
		if back.Format != tex.Format || !slices.EqualFunc(back.Levels, tex.Levels, bytes.Equal) {
			t.Errorf("%s came back changed", name)
		}
		for length := range len(data) {
			if _, err := Parse(data[:length]); err == nil {
				t.Fatalf("%s cut to %d of %d bytes was read", name, length, len(data))
			}
		}
	}
}

func TestRadianceOrientationsAndOldRuns(t *testing.T) {
	pixels := func(reds string) (out string) {
		for _, red := range []byte(reds) {
			out += string([]byte{red, 0, 0, 136})
		}
		return out
	}
	for resolution, body := range map[string]string{
		"-Y 2 +X 3": pixels("abcd") + "\x01\x01\x01\x02", "+Y 2 +X 3": pixels("dddabc"),
		"-Y 2 -X 3": pixels("cbaddd"), "+X 3 -Y 2": pixels("adbdcd"), "-X 3 +Y 2": pixels("dcdbda"),
	} {
		tex := testenv.Must(Parse([]byte("#?RGBE\r\n# a comment\r\nEXPOSURE=1\r\n\r\n" + resolution + "\n" + body)))
		if got := string(tex.Levels[0]); tex.Width != 3 || got != pixels("abcddd") {
			t.Errorf("%s: got %q", resolution, got)
		}
	}
}

func resizedPNG(t *testing.T, width, height uint32) string {
	data := saved(t, "a.png", gradient(Format{Layout: RGBA8, SRGB: true}, 9))
	binary.BigEndian.PutUint32(data[16:], width)
	binary.BigEndian.PutUint32(data[20:], height)
	binary.BigEndian.PutUint32(data[29:], crc32.ChecksumIEEE(data[12:29]))
	return string(data)
}

func TestBadFilesAreNamedWithTheirCause(t *testing.T) {
	for cause, contents := range map[string]string{
		"empty":                      "",
		"not a known kind":           "8BPS",
		"git lfs pull":               "version https://git-lfs.github.com/spec/v1\n",
		"outside the limits":         "#?RADIANCE\n\n-Y 99999999999 +X 4\n",
		"over the limit":             "#?RADIANCE\n\n-Y 30000 +X 30000\n",
		"truncated in row 1 of 2000": "#?RADIANCE\n\n-Y 2000 +X 16000\n\x02\x02\x3e\x80",
		"overflows the row":          "#?RADIANCE\n\n-Y 1 +X 8\n\x02\x02\x00\x08\xff\x01",
		"not a resolution":           "#?RADIANCE\n\n-Y 4 -Y 4\n",
		"xyze":                       "#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n",
		"cannot hold 3000 x 3000":    resizedPNG(t, 3000, 3000),
		"cannot hold a real texture": resizedPNG(t, 16000, 16000),
		"100000 x 1 is outside":      resizedPNG(t, 100000, 1),
	} {
		_, err := Load(testenv.File(t, "bad.bin", contents))
		testenv.WantError(t, err, "bad.bin", cause)
	}
}
