package golden

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

func judged(want, got image.Image, level Level) Verdict {
	return testenv.Must(Judge(want, got, Rules{Limits: level.Limits()}))
}

func warned(v Verdict, part string) bool {
	return strings.Contains(strings.Join(v.Warnings, "\n"), part)
}

// https://github.com/mapbox/pixelmatch/issues/26
func TestAlphaCountsAndHiddenColourDoesNot(t *testing.T) {
	white, black := color.NRGBA{255, 255, 255, 255}, color.NRGBA{A: 255}
	for _, c := range []struct {
		a, b color.NRGBA
		pass bool
	}{
		{white, color.NRGBA{255, 255, 255, 0}, false},
		{black, color.NRGBA{}, false},
		{black, color.NRGBA{A: 200}, false},
		{color.NRGBA{R: 255}, color.NRGBA{G: 255}, true},
	} {
		for _, level := range []Level{Exact, Default, CrossRenderer} {
			a, b := filled(c.a), filled(c.b)
			if level != Exact {
				b.Set(20, 20, color.NRGBA{A: 1}) // so that a region of hidden colour is scored
			}
			if v := judged(a, b, level); v.Pass != c.pass {
				t.Errorf("%v against %v at %v: %+v", c.a, c.b, level, v.Score)
			}
		}
	}
}

// https://github.com/gfx-rs/wgpu/issues/2761
func TestScatteredEdgePixelsPassWhereAsManyInAPatchFail(t *testing.T) {
	stripes := drawn(func(x, _ int) color.NRGBA { return grey(60 + x/12%2*120) })
	scattered := drawn(func(x, y int) color.NRGBA {
		if x%12 == 0 && x > 0 && y%3 == 0 {
			return grey(120)
		}
		return stripes.NRGBAAt(x, y)
	})
	noise := judged(stripes, scattered, Default)
	patch := judged(stripes, covered(stripes, image.Rect(30, 30, 44, 46), grey(120)), Default)
	if noise.Pixels != patch.Pixels || noise.Margin > 0.5 || patch.Margin < 10 {
		t.Errorf("noise has margin %.2f in %d pixels; the patch %.2f in %d",
			noise.Margin, noise.Pixels, patch.Margin, patch.Pixels)
	}
}

// https://github.com/dmtrKovalenko/odiff/issues/43
func TestASizeMismatchFailsAndNamesBoth(t *testing.T) {
	for name, size := range map[string]image.Point{"64 x 65": {64, 65}, "65 x 64": {65, 64}, "0 x 0": {}} {
		v := judged(image.NewGray(image.Rect(0, 0, 64, 64)), image.NewGray(image.Rectangle{Max: size}), CrossRenderer)
		if v.Pass || v.Margin <= 1 || !strings.Contains(v.Problem, name) || !strings.Contains(v.Problem, "64 x 64") {
			t.Errorf("%s: %+v", name, v)
		}
	}
}

// reloaded saves a picture with the standard library, with a chunk after its header unless that is empty.
func reloaded(t *testing.T, img image.Image, chunk string) image.Image {
	var file bytes.Buffer
	testenv.Must(0, png.Encode(&file, img))
	data := file.Bytes()
	if chunk != "" {
		const headerEnd = 33
		framed := append(binary.BigEndian.AppendUint32(nil, uint32(len(chunk)-4)), chunk...)
		framed = binary.BigEndian.AppendUint32(framed, crc32.ChecksumIEEE([]byte(chunk)))
		data = slices.Insert(data, headerEnd, framed...)
	}
	return testenv.Must(Load(testenv.File(t, "picture.png", string(data))))
}

// translucent makes the standard encoder write an alpha channel.
type translucent struct{ *image.NRGBA }

func (translucent) Opaque() bool { return false }

// https://github.com/pointfreeco/swift-snapshot-testing/issues/1117
func TestEveryEncodingOfAPictureIsTheSame(t *testing.T) {
	palette := color.Palette{color.NRGBA{200, 30, 7, 255}, grey(0), color.NRGBA{1, 128, 254, 255}}
	want := drawn(func(x, y int) color.NRGBA { return palette[x*y/50%3].(color.NRGBA) })
	moved := want.Rect.Add(image.Pt(-7, 1000))
	for name, img := range map[string]draw.Image{
		"RGB": image.NewRGBA(moved), "RGBA": translucent{image.NewNRGBA(moved)},
		"palette": image.NewPaletted(moved, palette), "16-bit": image.NewNRGBA64(moved),
		"part of another": image.NewNRGBA(moved.Inset(-3)).SubImage(moved).(draw.Image),
	} {
		draw.Draw(img, moved, want, image.Point{}, draw.Src)
		for _, got := range []image.Image{img, reloaded(t, img, "")} {
			if v := judged(want, got, Exact); !v.Pass || v.SSIM != 1 || v.Margin != 0 || v.Warnings != nil {
				t.Errorf("%s: %+v, %q", name, v.Score, v.Warnings)
			}
		}
	}
}

func TestDifferingProfilesWarnAndChangeNoScore(t *testing.T) {
	const srgb, p3, linear = "sRGB\x00", "cICP\x0c\x0d\x00\x01", "gAMA\x00\x01\x86\xa0"
	for chunks, warns := range map[[2]string]bool{
		{"", p3}: true, {srgb, p3}: true, {linear, ""}: true, {p3, p3}: false, {"", srgb}: false,
	} {
		v := judged(reloaded(t, filled(grey(9)), chunks[0]), reloaded(t, filled(grey(9)), chunks[1]), Exact)
		if !v.Pass || warned(v, "colour profiles differ") != warns {
			t.Errorf("%q: pass = %v, warnings %q", chunks, v.Pass, v.Warnings)
		}
	}
}

func TestTheLeastDifferenceFailsOnlyExact(t *testing.T) {
	for _, got := range []draw.Image{image.NewGray(canvas), image.NewGray16(canvas)} {
		got.Set(40, 3, color.Gray16{1})
		if narrow, ok := got.(*image.Gray); ok {
			narrow.Set(40, 3, color.Gray{1})
		}
		want, got := filled(grey(0)), reloaded(t, got, "")
		v := judged(want, got, Exact)
		blamesOneRegion := v.Regions[1].Margin > 1 && v.Regions[0].Margin == 0
		if v.Pass || v.Pixels != 1 || !blamesOneRegion || !judged(want, got, Default).Pass {
			t.Errorf("%T: %+v", got, v.Score)
		}
	}
}

// floats returns a file of one value, with another in a square of some size.
func floats(t *testing.T, name string, background, value float32, size int) image.Image {
	light := texture.Paint(canvas.Dx(), canvas.Dy(), func(x, y int) vec.Vec4 {
		if max(x, y) < size {
			return vec.V4(value, value, value, 1)
		}
		return vec.V4(background, background, background, 1)
	})
	path := filepath.Join(t.TempDir(), name)
	tex := testenv.Must(texture.New(texture.Format{Layout: texture.RGBA32F}, []*texture.Image{light}))
	testenv.Must(0, texture.Save(path, tex))
	return testenv.Must(Load(path))
}

func TestFloatsAreNotClipped(t *testing.T) {
	t.Parallel()
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	for _, c := range []struct {
		file        string
		want, got   float32
		size        int
		pass, exact bool
	}{
		{"a.exr", 1, 1.2, 16, false, false},
		{"a.exr", 4, 5, 16, false, false},
		{"a.hdr", 5000, 6000, 16, false, false},
		{"a.exr", 1e38, 3e38, 16, false, false},
		{"a.exr", 5000, 5010, 16, true, false},
		{"a.exr", 0, -0.5, 16, false, false},
		{"a.exr", -20, -30, 16, false, false},
		{"a.exr", 0, float32(math.Copysign(0, -1)), 16, true, true},
		{"a.exr", 0, nan, 1, false, false},
		{"a.exr", 9, inf, 1, false, false},
		{"a.exr", inf, -inf, 1, false, false},
		{"a.exr", nan, -nan, 16, true, true},
	} {
		want, got := floats(t, c.file, 0.5, c.want, c.size), floats(t, c.file, 0.5, c.got, c.size)
		v := judged(want, got, Default)
		if v.Pass != c.pass || judged(want, got, Exact).Pass != c.exact || warned(v, "NaN") != (c.size == 1) {
			t.Errorf("%+v: %+v, %q", c, v.Score, v.Warnings)
		}
		if heat := testenv.Must(ErrorMap(want, got, Rules{})); (heat.Pix[0] > 128) == c.pass {
			t.Errorf("%+v: the map has %d", c, heat.Pix[0])
		}
		testenv.Must(json.Marshal(v))
	}
}

func TestFloatsAgainstCodes(t *testing.T) {
	codes := covered(filled(grey(188)), image.Rect(0, 0, 16, 16), grey(255))
	for peak, pass := range map[float32]bool{1: true, 2: false} {
		v := judged(codes, floats(t, "a.exr", 0.5, peak, 16), Default)
		if v.Pass != pass || !warned(v, "high dynamic range") {
			t.Errorf("a peak of %g: %+v, %q", peak, v.Score, v.Warnings)
		}
	}
}

func TestNothingIgnoredReachesAScore(t *testing.T) {
	areas := []image.Rectangle{image.Rect(20, 30, 45, 50), image.Rect(40, 45, 60, 60), image.Rect(-5, -5, 3, 200)}
	scribble := func(img *image.NRGBA, c color.NRGBA) *image.NRGBA {
		for _, r := range areas {
			img = covered(img, r, c)
		}
		return img
	}
	for name, want := range backgrounds() {
		beside := covered(want, image.Rect(20, 28, 45, 30), color.NRGBA{255, 0, 255, 255})
		for level, got := range map[Level]*image.NRGBA{Exact: want, Default: beside} {
			rules := Rules{Limits: level.Limits(), Ignore: areas}
			v := testenv.Must(Judge(scribble(want, grey(255)), scribble(got, color.NRGBA{}), rules))
			if diff := cmp.Diff(testenv.Must(Judge(want, got, rules)), v); diff != "" || v.Pass != (got == want) {
				t.Errorf("%s at %v: pass = %v\n%s", name, level, v.Pass, diff)
			}
		}
	}
	outside := Rules{Ignore: []image.Rectangle{image.Rect(200, 0, 210, 9)}}
	if v := testenv.Must(Judge(filled(grey(0)), filled(grey(0)), outside)); !warned(v, "covers none") {
		t.Errorf("warnings %q", v.Warnings)
	}
}

func TestMarginIsTheShareOfALimit(t *testing.T) {
	for limits, want := range map[Limits]float64{
		{}: 5, {MaxColor: 20}: 0.5, {MaxColor: 20, MaxMean: 8}: 1.25, {MinSSIM: 1}: maxMargin, {Level: Exact}: 12,
	} {
		v := testenv.Must(Judge(filled(grey(100)), filled(grey(110)), Rules{Limits: limits}))
		if v.Margin != want || v.Regions[4].Margin != want || v.Pass != (want <= 1) {
			t.Errorf("%+v: margin %g, want %g", limits, v.Margin, want)
		}
	}
	for _, limits := range []Limits{{Level: 9}, {MinSSIM: 2}, {MaxColor: math.NaN()}, {MaxMean: -1}} {
		if _, err := Judge(filled(grey(0)), filled(grey(0)), Rules{Limits: limits}); err == nil {
			t.Errorf("%#v was accepted", limits)
		}
	}
}

func TestTheErrorMapShowsTheFaultAndNotTheDither(t *testing.T) {
	patch := image.Rect(30, 30, 46, 46)
	got := covered(drawn(func(x, y int) color.NRGBA { return grey(99 + (x+y)%3) }), patch, grey(0))
	heat := testenv.Must(ErrorMap(filled(grey(100)), got, Rules{}))
	for i, value := range heat.Pix {
		if at := image.Pt(i%heat.Stride, i/heat.Stride); (value > 128) != at.In(patch) {
			t.Fatalf("%v has %d", at, value)
		}
	}
}
