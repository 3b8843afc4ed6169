package store

import (
	"cmp"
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

// Compose gives the same text for names that differ only in how Unicode spells their accents.
func Compose(name string) string { return norm.NFC.String(name) }

// Spelled returns an escaped file, given with slashes below dir, as it is spelt there already in any Unicode form.
func Spelled(dir, file string) string {
	key := func(part string) string {
		plain, _ := url.PathUnescape(part)
		return Compose(cmp.Or(plain, part))
	}
	parts := strings.Split(file, "/")
	for i, part := range parts {
		if wanted := key(part); !norm.NFD.IsNormalString(wanted) && !exists(filepath.Join(dir, part)) {
			entries, _ := os.ReadDir(dir) // what is not there has no other spelling
			for _, entry := range entries {
				if key(entry.Name()) == wanted {
					parts[i] = entry.Name()
				}
			}
		}
		dir = filepath.Join(dir, parts[i])
	}
	return strings.Join(parts, "/")
}

// Fold gives the same text for names that are one file on macOS or Windows.
func Fold(name string) string { return cases.Fold().String(Compose(name)) }

// TwinError is about two names that Fold to the same.
func TwinError(name, twin string) error {
	return fmt.Errorf("%q differs from %q only in letter case or spelling of accents, "+
		"so they are one file on macOS and Windows: rename one", name, twin)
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
type Pattern struct {
	expression *regexp.Regexp
	ofFile     bool // it ends in .png, which a test's name leaves out
}

// NewPattern compiles a pattern, in which letter case, Unicode forms and a leading ./ do not matter.
func NewPattern(text string) Pattern {
	text = Compose(strings.ToValidUTF8(strings.TrimPrefix(text, "./"), "?"))
	wildcards := strings.NewReplacer(`\\`, `\\`, `\*`, ".*", `\?`, ".")
	expression := regexp.MustCompile("^(?is:" + wildcards.Replace(regexp.QuoteMeta(text)) + ")$")
	return Pattern{expression, strings.EqualFold(filepath.Ext(text), ".png")}
}

// Matches reports whether the pattern matches a name, or what it was before Escape.
func (p Pattern) Matches(name string) bool {
	matches := func(name string) bool {
		name = Compose(name)
		return p.expression.MatchString(name) ||
			p.ofFile && !HasPictureExtension(name) && p.expression.MatchString(name+".png")
	}
	plain, err := url.PathUnescape(name)
	return matches(name) || err == nil && plain != name && matches(plain)
}
