package store

import (
	"cmp"
	"encoding/json"
	"net/url"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/regress/regress/internal/config"
	"github.com/regress/regress/internal/files"
)

const (
	noteExtension = ".json"
	noteVersion   = 1
)

// A note says what a pending picture waits to replace.
type note struct {
	Version int    `json:"version"`
	Golden  string `json:"golden" key:"golden" path:"true"` // the common one
	SHA256  string `json:"sha256" key:"sha256"`             // of Slot.Own when it was judged; empty if there was none
	// Escaped is Golden as in a URL, for a path that is not UTF-8, which JSON cannot hold.
	Escaped string  `json:"escaped,omitempty" key:"escaped"`
	Variant Variant `json:"variant,omitempty" key:"variant"`
	Rules   string  `json:"rules,omitempty" key:"rules"`
}

func (n note) isFor(s Slot) bool { return n.Variant == s.Variant && samePath(n.Golden, s.Golden) }

func writeNote(s Slot, rules []byte) error {
	golden, err := Relative(filepath.Dir(s.Pending), s.Golden)
	if err != nil {
		return err
	}
	n := note{Version: noteVersion, Golden: golden, SHA256: Digest(s.Own()), Variant: s.Variant}
	if !utf8.ValidString(golden) {
		n.Escaped = url.PathEscape(golden)
	}
	if s.Variant != "" {
		n.Rules = string(rules)
	}
	text, err := json.Marshal(n)
	if err != nil {
		return err
	}
	return files.Write(s.Pending+noteExtension, append(text, '\n'))
}

func readNote(pending string) (n note, err error) {
	if err := files.CheckRegular(pending + noteExtension); err != nil {
		return n, err
	}
	settings, err := config.Read(pending + noteExtension)
	if err == nil {
		settings, _, err = config.CheckVersion(settings, noteVersion)
	}
	for _, s := range settings {
		err = cmp.Or(err, config.Apply(&n, s))
	}
	if golden, _ := url.PathUnescape(n.Escaped); golden != "" {
		n.Golden = files.Beside(pending, golden)
	} else if strings.ContainsRune(n.Golden, utf8.RuneError) {
		n.Golden = withBytesOf(pending, n.Golden)
	}
	return n, err
}

// withBytesOf mends a golden's path from a note that has U+FFFD for the bytes that are
// not UTF-8, and no Escaped. The path of the pending picture still has those bytes.
func withBytesOf(pending, golden string) string {
	extension := filepath.Ext(pending)
	for part := range strings.SplitSeq(strings.TrimSuffix(filepath.ToSlash(pending), pendingMark+extension), "/") {
		golden = strings.Replace(golden, asJSON(part), part, 1)
	}
	return golden
}

// asJSON returns text as it comes back from JSON, with U+FFFD for each byte that is not UTF-8.
func asJSON(text string) string { return string([]rune(text)) }
