package report

import (
	"fmt"
	"image"
	"image/color"
	"os"
	"slices"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/regress/regress/golden"
	"github.com/regress/regress/internal/plaintext"
	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/metric"
	"github.com/regress/regress/report/internal/page"
	"github.com/regress/regress/suite"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

func TestPage(t *testing.T) {
	t.Parallel()
	shared := newTab(t)
	for _, part := range []struct {
		name string
		test func(*testing.T, tab)
	}{
		{"list", testList}, {"views", testViews}, {"camera", testCamera}, {"outlines", testOutlines},
		{"values", testValues}, {"sweep", testSweep}, {"budget", testBudget}, {"names", testNames},
		{"marks", testMarks}, {"shells", testShells}, {"no command", testNoCommand}, {"loading", testLoading},
		{"sizes", testSizes}, {"links", testLinks}, {"filter", testFilter}, {"notes", testNotes},
		{"exposure", testExposure}, {"mostly failing", testMostlyFailing}, {"keyboard", testKeyboard},
		{"long names", testLongNames}, {"order", testOrder}, {"pause", testPause}, {"long values", testLongValues},
		{"review", testReview}, {"two reviewers", testTwoReviewers},
		{"phone", testPhone}, {"layout", testLayout}, // which ends with scripts off
	} {
		t.Run(part.name, func(t *testing.T) {
			b := tab{t, shared.ctx}
			b.do(chromedp.EmulateViewport(1200, 800))
			part.test(t, b)
		})
	}
}

func wantEqual[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func testList(t *testing.T, b tab) {
	files := newBench(t)
	files.add("a-same", plain(192, 96), plain(192, 96))
	files.add("b-slight", plain(192, 96), plain(192, 96, image.Rect(8, 8, 16, 16)))
	files.add("c-gross", plain(192, 96), plain(192, 96, blot))
	files.add("d-resized", plain(192, 96), plain(128, 64))
	files.add("e-fresh", nil, plain(192, 96, blot))
	files.add("f-gone", plain(192, 96), nil)
	files.add("g-cut", plain(192, 96), nil)
	testenv.Must(0, os.WriteFile(files.path("shots", "g-cut.png"), []byte("\x89PNG\r\n\x1a\n"), 0o666))
	b.open(writeReport(t, files.compare(suite.Options{})))
	b.wantListed("[d-resized g-cut c-gross b-slight e-fresh f-gone a-same]")
	b.wantText("h1", "6 of 7 failed")
	b.wantText("#reason", "128 x 64", "192 x 96")
	b.wantText(".caption", "golden 192 × 96|actual 128 × 64")
	b.hover(150, 80)
	b.wantText("#readout", "golden 60 80 100 255", "actual outside")

	b.press("j")
	b.wantText("#reason", "g-cut.png")
	wantEqual(t, "commands for a broken case", len(b.texts("#command")), 0)
	b.press(kb.ArrowDown + "jjk" + kb.ArrowUp)
	b.wantText("#name", "c-gross")
	b.choose("e-fresh")
	wantEqual(t, "a new case's panes", fmt.Sprint(b.texts(".caption b")), "[actual]")
	b.wantText("#command", `regress approve --dir "my pending" e-fresh`)
	b.choose("f-gone")
	wantEqual(t, "a missing case's panes", fmt.Sprint(b.texts(".caption b")), "[golden]")
	b.reload()
	b.wantText("#name", "f-gone")

	b.click("#statuses [value=changed]")
	b.wantListed("[d-resized c-gross b-slight]")
	b.press("/GROSS" + kb.Enter)
	b.wantListed("[c-gross]")
	b.wantText("#name", "c-gross")
	b.press("s")
	b.wantListed("[]")
	b.wantText("#nothing", "No case")
	b.press("jw+c4 r/" + kb.Backspace + kb.Escape)
	b.wantListed("[g-cut]")

	b.open(writeReport(t, files.compare(suite.Options{Partial: true})))
	b.choose("f-gone")
	b.wantText("#status", "unused")
	b.wantSeen(0, 10, 10, slate)
	b.open(writeReport(t, suite.Result{Pass: true}))
	b.wantText("h1", "0 of 0 passed")
}

func testViews(t *testing.T, b tab) {
	b.open(writeReport(t, failures(t, "pair")))
	b.wantSeen(0, 110, 48, slate)
	b.wantSeen(1, 110, 48, orange)
	b.wantText("#details", "96, 32", "color <= 2")

	b.press("2")
	b.wantSeen(0, 110, 48, orange)
	b.press(kb.ArrowRight + kb.ArrowRight + kb.ArrowRight + kb.ArrowRight)
	b.wantSeen(0, 110, 48, slate)
	x, y := b.spot(0, 150, 10)
	b.do(chromedp.DragAndDropXY(x, y, x-400, y))
	b.wantSeen(0, 110, 48, orange)

	b.press("3")
	for _, name := range []string{"actual", "golden"} {
		b.until(`document.querySelector(".caption b").textContent === %q`, name)
	}
	for range 2 {
		b.press(" ")
		b.wantSeen(0, 110, 48, map[string]color.NRGBA{"golden": slate, "actual": orange}[b.texts(".caption b")[0]])
	}

	b.press("4")
	if hot, cold := b.seen(0, 110, 48), b.seen(0, 20, 48); hot.R < 200 || cold.R > 30 {
		t.Errorf("the heat map is %v at the change and %v away from it", hot, cold)
	}
	b.press("1")
	wantEqual(t, "panes", len(b.texts("#stage canvas")), 2)
	for view, text := range map[string]string{
		"slider": "Slider", "flicker": "Flicker", "heat": "Heat map", "side": "Side by side",
	} {
		b.click("#view-" + view)
		b.wantText("#views [aria-pressed=true]", text)
	}
}

func testCamera(t *testing.T, b tab) {
	b.open(writeReport(t, failures(t, "pair")))
	fitted := b.texts("#fit")[0]
	b.press("w")
	wantEqual(t, "the worst region's centre", b.centre(), [2]int{112, 48})
	b.press("0")
	b.wantText("#fit", fitted)
	b.click("#worst")
	b.press("+++++++--=")
	b.wantText("#fit", "6400%")
	b.click("#zoom-out")
	b.click("#zoom-out")
	b.click("#zoom-out")
	b.click("#zoom-in")
	b.wantText("#fit", "1600%")
	b.press(kb.ArrowLeft + kb.ArrowUp)
	wantEqual(t, "the centre after arrows", b.centre(), [2]int{108, 44})
	x, y := b.spot(1, 108, 44)
	b.do(chromedp.DragAndDropXY(x, y, x+64, y+32))
	wantEqual(t, "the centre after a drag", b.centre(), [2]int{104, 42})
	b.wantSeen(1, 99, 42, slate)
	b.wantSeen(1, 100, 42, orange)

	b.click("#fit")
	x, y = b.spot(0, 30.5, 20.5)
	testenv.Must(chromedp.Call(b.ctx, input.DispatchMouseEvent, input.DispatchMouseEventParams{
		Type: input.DispatchMouseEventTypeMouseWheel, X: x, Y: y, DeltaX: 1, DeltaY: -100,
	}))
	b.until("app.viewer.camera.zoomed")
	if across, down := b.spot(0, 30.5, 20.5); max(across-x, x-across, down-y, y-down) > 1 {
		t.Errorf("the wheel moved the point under it from (%g, %g) to (%g, %g)", x, y, across, down)
	}
}

func testOutlines(t *testing.T, b tab) {
	files := newBench(t)
	files.add("wide", plain(320, 160), plain(320, 160, image.Rect(34, 34, 286, 126), image.Rect(4, 4, 20, 20)))
	policy := &golden.Policy{Ignore: []image.Rectangle{image.Rect(2, 2, 24, 24)}}
	b.open(writeReport(t, files.compare(suite.Options{Policy: policy})))
	b.wantText("#legend", "24 of 50 tiles fail", "ignored")
	// extent returns the part of the picture that the pixels of one colour span.
	extent := func(c color.Color) (area image.Rectangle) {
		left, top := b.spot(0, 0, 0)
		right, bottom := b.spot(0, 320, 160)
		shot, scale := b.screenshot(), (right-left)/320
		for y := top; y < bottom; y++ {
			for x := left; x < right; x++ {
				if color.NRGBAModel.Convert(shot.At(int(x), int(y))) == c {
					at := image.Pt(int((x-left)/scale), int((y-top)/scale))
					area = area.Union(image.Rectangle{at, at.Add(image.Pt(1, 1))})
				}
			}
		}
		return area
	}
	ignoredInk := color.NRGBA{0x19, 0xb5, 0xd8, 255}
	for c, want := range map[color.NRGBA]image.Rectangle{
		failingInk: image.Rect(32, 32, 288, 128), ignoredInk: policy.Ignore[0],
	} {
		if got := extent(c); !got.In(want.Inset(-2)) || !want.Inset(2).In(got) {
			t.Errorf("the outline in %v spans %v, want %v", c, got, want)
		}
	}
	b.press("o")
	wantEqual(t, "outlines when they are off", extent(failingInk), image.Rectangle{})
	b.click("#outlines")
	wantEqual(t, "outlines are on again", extent(failingInk).Empty(), false)
}

// testValues reads what a canvas would lose: colour under low alpha, 16 bits and light above 1.
func testValues(t *testing.T, b tab) {
	files := newBench(t)
	faint, clear, deep := plain(48, 24), plain(48, 24), image.NewNRGBA64(image.Rect(0, 0, 48, 24))
	faint.SetNRGBA(5, 7, color.NRGBA{201, 99, 3, 2})
	clear.SetNRGBA(5, 7, color.NRGBA{1, 255, 77, 0})
	deep.SetNRGBA64(5, 7, color.NRGBA64{65535, 258, 1, 40001})
	files.add("alpha", faint, clear)
	files.add("deep", faint, deep)
	for side, red := range map[string]float32{"goldens": 4, "shots": 1000.5} {
		light := texture.Paint(48, 24, func(x, y int) vec.Vec4 {
			return vec.Vec4{X: red, Y: float32(x) / 8, Z: -0.25, W: 1}
		})
		floats := testenv.Must(texture.New(texture.Format{Layout: texture.RGBA32F}, []*texture.Image{light}))
		testenv.Must(0, texture.Save(files.path(side, "light.exr"), floats))
	}
	b.open(writeReport(t, files.compare(suite.Options{})))
	for name, want := range map[string][]string{
		"alpha":     {"golden 201 99 3 2", "actual 1 255 77 0", "change -200 156 74 -2"},
		"deep":      {"golden 201 99 3 2", "actual 65535 258 1 40001"},
		"light.exr": {"golden 4 0.625 -0.25 1", "actual 1000.5 0.625 -0.25 1", "change 996.5 0 0 0"},
	} {
		b.choose(name)
		b.hover(5, 7)
		b.wantText("#readout", want...)
	}
	b.choose("light.exr")
	b.wantText("#legend", "linear light")
	b.wantSeen(0, 16, 16, color.NRGBA{255, 255, 0, 255})
	b.do(chromedp.Focus("#exposure"))
	b.press(kb.ArrowLeft + kb.ArrowLeft + kb.ArrowLeft)
	b.wantSeen(0, 16, 16, color.NRGBA{188, 137, 0, 255}) // sRGB of 1/2 and 1/4
}

func testSweep(t *testing.T, b tab) {
	result := failures(t, "sweep")
	c := &result.Cases[0]
	c.Roughness, c.Metallic, c.Diagnosis = []float32{0, 0.5, 1}, []float32{1, 0}, diagnosis()
	rules := golden.Rules{Grid: metric.Grid{X: []int{0, 64, 128, 192}, Y: []int{0, 64, 96}}}
	judge := func(got image.Image) golden.Verdict { return testenv.Must(golden.Judge(plain(192, 96), got, rules)) }
	same := suite.Judgement{Against: "blender", File: c.Actual, Verdict: judge(plain(192, 96))}
	same.Warnings = []string{"the colour profiles differ"}
	changed := suite.Judgement{Against: suite.Golden, File: c.Judgements[0].File, Verdict: judge(plain(192, 96, blot))}
	c.Judgements = []suite.Judgement{same, changed}
	b.open(writeReport(t, result))
	b.wantText("#cause", "max-lod-zero: level 0 alone", "every column is a mirror", "raise MaxLOD",
		"0.5 looks like 0.25")
	b.wantText(".caption b", "golden|actual|our rendering of the fault")
	if ball, corner := b.seen(2, 96, 32), b.seen(2, 0, 0); ball == corner || ball == slate {
		t.Errorf("our rendering has %v at a ball and %v at a corner", ball, corner)
	}
	b.wantText("#details", "blender: the colour profiles differ", "metallic 1", "metallic 0")
	cells := eval[[]string](b, `[...document.querySelectorAll("td button")].map(e => e.className)`)
	wantEqual(t, "which cells fail", fmt.Sprint(cells), "[good bad good good good good]")
	b.click("td button.bad")
	wantEqual(t, "the cell's centre", b.centre(), [2]int{96, 32})
	b.press("r")
	b.wantText("#against [aria-pressed=true]", "blender")
	b.wantSeen(0, 110, 48, orange)
	b.click("#against [aria-pressed=false]")
	b.wantSeen(0, 110, 48, slate)
	b.press("/max-lod" + kb.Enter)
	b.wantText(".row", "sweep")
}

func testBudget(t *testing.T, b tab) {
	dir := t.TempDir()
	testenv.Must(0, write(t.Context(), dir, failures(t, "a", "b", "c"), page.Budget{Exact: 1, Reduced: 1}))
	b.open(dir)
	b.wantText("#aside", "Full pictures for 1", "previews for 1", "links for 1")
	b.choose("b")
	b.wantText("#notice", "previews")
	b.hover(110, 48)
	b.wantText("#readout", "golden 60 80 100 255", "actual 240 140 20 255")
	b.hover(20, 48)
	b.wantText("#readout", "actual not in this page")
	if got := b.seen(1, 30, 20); max(got.B, slate.B)-min(got.B, slate.B) > 4 {
		t.Errorf("the preview shows %v, want about %v", got, slate)
	}
	b.press("4")
	wantEqual(t, "the change is hot", b.seen(0, 110, 48).R > 200, true)
	b.choose("c")
	b.wantText("#notice", "left out")
	link := eval[string](b, `document.querySelector("#notice a").getAttribute("href")`)
	linked := testenv.Must(golden.Load(dir + "/" + link))
	wantEqual(t, "the linked picture", color.NRGBAModel.Convert(linked.At(110, 48)), color.Color(orange))
}

func testNames(t *testing.T, b tab) {
	result := failures(t, awkward...)
	b.open(writeReport(t, result))
	elements := eval[int](b, `document.querySelectorAll("img, script:not([type])").length - 1`)
	wantEqual(t, "elements that came from names", elements, 0)
	for i, name := range slices.Sorted(slices.Values(awkward)) {
		wantEqual(t, "the heading", b.texts("#name")[0], plaintext.OneLine(name))
		if i == 0 {
			b.click("#copy")
		} else {
			b.press("c")
		}
		words := b.copied("copy")
		wantEqual(t, "the last word that was copied", words[len(words)-1], name)
		b.press("j")
	}
}

func testLayout(t *testing.T, b tab) {
	result := failures(t, "a/very/long/name/that/has/no/place/to/break/and/goes/on/past/the/edge/of/a/phone")
	result.Cases[0].Diagnosis = diagnosis()
	b.do(chromedp.EmulateViewport(360, 700))
	b.open(writeReport(t, result))
	b.wantNothingClipped()
	for scheme, light := range map[string]bool{"light": true, "dark": false} {
		testenv.Must(chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
		}))
		paper := color.GrayModel.Convert(b.screenshot().At(2, 2)).(color.Gray)
		wantEqual(t, scheme+" paper is light", paper.Y > 128, light)
	}
	noScripts := emulation.SetScriptExecutionDisabledParams{Value: true}
	testenv.Must(chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, noScripts))
	b.do(chromedp.Reload())
	b.wantText("#plain", "download this file", "of/a/phone: max-lod-zero")
}
