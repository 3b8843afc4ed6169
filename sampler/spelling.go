package sampler

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/regress/regress/internal/config"
	"github.com/regress/regress/internal/enum"
)

// Values come as bindings, debuggers and tracers write them: vk::Filter::eLinear, Some(FilterMode::Linear), .linear,
// VK_FILTER_LINEAR (1), D3D11_FILTER(21), (float)4 or 16u.
var (
	cast       = regexp.MustCompile(`^\([A-Za-z_][\w: ]*\)\s*([-\w(.].*)$|^(.+) as [\w:]+$`)
	wrapped    = regexp.MustCompile(`^([\w:.<> ]*?)\s*\((.*)\)$`)
	converter  = regexp.MustCompile(`^(|Some|Optional|static_cast<.*>|(?i:(gl|cg)?(float|int|uint|enum)|double))$`)
	enumType   = regexp.MustCompile(`(Filter|Mode|Op|Func|Function|Color)(\.from_raw|::from_raw)?$`)
	suffixed   = regexp.MustCompile(`^([-+]?[\d.]+(?:[eE][-+]?\d+)?|0[xX][\da-fA-F]+)(?:[uUlL]+|_?[fiu](?:16|32|64))$`)
	qualifier  = regexp.MustCompile(`^.*(::|\.)`)
	hppName    = regexp.MustCompile(`^e[A-Z]`)
	apiPrefix  = regexp.MustCompile(`(?i)(?:^|[^\w])(d3d11|d3d12|vk|mtl|wgpu|gl(?:[_.:]|ow))`)
	extensions = regexp.MustCompile(`(khr|ext|arb|oes)$`)
)

// maxSpelling is the length past which a value is taken as it is.
const maxSpelling = 400

// spellings returns what a value may mean, the likeliest first. It has none if it is another API's.
func (r *reading) spellings(text string) []string {
	text = strings.TrimSpace(text)
	if len(text) > maxSpelling {
		return []string{text}
	}
	if prefix := prefixOf(text); prefix != "" && r.dialect.prefix != "" && prefix != r.dialect.prefix {
		return nil
	}
	if parts := cast.FindStringSubmatch(text); parts != nil {
		return r.spellings(parts[1] + parts[2])
	}
	parts := wrapped.FindStringSubmatch(text)
	switch {
	case parts == nil:
		return []string{suffixed.ReplaceAllString(text, "$1")}
	case converter.MatchString(parts[1]):
		return r.spellings(parts[2])
	case parts[2] == "" || isNumber(parts[1]):
		return []string{parts[1]}
	case prefixOf(parts[1]) == "" && !enumType.MatchString(parts[1]) && !strings.Contains(text, " ("):
		return []string{parts[1]} // a function of the program's own, whose argument is not its result
	}
	return append([]string{parts[1]}, r.spellings(parts[2])...)
}

func isNumber(text string) bool {
	_, err := config.Number(text)
	return err == nil
}

// prefixOf returns the prefix of the dialect that a value names, if any.
func prefixOf(text string) string {
	parts := apiPrefix.FindStringSubmatch(text)
	if parts == nil {
		return ""
	}
	if prefix := strings.ToLower(parts[1]); !strings.HasPrefix(prefix, "gl") {
		return prefix
	}
	return "gl"
}

// bare removes from a name its namespaces, its dialect's and its enum's prefix, and an extension's suffix.
func (r *reading) bare(name, prefix string) string {
	name = qualifier.ReplaceAllString(name, "")
	if r.api == Vulkan && hppName.MatchString(name) {
		name = name[1:]
	}
	name = strings.TrimPrefix(enum.Fold(name), r.dialect.prefix)
	return extensions.ReplaceAllString(strings.TrimPrefix(name, enum.Fold(prefix)), "")
}

// An option is a value of an API's enum.
type option[T any] struct {
	name   string // and then any others that it has, after spaces
	number int
	value  T
}

func (o option[T]) isCalled(bare string) bool {
	return slices.ContainsFunc(strings.Fields(o.name), func(name string) bool { return enum.Fold(name) == bare })
}

// oneOf is a field that takes an enum, by name or by number.
func oneOf[T any](prefix string, options []option[T], store func(r *reading, field string, value T)) field {
	return func(r *reading, s config.Setting) error {
		text, err := s.Scalar()
		if err != nil {
			return err
		}
		for _, spelling := range r.spellings(text) {
			number, notNumber := config.Number(spelling)
			name := r.bare(spelling, prefix)
			for _, o := range options {
				if notNumber == nil && float64(o.number) == number || notNumber != nil && o.isCalled(name) {
					store(r, s.Name(), o.value)
					return nil
				}
			}
		}
		var names []string
		for _, o := range options {
			if name, _, _ := strings.Cut(o.name, " "); name != "" {
				names = append(names, fmt.Sprintf("%s (%d)", name, o.number))
			}
		}
		return s.Errorf("%s is not one of %s", enum.Quote(text), strings.Join(names, ", "))
	}
}

// flags is a field that takes bits: numbers or names, in a list or joined in any way. It reads those of the options.
func flags(prefix string, options []option[func(*reading)]) field {
	return func(r *reading, s config.Setting) error {
		text := strings.Join(s.Values, "|")
		isSeparator := func(c rune) bool { return strings.ContainsRune("|,+ (){}", c) }
		for _, part := range strings.FieldsFunc(text, isSeparator) {
			part = suffixed.ReplaceAllString(part, "$1")
			number, notNumber := config.Number(part)
			name := strings.TrimSuffix(r.bare(part, prefix), "bit")
			known := notNumber == nil || slices.Contains([]string{"", "none", "empty", "s"}, name) ||
				strings.HasSuffix(name, "flags") || strings.HasSuffix(name, "flagbits")
			for _, o := range options {
				hasBit := notNumber == nil && number < 1<<32 && int64(max(number, 0))&int64(o.number) != 0
				if hasBit || o.isCalled(name) {
					known = true
					o.value(r)
				}
			}
			if !known {
				r.note(s, "%s is not a flag that is known, so it is taken to change nothing", enum.Quote(part))
			}
		}
		return nil
	}
}

const floatMax = "3.402823466e38"

// constants are numbers and truths that programs write by name, with no dialect's prefix.
var constants = map[string]string{
	"fltmax": floatMax, "float32max": floatMax, "maxfloat": floatMax, "greatestfinitemagnitude": floatMax,
	"maxvalue": floatMax, "infinity": "inf", "hugevalf": "inf", "lodclampnone": "1000",
	"true": "true", "false": "false",
	"reqmaxanisotropy": "16", "maxmaxanisotropy": "16", "defaultmaxanisotropy": "16", "defaultmiplodbias": "0",
	"miplodbiasmax": "15.99", "miplodbiasmin": "-16",
}

var floatLimit = regexp.MustCompile(`(?:f32::|numeric_limits<float>::)(?i:(max)|lowest)$|f32::MIN$`)

// plain returns a number or a truth as our own keys take it, or else the text as it is.
func (r *reading) plain(text string) string {
	for _, spelling := range r.spellings(text) {
		name, negative := strings.CutPrefix(spelling, "-")
		value, known := constants[r.bare(name, "")]
		if parts := floatLimit.FindStringSubmatch(name); parts != nil {
			value, known, negative = floatMax, true, negative == (parts[1] != "")
		}
		switch {
		case isNumber(spelling):
			return spelling
		case known && negative:
			return "-" + value
		case known:
			return value
		}
	}
	return text
}

// as is a field that means the same as one of our keys.
func as(key string) field {
	return func(r *reading, s config.Setting) error {
		own := config.Setting{Key: []string{key}}
		for _, text := range s.Values {
			own.Values = append(own.Values, r.plain(text))
		}
		if err := config.Apply(&r.State, own); err != nil {
			return s.Errorf("%s", strings.TrimPrefix(err.Error(), key+": "))
		}
		return nil
	}
}

// ignored is a field that makes no difference to a lookup.
func ignored(*reading, config.Setting) error { return nil }
