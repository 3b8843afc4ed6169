package report

import (
	"fmt"
	"image"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// testLoading holds back the decoding, as large pictures do.
func testLoading(t *testing.T, b tab) {
	b.open(writeReport(t, failures(t, "first", "second")))
	eval[bool](b, `{ const load = loadExhibit, held = new Promise(go => window.release = go);
		loadExhibit = async exhibit => (await held, load(exhibit)); true }`)
	b.send(kb.Encode('j')...)
	b.send(kb.Encode('c')...)
	wantEqual(t, "the test that was copied", b.copied("copy")[4], "second")
	b.wantText("#name, #loading", "second", "Loading")
	wantEqual(t, "pictures of the test before", len(b.texts("#stage canvas")), 0)
	eval[bool](b, "release(), true")
	b.settle()
	wantEqual(t, "signs of loading afterwards", len(b.texts("#loading")), 0)
	wantEqual(t, "pictures afterwards", len(b.texts("#stage canvas")), 2)
}

func testLinks(t *testing.T, b tab) {
	b.open(writeReport(t, failures(t, "100%", "a/b", "caf\u00e9", "other")))
	follow := func(hash string) {
		eval[bool](b, `new Promise(done => {
			addEventListener("hashchange", () => done(true), {once: true}); location.hash = %q })`, hash)
		b.settle()
	}
	for hash, name := range map[string]string{
		"a/b": "a/b", "a%2fb": "a/b", "a%2Fb.png": "a/b", "100%": "100%", "100%25": "100%", "cafe\u0301": "caf\u00e9",
	} {
		b.press("/other" + kb.Enter)
		follow(hash)
		wantEqual(t, "the case at #"+hash, b.texts("#name")[0], name)
		b.wantText(".row[aria-current]", name)
	}
	follow("gone")
	wantEqual(t, "cases shown for a test that is gone", len(b.texts("#name")), 0)
	b.reload()
	b.wantText("#nothing", "no case named “gone”")

	b.press("jjj")
	for _, name := range []string{"a/b", "100%"} {
		eval[bool](b, "history.back(), true")
		b.until(`$("name").textContent === %q`, name)
	}
}

func testFilter(t *testing.T, b tab) {
	b.open(writeReport(t, failures(t, "sky", "ui/water")))
	for _, text := range []string{"water", "water.png", `ui\water.pending.png`} {
		b.press("/" + text)
		b.wantListed("[ui/water]")
		b.press(kb.Escape)
		wantEqual(t, "the box after Escape", eval[string](b, `$("filter").value`), "")
		b.wantListed("[sky ui/water]")
	}
}

func testKeyboard(t *testing.T, b tab) {
	var names []string
	for i := range 60 {
		names = append(names, fmt.Sprint("case-", i))
	}
	b.open(writeReport(t, failures(t, names...)))
	const few = 6
	for stops := 0; eval[string](b, "document.activeElement.id") != "copy"; stops++ {
		if stops == few {
			t.Fatalf("Copy is more than %d stops away", few)
		}
		b.press(kb.Tab)
	}
	b.press(" ")
	wantEqual(t, "what Space copied", b.copied("copy")[4], "case-0")
	b.wantText("#views [aria-pressed=true]", "Side by side")

	b.do(chromedp.Focus("#statuses button"))
	b.press(kb.ArrowRight + " ")
	b.wantText("#statuses [aria-pressed=true]", "changed")

	b.do(chromedp.Focus("#filter"))
	b.press(kb.Enter + kb.PageDown)
	wantEqual(t, "PageDown scrolls", eval[bool](b, `$("case").scrollTop > 0`), true)
	b.press(kb.PageUp)
	wantEqual(t, "PageUp scrolls back", eval[int](b, `$("case").scrollTop`), 0)

	b.press("2w" + kb.ArrowLeft)
	b.wantSeen(0, 110, 48, orange) // which was just left of the divider
	wantEqual(t, "the centre after the divider has moved", b.centre(), [2]int{112, 48})
	b.pressWithShift(kb.ArrowLeft)
	b.pressWithShift(kb.ArrowDown)
	b.wantText("#readout", "pixel 111, 49", "actual 240 140 20 255")
}

func testLongNames(t *testing.T, b tab) {
	const long = "/materials/clearcoat-over-anisotropic-brushed-metal-at-a-grazing-angle"
	b.open(writeReport(t, failures(t, "shots/linux"+long, "shots/macos"+long, "shots/win64"+long)))
	eval[bool](b, `app.showNothing(""), true`) // so that no row is highlighted
	screen, looks := b.screenshot(), map[string]bool{}
	for i := range 3 {
		box := eval[[4]int](b, `{ const r = document.querySelectorAll(".row")[%d].getBoundingClientRect();
			[r.left, r.top, r.right, r.bottom].map(Math.round) }`, i)
		looks[ink(screen, image.Rect(box[0], box[1], box[2], box[3]))] = true
	}
	wantEqual(t, "rows that look different", len(looks), 3)
	b.wantNothingClipped()
}

// ink returns how many dark pixels each column of an area has.
func ink(screen image.Image, area image.Rectangle) string {
	counts := make([]int, area.Dx())
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if _, green, _, _ := screen.At(x, y).RGBA(); green < 0x8000 {
				counts[x-area.Min.X]++
			}
		}
	}
	return fmt.Sprint(counts)
}

// wantNothingClipped looks for what is wider than its box, but for the strips that are meant to scroll.
func (b tab) wantNothingClipped() {
	b.t.Helper()
	clipped := eval[[]string](b, `[...document.querySelectorAll("html, #app *:not(svg *, .chips, .scrolls)")]
		.filter(e => e.clientWidth && e.scrollWidth > e.clientWidth + 1).map(e => e.id || e.className || e.tagName)`)
	wantEqual(b.t, "what is clipped", strings.Join(clipped, ", "), "")
}

// testNotes looks for what a result says besides its verdicts.
func testNotes(t *testing.T, b tab) {
	result := failures(t, "sweep")
	result.Warnings = []string{"the pattern <ui> matches no test"}
	c := &result.Cases[0]
	c.NotSearched, c.NotKept, c.Diagnosis.Notes = "only the worst 5 are", true, []string{"the sky is darker too"}
	j := &c.Judgements[0]
	j.Variant, j.FailingLayers = "mac", []string{"depth"}
	b.open(writeReport(t, result))
	b.wantText("#cause", "not searched for a fault: only the worst 5 are", "the sky is darker too")
	b.wantText("#warnings, #layers, #advice, .caption", "<ui> matches no test", "depth", "not pending", "mac golden")
}
