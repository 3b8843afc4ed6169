package amber

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// A dataType is a scalar, a vector, a matrix, an image format or a structure, before it is laid out.
type dataType struct {
	name    string
	format  string   // its Vulkan name, if it has one
	column  []scalar // all of a scalar, a vector or a format
	columns int      // more than 1 for a matrix
	array   bool
	texel   bool // it is a format other than a lone red channel

	members []member // of a structure
	stride  int      // of a structure, if it is stated
	scalars int      // in all
	depth   int      // of structures within structures
}

type member struct {
	*dataType
	offset int // or -1 if it is not stated
}

var scalarTypes = map[string]scalar{
	"int8": {numeric: sinteger, bytes: 1}, "uint8": {numeric: uinteger, bytes: 1},
	"int16": {numeric: sinteger, bytes: 2}, "uint16": {numeric: uinteger, bytes: 2},
	"int32": {numeric: sinteger, bytes: 4}, "uint32": {numeric: uinteger, bytes: 4},
	"int64": {numeric: sinteger, bytes: 8}, "uint64": {numeric: uinteger, bytes: 8},
	"float16": {numeric: sfloat, bytes: 2}, "float": {numeric: sfloat, bytes: 4}, "double": {numeric: sfloat, bytes: 8},
}

// glTypes are the scalars of VkScript's names for formats, such as ubyte/vec4, which Amber takes here too.
var glTypes = map[string]string{
	"byte": "int8", "ubyte": "uint8", "short": "int16", "ushort": "uint16", "int": "int32", "uint": "uint32",
	"half": "float16", "float": "float", "double": "double",
}

const numerics = `(UNORM|SNORM|USCALED|SSCALED|UINT|SINT|SRGB|SFLOAT)`

var (
	shapedType   = regexp.MustCompile(`^(?:vec|mat([234])x)([234])<(\w+)>$`)
	glFormat     = regexp.MustCompile(`^(\w+)/(?:float|double|u?int|[diu]?vec([234]))$`)
	plainFormat  = regexp.MustCompile(`^((?:[RGBA](?:8|16|32|64)){1,4})_` + numerics + `$`)
	packedFormat = regexp.MustCompile(`^(?:(?:[RGBAE]\d\d?){2,4}|X8_D24)_(?:UFLOAT|` + numerics + `)_PACK(8|16|32)$`)
	channelBits  = regexp.MustCompile(`([RGBA])(\d+)`)
)

var stencil8 = scalar{numeric: uinteger, bytes: 1, channel: 'S'}

var depthFormats = map[string][]scalar{
	"D16_UNORM":          {{numeric: unorm, bytes: 2, channel: 'D'}},
	"D32_SFLOAT":         {{numeric: sfloat, bytes: 4, channel: 'D'}},
	"D16_UNORM_S8_UINT":  {{numeric: unorm, bytes: 2, channel: 'D'}, stencil8},
	"D24_UNORM_S8_UINT":  {{numeric: unorm, bytes: 3, channel: 'D'}, stencil8},
	"D32_SFLOAT_S8_UINT": {{numeric: sfloat, bytes: 4, channel: 'D'}, stencil8},
	"S8_UINT":            {stencil8},
}

// digits reads a number that a pattern has matched, or gives 1 for none.
func digits(text string) int {
	n, err := strconv.Atoi(text)
	if err != nil {
		return 1
	}
	return n
}

// builtInType returns the type of that name, or nil.
func builtInType(name string) *dataType {
	if t := formatType(name); t != nil {
		return t
	}
	base, array := strings.CutSuffix(name, "[]")
	columns, rows := 1, 1
	if m := shapedType.FindStringSubmatch(base); m != nil {
		columns, rows, base = digits(m[1]), digits(m[2]), m[3]
	}
	s, ok := scalarTypes[base]
	if !ok {
		return nil
	}
	t := &dataType{name: name, columns: columns, array: array, scalars: columns * rows}
	s.channel = 'R'
	for range rows {
		t.column = append(t.column, s)
	}
	if columns == 1 {
		t.format = plainName(s, rows)
	}
	return t
}

func plainName(s scalar, channels int) string {
	name := ""
	for _, channel := range "RGBA"[:channels] {
		name += fmt.Sprintf("%c%d", channel, 8*s.bytes)
	}
	return name + "_" + string(s.numeric)
}

// formatType returns the type of an image format, or nil. A packed format is one unsigned integer.
func formatType(name string) *dataType {
	if m := glFormat.FindStringSubmatch(name); m != nil && glTypes[m[1]] != "" {
		name = plainName(scalarTypes[glTypes[m[1]]], digits(m[2]))
	}
	t := &dataType{name: name, format: name, column: depthFormats[name], columns: 1, texel: true}
	if m := packedFormat.FindStringSubmatch(name); m != nil {
		t.column = []scalar{{numeric: uinteger, bytes: digits(m[2]) / 8, channel: 'R'}}
	} else if m := plainFormat.FindStringSubmatch(name); m != nil {
		for _, c := range channelBits.FindAllStringSubmatch(m[1], -1) {
			s := scalar{numeric: numeric(m[2]), bytes: digits(c[2]) / 8, channel: c[1][0]}
			if s.float() && s.bytes == 1 {
				return nil
			}
			t.column = append(t.column, s)
		}
		t.texel = len(t.column) > 1
	}
	t.scalars = len(t.column)
	if t.scalars == 0 {
		return nil
	}
	return t
}

// dataType takes the name of a type.
func (p *parser) dataType() *dataType {
	name := p.word("a data type")
	if t := p.structures[name]; t != nil {
		return t
	}
	if t := builtInType(name); t != nil {
		return t
	}
	p.unexpected("a data type such as uint32 or vec4<float>, a format such as R8G8B8A8_UNORM, or a STRUCT")
	return builtInType("uint8")
}

func (p *parser) structure() {
	t := &dataType{name: p.word("the structure's name")}
	line := p.last.line
	if p.accept("STRIDE") {
		t.stride = p.integer("STRIDE", 1, maxElementBytes)
	}
	for p.skipLines(); p.err == nil && !p.accept("END"); p.skipLines() {
		m := p.member()
		t.members = append(t.members, m)
		t.scalars += m.scalars
		t.depth = max(t.depth, m.depth+1)
		if t.scalars > maxScalars || t.depth > maxNesting {
			p.fail("a structure may hold at most %d numbers, nested %d deep", maxScalars, maxNesting)
		}
	}
	if len(t.members) == 0 {
		p.fail("the structure has no members")
	}
	declare(p, line, "structure", p.structures, t.name, t)
}

func (p *parser) member() member {
	m := member{p.dataType(), -1}
	p.word("the member's name")
	for option := range p.options() {
		switch option {
		case "OFFSET":
			m.offset = p.integer(option, 0, maxElementBytes)
		case "ARRAY_STRIDE", "MATRIX_STRIDE":
			p.natural(option)
			p.warn("Amber ignores %s, and so does regress", option)
		default:
			p.unknown("an option of a member", "OFFSET", "ARRAY_STRIDE", "MATRIX_STRIDE")
		}
	}
	p.endLine()
	return m
}
