// Package config reads settings from files and the command line, and applies
// them to tagged structs, with errors that name the place, the key and the fix.
package config

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/internal/files"
)

// Limits on a settings file.
const (
	MaxBytes = 1 << 20
	MaxDepth = 32
)

// A Setting is one key with its value.
type Setting struct {
	Key    []string // the path through tables
	Values []string // one for a scalar; numbers and booleans as written
	Origin string   // such as "case.toml:12"; empty for the command line
	File   string   // that holds it, if any, for relative paths
}

// Name returns the dotted key.
func (s Setting) Name() string { return strings.Join(s.Key, ".") }

// Is reports whether the key is name, whatever its case and word separators.
func (s Setting) Is(name string) bool { return enum.Fold(s.Name()) == enum.Fold(name) }

// Errorf returns an error about the setting.
func (s Setting) Errorf(format string, args ...any) error {
	return s.locate(fmt.Errorf("%s: %w", s.Name(), fmt.Errorf(format, args...)))
}

func (s Setting) locate(err error) error {
	if s.Origin == "" {
		return err
	}
	return fmt.Errorf("%s: %w", s.Origin, err)
}

// Scalar returns the value of a setting that must not be a list.
func (s Setting) Scalar() (string, error) {
	if len(s.Values) != 1 {
		return "", s.Errorf("want one value, not a list of %d", len(s.Values))
	}
	return strings.TrimSpace(s.Values[0]), nil
}

// Parse reads KEY=VALUE. The value is TOML, or else a string that needs no quotes.
func Parse(origin, assignment string) ([]Setting, error) {
	key, value, ok := strings.Cut(assignment, "=")
	if key = strings.TrimSpace(key); !ok || key == "" {
		return nil, fmt.Errorf("%s is not KEY=VALUE", enum.Quote(assignment))
	}
	path := strings.Split(key, ".")
	settings, err := parseTOML("", []byte("value = "+value))
	if err != nil || !strings.ContainsAny(value, `[{"'`) {
		return []Setting{{Key: path, Values: []string{value}, Origin: origin}}, nil
	}
	for i, s := range settings {
		settings[i].Key, settings[i].Origin = append(path[:len(path):len(path)], s.Key[1:]...), origin
	}
	return settings, nil
}

// Read returns the settings of a TOML file, or of a JSON one, in order.
func Read(path string) ([]Setting, error) {
	text, err := files.ReadText(path, MaxBytes)
	if err != nil {
		return nil, err
	}
	return Decode(path, text)
}

// Decode is Read for a file in memory.
func Decode(path string, text []byte) ([]Setting, error) {
	parse := parseTOML
	if bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) || strings.EqualFold(filepath.Ext(path), ".json") {
		parse = parseJSON
	}
	settings, err := parse(path, text)
	if err != nil {
		return nil, err
	}
	first := map[string]Setting{}
	for _, s := range settings {
		if earlier, ok := first[enum.Fold(s.Name())]; ok {
			return nil, s.Errorf("already set at %s", earlier.Origin)
		}
		first[enum.Fold(s.Name())] = s
	}
	return settings, nil
}

// CheckVersion takes the version out of a file's settings, and refuses one
// newer than this program. It reports whether there was one.
func CheckVersion(settings []Setting, newest int) (rest []Setting, found bool, err error) {
	for _, s := range settings {
		if !s.Is("version") {
			rest = append(rest, s)
			continue
		}
		var file struct {
			Version int `key:"version"`
		}
		if err := Apply(&file, s); err != nil {
			return nil, true, err
		}
		found = true
		if file.Version < 1 || file.Version > newest {
			return nil, true, s.Errorf("this regress reads version %d, not %d", newest, file.Version)
		}
	}
	return rest, found, nil
}
