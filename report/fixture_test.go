package report

import (
	"image"
	"image/color"
	"image/draw"
	"path/filepath"
	"testing"

	"github.com/regress/regress/diagnose"
	"github.com/regress/regress/golden"
	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/suite"
)

var (
	slate      = color.NRGBA{60, 80, 100, 255}
	orange     = color.NRGBA{240, 140, 20, 255}
	failingInk = color.NRGBA{0xff, 0x3b, 0x6b, 255}
	blot       = image.Rect(100, 36, 124, 60) // within the tile at (96, 32)
)

// awkward are names that mean something in HTML, XML, Markdown, a path or a shell.
var awkward = []string{
	"<script>alert(1)</script>", "</script><img src=x onerror=alert(1)>", "<!--", "../x", "/etc/x", `..\x`,
	"a|b", `a\|b`, "`code`", "two\nlines", "]]>", "-rf", "it's $(date) *", "bell\a\x1b[0m\uffff",
	"[link](x) **b** &amp; @all", "[[ATTACHMENT|x]]", "{{script}}", "__proto__", "é ☃",
}

// plain returns a slate picture, with some areas in orange.
func plain(width, height int, areas ...image.Rectangle) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	draw.Draw(img, img.Rect, image.NewUniform(slate), image.Point{}, draw.Src)
	for _, area := range areas {
		draw.Draw(img, area, image.NewUniform(orange), image.Point{}, draw.Src)
	}
	return img
}

// A bench is a directory of goldens and one of pictures.
type bench struct {
	t   *testing.T
	dir string
}

func newBench(t *testing.T) bench { return bench{t, t.TempDir()} }

func (b bench) path(parts ...string) string { return filepath.Join(b.dir, filepath.Join(parts...)) }

// add saves a golden and a picture, either of which may be nil.
func (b bench) add(name string, want, got image.Image) {
	for side, img := range map[string]image.Image{"goldens": want, "shots": got} {
		if img != nil {
			testenv.Must(0, golden.Save(b.path(side, name+".png"), img))
		}
	}
}

func (b bench) compare(options suite.Options) suite.Result {
	result := testenv.Must(suite.Compare(b.t.Context(), b.path("goldens"), b.path("shots"), options))
	result.Approve = []string{"regress", "approve", "--dir", "my pending"}
	return result
}

func writeReport(t *testing.T, result suite.Result) (dir string) {
	dir = filepath.Join(t.TempDir(), "report")
	testenv.Must(0, Write(t.Context(), dir, result))
	return dir
}

// failures returns a result in which one pair of pictures fails under many names.
func failures(t *testing.T, names ...string) suite.Result {
	b := newBench(t)
	b.add("pair", plain(192, 96), plain(192, 96, blot))
	result := b.compare(suite.Options{})
	c := result.Cases[0]
	result.Cases = nil
	for _, c.Name = range names {
		result.Cases = append(result.Cases, c)
	}
	return result
}

func diagnosis() *diagnose.Diagnosis {
	return &diagnose.Diagnosis{
		Faults: []diagnose.Cause{
			{Name: "max-lod-zero", Detail: "level 0 alone", Evidence: "every column is a mirror", Fix: "raise MaxLOD"},
		},
		Roughness: []diagnose.Apparent{
			{Intended: 0, Apparent: 0}, {Intended: 0.5, Apparent: 0.25}, {Intended: 1, Apparent: 0.25},
		},
		Settings: []string{"size=72x24", "view=face"},
	}
}
