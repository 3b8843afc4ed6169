package report

import (
	"fmt"
	"image"
	"image/color"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/report/internal/page"
	"github.com/regress/regress/suite"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// addLight saves an HDR golden and picture, each of one colour.
func (b bench) addLight(name string, width, height int, want, got vec.Vec4) {
	for side, light := range map[string]vec.Vec4{"goldens": want, "shots": got} {
		level := texture.Paint(width, height, func(int, int) vec.Vec4 { return light })
		t := testenv.Must(texture.New(texture.Format{Layout: texture.RGBA32F}, []*texture.Image{level}))
		testenv.Must(0, texture.Save(b.path(side, name), t))
	}
}

func testSizes(t *testing.T, b tab) {
	files := newBench(t)
	files.add("wider", plain(160, 96), plain(192, 80, blot))
	result := files.compare(suite.Options{})
	result.Cases[0].Diagnosis = diagnosis() // as the first release named a fault in a sweep of another size
	b.open(writeReport(t, result))
	wantEqual(t, "the headline", b.texts("#cause h3")[0], "The sizes differ: golden 160 × 96, actual 192 × 80")
	b.press("4")
	b.wantText(".caption", "error against golden 160 × 80")
	hot, cold, unshared := b.seen(0, 110, 48), b.seen(0, 20, 48), b.seen(0, 180, 48)
	if hot.R < 200 || cold.R > 30 || unshared.R < 0x66 || unshared.R != unshared.B {
		t.Errorf("the heat map is %v at the change, %v away from it and %v beyond the golden", hot, cold, unshared)
	}
}

func testExposure(t *testing.T, b tab) {
	files := newBench(t)
	files.addLight("light.exr", 192, 96, vec.Vec4{X: 8, Y: 4, Z: 0.8, W: 1}, vec.Vec4{X: 4, Y: 8, Z: 0.8, W: 1})
	result := files.compare(suite.Options{})
	result.Cases[0].Diagnosis = diagnosis()
	dir := t.TempDir()
	testenv.Must(0, write(t.Context(), dir, result, page.Budget{Reduced: 1}))
	b.open(dir)
	b.wantText("#notice", "previews")
	oursBefore := b.seen(2, 96, 32)
	b.do(chromedp.Focus("#exposure"))
	b.press(strings.Repeat(kb.ArrowLeft, 4))
	got := b.seen(0, 150, 80)
	for i, want := range []int{188, 137, 63} { // sRGB of 1/2, 1/4 and 1/20
		if code := int([]uint8{got.R, got.G, got.B}[i]); max(code-want, want-code) > 6 {
			t.Errorf("channel %d of the preview is %d, want about %d", i, code, want)
		}
	}
	if ours := b.seen(2, 96, 32); ours.B >= oursBefore.B/2 {
		t.Errorf("our rendering went from %v to %v", oursBefore, ours)
	}
}

func testMostlyFailing(t *testing.T, b tab) {
	files := newBench(t)
	allButOneTile := []image.Rectangle{
		image.Rect(0, 0, 320, 52), image.Rect(0, 108, 320, 160),
		image.Rect(0, 0, 116, 160), image.Rect(172, 0, 320, 160),
	}
	files.add("most", plain(320, 160), plain(320, 160, allButOneTile...))
	b.open(writeReport(t, files.compare(suite.Options{})))
	b.wantText("#legend", "49 of 50 tiles fail")
	screen := b.screenshot()
	isMarked := func(x, y, across, down float64) bool {
		left, top := b.spot(1, x, y)
		return color.NRGBAModel.Convert(screen.At(int(left+across), int(top+down))) == failingInk
	}
	wantEqual(t, "the picture's rim is outlined", isMarked(16, 0, 0, 1) && isMarked(320, 16, -1, 0), true)
	wantEqual(t, "a failing tile beside the passing one is flagged", isMarked(160, 64, 2, 2), true)
	wantEqual(t, "the passing tile is flagged", isMarked(128, 64, 2, 2), false)
}

func testOrder(t *testing.T, b tab) {
	files := newBench(t)
	files.add("sweep", plain(864, 288), plain(864, 288, blot))
	result := files.compare(suite.Options{})
	result.Cases[0].Diagnosis = diagnosis()
	b.do(chromedp.EmulateViewport(1366, 680)) // a laptop's window
	b.open(writeReport(t, result))
	b.wantText(".caption b", "golden|actual|our rendering")
	inSight := eval[[]bool](b, `[...document.querySelectorAll("#stage canvas")]
		.map(e => e.getBoundingClientRect().bottom <= $("case").getBoundingClientRect().bottom)`)
	wantEqual(t, "the golden and the actual are in sight", fmt.Sprint(inSight[:2]), "[true true]")
}

func testPause(t *testing.T, b tab) {
	b.open(writeReport(t, failures(t, "pair")))
	b.click("#view-flicker")
	b.click("#pause")
	held := b.texts(".caption b")[0]
	flips := eval[int](b, `new Promise(done => {
		let flips = 0;
		new MutationObserver(() => flips++).observe(document.querySelector(".caption"), {childList: true});
		setTimeout(() => done(flips), 1.2 * flickerMilliseconds) })`)
	wantEqual(t, "flips while it is paused", flips, 0)
	b.click("#stage canvas")
	wantEqual(t, "a click flips it", b.texts(".caption b")[0] != held, true)
	b.click("#pause")
	b.until(`document.querySelector(".caption b").textContent === %q`, held)
}

func testLongValues(t *testing.T, b tab) {
	files := newBench(t)
	long := vec.Vec4{X: -0.00012345678, Y: 1.2345678e-20, Z: 123456789012, W: 1}
	files.addLight("light.exr", 48, 24, long, vec.Vec4{W: 1})
	b.open(writeReport(t, files.compare(suite.Options{})))
	eval[bool](b, `window.widths = {}; CanvasRenderingContext2D.prototype.fillText = function (text) {
		widths[text] = this.measureText(text).width }; true`)
	for b.texts("#fit")[0] != "6400%" {
		b.press("+")
	}
	widths := eval[map[string]float64](b, "widths")
	wantEqual(t, "values that were written", len(widths), 5)
	for text, width := range widths {
		if width > 60 {
			t.Errorf("%s takes %g of a pixel's 64", text, width)
		}
	}
}

func testPhone(t *testing.T, b tab) {
	result := failures(t, "a/name/that/is/much/too/long/for/one/line/of/a/phone", "b")
	result.Cases[0].Diagnosis = diagnosis()
	b.do(chromedp.EmulateViewport(390, 844, chromedp.EmulateMobile, chromedp.EmulateTouch))
	defer chromedp.Call(b.ctx, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{})
	b.open(writeReport(t, result))
	b.press("m")
	b.wantNothingClipped()
	lowest := eval[float64](b, `Math.min(...[...document.querySelectorAll(".chips button")].map(e => e.offsetHeight))`)
	wantEqual(t, "chips suit a finger", lowest >= 36, true)

	eval[bool](b, `document.querySelector("#stage canvas").scrollIntoView({block: "center"}), true`)
	x, y := b.spot(0, 96, 48)
	fitted := eval[float64](b, "app.viewer.camera.scale")
	touch := func(kind input.DispatchTouchEventType, offsets ...float64) {
		points := []*input.TouchPoint{}
		for i, offset := range offsets {
			points = append(points, &input.TouchPoint{X: x + offset, Y: y, ID: new(float64(i))})
		}
		event := input.DispatchTouchEventParams{Type: kind, TouchPoints: points}
		testenv.Must(chromedp.Call(b.ctx, input.DispatchTouchEvent, event))
	}
	touch(input.DispatchTouchEventTypeTouchStart, -20, 20)
	touch(input.DispatchTouchEventTypeTouchMove, -40, 40)
	touch(input.DispatchTouchEventTypeTouchMove, -80, 80)
	touch(input.DispatchTouchEventTypeTouchEnd)
	b.until("Math.abs(app.viewer.camera.scale / %g - 4) < 0.1", fitted)

	b.do(chromedp.EmulateViewport(844, 390, chromedp.EmulateMobile, chromedp.EmulateTouch))
	wantEqual(t, "legends of keys on a phone on its side", len(b.texts("#help")), 0)
}
