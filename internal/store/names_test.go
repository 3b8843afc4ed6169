package store

import (
	"io/fs"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/regress/regress/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Seeded(m) }

var awkward = rapid.Custom(func(t *rapid.T) string {
	pieces := []string{
		"a", "B", "/", "..", ".", " ", "%", "%2E", "\\", ":", "*", "'", "$x", "\n", "\xff", "é", "nul", "-",
		".pending", "<", "|", "~",
	}
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 6).Draw(t, "pieces"), "")
})

func TestEscapedNamesStayInsideAndApart(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := awkward.Draw(t, "name")
		file := Escape(name)
		isHidden := strings.Contains("/"+file, "/.") || strings.HasSuffix(file, pendingMark)
		if !fs.ValidPath(file) || strings.ContainsAny(file, "<>:\"\\|?*'\n") || isHidden {
			t.Errorf("%q is not a safe path", file)
		}
		if back, err := url.PathUnescape(file); back != name {
			t.Errorf("%q reads back as %q, %v", file, back, err)
		}
	})
}

func TestEscape(t *testing.T) {
	for name, want := range map[string]string{
		"TestChart/dark mode_#01": "TestChart/dark mode_#01", "日本": "日本", "console": "console",
		"../x": "%2E.%2Fx", "/etc/x": "%2Fetc%2Fx", "a|b": "a%7Cb", "-x": "%2Dx",
		"a/Aux.1": "a/%41ux.1", "com1": "%63om1", "end.": "end%2E",
	} {
		if got := Escape(name); got != want {
			t.Errorf("Escape(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestPatterns(t *testing.T) {
	for _, c := range []struct {
		pattern, name string
		want          bool
	}{
		{"ui/*", "ui/a/b", true}, {"ui/*", "gui/a", false},
		{"a?c", "aéc", true}, {"a.c", "abc", false}, {"UI", "ui", true},
		{"a[1]", "a[1]", true}, {"a|b", "a", false}, {"a|b", "a%7Cb", true}, {`a\*`, `a\b`, true},
	} {
		if got := NewPattern(c.pattern).Matches(c.name); got != c.want {
			t.Errorf("%q on %q: %v", c.pattern, c.name, got)
		}
	}
}
