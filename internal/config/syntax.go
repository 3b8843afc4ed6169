package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// A document collects the settings of one file.
type document struct {
	path     string
	text     []byte
	settings []Setting

	offset, line int // how far lines have been counted
}

// origin names the line of an offset, which must not be before the last one asked for.
func (d *document) origin(offset int) string {
	offset = min(max(offset, d.offset), len(d.text))
	d.line += bytes.Count(d.text[d.offset:offset], []byte("\n"))
	d.offset = offset
	return fmt.Sprintf("%s:%d", d.path, d.line+1)
}

var errTooDeep = fmt.Errorf("nested more than %d deep", MaxDepth)

func parseTOML(path string, text []byte) ([]Setting, error) {
	if err := toml.Unmarshal(text, &struct{}{}); err != nil {
		return nil, tomlError(path, text, err)
	}
	// Only the parser gives the line of each key.
	d := document{path: path, text: text}
	var parser unstable.Parser
	var table []string
	for parser.Reset(text); parser.NextExpression(); {
		var err error
		switch node := parser.Expression(); node.Kind {
		case unstable.Table:
			table, _, err = d.tomlKey(nil, node)
		case unstable.ArrayTable:
			key, origin, _ := d.tomlKey(nil, node)
			err = fmt.Errorf("%s: write [%s] with single brackets: there are no lists of tables",
				origin, strings.Join(key, "."))
		case unstable.KeyValue:
			err = d.tomlValue(table, node)
		}
		if err != nil {
			return nil, err
		}
	}
	return d.settings, parser.Error()
}

func tomlError(path string, text []byte, err error) error {
	cause := strings.TrimPrefix(err.Error(), "toml: ")
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := syntax.Position()
		path = fmt.Sprintf("%s:%d", path, line)
		// The library would name only the first byte, which is another character.
		if r := runeAt(text, line, column); r >= utf8.RuneSelf && r != utf8.RuneError {
			cause = fmt.Sprintf("unexpected character %#U; retype it in plain ASCII", r)
			if r == '\u00a0' {
				cause = "there is a no-break space, U+00A0; retype it as a plain space"
			}
		}
	}
	return fmt.Errorf("%s: not valid TOML: %s", path, cause)
}

// runeAt counts lines and the bytes of a line from 1.
func runeAt(text []byte, line, column int) rune {
	lines := bytes.SplitN(text, []byte("\n"), line)
	rest := lines[len(lines)-1]
	r, _ := utf8.DecodeRune(rest[min(column-1, len(rest)):])
	return r
}

func (d *document) tomlKey(table []string, node *unstable.Node) (key []string, origin string, err error) {
	key = slices.Clone(table)
	for parts := node.Key(); parts.Next(); {
		key, origin = append(key, string(parts.Node().Data)), d.origin(int(parts.Node().Raw.Offset))
		if len(key) > MaxDepth {
			return nil, origin, fmt.Errorf("%s: %w", origin, errTooDeep)
		}
	}
	return key, origin, nil
}

func (d *document) tomlValue(table []string, node *unstable.Node) error {
	key, origin, err := d.tomlKey(table, node)
	if err != nil {
		return err
	}
	s := Setting{Key: key, Origin: origin, File: d.path}
	switch value := node.Value(); value.Kind {
	case unstable.InlineTable:
		for members := value.Children(); members.Next(); {
			if err := d.tomlValue(key, members.Node()); err != nil {
				return err
			}
		}
		return nil
	case unstable.Array:
		for items := value.Children(); items.Next(); {
			if kind := items.Node().Kind; kind == unstable.Array || kind == unstable.InlineTable {
				return s.Errorf("a list may hold only numbers and strings")
			}
			s.Values = append(s.Values, string(items.Node().Data))
		}
	default:
		s.Values = []string{string(value.Data)}
	}
	d.settings = append(d.settings, s)
	return nil
}

func parseJSON(path string, text []byte) ([]Setting, error) {
	d := document{path: path, text: text}
	if err := json.Unmarshal(text, &struct{}{}); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return nil, fmt.Errorf("%s: not valid JSON: %w", d.origin(int(syntax.Offset)), err)
		}
		return nil, fmt.Errorf("%s: want one JSON object, in braces", path)
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := d.jsonValue(decoder, Setting{File: path, Origin: path}); err != nil && err != io.EOF {
		return nil, err
	}
	return d.settings, nil
}

// jsonValue reads the value of s from text that is known to be valid. A null is left out.
func (d *document) jsonValue(decoder *json.Decoder, s Setting) error {
	token, err := decoder.Token()
	switch {
	case err != nil || token == nil:
		return err
	case len(s.Key) > MaxDepth:
		return fmt.Errorf("%s: %w", s.Origin, errTooDeep)
	case token == json.Delim('{'):
		for decoder.More() {
			name, _ := decoder.Token()
			member := Setting{
				Key:    append(slices.Clone(s.Key), fmt.Sprint(name)),
				Origin: d.origin(int(decoder.InputOffset())),
				File:   d.path,
			}
			if err := d.jsonValue(decoder, member); err != nil {
				return err
			}
		}
		_, err = decoder.Token()
		return err
	case token == json.Delim('['):
		for token, err = decoder.Token(); err == nil && token != json.Delim(']'); token, err = decoder.Token() {
			if _, nested := token.(json.Delim); nested {
				return s.Errorf("a list may hold only numbers and strings")
			}
			s.Values = append(s.Values, fmt.Sprint(token))
		}
	default:
		s.Values = []string{fmt.Sprint(token)}
	}
	d.settings = append(d.settings, s)
	return err
}
