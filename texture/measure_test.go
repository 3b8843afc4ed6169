package texture

import (
	"bytes"
	"image"
	"image/jpeg"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/regress/regress/internal/testenv"
)

// checkMeasure allows any start of a file to give its size or nothing.
func checkMeasure(t *testing.T, name string, data []byte) {
	var want image.Point
	if parsed, err := Parse(data); err == nil {
		want = image.Pt(parsed.Width, parsed.Height)
	}
	got := image.Pt(Measure(data))
	if got != want && want != (image.Point{}) {
		t.Errorf("%s: got %v, want %v", name, got, want)
	}
	for length := range min(len(data), 200) {
		if early := image.Pt(Measure(data[:length])); early != got && early != (image.Point{}) {
			t.Errorf("%s: %d bytes give %v, but all give %v", name, length, early, got)
		}
	}
}

func TestMeasureAgreesWithParse(t *testing.T) {
	picture := image.NewNRGBA(image.Rect(0, 0, 12, 5))
	for _, name := range []string{"a.png", "a.hdr", "a.exr", "a.ktx2", "a.dds"} {
		checkMeasure(t, name, saved(t, name, FromImage(picture)))
	}
	var photo bytes.Buffer
	testenv.Must(0, jpeg.Encode(&photo, picture, nil))
	checkMeasure(t, "a.jpg", photo.Bytes())
	for file := range handMade() {
		checkMeasure(t, file[:4], []byte(file))
	}
}

func TestMeasureAgreesWithParseOnTheCorpus(t *testing.T) {
	testenv.Slow(t)
	testenv.Must(0, filepath.WalkDir(testenv.Data(t, "corpus"), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			checkMeasure(t, path, testenv.Must(os.ReadFile(path)))
		}
		return err
	}))
}
