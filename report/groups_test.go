package report

import (
	"bytes"
	"fmt"
	"image"
	"os"
	"strings"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/suite"
)

func TestEveryReportGroupsFailuresByCause(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	mast, low := image.Rect(20, 0, 30, 30), image.Rect(20, 66, 30, 96)
	for i := range 3 {
		upright := plain(160, 96, mast, image.Rect(60, 0, 90, 8))
		b.add(fmt.Sprint("flip-", i), upright, plain(160, 96, low, image.Rect(60, 88, 90, 96)))
	}
	b.add("blot", plain(160, 96, mast), plain(160, 96, mast, blot))
	b.add("larger", plain(160, 96, mast), plain(320, 192, mast))
	b.add("same", plain(160, 96, mast), plain(160, 96, mast))
	result := b.compare(suite.Options{})

	var junit bytes.Buffer
	testenv.Must(0, JUnit(&junit, result))
	testenv.Must(0, Write(t.Context(), b.path("report"), result))
	written := func(name string) string { return string(testenv.Must(os.ReadFile(b.path("report", name)))) }
	for format, text := range map[string]string{
		"text": Suite(result), "JUnit": junit.String(),
		"Markdown": written("summary.md"), "HTML": written("index.html"),
	} {
		for _, line := range []string{
			"3 pictures: flipped-y", "1 picture: local-change", "1 picture: resized", "glReadPixels",
		} {
			if !strings.Contains(text, line) {
				t.Errorf("the %s lacks %q", format, line)
			}
		}
	}
	if count := strings.Count(Suite(result), "glReadPixels"); count != 1 {
		t.Errorf("the text gives one fix %d times", count)
	}
	merged := testenv.Must(suite.Merge(b.path("report")))
	const want = "[{flipped-y [flip-0 flip-1 flip-2]} {local-change [blot]} {resized [larger]}]"
	if got := fmt.Sprint(merged.Groups); got != want {
		t.Errorf("the groups are %s", got)
	}
	if got := fmt.Sprint(merged.Cases[0].Diagnosis.Boxes); got != "[{96 32 32 32 came}]" {
		t.Errorf("the blot's boxes are %s", got)
	}
}
