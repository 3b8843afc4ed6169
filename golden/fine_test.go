package golden

import (
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

func gatePicture(name string) image.Image {
	return testenv.Must(Load(testenv.Own("gate/" + name + ".png")))
}

func within(want, got image.Image, limits Limits) Verdict {
	return testenv.Must(Judge(want, got, Rules{Limits: limits}))
}

// speckled is a texture of noise. Its softer form has the same mean colours, as after a mip bias.
func speckled() (sharp, soft *image.NRGBA) {
	r := rand.New(rand.NewPCG(5, 6))
	sharp = drawn(func(int, int) color.NRGBA { return grey(110 + r.IntN(24)) })
	soft = drawn(func(x, y int) color.NRGBA {
		at := func(dx, dy int) int { return int(sharp.NRGBAAt((x+dx+96)%96, (y+dy+96)%96).R) }
		return grey((4*at(0, 0) + at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1) + 4) / 8)
	})
	return sharp, soft
}

func TestGlyphsInkAndDetailFailUnlessTheTestForgives(t *testing.T) {
	t.Parallel()
	text := gatePicture("text/golden")
	sharp, soft := speckled()
	for name, c := range map[string]struct {
		want, got    image.Image
		score, cause string
	}{
		"digit":   {text, gatePicture("text/digit"), "shape", "local-change"},
		"digit 2": {text, gatePicture("text/digit2"), "shape", "local-change"},
		"digit 3": {text, gatePicture("text/digit3"), "shape", "local-change"},
		"paler":   {gatePicture("text/ink222222"), gatePicture("text/ink666666"), "ink", "local-change"},
		"softer":  {sharp, soft, "detail", "blurrier"},
		"harsher": {soft, sharp, "detail", "sharper"},
	} {
		v := within(c.want, c.got, Limits{})
		_, scores, _ := strings.Cut(v.String(), "worst region")
		if v.Pass || !strings.Contains(scores, c.score) || !strings.Contains(v.Worst(1)[0].String(), c.score) {
			t.Errorf("%s: %v", name, v)
		}
		if cause := causesOf(c.want, c.got, v, Rules{}); !strings.Contains(cause, "cause: "+c.cause) {
			t.Errorf("%s: %s", name, cause)
		}
		heat := testenv.Must(ErrorMap(c.want, c.got, Rules{}))
		if slices.Max(heat.Pix) <= 128 {
			t.Errorf("%s: the error map is within the limits", name)
		}
		for limits, pass := range map[Limits]bool{
			{MaxColor: 3}: true, {MinSSIM: 0.3}: true, {Level: CrossRenderer}: true,
			{MaxShape: Unlimited, MaxInk: Unlimited, MaxDetail: Unlimited}: true,
			{MaxColor: 1.9}: false, {MaxMean: 9}: false, {Level: Strict, MaxColor: 9}: false,
			{MaxColor: 3, MaxShape: 0.32, MaxInk: 0.21, MaxDetail: 0.32}: false,
		} {
			if v := within(c.want, c.got, limits); v.Pass != pass {
				t.Errorf("%s within %+v: %v", name, limits, v)
			}
		}
	}
	if v := within(text, gatePicture("text/aa"), Limits{}); !v.Pass {
		t.Errorf("other anti-aliasing: %v", v)
	}
}

func TestAGlyphIsSeenInAlphaInOneChannelAndInFloatsButNotWhereIgnored(t *testing.T) {
	t.Parallel()
	for name, paint := range map[string]func(code uint8) vec.Vec4{
		"alpha":  func(code uint8) vec.Vec4 { return vec.Vec4{W: 1 - float32(code)/255} },
		"blue":   func(code uint8) vec.Vec4 { return vec.Vec4{Z: float32(code) / 255, W: 1} },
		"floats": func(code uint8) vec.Vec4 { return vec.Vec4{Y: float32(code) / 255, W: 1} },
	} {
		format := texture.Format{Layout: texture.RGBA8}
		if name == "floats" {
			format.Layout = texture.RGBA32F
		}
		repaint := func(img image.Image) image.Image {
			painted := texture.Paint(160, 120, func(x, y int) vec.Vec4 {
				return paint(color.GrayModel.Convert(img.At(x, y)).(color.Gray).Y)
			})
			return testenv.Must(texture.New(format, []*texture.Image{painted})).Picture()
		}
		want, got := repaint(gatePicture("text/golden")), repaint(gatePicture("text/digit"))
		if v := within(want, got, Limits{}); v.Shape < 2*v.Limits.MaxShape {
			t.Errorf("%s: %v", name, v)
		}
		rules := Rules{Ignore: []image.Rectangle{image.Rect(70, 70, 120, 110)}}
		if v := testenv.Must(Judge(want, got, rules)); v.Margin != 0 {
			t.Errorf("%s, ignored: %v", name, v)
		}
	}
}

func TestStrictLiesBetweenDefaultAndExact(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	dithered := drawn(func(int, int) color.NRGBA { return grey(99 + r.IntN(3)) })
	if v := within(filled(grey(100)), dithered, Limits{Level: Strict}); !v.Pass {
		t.Errorf("dither: %v", v)
	}
	for level, pass := range map[Level]bool{Default: true, Strict: false} {
		if v := within(filled(grey(100)), filled(grey(102)), Limits{Level: level}); v.Pass != pass {
			t.Errorf("two codes at %v: %v", level, v)
		}
	}
}

func TestAShiftIsForgivenOnlyAsFarAsAsked(t *testing.T) {
	t.Parallel()
	want, got := gatePicture("pixel-shift/golden"), gatePicture("pixel-shift/shift")
	if v := within(want, got, Limits{}); v.Pass || !strings.Contains(causesOf(want, got, v, Rules{}), "shifted (1 px") {
		t.Errorf("not forgiven: %v", v)
	}
	if v := within(want, got, Limits{Level: Exact, MaxShift: 1}); !v.Pass || v.Shift != (Shift{0, 1}) {
		t.Errorf("forgiven: %v", v)
	}

	grain := backgrounds()["text"]
	moved := drawn(func(x, y int) color.NRGBA { return grain.NRGBAAt(x+3, y-2) })
	for reach, pass := range map[int]bool{2: false, 3: true, 32: true} {
		if v := within(grain, moved, Limits{MaxShift: reach}); v.Pass != pass || pass && v.Shift != (Shift{-3, 2}) {
			t.Errorf("up to %d: %v", reach, v)
		}
	}
	rules, spoilt := Rules{Limits: Limits{MaxShift: 3}}, covered(moved, image.Rect(37, 42, 53, 58), grey(128))
	v := testenv.Must(Judge(grain, spoilt, rules))
	if cause := causesOf(grain, spoilt, v, rules); v.Pass || !strings.Contains(cause, "at 40,40,16x16") {
		t.Errorf("a patch under a shift: %v%s", v, cause)
	}
	if heat := testenv.Must(ErrorMap(grain, spoilt, rules)); heat.GrayAt(48, 48).Y < 255 || heat.GrayAt(9, 9).Y > 0 {
		t.Error("the error map is not of the aligned pictures")
	}
}

func TestTheNewLimitsComeFromAFileAndFromOptions(t *testing.T) {
	dir := t.TempDir()
	const file = "version = 1\nmax_shift = 2\nmax_ink = 0.5\n[test.a]\nlevel = 'strict'\nmax_shape = 0.7\n"
	testenv.Must(0, os.WriteFile(filepath.Join(dir, ConfigName), []byte(file), 0o666))
	for want, options := range map[Limits][]Option{
		{Level: Strict, MaxShape: 0.7, MaxShift: 2}: nil,
		{Level: Exact, MaxShift: 1}:                 {ForgivingShift(1), At(Exact)},
		{MaxDetail: 3, MaxShift: 2}:                 {Within(Limits{MaxDetail: 3})},
	} {
		if rules := testenv.Must(newSettings(options).policy.Rules(dir, "a", Default)); rules.Limits != want {
			t.Errorf("got %+v, want %+v", rules.Limits, want)
		}
	}
}

func TestPicturesOfTwoSizesFailWithTheScoresOfWhatTheyShare(t *testing.T) {
	want := gatePicture("pixel-shift/golden")
	v := within(want, gatePicture("pixel-shift/taller"), Limits{})
	if v.Pass || v.Pixels != 0 || !strings.HasSuffix(v.String(), "the area that they share is identical") {
		t.Errorf("one row more: %v", v)
	}
	whole := filled(grey(100))
	part := covered(whole, image.Rect(8, 8, 24, 24), grey(0)).SubImage(image.Rect(0, 0, 64, 40))
	if v := within(whole, part, Limits{}); v.Pass || v.Margin != maxMargin || v.Pixels != 256 || v.Failing() != 1 {
		t.Errorf("a part with a patch: %v, and %d regions fail", v, v.Failing())
	}
	heat := testenv.Must(ErrorMap(whole, part, Rules{}))
	if heat.Rect != part.Bounds() || heat.GrayAt(16, 16).Y < 255 || heat.GrayAt(50, 30).Y > 0 {
		t.Errorf("the error map of %v does not show the patch alone", heat.Rect)
	}
}

func TestLimitsCopiedFromTheMessagePass(t *testing.T) {
	// The patch has the largest margin, and the noise the lowest SSIM.
	noise, want := backgrounds()["grain"], filled(grey(100))
	got := drawn(func(x, y int) color.NRGBA {
		if x < 32 {
			return grey(100 + int(noise.NRGBAAt(x, 0).R+noise.NRGBAAt(0, y).R)%21 - 10)
		}
		return grey(100 + 30*min(x/64, 1))
	})
	v := within(want, got, Limits{})
	if v.Worst(1)[0].SSIM == v.LowestSSIM {
		t.Fatal("one region is the worst in both ways")
	}
	v.Regions = v.Worst(1) // as a result keeps them
	found := regexp.MustCompile(`worst region ssim (\S+), color ([\d.]+)`).FindStringSubmatch(v.String())
	number := func(text string) float64 { return testenv.Must(strconv.ParseFloat(text, 64)) }
	if again := within(want, got, Limits{MinSSIM: number(found[1]), MaxColor: number(found[2])}); !again.Pass {
		t.Errorf("%v\nthen %v", v, again)
	}
}

func TestAStoredVerdictClaimsNoLimitThatItLacked(t *testing.T) {
	var limits Limits
	testenv.Must(0, json.Unmarshal([]byte(`{"level":"default","min_ssim":0.4,"max_color":2,"max_mean":255}`), &limits))
	if text := fmt.Sprint(limits); text != "ssim >= 0.4, color <= 2" {
		t.Error(text)
	}
}
