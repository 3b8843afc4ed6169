package report

import (
	"context"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"io/fs"
	"runtime"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/regress/regress/internal/progress"
	"github.com/regress/regress/suite"
)

//go:embed page
var pageFiles embed.FS

// An entry is what the page knows of a case before it is opened.
type entry struct {
	suite.CaseResult
	Label    string   `json:"label"`
	Reason   string   `json:"reason"`
	Decisive int      `json:"decisive"` // the judgement to show first
	Command  string   `json:"command"`
	Limits   []string `json:"limits"` // of each judgement, in words
	Detail   detail   `json:"detail"` // empty if it has no exhibit
}

// writePage writes the HTML report, and makes result name the gallery's copies of its pictures.
// Users' text goes in as JSON or escaped, and the script sets it only as text.
func writePage(ctx context.Context, w io.Writer, result *suite.Result, g gallery, b budget) error {
	style, script := asset("page.css"), asset("dom.js", "picture.js", "painter.js", "viewer.js", "details.js", "main.js")
	order := worstFirst(result.Cases)
	head, tail, _ := strings.Cut(asset("page.html"), "{{cases}}")
	strings.NewReplacer(
		"{{policy}}", fmt.Sprintf("default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; style-src %s; script-src %s", hashSource(style), hashSource(script)),
		"{{style}}", style,
		"{{headline}}", html.EscapeString(headline(*result)),
		"{{failures}}", html.EscapeString(plainFailures(*result, order)),
	).WriteString(w, head)
	if err := writeCases(ctx, w, result, order, g, b); err != nil {
		return err
	}
	_, err := io.WriteString(w, strings.Replace(tail, "{{script}}", script, 1))
	return err
}

func asset(names ...string) (text string) {
	for _, name := range names {
		data, _ := fs.ReadFile(pageFiles, "page/"+name) // it is embedded
		text += string(data)
	}
	return strings.ReplaceAll(text, "\r\n", "\n") // as a browser does before it checks the hash
}

func hashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// plainFailures is what is seen where scripts may not run, as on Jenkins by default.
func plainFailures(result suite.Result, order []int) string {
	var text strings.Builder
	for _, g := range groupsOf(result) {
		fmt.Fprintln(&text, g)
	}
	for _, i := range order {
		if c := result.Cases[i]; !c.Pass {
			fmt.Fprintf(&text, "%s: %s\n", oneLine(c.Name), reason(c))
		}
	}
	return text.String()
}

// writeCases writes the cases in order, with the pictures of only a few in memory at once.
// Each is encoded in parallel for the budget as it last stood, and again if that is
// gone when its turn comes, so the page does not depend on the threads.
func writeCases(ctx context.Context, w io.Writer, result *suite.Result, order []int, g gallery, b budget) error {
	chosen, count := illustrated(result.Cases, order)
	side := b.previewSide(count)
	var left atomic.Pointer[budget]
	left.Store(&b)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(min(runtime.GOMAXPROCS(0), 8))
	task, next := progress.Begin(ctx, "writing the report", len(order)), make(chan struct{})
	close(next)
	for _, i := range order {
		c, turn, done := &result.Cases[i], next, make(chan struct{})
		next = done
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			var e *exhibit
			if chosen[i] {
				all, err := g.keep(ctx, c)
				if err != nil {
					return err
				}
				e = newExhibit(*c, all)
				left.Load().fit(e, *c, side)
			} else {
				forget(c)
			}
			select {
			case <-ctx.Done():
				return ctx.Err()
			case <-turn:
			}
			if b := *left.Load(); e != nil {
				b.fit(e, *c, side)
				b.spend(e)
				left.Store(&b)
			}
			err := writeCase(w, *c, approval(result.Approve, *c), e)
			task.Advance(1)
			close(done)
			return err
		})
	}
	return group.Wait()
}

// writeCase writes an entry and then its exhibit, which the page parses only when it is opened.
func writeCase(w io.Writer, c suite.CaseResult, command string, e *exhibit) error {
	item := entry{CaseResult: c, Label: oneLine(c.Name), Reason: reason(c), Decisive: decisiveIndex(c), Command: command}
	for _, j := range c.Judgements {
		item.Limits = append(item.Limits, j.Limits.String())
	}
	if e == nil {
		return writeData(w, "entry", item)
	}
	item.Detail = e.Detail
	if err := writeData(w, "entry", item); err != nil {
		return err
	}
	return writeData(w, "exhibit", e)
}

func writeData[T entry | *exhibit](w io.Writer, class string, value T) error {
	fmt.Fprintf(w, `<script type="application/json" class="%s">`, class)
	err := json.NewEncoder(w).Encode(value) // which escapes "<"
	io.WriteString(w, "</script>\n")
	return err
}
