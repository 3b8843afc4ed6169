package harmonics

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// Limits on a file.
const (
	maxTextBytes = 1 << 20
	maxValue     = 1e15
)

const (
	ktxMagic     = "\xabKTX 11\xbb\r\n\x1a\n"
	babylonMagic = "\x86\x16\x87\x96\xf6\xd6\x96\x36"
)

// ErrNone says that a texture's file holds no harmonics.
var ErrNone = errors.New("it holds no spherical harmonics")

// A File is nine colours, and what they stand for.
type File struct {
	Numbers    [count]vec.Vec3
	Convention Convention
}

// Set returns the file's light, in its tool's own axes.
func (f File) Set() Set { return f.Convention.Set(f.Numbers) }

// Load reads text, JSON, or the harmonics within cmgen's KTX or Babylon.js's .env.
func Load(path string, convention Convention) (File, error) {
	data, err := files.Read(path, texture.MaxBytes)
	if err != nil {
		return File{}, err
	}
	f, err := Parse(data, convention)
	return f, files.Error(path, err)
}

// Parse is Load for a file in memory.
func Parse(data []byte, convention Convention) (f File, err error) {
	values, said, err := parse(data)
	if err != nil {
		return f, err
	}
	if len(values) != 3*count {
		return f, fmt.Errorf("it has %d numbers, but harmonics are 27: red, green and blue, nine times over, "+
			"with points for decimals", len(values))
	}
	for i, value := range values {
		if !(vec.Abs(value) <= maxValue) {
			return f, fmt.Errorf("number %d is %g, which is no amount of light", i+1, value)
		}
	}
	for i := range f.Numbers {
		f.Numbers[i] = vec.V3(float32(values[3*i]), float32(values[3*i+1]), float32(values[3*i+2]))
	}
	f.Convention = cmp.Or(convention, said)
	if f.Convention == AsFileSays {
		return f, fmt.Errorf("it does not say what its numbers stand for: name the convention, one of %s",
			strings.Join(Names[1:], ", "))
	}
	return f, nil
}

func parse(data []byte) (values []float64, said Convention, err error) {
	if rest, ok := bytes.CutPrefix(data, []byte(ktxMagic)); ok {
		text, found := ktxValue(rest, "sh")
		if !found {
			return nil, 0, ErrNone
		}
		values, err = parseNumbers(text)
		return values, Cmgen, err
	}
	if rest, ok := bytes.CutPrefix(data, []byte(babylonMagic)); ok {
		data, _, _ = bytes.Cut(rest, []byte{0})
	} else if width, _ := texture.Measure(data); width > 0 {
		return nil, 0, ErrNone
	}
	if len(data) > maxTextBytes {
		return nil, 0, fmt.Errorf("%d bytes of text are over the limit of 1 MiB", len(data))
	}
	if data, err = files.Text(data); err != nil {
		return nil, 0, err
	}
	if jsonObject.Match(data) {
		return parseJSON(data)
	}
	text := string(data)
	values, err = parseNumbers(text)
	said = cmgenLabel(text)
	if said != AsFileSays && len(values) > 3*count && strings.Contains(text, "// L3-3") {
		values = values[:3*count]
	}
	return values, said, err
}

// ktxValue finds a key in what follows the identifier of a KTX 1.0 file that was written in little-endian order.
func ktxValue(data []byte, key string) (value string, found bool) {
	const keysLengthAt = 48
	take := func() (piece []byte) { // a length, and that many bytes with their padding
		if len(data) < 4 {
			data = nil
			return nil
		}
		length := min(uint64(binary.LittleEndian.Uint32(data)), uint64(len(data)-4))
		piece, data = data[4:][:length], data[min(4+(length+3)/4*4, uint64(len(data))):]
		return piece
	}
	data = data[min(keysLengthAt, len(data)):]
	data = take()
	for len(data) > 0 {
		if text, ok := bytes.CutPrefix(take(), []byte(key+"\x00")); ok && len(text) <= maxTextBytes {
			return strings.TrimRight(string(text), "\x00"), true
		}
	}
	return "", false
}

// cmgenLabel goes by the comment that cmgen writes after the first row.
func cmgenLabel(text string) Convention {
	_, rest, found := strings.Cut(text, "); // L00")
	label, _, _ := strings.Cut(rest, "\n")
	if !found {
		return AsFileSays
	}
	return map[string]Convention{
		"": CmgenRadiance, ", irradiance": CmgenIrradiance, ", irradiance, pre-scaled base": Cmgen,
	}[strings.TrimSpace(label)]
}

var (
	jsonObject = regexp.MustCompile(`^\s*\{\s*"`)
	// aside matches comments, and the subscripts and lengths of arrays.
	aside  = regexp.MustCompile(`(?s)/\*.*?\*/|(//|#)[^\n]*|\[\s*\d+\s*\]`)
	dashes = strings.NewReplacer("−", "-", "–", "-")
)

// parseNumbers takes a table, or the source of an array in any language like C.
func parseNumbers(text string) (values []float64, _ error) {
	text = aside.ReplaceAllString(dashes.Replace(text), " ")
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("+-._", r) }
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !inWord(r) }) {
		numeric := strings.ContainsAny(word[:1], "0123456789+-.")
		digits := word
		if numeric {
			digits = strings.TrimRight(word, "fF")
		}
		value, err := strconv.ParseFloat(digits, 64)
		if err == nil {
			values = append(values, value)
		} else if numeric {
			return nil, fmt.Errorf("%s is not a finite number", enum.Quote(word))
		}
	}
	return values, nil
}

// parseJSON takes what regress bake writes, a three.js light probe, or Babylon.js's header.
func parseJSON(data []byte) (values []float64, _ Convention, _ error) {
	var file struct {
		Roughness  []float64
		SH         json.RawMessage
		Object     struct{ SH []float64 }
		Irradiance *struct{ X, Y, Z, XX, YY, ZZ, YZ, ZX, XY []float64 }
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, 0, fmt.Errorf("its JSON: %w", err)
	}
	switch p := file.Irradiance; {
	case file.Object.SH != nil:
		return file.Object.SH, Three, nil
	case p != nil:
		return slices.Concat(p.X, p.Y, p.Z, p.XX, p.YY, p.ZZ, p.YZ, p.ZX, p.XY), Babylon, nil
	case file.SH == nil:
		return nil, 0, ErrNone
	}
	values, err := parseNumbers(string(file.SH))
	if file.Roughness != nil {
		return values, Regress, err
	}
	return values, AsFileSays, err
}
