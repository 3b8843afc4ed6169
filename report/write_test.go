package report

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/report/internal/page"
	"github.com/regress/regress/suite"
)

// contents returns every file below a directory.
func contents(dir string) map[string]string {
	all := map[string]string{}
	testenv.Must(0, fs.WalkDir(os.DirFS(dir), ".", func(path string, e fs.DirEntry, err error) error {
		if err == nil && !e.IsDir() {
			all[path] = string(testenv.Must(os.ReadFile(filepath.Join(dir, path))))
		}
		return err
	}))
	return all
}

func TestNamesNeverReachTheFileSystem(t *testing.T) {
	result := failures(t, awkward...)
	actual, golden := result.Cases[0].Actual, result.Cases[0].Judgements[0].File
	written := contents(filepath.Dir(writeReport(t, result)))
	for path := range written {
		expected := regexp.MustCompile(`^report/(index\.html|result\.json|summary\.md|pictures/[0-9a-f]{32}\.png)$`)
		if !expected.MatchString(path) {
			t.Errorf("it wrote %q", path)
		}
	}
	wantEqual(t, "files", len(written), 5)
	wantEqual(t, "the caller's paths", result.Cases[0].Actual+result.Cases[0].Judgements[0].File, actual+golden)
}

func TestMergedShardsGiveTheWholeReport(t *testing.T) {
	files := newBench(t)
	for i := range 6 {
		files.add(fmt.Sprint("fails-", i), plain(64, 32), plain(64, 32, image.Rect(0, 0, 8+i, 16)))
	}
	for i := range nearMisses + 5 {
		near := plain(64, 32)
		near.Pix[4*i]++
		files.add(fmt.Sprint("passes-", i), plain(64, 32), near)
	}
	files.add("fresh", nil, plain(8, 8))
	run := func(shard suite.Shard) string {
		result := files.compare(suite.Options{Shard: shard})
		if i := slices.IndexFunc(result.Cases, func(c suite.CaseResult) bool { return c.Name == "fails-0" }); i >= 0 {
			result.Cases[i].Diagnosis = diagnosis()
		}
		moved := filepath.Join(t.TempDir(), "moved")
		testenv.Must(0, os.Rename(writeReport(t, result), moved))
		return moved
	}
	whole := run(suite.Shard{})
	first, second := run(suite.Shard{Index: 1, Count: 2}), run(suite.Shard{Index: 2, Count: 2})
	testenv.Must(0, os.RemoveAll(files.dir))
	merged := testenv.Must(suite.Merge(second, first))
	if diff := cmp.Diff(contents(whole), contents(writeReport(t, merged))); diff != "" {
		t.Errorf("%.2000s", diff)
	}
	wantEqual(t, "cases with pictures", strings.Count(contents(whole)["index.html"], `class="exhibit"`), 7+nearMisses)
	wantEqual(t, "our rendering is kept", merged.Cases[0].Redrawn != "", true)
}

func TestOnlyPicturesAreCopied(t *testing.T) {
	const secret = "not for the report"
	result := failures(t, "pair")
	c := &result.Cases[0]
	c.Actual, c.Redrawn = testenv.File(t, "a.png", secret), t.TempDir()
	c.Judgements[0].File = testenv.File(t, "b.png", "\x89PNG\r\n\x1a\n"+secret)
	written := contents(writeReport(t, result))
	wantEqual(t, "files", len(written), 3)
	wantEqual(t, "the text is in the report", strings.Contains(fmt.Sprint(written), secret), false)
	const why = "a.png: not a known kind of picture"
	wantEqual(t, "the page says why", strings.Contains(written["index.html"], why), true)
}

func TestRewriting(t *testing.T) {
	dir := writeReport(t, failures(t, "pair"))
	testenv.Must(0, os.WriteFile(filepath.Join(dir, "pictures", "mine.png"), nil, 0o666))
	before := contents(dir)
	testenv.Must(0, Write(t.Context(), dir, testenv.Must(suite.Merge(dir))))
	stopped, stop := context.WithCancel(t.Context())
	stop()
	testenv.WantError(t, Write(stopped, dir, failures(t, "other")), "canceled")
	wantEqual(t, "a merge in place or an interruption changes it", !cmp.Equal(before, contents(dir)), false)
	testenv.Must(0, Write(t.Context(), dir, suite.Result{Pass: true}))
	wantEqual(t, "what is left", fmt.Sprint(testenv.Must(fs.Glob(os.DirFS(dir), "pictures/*"))), "[pictures/mine.png]")
}

func TestPageIsTheSameOnAnyThreads(t *testing.T) {
	result := failures(t, strings.Split("abcdefghijklmnopqrst", "")...)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var pages [][]byte
	for _, threads := range []int{1, 8} {
		runtime.GOMAXPROCS(threads)
		dir := t.TempDir()
		testenv.Must(0, write(t.Context(), dir, result, page.Budget{Exact: 2000, Reduced: 10000}))
		pages = append(pages, testenv.Must(os.ReadFile(filepath.Join(dir, "index.html"))))
	}
	wantEqual(t, "the same page", bytes.Equal(pages[0], pages[1]), true)
	details := slices.Compact(regexp.MustCompile(`"detail":"\w+"`).FindAllString(string(pages[0]), -1))
	wantEqual(t, "details in order", fmt.Sprint(details), `["detail":"exact" "detail":"reduced" "detail":"linked"]`)
}
