package files

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/regress/regress/internal/testenv"
)

func TestWriteReplacesAndLeavesNothingElse(t *testing.T) {
	path := testenv.File(t, "a", "old")
	reader := testenv.Must(os.Open(path))
	defer reader.Close()
	link := filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(path, link); err != nil {
		testenv.Missing(t, err.Error())
	}
	testenv.Must(0, Write(link, []byte("new!")))
	if got := testenv.Must(Read(path, 4)); string(got) != "new!" {
		t.Errorf("got %q", got)
	}
	if size := testenv.Must(reader.Stat()).Size(); size != 3 {
		t.Error("the old file was written in place")
	}
	testenv.WantError(t, Write(filepath.Dir(path), nil), "is a directory")
	if left := testenv.Must(os.ReadDir(filepath.Dir(path))); len(left) != 1 {
		t.Errorf("left behind: %v", left)
	}
	_, err := Read(path, 3)
	testenv.WantError(t, err, path, "larger than the limit")
}
