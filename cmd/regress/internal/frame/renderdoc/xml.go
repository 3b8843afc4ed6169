package renderdoc

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/regress/regress/cmd/regress/internal/frame/call"
)

const (
	maxDepth  = 64
	maxValues = 1 << 22 // in one chunk
)

// A decoder streams an export. A buffer becomes a blob with no data, whose Bits is its entry in the zip file.
type decoder struct {
	*xml.Decoder
	budget *call.Budget
	values int
}

func newDecoder(r io.Reader) *decoder {
	// RenderDoc copies a program's strings as they are, in whatever encoding.
	budget := &call.Budget{Reader: transform.NewReader(r, runes.ReplaceIllFormed())}
	d := &decoder{Decoder: xml.NewDecoder(budget), budget: budget}
	d.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	return d
}

// token returns the next token. Nothing follows the root, so the end of the input is always too soon.
func (d *decoder) token() (xml.Token, error) {
	token, err := d.Token()
	syntax, malformed := errors.AsType[*xml.SyntaxError](err)
	switch {
	case err == io.EOF, malformed && strings.HasPrefix(syntax.Msg, "unexpected EOF"):
		return nil, io.ErrUnexpectedEOF
	case malformed:
		return nil, fmt.Errorf("the XML is damaged at line %d: %s", syntax.Line, syntax.Msg)
	}
	return token, err
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// skip passes over the rest of an element.
func (d *decoder) skip() error {
	for depth := 1; depth > 0; {
		token, err := d.token()
		if err != nil {
			return err
		}
		switch token.(type) {
		case xml.StartElement:
			depth++
		case xml.EndElement:
			depth--
		}
		if depth > maxDepth {
			return d.tooComplex()
		}
	}
	return nil
}

func (d *decoder) tooComplex() error {
	line, _ := d.InputPos()
	return fmt.Errorf("the call at line %d has more than %d values or %d levels", line, maxValues, maxDepth)
}

// value reads the rest of an element.
func (d *decoder) value(element xml.StartElement, depth int) (call.Value, error) {
	d.values++
	if depth > maxDepth || d.values > maxValues {
		return call.Value{}, d.tooComplex()
	}
	var text []byte
	var items []call.Value
	for {
		token, err := d.token()
		if err != nil {
			return call.Value{}, err
		}
		switch token := token.(type) {
		case xml.CharData:
			if items == nil {
				text = append(text, token...)
			}
		case xml.StartElement:
			item, err := d.value(token, depth+1)
			if err != nil {
				return call.Value{}, err
			}
			items = append(items, item)
		case xml.EndElement:
			v, err := typed(element, text, items)
			if err != nil {
				line, _ := d.InputPos()
				return v, fmt.Errorf("the XML is damaged at line %d: <%s> holds no number", line, element.Name.Local)
			}
			return v.Named(attribute(element, "name")), nil
		}
	}
}

func typed(element xml.StartElement, text []byte, items []call.Value) (call.Value, error) {
	trimmed := func() string { return strings.TrimSpace(string(text)) }
	switch tag := element.Name.Local; tag {
	case "array":
		return call.Array(items...), nil
	case "struct", "chunk":
		return call.Value{Kind: call.Struct, Items: items}, nil
	case "string", "driver":
		return call.Text(string(text)), nil
	case "bool":
		if trimmed() == "true" {
			return call.Int(1), nil
		}
		return call.Int(0), nil
	case "float":
		// C libraries spell NaN in many ways. It is read as 0, and a number out of range as infinite.
		x, _ := strconv.ParseFloat(trimmed(), 64)
		return call.Float(x), nil
	case "int":
		n, err := strconv.ParseInt(trimmed(), 10, 64)
		return call.Enum(attribute(element, "string"), n), err
	case "uint", "enum", "ResourceId", "buffer":
		n, err := strconv.ParseUint(trimmed(), 10, 64)
		if tag == "buffer" {
			return call.Value{Kind: call.Blob, Bits: n}, err
		}
		return call.Enum(attribute(element, "string"), int64(n)), err
	}
	return call.Value{}, nil
}
