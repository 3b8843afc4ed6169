package testenv

import (
	"os"
	"slices"
	"strings"
	"testing"
)

// Listing checks lines against those in a file. REGRESS_UPDATE=1 adds the new ones to it.
// Nothing takes a line out but an editor, since each is something that users rely on.
func Listing(t *testing.T, path string, lines []string) {
	t.Helper()
	lines = slices.Compact(slices.Sorted(slices.Values(lines)))
	listed := strings.FieldsFunc(string(Must(os.ReadFile(path))), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range listed {
		if _, found := slices.BinarySearch(lines, line); !found {
			t.Errorf("%s lists this, and it is gone or has changed: %s", path, line)
		}
	}
	if os.Getenv("REGRESS_UPDATE") == "1" && !t.Failed() {
		Must(0, os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o666))
		return
	}
	for _, line := range lines {
		if !slices.Contains(listed, line) {
			t.Errorf("%s lacks this; if it is to be kept for good, add it with REGRESS_UPDATE=1: %s", path, line)
		}
	}
}
