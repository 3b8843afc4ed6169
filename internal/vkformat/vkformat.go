// Package vkformat finds the texture format that has one of Vulkan's names.
package vkformat

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/texture"
)

// irregular are the names that follow no rule.
var irregular = map[string]texture.Layout{
	"B10G11R11_UFLOAT_PACK32": texture.R11G11B10F,
	"E5B9G9R9_UFLOAT_PACK32":  texture.RGB9E5,
	"D16_UNORM":               "d16",
	"X8_D24_UNORM_PACK32":     "d24x8",
	"D32_SFLOAT":              "d32f",
	"S8_UINT":                 "s8",
	"D16_UNORM_S8_UINT":       "d16s8",
	"D24_UNORM_S8_UINT":       "d24s8",
	"D32_SFLOAT_S8_UINT":      "d32fs8",
}

var (
	regular = regexp.MustCompile(`^((?:[RGBA]\d+)+)_(UNORM|SRGB|SNORM|UINT|SINT|SFLOAT)(_PACK\d+)?$`)
	field   = regexp.MustCompile(`[rgba]\d+`)

	suffixes = map[string]string{"SNORM": "s", "UINT": "ui", "SINT": "i", "SFLOAT": "f"}
)

// Parse returns the uncompressed format of a name such as B8G8R8A8_UNORM, with or without VK_FORMAT_ before it.
func Parse(name string) (texture.Format, error) {
	bare := strings.TrimPrefix(strings.ToUpper(name), "VK_FORMAT_")
	if layout, ok := irregular[bare]; ok {
		return texture.Format{Layout: layout}, nil
	}
	if parts := regular.FindStringSubmatch(bare); parts != nil {
		fields := field.FindAllString(strings.ToLower(parts[1]), -1)
		if parts[3] != "" { // Vulkan names a packed word from its highest bit down
			slices.Reverse(fields)
		}
		format := texture.Format{Layout: texture.Layout(join(fields) + suffixes[parts[2]]), SRGB: parts[2] == "SRGB"}
		if _, err := format.Codec(); err == nil && (!format.SRGB || format.Precision() == texture.Unorm8) {
			return format, nil
		}
	}
	const lacking = "scaled, 64-bit, compressed and video formats are not"
	return texture.Format{}, fmt.Errorf("the format %s is not supported (%s)", enum.Quote(name), lacking)
}

// join names fields as a layout does. Whole bytes of one size are named once: r8 and g8 make rg8.
func join(fields []string) string {
	order, bits := "", fields[0][1:]
	for _, f := range fields {
		if f[1:] != bits || bits == "4" { // four bits each make a packed layout
			return strings.Join(fields, "")
		}
		order += f[:1]
	}
	return order + bits
}
