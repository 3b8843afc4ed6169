package golden

import (
	"fmt"
	"image"
	"image/color"
	"image/color/palette"
	"image/draw"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/regress/regress/internal/store"
	"github.com/regress/regress/internal/testenv"
)

// A recorder is a test that is allowed to fail.
type recorder struct{ failure string }

func (*recorder) Helper()             {}
func (*recorder) Name() string        { return "TestOwn/name" }
func (*recorder) Logf(string, ...any) {}
func (r *recorder) Errorf(format string, args ...any) {
	r.failure += fmt.Sprintf(format, args...)
}

// sandbox moves a test into an empty directory, whatever the environment asks for.
func sandbox(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv(updateVariable, "")
	t.Setenv(pruneVariable, "")
	t.Setenv(store.VariantVariable, "")
}

// failure returns what Assert says in a new process, or nothing if it passes.
func failure(name string, img image.Image, options ...Option) string {
	uses.Clear()
	return failureInThisRun(name, img, options...)
}

func failureInThisRun(name string, img image.Image, options ...Option) string {
	var r recorder
	Assert(&r, name, img, options...)
	return r.failure
}

func wantFailure(t *testing.T, got string, parts ...string) {
	t.Helper()
	if len(parts) == 0 && got != "" {
		t.Errorf("it failed: %s", got)
	}
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q does not say %q", got, part)
		}
	}
}

// card is grey, with white patches.
func card(grey uint8, patches ...image.Rectangle) *image.Gray {
	img := image.NewGray(image.Rect(0, 0, 96, 64))
	draw.Draw(img, img.Rect, image.NewUniform(color.Gray{grey}), image.Point{}, draw.Src)
	for _, patch := range patches {
		draw.Draw(img, patch, image.White, image.Point{}, draw.Src)
	}
	return img
}

var blot = image.Rect(70, 38, 90, 58)

func everyFile(t *testing.T) []string {
	return testenv.Must(store.List(t.Context(), ".", func(string) bool { return true }))
}

func TestAssertFromNewToApproved(t *testing.T) {
	sandbox(t)
	t.Setenv("CI", "true")
	wantFailure(t, failure("a", card(100)), "no golden yet", "regress approve --dir")
	wantFailure(t, failure("a", card(100)), "no golden yet")
	testenv.Must(0, Approve(t.Context(), testenv.Must(FindPending(t.Context(), ".", "a"))))
	wantFailure(t, failure("a", card(100)))

	wantFailure(t, failure("a", card(100, blot)),
		"x the limit", "1 of 6 regions", "64,32,32x32", "a.pending.png", "REGRESS_UPDATE=1")
	wantFailure(t, failure("a", card(100)))
	if diff := cmp.Diff([]string{"testdata/golden/a.png"}, everyFile(t)); diff != "" {
		t.Errorf("a stale picture is left:\n%s", diff)
	}
}

func TestUpdateRewritesOnlyWhatFails(t *testing.T) {
	sandbox(t)
	t.Setenv(updateVariable, "1")
	for _, step := range []struct{ drawn, stored uint8 }{{100, 100}, {101, 100}, {150, 150}} {
		wantFailure(t, failure("", card(step.drawn)))
		stored := testenv.Must(Load("testdata/golden/TestOwn/name.png"))
		if !cmp.Equal(stored, image.Image(card(step.stored)), Equate(At(Exact))) {
			t.Errorf("after drawing %d, the golden is not %d", step.drawn, step.stored)
		}
	}
	t.Setenv(updateVariable, "please")
	wantFailure(t, failure("", card(150)), `REGRESS_UPDATE is "please"`)
}

func TestAnyImageMatchesItsOwnGoldenExactly(t *testing.T) {
	sandbox(t)
	r := image.Rect(-3, 5, 30, 28)
	pictures := []image.Image{
		image.NewYCbCr(r, image.YCbCrSubsampleRatio420), card(9, blot).SubImage(image.Rect(60, 30, 80, 50)),
	}
	for _, img := range []draw.Image{
		image.NewRGBA(r), image.NewNRGBA(r), image.NewRGBA64(r), image.NewNRGBA64(r), image.NewGray16(r),
		image.NewAlpha(r), image.NewAlpha16(r), image.NewCMYK(r), image.NewPaletted(r, palette.Plan9),
	} {
		for i := range r.Dx() * r.Dy() {
			scrambled := color.NRGBA64{uint16(977 * i), uint16(4099 * i), uint16(31 * i), uint16(89 * i)}
			img.Set(r.Min.X+i%r.Dx(), r.Min.Y+i/r.Dx(), scrambled)
		}
		pictures = append(pictures, img)
	}
	for _, update := range []string{"1", "0"} {
		t.Setenv(updateVariable, update)
		for _, img := range pictures {
			wantFailure(t, failure(fmt.Sprintf("%T", img), img, At(Exact)))
		}
	}
	for _, img := range []image.Image{nil, (*image.RGBA)(nil), image.NewGray(image.Rectangle{}), image.White} {
		wantFailure(t, failure("unusable", img), "the picture is")
	}
}

func TestAwkwardNamesStayInTheirDirectory(t *testing.T) {
	sandbox(t)
	names := []string{"<script>", "../x", "../../../x", "/x", "x", "x.pending", "a|b", "a%7Cb", "-x", `a\b`, "."}
	for i, name := range names {
		wantFailure(t, failure(name, card(uint8(20*i))), "no golden yet")
	}
	for i, name := range names {
		testenv.Must(0, Approve(t.Context(), testenv.Must(FindPending(t.Context(), defaultDir, store.Escape(name)))))
		wantFailure(t, failure(name, card(uint8(20*i))))
	}
	if inside := testenv.Must(os.ReadDir(defaultDir)); len(inside) != len(names) || len(everyFile(t)) != len(names) {
		t.Errorf("%d names made %q", len(names), everyFile(t))
	}
}

func TestNamesNeverCollideSilently(t *testing.T) {
	sandbox(t)
	t.Setenv(updateVariable, "1")
	wantFailure(t, failure("ui/Logo", card(10)))
	wantFailure(t, failureInThisRun("ui/Logo", card(10)))
	wantFailure(t, failureInThisRun("ui/Logo", card(200)), "its own name")
	wantFailure(t, failureInThisRun("ui/logo", card(10)), "letter case")
	wantFailure(t, failure("UI/Logo", card(200)), "letter case")
	wantFailure(t, failure("ui/Logo", card(10), At(Exact)))
}

func TestAssertInParallel(t *testing.T) {
	sandbox(t)
	for _, update := range []string{"1", "0"} {
		t.Setenv(updateVariable, update)
		uses.Clear()
		var group sync.WaitGroup
		for i := range 32 {
			group.Go(func() { Assert(t, fmt.Sprint("deep/", i%8), card(uint8(30*(i%8))), At(Exact)) })
		}
		group.Wait()
	}
}

func TestOptionsOverrideTheConfigFile(t *testing.T) {
	sandbox(t)
	testenv.Must(0, Save("pictures/ui/clock.png", card(100)))
	testenv.Must(0, os.WriteFile(ConfigName, []byte("version = 1\n[test.'pictures/ui/*']\nlevel = 'exact'\n"), 0o666))
	wantFailure(t, failure("ui/clock", card(101), In("pictures")), "none may")
	wantFailure(t, failure("ui/clock", card(101), In("pictures"), At(Default)))
	wantFailure(t, failure("ui/clock", card(110), In("pictures"), Within(Limits{MaxColor: 12})))
	wantFailure(t, failure("ui/clock", card(100, blot), In("pictures"), Ignoring(blot)))
}

func TestPolicyLaysSectionsInOrder(t *testing.T) {
	policy := Policy{Config: testenv.File(t, "limits.toml", `version = 1
ignore = "0,0,4x2"
[test."ui/*"]
max_color = 9
[test."*.night"]
min_ssim = 0.2
ignore = ["1,2,3x4"]
[test."ui/logo*"]
level = "cross-renderer"
`)}
	top := image.Rect(0, 0, 4, 2)
	for name, want := range map[string]Rules{
		"sky":    {Limits: Limits{Level: Exact}, Ignore: []image.Rectangle{top}},
		"ui/a/b": {Limits: Limits{MaxColor: 9}, Ignore: []image.Rectangle{top}},
		"ui/map.night": {
			Limits: Limits{MaxColor: 9, MinSSIM: 0.2}, Ignore: []image.Rectangle{top, image.Rect(1, 2, 4, 6)},
		},
		"ui/logo.small": {Limits: Limits{Level: CrossRenderer}, Ignore: []image.Rectangle{top}},
	} {
		if diff := cmp.Diff(want, testenv.Must(policy.Rules(".", name, Exact))); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestBadConfigFilesNameTheLineAndTheCause(t *testing.T) {
	for text, cause := range map[string]string{
		"level = 'exact'":                               "version = 1",
		"version = 2":                                   ":1: version",
		"version = 1\nmax_shift =\u00a02":               ":2: not valid TOML: there is a no-break space",
		"version\u00a0= 1":                              ":1: not valid TOML: there is a no-break space",
		"version = 1\nlevel = \u201cexact\u201d":        ":2: not valid TOML: unexpected character U+201C",
		"version = 1\nmax_colour = 3":                   `:2: unknown key "max_colour"; the nearest is "max_color"`,
		"version = 1\nignore = ['1,2,3,4']":             ":2: ignore: want X,Y,WxH",
		"version = 1\n[test.a.b]\nlevel = 'exact'":      "in quotes",
		"version = 1\nlevel = 'exact'\nmin_ssim = 0.99": ":3: min_ssim: the level exact",
	} {
		_, err := (&Policy{Config: testenv.File(t, ConfigName, text)}).Rules(".", "a", Default)
		testenv.WantError(t, err, ConfigName, cause)
	}
}

func TestApproveRefusesWhatIsInDoubt(t *testing.T) {
	sandbox(t)
	for _, name := range []string{"day/sky", "night/sky", "sea"} {
		failure(name, card(1))
	}
	_, err := FindPending(t.Context(), ".", "sky")
	testenv.WantError(t, err, "day", "night")
	_, err = FindPending(t.Context(), ".", "sea", "land")
	testenv.WantError(t, err, `no picture named "land"`)

	testenv.Must(0, Save(filepath.Join(defaultDir, "sea.png"), card(2)))
	outdated := testenv.Must(FindPending(t.Context(), "."))
	testenv.WantError(t, Approve(t.Context(), outdated), "sea.pending.png", "judge it again")
	if left := testenv.Must(FindPending(t.Context(), ".", "*/sky")); len(left) != 2 {
		t.Errorf("a refusal left only %v", left)
	}

	note := []byte(`{"version": 1, "golden": "../../main.go"}`)
	testenv.Must(0, os.WriteFile(filepath.Join(defaultDir, "sea.pending.png.json"), note, 0o666))
	_, err = FindPending(t.Context(), ".")
	testenv.WantError(t, err, "cannot be the golden")
}

func TestEquate(t *testing.T) {
	type page struct{ Logo image.Image }
	for _, c := range []struct {
		other image.Image
		want  bool
	}{{card(101), true}, {card(100, blot), false}, {card(100).SubImage(blot), false}, {nil, false}} {
		if got := cmp.Equal(page{card(100)}, page{c.other}, Equate()); got != c.want {
			t.Errorf("%T: equal = %v", c.other, got)
		}
	}
	if cmp.Equal(blot, blot.Add(image.Pt(1, 0)), Equate()) {
		t.Error("two rectangles were taken for pictures")
	}
}

func TestAFailureNamesItsCause(t *testing.T) {
	sandbox(t)
	bar := func(r image.Rectangle) image.Image {
		img := image.NewGray(image.Rect(0, 0, 64, 64))
		draw.Draw(img, r, image.White, image.Point{}, draw.Src)
		return img
	}
	testenv.Must(0, Save("testdata/golden/bar.png", bar(image.Rect(8, 24, 24, 64))))
	wantFailure(t, failure("bar", bar(image.Rect(8, 0, 24, 40))), "cause: flipped-y", "glReadPixels")
	wantFailure(t, failure("bar", image.NewGray(image.Rect(0, 0, 32, 32))), "cause: resized")
}
