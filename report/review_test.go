package report

import (
	"context"
	"fmt"
	"image"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/google/go-cmp/cmp"

	"github.com/regress/regress/golden"
	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/report/review"
	"github.com/regress/regress/suite"
)

// These tests of package review's page are here to share the browser.

// pendingBench has three pictures that are upside down, one with a blot, and a new one, all pending.
func pendingBench(t *testing.T) bench {
	files := newBench(t)
	upright := []image.Rectangle{image.Rect(20, 0, 30, 30), image.Rect(60, 0, 90, 8)}
	flipped := []image.Rectangle{image.Rect(20, 66, 30, 96), image.Rect(60, 88, 90, 96)}
	for i := range 3 {
		files.add(fmt.Sprint("flip-", i), plain(160, 96, upright...), plain(160, 96, flipped...))
	}
	files.add("blot", plain(160, 96, upright...), plain(160, 96, append(upright, blot)...))
	files.add("new", nil, plain(160, 96))
	files.compare(suite.Options{Pending: files.path("pending")})
	return files
}

// serve returns the address of a review of the pending pictures, which lasts as long as the test.
func (b bench) serve() string {
	server := testenv.Must(review.Listen(b.t.Context(), b.path("pending"), 0, new(golden.Policy)))
	ctx, stop := context.WithCancel(context.Background())
	served := make(chan error)
	go func() { served <- server.Serve(ctx) }()
	b.t.Cleanup(func() {
		stop()
		testenv.Must(0, <-served)
	})
	return server.URL()
}

// standing returns the tests whose goldens are their pictures, and those that are pending.
func (b bench) standing() string {
	var accepted, pending []string
	all := contents(b.dir)
	for _, name := range []string{"blot", "flip-0", "flip-1", "flip-2", "new"} {
		if all["goldens/"+name+".png"] == all["shots/"+name+".png"] {
			accepted = append(accepted, name)
		}
		if all["pending/"+name+".pending.png"] != "" {
			pending = append(pending, name)
		}
	}
	return fmt.Sprint("accepted ", accepted, ", pending ", pending)
}

// review opens a review, and waits until every picture has been judged. The caller must leave the page.
func (b tab) review(address string) {
	b.visit(address)
	b.until(`!$("aside").textContent`)
}

// leave stops a page from asking a server that is about to end.
func (b tab) leave() { b.do(chromedp.Navigate("about:blank")) }

func (b tab) wantOutcome(text string) {
	b.t.Helper()
	b.until(`$("outcome-text").textContent.includes(%q)`, text)
	b.settle()
}

func testReview(t *testing.T, b tab) {
	files := pendingBench(t)
	before := contents(files.dir)
	b.review(files.serve())
	defer b.leave()
	b.wantListed("[blot flip-0 flip-1 flip-2 new]")
	b.wantText("h1, #groups, #cause", "5 pending", "3 pictures: flipped-y", "local-change")
	b.wantSeen(0, 110, 48, slate)
	b.wantSeen(1, 110, 48, orange)

	b.press("a")
	b.wantOutcome("Accepted blot")
	b.wantText("#name, #whole-group", "flip-0", "flipped-y", "Accept all 3")
	b.click("#accept-group")
	b.wantOutcome("Accepted 3 pictures")
	b.wantText("#name, #status", "new|new")
	b.click("#reject")
	b.wantOutcome("Rejected new")
	wantEqual(t, "the files", files.standing(), "accepted [blot flip-0 flip-1 flip-2], pending []")
	b.wantText("h1", "0 pending, 4 accepted, 1 rejected")

	b.click("#undo-last")
	b.wantOutcome("Put back new")
	b.press("u")
	b.wantOutcome("Put back 3 pictures")
	wantEqual(t, "the files", files.standing(), "accepted [blot], pending [flip-0 flip-1 flip-2 new]")
	b.press("X")
	b.wantOutcome("Rejected 3 pictures")
	wantEqual(t, "the files", files.standing(), "accepted [blot], pending [new]")
	b.press("u")
	b.wantOutcome("Put back 3 pictures")

	b.reload()
	b.choose("blot")
	b.wantText("#status", "accepted")
	b.click("#undo")
	b.wantOutcome("Put back blot")
	b.wantSeen(0, 110, 48, slate)
	if diff := cmp.Diff(before, contents(files.dir)); diff != "" {
		t.Errorf("undoing everything left %.1000s", diff)
	}
}

func testTwoReviewers(t *testing.T, b tab) {
	files := pendingBench(t)
	address := files.serve()
	b.review(address)
	defer b.leave()

	// One shares our server, and the page follows what they do.
	id := eval[string](b, "app.entry.id")
	body := strings.NewReader(`{"ids": ["` + id + `"]}`)
	request := testenv.Must(http.NewRequest(http.MethodPost, strings.Replace(address, "/?", "/reject?", 1), body))
	request.Header.Set("Origin", "http://"+request.Host)
	testenv.Must(http.DefaultClient.Do(request)).Body.Close()
	b.until(`$("status").textContent === "rejected"`)

	// Another approves from the command line.
	b.choose("flip-0")
	testenv.Must(0, golden.Approve(t.Context(), testenv.Must(golden.FindPending(t.Context(), files.dir, "flip-1"))))
	b.press("X")
	b.wantOutcome("Rejected 2 pictures")
	b.wantText("#outcome", "flip-1.pending.png: it is no longer pending")
	wantEqual(t, "the files", files.standing(), "accepted [flip-1], pending [new]")
}
