package store

import (
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Escape turns any name into a path, with slashes, that stays in its directory
// and that Git, Go modules and every file system accept. No two names give one path.
func Escape(name string) string {
	parts := []string{name}
	if fs.ValidPath(name) {
		parts = strings.Split(name, "/")
	}
	for i, part := range parts {
		parts[i] = escapePart(part)
	}
	return strings.Join(parts, "/")
}

func escapePart(part string) string {
	device, _, _ := strings.Cut(strings.ToUpper(part), ".")
	isDevice := slices.Contains([]string{"CON", "PRN", "AUX", "NUL"}, device) ||
		len(device) == 4 && (device[:3] == "COM" || device[:3] == "LPT") && unicode.IsDigit(rune(device[3]))
	var out strings.Builder
	for i, r := range part {
		safe := unicode.IsLetter(r) || strings.ContainsRune("0123456789 #+,-.=@_()", r)
		switch {
		case i == 0 && (isDevice || r == '.' || r == '-'), // Windows' devices, hidden files and flags
			i == len(part)-1 && (r == '.' || r == ' '), // Windows drops these
			r == '.' && (strings.EqualFold(part[i:], pendingMark) || strings.EqualFold(part[i:], GoldenMark)):
			safe = false
		}
		if safe {
			out.WriteRune(r)
			continue
		}
		_, size := utf8.DecodeRuneInString(part[i:])
		for _, b := range []byte(part[i : i+size]) {
			fmt.Fprintf(&out, "%%%02X", b)
		}
	}
	return out.String()
}

// Fold gives the same text for names that are one file on macOS or Windows.
func Fold(name string) string { return cases.Fold().String(norm.NFC.String(name)) }

// TwinError is about two names that Fold to the same.
func TwinError(name, twin string) error {
	return fmt.Errorf("%q differs from %q only in letter case or spelling of accents, so they are one file on macOS and Windows: rename one", name, twin)
}

// CheckTwins refuses a file, given with slashes below dir, whose twin is there already.
func CheckTwins(dir, file string) error {
	for part := range strings.SplitSeq(file, "/") {
		entries, _ := os.ReadDir(dir) // what is not there has no twins
		if !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == part }) {
			folded := Fold(part)
			if i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return Fold(e.Name()) == folded }); i >= 0 {
				return TwinError(part, entries[i].Name())
			}
		}
		dir = filepath.Join(dir, part)
	}
	return nil
}

// A Pattern matches names. In it * stands for any text, slashes included, and ? for one character.
type Pattern struct{ expression *regexp.Regexp }

// NewPattern compiles a pattern, in which letter case does not matter.
func NewPattern(text string) Pattern {
	quoted := regexp.QuoteMeta(strings.ToValidUTF8(text, "?"))
	return Pattern{regexp.MustCompile("^(?is:" + strings.NewReplacer(`\\`, `\\`, `\*`, ".*", `\?`, ".").Replace(quoted) + ")$")}
}

// Matches reports whether the pattern matches a name, or what it was before Escape.
func (p Pattern) Matches(name string) bool {
	plain, err := url.PathUnescape(name)
	return p.expression.MatchString(name) || err == nil && p.expression.MatchString(plain)
}
