package frame

import (
	"regexp"
	"strings"
)

// A Format is what the rules need to know of a texel format.
type Format struct {
	Name     string // in the API's words; empty if it is not known
	Class    Class
	Channels int
	SRGB     bool
}

// A Class is a kind of number.
type Class uint8

const (
	Unknown Class = iota
	Bytes         // unsigned fractions of about 8 bits, compressed or not, which is what sRGB can apply to
	Precise       // wider or signed fractions
	Float
	Integer
	Depth
)

// classes are tried in order, on the names of OpenGL, Vulkan and DXGI alike.
var classes = []struct {
	pattern *regexp.Regexp
	class   Class
}{
	{regexp.MustCompile(`^(DEPTH|X8_D24|D\d\d|R24_UNORM_X8|R32_FLOAT_X8)`), Depth},
	{regexp.MustCompile(`[US]INT|\dU?I$|^STENCIL`), Integer},
	{regexp.MustCompile(`FLOAT|\dF$|BC6H|RGB9_E5|SHAREDEXP`), Float},
	{regexp.MustCompile(`TYPELESS|UNDEFINED|UNKNOWN`), Unknown},
	{regexp.MustCompile(`SNORM|SIGNED|[RGBA]1[0126]`), Precise},
	{regexp.MustCompile(`UNORM|RGB|BGR|^R8|^RG8?$|^RED$|LUMINANCE|ALPHA|INTENSITY|COMPRESSED`), Bytes},
}

// qualifiers may come before the channels in a name of OpenGL's.
const qualifiers = `^(COMPRESSED_)?(SIGNED_)?`

var (
	formatPrefix = regexp.MustCompile(`^(GL_|VK_FORMAT_|DXGI_FORMAT_)`)
	formatSuffix = regexp.MustCompile(`_(EXT|ARB|OES|KHR|NV|WEBGL)$`)
	oneChannel   = regexp.MustCompile(qualifiers + `(R\d+(U?I|F)?$|R\d+_[^G]|RED|BC4|EAC_R11_|A8_|ALPHA|LUM|INT)`)
	twoChannels  = regexp.MustCompile(qualifiers + `(RG($|[\d_])|R\d+G\d+_|BC5|EAC_R11G11)`)
)

// FormatNamed returns the format that OpenGL, WebGL, Vulkan or DXGI calls so.
func FormatNamed(name string) Format {
	bare := formatSuffix.ReplaceAllString(formatPrefix.ReplaceAllString(name, ""), "")
	f := Format{Name: name, Channels: 4, SRGB: strings.Contains(bare, "SRGB")}
	for _, row := range classes {
		if row.pattern.MatchString(bare) {
			f.Class = row.class
			break
		}
	}
	switch {
	case f.Class == Depth || oneChannel.MatchString(bare):
		f.Channels = 1
	case twoChannels.MatchString(bare):
		f.Channels = 2
	}
	return f
}

// Formats remembers formats by name. The zero value is ready to use.
type Formats struct{ known map[string]Format }

// Named is FormatNamed, and quick for a name that was seen before.
func (f *Formats) Named(name string) Format {
	const most = 1024
	format, seen := f.known[name]
	if seen {
		return format
	}
	if f.known == nil || len(f.known) >= most {
		f.known = map[string]Format{}
	}
	format = FormatNamed(name)
	f.known[name] = format
	return format
}

var plainBytes = regexp.MustCompile(
	`^(GL_S?RGBA?8?|GL_SRGB8?_ALPHA8?|\w+_FORMAT_[RB]8G8[RB]8([AX]8)?_(UNORM|SRGB|TYPELESS)\w*)$`)

// PlainChannels returns 3 or 4 for a format of as many bytes of colour, and 0 for any other.
func (f Format) PlainChannels() int {
	switch {
	case !plainBytes.MatchString(f.Name):
		return 0
	case strings.Contains(f.Name, "A8") || strings.Contains(f.Name, "X8") || strings.HasSuffix(f.Name, "A"):
		return 4
	}
	return 3
}
