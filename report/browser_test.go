package report

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/regress/regress/internal/testenv"
)

// A tab is a page in Chromium. Any console message, or request for anything but the page
// and the server that it came from, fails its test.
type tab struct {
	t   *testing.T
	ctx context.Context
}

// findBrowser returns the path of a browser that the test needs.
func findBrowser(t *testing.T, name string) string {
	testenv.Slow(t)
	testenv.Tools(t, name)
	return testenv.Must(exec.LookPath(name))
}

func newTab(t *testing.T) tab {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(findBrowser(t, "chromium")),
		chromedp.DisableGPU, chromedp.Flag("disable-component-update", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	ctx, stopClock := context.WithTimeout(context.Background(), 5*time.Minute)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	var complaints []string
	var lock sync.Mutex
	t.Cleanup(func() {
		closeTab()
		stopBrowser()
		stopClock()
		lock.Lock()
		defer lock.Unlock()
		for _, complaint := range complaints {
			t.Error(complaint)
		}
	})
	testenv.Must(0, chromedp.Listen(ctx, func(event any) {
		lock.Lock()
		defer lock.Unlock()
		switch e := event.(type) {
		case *runtime.EventExceptionThrown:
			complaints = append(complaints, e.ExceptionDetails.Exception.Description)
		case *runtime.EventConsoleAPICalled:
			complaints = append(complaints, "the page wrote to the console")
		case *log.EventEntryAdded:
			complaints = append(complaints, e.Entry.Text)
		case *network.EventRequestWillBeSent:
			origin, _, isServed := strings.Cut(e.DocumentURL, "?token=")
			isOwn := strings.HasPrefix(e.Request.URL, "data:") || isServed && strings.HasPrefix(e.Request.URL, origin)
			if e.Type != network.ResourceTypeDocument && !isOwn {
				complaints = append(complaints, "a request for "+e.Request.URL)
			}
		}
	}))
	for _, name := range []string{"clipboard-read", "clipboard-write"} {
		testenv.Must(chromedp.CallBrowser(ctx, browser.SetPermission, browser.SetPermissionParams{
			Permission: &browser.PermissionDescriptor{Name: name},
			Setting:    browser.PermissionSettingGranted,
		}))
	}
	return tab{t, ctx}
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

func eval[T any](b tab, format string, args ...any) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](fmt.Sprintf(format, args...), chromedp.EvalAwaitPromise))
	if err != nil {
		b.t.Fatal(err)
	}
	return value
}

// until waits for an expression to be true.
func (b tab) until(format string, args ...any) {
	b.t.Helper()
	for start := time.Now(); !eval[bool](b, "Boolean("+format+")", args...); time.Sleep(5 * time.Millisecond) {
		if time.Since(start) > 30*time.Second {
			b.t.Fatalf("never true: "+format, args...)
		}
	}
}

func (b tab) settle() {
	b.t.Helper()
	b.until(`document.querySelector("main[aria-busy=false], main[hidden]")`)
}

// open loads a report's page, moved away from its other files.
func (b tab) open(dir string) {
	b.t.Helper()
	alone := filepath.Join(b.t.TempDir(), "alone.html")
	testenv.Must(0, os.Rename(filepath.Join(dir, "index.html"), alone))
	b.visit(fileURL(alone))
}

func fileURL(path string) string {
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()
}

func (b tab) visit(address string) {
	b.t.Helper()
	b.do(chromedp.Navigate(address))
	b.settle()
}

func (b tab) reload() {
	b.t.Helper()
	b.do(chromedp.Reload())
	b.settle()
}

// press sends each key's text with its keydown, as a keyboard does, so that the page can cancel it.
func (b tab) press(keys string) {
	b.t.Helper()
	for _, key := range keys {
		events := kb.Encode(key)
		events[0].Text = events[1].Text
		b.send(events[0], events[len(events)-1])
	}
	b.settle()
}

func (b tab) pressWithShift(key string) {
	events := kb.Encode([]rune(key)[0])
	for _, event := range events {
		event.Modifiers = 8 // the protocol's bit for Shift
	}
	b.send(events...)
}

func (b tab) send(events ...*input.DispatchKeyEventParams) {
	for _, event := range events {
		testenv.Must(chromedp.Call(b.ctx, input.DispatchKeyEvent, *event))
	}
}

// copied returns the words of the clipboard as a shell reads them, once a button says that it has been written.
func (b tab) copied(button string) []string {
	b.t.Helper()
	b.until(`$(%q).textContent === "Copied"`, button)
	return shellWords(b.t, eval[string](b, "navigator.clipboard.readText()"))
}

func (b tab) wantListed(want string) {
	b.t.Helper()
	wantEqual(b.t, "the list", fmt.Sprint(b.texts(".row .label")), want)
}

// centre returns the point of the picture that is in the middle of the panes.
func (b tab) centre() [2]int {
	return eval[[2]int](b, "[app.viewer.camera.x, app.viewer.camera.y].map(Math.round)")
}

func (b tab) click(selector string) {
	b.t.Helper()
	at := eval[[2]float64](b, `{ const e = document.querySelector(%q); e.scrollIntoView({block: "nearest"});
		const r = e.getBoundingClientRect(); [r.x + r.width/2, r.y + r.height/2] }`, selector)
	b.do(chromedp.MouseClickXY(at[0], at[1]))
	b.settle()
}

// choose opens the case that has a name.
func (b tab) choose(name string) {
	b.t.Helper()
	b.click(fmt.Sprintf(".row[title^=%q]", name))
	b.wantText("#name", name)
}

// texts returns the text of what a selector finds, if it can be seen.
func (b tab) texts(selector string) []string {
	b.t.Helper()
	return eval[[]string](b, `[...document.querySelectorAll(%q)]
		.filter(e => e.checkVisibility()).map(e => e.textContent)`, selector)
}

func (b tab) wantText(selector string, parts ...string) {
	b.t.Helper()
	text := strings.Join(b.texts(selector), "|")
	for _, part := range parts {
		if !strings.Contains(text, part) {
			b.t.Errorf("%s is %q, which lacks %q", selector, text, part)
		}
	}
}

// spot returns where in the window a pane shows a point of the picture.
func (b tab) spot(pane int, x, y float64) (float64, float64) {
	b.t.Helper()
	at := eval[[2]float64](b, `{ const r = document.querySelectorAll("#stage canvas")[%d].getBoundingClientRect();
		const e = app.viewer.camera;
		[r.x + r.width/2 + (%g - e.x)*e.scale, r.y + r.height/2 + (%g - e.y)*e.scale] }`, pane, x, y)
	return at[0], at[1]
}

func (b tab) hover(x, y int) {
	b.t.Helper()
	across, down := b.spot(0, float64(x)+0.5, float64(y)+0.5)
	b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, across, down))
	b.until(`$("readout").textContent.startsWith("pixel %d, %d")`, x, y)
}

func (b tab) screenshot() image.Image {
	data := testenv.Must(chromedp.Run(b.ctx, chromedp.CaptureScreenshot()))
	return testenv.Must(png.Decode(bytes.NewReader(data)))
}

// seen returns the colour on the screen at a pixel of a pane's picture.
func (b tab) seen(pane, x, y int) color.NRGBA {
	b.t.Helper()
	across, down := b.spot(pane, float64(x)+0.5, float64(y)+0.5)
	return color.NRGBAModel.Convert(b.screenshot().At(int(across), int(down))).(color.NRGBA)
}

func (b tab) wantSeen(pane, x, y int, want color.NRGBA) {
	b.t.Helper()
	if got := b.seen(pane, x, y); got != want {
		b.t.Errorf("pane %d shows %v at (%d, %d), want %v", pane, got, x, y, want)
	}
}
