package texture

import (
	"bytes"
	"compress/zlib"
	"hash/crc32"
	"image"
	"image/jpeg"
	"image/png"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress/internal/testenv"
)

func words(values ...uint32) string {
	var out []byte
	for _, v := range values {
		out = be.AppendUint32(out, v)
	}
	return string(out)
}

// profileOfPNG reads a picture with the chunks given, each as its type and then its contents.
func profileOfPNG(chunks ...string) ColorProfile {
	var out bytes.Buffer
	testenv.Must(0, png.Encode(&out, image.NewGray(image.Rect(0, 0, 1, 1))))
	data := out.Bytes()
	for _, c := range chunks {
		data = slices.Insert(data, 33, []byte(words(uint32(len(c)-4))+c+words(crc32.ChecksumIEEE([]byte(c))))...)
	}
	return testenv.Must(Parse(data)).Profile
}

func iccWith(description, rest string) string {
	return strings.Repeat("\x00", 128) + words(1) + "desc" + words(144, uint32(len(description))) + description + rest
}

func iccChunk(icc string) string {
	var out bytes.Buffer
	w := zlib.NewWriter(&out)
	testenv.Must(w.Write([]byte(icc)))
	testenv.Must(0, w.Close())
	return "iCCPicc\x00\x00" + out.String()
}

var (
	version2Name = "desc" + words(0, 3) + "P3\x00"
	version4Name = "mluc" + words(0, 1, 12) + "enUS" + words(4, 28) + "\x00P\x003"
)

func TestPNGProfilesFollowTheirPrecedence(t *testing.T) {
	gamma, srgb, icc := "gAMA"+words(45455), "sRGB\x00", iccChunk(iccWith(version2Name, ""))
	primaries := "cHRM" + words(31270, 32900, 64000, 33000, 30000, 60000, 15000, 6000)
	for _, c := range []struct {
		chunks []string
		want   string
	}{
		{nil, ""},
		{[]string{gamma}, "gamma 2.2"},
		{[]string{gamma, primaries}, "gamma 2.2, white (0.313, 0.329), " +
			"red (0.640, 0.330), green (0.300, 0.600), blue (0.150, 0.060)"},
		{[]string{gamma, srgb, primaries}, "sRGB"},
		{[]string{srgb, icc}, `ICC "P3" ########`},
		{[]string{iccChunk(iccWith(version4Name, ""))}, `ICC "P3" ########`},
		{[]string{iccChunk(iccWith("desc"+words(0, 1<<31), ""))}, `ICC "" ########`},
		{[]string{icc[:len(icc)-6]}, "ICC (damaged)"},
		{[]string{icc, "cICP\x09\x10\x00\x01"}, "cICP 9/16/0/1"},
		{[]string{icc, "cICP\x01\x0d\x00\x01"}, "sRGB"},
	} {
		got := string(profileOfPNG(c.chunks...))
		if len(got) != len(c.want) || !strings.HasPrefix(got, strings.TrimRight(c.want, "#")) {
			t.Errorf("%q: got %q, want %q", c.chunks, got, c.want)
		}
	}
}

func TestICCProfilesGoByTheirContents(t *testing.T) {
	icc := iccWith(version2Name, "one curve")
	want := profileOfPNG(iccChunk(icc))
	if profileOfPNG(iccChunk(iccWith(version2Name, "another curve"))) == want {
		t.Errorf("two profiles of one name are both %s", want)
	}
	var out bytes.Buffer
	testenv.Must(0, jpeg.Encode(&out, image.NewGray(image.Rect(0, 0, 1, 1)), nil))
	if got := testenv.Must(Parse(out.Bytes())).Profile; got != "" {
		t.Errorf("a plain JPEG has the profile %s", got)
	}
	segment := func(number, piece string) string {
		return "\xff\xe2" + words(uint32(16 + len(piece)))[2:] + "ICC_PROFILE\x00" + number + "\x02" + piece
	}
	data := slices.Insert(out.Bytes(), 2, []byte(segment("\x02", icc[100:])+segment("\x01", icc[:100]))...)
	if got := testenv.Must(Parse(data)).Profile; got != want {
		t.Errorf("the profile is %s in a JPEG and %s in a PNG", got, want)
	}
}
