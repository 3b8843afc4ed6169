package change_test

import (
	"image"
	"image/color"
	"image/draw"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress/internal/cause"
	"github.com/regress/regress/internal/change"
	"github.com/regress/regress/internal/change/slip"
	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

var scene = landscape(240, 160)

func slips(seed uint64) []slip.Slip { return slip.All(rand.New(rand.NewPCG(seed, 0))) }

func expect(t *testing.T, title string, causes []change.Cause, names ...cause.Name) bool {
	t.Helper()
	same := slices.EqualFunc(causes, names, func(c change.Cause, name cause.Name) bool { return c.Name == name })
	if !same {
		t.Errorf("%s: got %+v, want %v", title, causes, names)
	}
	return same
}

func TestEverySlipIsNamedThroughNoise(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		for _, one := range slips(seed) {
			causes := change.Explain(scene, one.Apply(noisy(scene)))
			if expect(t, one.Name+" "+one.Form, causes, cause.Name(one.Name)) &&
				(causes[0].Fix() == "" || causes[0].Evidence == "") {
				t.Errorf("%s lacks a fix or evidence", one.Name)
			}
		}
	}
}

func TestAHUDNeedNotShareTheBug(t *testing.T) {
	t.Parallel()
	for _, one := range slips(0) {
		// The one translucent ball is too little to be called the whole picture.
		if one.Name != "alpha-premultiplied" {
			causes := change.Explain(withHUD(scene, "Ammo 30", 0), withHUD(one.Apply(scene), "Ammo 30", 0))
			expect(t, one.Name+" "+one.Form, causes, cause.Name(one.Name))
		}
	}
}

func TestHarmlessChangesHaveNoCause(t *testing.T) {
	t.Parallel()
	want := withHUD(scene, "Ammo 30", 0)
	expect(t, "the same", change.Explain(want, want))
	expect(t, "dither", change.Explain(want, noisy(want)))
	expect(t, "text moved by a quarter pixel", change.Explain(want, withHUD(scene, "Ammo 30", 1)))
}

// The detail score passes all of these, since only outlines change.
func TestASharpeningFilterIsToldFromAnotherAntiAliasing(t *testing.T) {
	t.Parallel()
	all := slips(0)
	sharpen := all[slices.IndexFunc(all, func(s slip.Slip) bool { return s.Name == "sharper" })].Apply
	smooth := disc(8)
	expect(t, "an unsharp mask", change.Explain(smooth, sharpen(smooth)), change.Sharper)
	expect(t, "four samples", change.Explain(smooth, disc(2)))
	expect(t, "one sample", change.Explain(smooth, disc(1)))
	expect(t, "one sample for four", change.Explain(disc(2), disc(1)))
}

func TestWhatTurnsBlackHasGoneAndIsNoExposure(t *testing.T) {
	t.Parallel()
	window, shot := image.Rect(30, 30, 150, 110), image.NewNRGBA(scene.Rect)
	draw.Draw(shot, shot.Rect, image.Black, image.Point{}, draw.Src)
	draw.Draw(shot, window, scene, window.Min, draw.Src)
	for _, c := range change.Explain(scene, shot) {
		if c.Name == change.Exposure {
			t.Errorf("got %+v", c)
		}
	}
}

func moved(in *image.NRGBA, source func(x, y int) (int, int)) *image.NRGBA {
	out := image.NewNRGBA(in.Rect)
	for y := range in.Rect.Dy() {
		for x := range in.Rect.Dx() {
			out.SetNRGBA(x, y, in.NRGBAAt(source(x, y)))
		}
	}
	return out
}

func TestMovesAreMeasured(t *testing.T) {
	t.Parallel()
	for detail, shot := range map[string]image.Image{
		"7 px right and 12 px up": moved(scene, func(x, y int) (int, int) { return x - 7, y + 12 }),
		"scaled by 2":             moved(scene, func(x, y int) (int, int) { return x / 2, y / 2 }),
		"cut or padded by -40 x +0 px, at the same scale": scene.SubImage(image.Rect(0, 0, 200, 160)),
	} {
		if causes := change.Explain(scene, shot); len(causes) != 1 || causes[0].Detail != detail {
			t.Errorf("got %+v, want %s", causes, detail)
		}
	}
	turned := moved(scene, func(x, y int) (int, int) { return 239 - x, 159 - y })
	expect(t, "a half turn", change.Explain(scene, turned), change.FlippedY, change.FlippedX)
}

func TestLocalChangesAreBoxed(t *testing.T) {
	t.Parallel()
	box := image.Rect(160, 16, 200, 40)
	with := withBox(scene, box)
	for event, causes := range map[change.Event][]change.Cause{
		change.Came: change.Explain(scene, noisy(with)),
		change.Went: change.Explain(with, noisy(scene)),
	} {
		if expect(t, string(event), causes, change.LocalChange) &&
			!slices.Equal(causes[0].Boxes, []change.Box{{box, event}}) {
			t.Errorf("got %+v, want something that %s at %v", causes[0], event, box)
		}
	}
	digit := change.Explain(withHUD(scene, "Ammo 30", 0), noisy(withHUD(scene, "Ammo 36", 0)))
	if expect(t, "a digit", digit, change.LocalChange) && !digit[0].Boxes[0].In(image.Rect(48, 0, 72, 24)) {
		t.Errorf("the digit is not in %v", digit[0].Boxes)
	}
}

func TestIgnoredAreasAreNotExplained(t *testing.T) {
	t.Parallel()
	clock, shot := image.Rect(0, 0, 240, 70), slip.Straight(scene)
	for i := 0; i < len(shot.Pix); i += 4 {
		shot.Pix[i], shot.Pix[i+2] = shot.Pix[i+2], shot.Pix[i]
	}
	failure := change.Failure{Regions: []image.Rectangle{scene.Rect}, Ignore: []image.Rectangle{clock}}
	expect(t, "beside a swap", failure.Explain(scene, withBox(shot, clock)), change.ChannelsSwapped)
	expect(t, "alone", change.Failure{Ignore: failure.Ignore}.Subtle(scene, withBox(scene, clock)))
}

func TestAFailureWithNoNameIsDescribed(t *testing.T) {
	t.Parallel()
	random, static := rand.New(rand.NewPCG(7, 8)), slip.Straight(scene)
	for y := 0; y < 160; y += 20 {
		for x := 0; x < 240; x += 20 {
			c := color.NRGBA{uint8(random.Int()), uint8(random.Int()), uint8(random.Int()), 255}
			draw.Draw(static, image.Rect(x, y, x+20, y+20), image.NewUniform(c), image.Point{}, draw.Src)
		}
	}
	causes := change.Failure{Regions: []image.Rectangle{scene.Rect}}.Explain(scene, static)
	if expect(t, "another picture", causes, cause.Unknown) &&
		!strings.Contains(causes[0].Evidence, "100% of the picture changed") {
		t.Errorf("the evidence is %q", causes[0].Evidence)
	}
}

func TestDeepPicturesAreRead(t *testing.T) {
	t.Parallel()
	wide := image.NewNRGBA64(scene.Rect)
	draw.Draw(wide, wide.Rect, moved(scene, func(x, y int) (int, int) { return x, 159 - y }), image.Point{}, draw.Src)
	expect(t, "16 bits", change.Explain(scene, wide), change.FlippedY)

	light := func(gain float32) image.Image {
		texels := texture.Paint(240, 160, func(x, y int) vec.Vec4 {
			c := scene.NRGBAAt(x, y)
			return vec.V3(float32(c.R)+20, float32(c.G)+20, float32(c.B)+20).Scale(gain).Vec4(1)
		})
		return testenv.Must(texture.New(texture.Format{Layout: texture.RGBA32F}, []*texture.Image{texels})).Picture()
	}
	if causes := change.Explain(light(1), light(2)); expect(t, "all above white", causes, change.Exposure) {
		if !strings.HasPrefix(causes[0].Detail, "gain 2.0") && !strings.HasPrefix(causes[0].Detail, "gain 1.99") {
			t.Errorf("got %s, want a gain of 2", causes[0].Detail)
		}
	}
}

func TestAnySizeGetsACause(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(9, 10))
	picture := func(width, height int) image.Image {
		img := image.NewNRGBA(image.Rect(3, -2, 3+width, height-2))
		for i := range img.Pix {
			img.Pix[i] = uint8(random.Int())
		}
		return img
	}
	for _, width := range []int{0, 1, 2, 3, 9, 300} {
		for _, height := range []int{0, 1, 2, 17} {
			failure := change.Failure{Regions: []image.Rectangle{image.Rect(0, 0, width, height)}}
			for _, shot := range []image.Image{picture(width, height), picture(height, width)} {
				causes := failure.Explain(picture(width, height), shot)
				if len(causes) == 0 || causes[0].Evidence == "" {
					t.Errorf("%d x %d: got %+v", width, height, causes)
				}
			}
		}
	}
}
