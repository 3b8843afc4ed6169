package report

import (
	"fmt"
	"image"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/suite"
)

func testMarks(t *testing.T, b tab) {
	result := failures(t, "-a", "b", "c", "d", "e", "f", "g", "h", "it's", "j")
	dir := writeReport(t, result)
	b.visit(fileURL(filepath.Join(dir, "index.html")))
	wantEqual(t, "bars before any mark", len(b.texts("#marks")), 0)
	b.press("mjjmjmm")
	b.choose("it's")
	b.click("#mark")
	b.reload()
	b.wantText("#marks", "3 marked")
	b.press("C")
	words := strings.Join(b.copied("copy-marked"), "|")
	wantEqual(t, "the command", words, "regress|approve|--dir|my pending|--|-a|c|it's")
	b.click("#statuses [value=marked]")
	b.wantListed("[-a c it's]")
	b.click("#unmark")
	b.wantListed("[]")
	b.click("#statuses [value=all]")
	b.press("M")
	b.wantText("#marks", "10 marked")

	// A later report in the same place keeps the marks of the pictures that are the same, and no others.
	later := newBench(t)
	later.add("b", plain(192, 96), plain(192, 96, blot))
	later.add("c", plain(192, 96), plain(192, 96, image.Rect(0, 0, 30, 30)))
	testenv.Must(0, Write(t.Context(), dir, later.compare(suite.Options{})))
	b.visit(fileURL(filepath.Join(dir, "index.html")))
	wantEqual(t, "the later command", b.texts("#marked-command")[0], `regress approve --dir "my pending" b`)
}

func testShells(t *testing.T, b tab) {
	result := failures(t, "$it's", "other")
	result.Cases[1].Approve = []string{"regress", "approve", "--dir", "elsewhere"}
	b.open(writeReport(t, result))
	b.press("M")
	for shell, word := range map[string]string{"sh": `'$it'\''s'`, "PowerShell": `'$it''s'`, "cmd.exe": `"$it's"`} {
		eval[bool](b, `$("shell").value = %q; $("shell").dispatchEvent(new Event("change"))`, shell)
		want := fmt.Sprintf("regress approve --dir \"my pending\" %s\nregress approve --dir elsewhere other", word)
		wantEqual(t, "the commands for "+shell, b.texts("#marked-command")[0], want)
	}
	wantEqual(t, "the choice is offered", len(b.texts("#shell")), 1)
}

func testNoCommand(t *testing.T, b tab) {
	result := failures(t, "pair")
	result.Approve = nil
	b.open(writeReport(t, result))
	b.press("m")
	b.wantText("#advice", "--pending DIR")
	wantEqual(t, "commands and marks", len(slices.Concat(b.texts("#approve"), b.texts("#marks"))), 0)
}
