package picture

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"regexp"
	"slices"
	"strings"
)

// Warnings names what two pictures' files hold that Pairs does not compare.
func Warnings(want, got image.Image) (all []string) {
	if hasOtherSurfaces(want) || hasOtherSurfaces(got) {
		all = append(all, "only the first face, layer and mip level was compared")
	}
	a, b := uncompared(want, got), uncompared(got, want)
	if a == b && a != "" {
		all = append(all, "not compared, in either file: "+a)
	}
	if a != b && a != "" {
		all = append(all, "not compared, in the golden: "+a)
	}
	if a != b && b != "" {
		all = append(all, "not compared, in the picture: "+b)
	}
	if asCodes(want, got) != nil || asCodes(got, want) != nil {
		all = append(all, "one file's floats are all whole codes, so they were compared as codes and not as light")
	}
	if a, b := declared(want), declared(got); a != b {
		const format = "the golden declares %s and the picture %s; their values were compared as stored"
		all = append(all, fmt.Sprintf(format, a, b))
	}
	return all
}

// Unexamined names what a picture's file holds beyond the main layer, for work that looks only at that.
func Unexamined(img image.Image) string { return uncompared(img, nil) }

func hasOtherSurfaces(img image.Image) bool {
	t := carried(img)
	return t != nil && (t.Surfaces(0) > 1 || len(t.Levels) > 1)
}

// uncompared lists what of a picture is left out when it is compared with another.
func uncompared(img, other image.Image) string {
	t := carried(img)
	if t == nil {
		return ""
	}
	left := slices.Clone(t.Unread)
	if contents := contentsOf(img); contents != nil && !isEXR(other) {
		if names := layerNames(img); len(names) > 1 {
			left = append(left, List(names[1:]))
		}
		if !contents.Layers[0].Window().In(contents.Display) {
			left = append(left, "its data outside the display window")
		}
	}
	return strings.Join(left, "; ")
}

func declared(img image.Image) string {
	var all []string
	if f, ok := img.(*file); ok {
		all = f.declares
	}
	return cmp.Or(strings.Join(all, ", "), "the defaults")
}

var (
	radianceGain = regexp.MustCompile(`(?m)^(?:EXPOSURE|COLORCORR|PIXASPECT|PRIMARIES)=.*`)
	// A key and its value each end with a zero byte.
	ktxKey = regexp.MustCompile(`(KTXorientation|KTXswizzle)\x00([ -~]*)\x00`)
)

// declarations finds the metadata that would make a viewer show a file otherwise than it is stored.
func declarations(container string, data []byte) (all []string) {
	const metadataBytes = 4096 // these keys come early
	head := data[:min(len(data), metadataBytes)]
	switch container {
	case "Radiance HDR":
		header, _, _ := bytes.Cut(head, []byte("\n\n"))
		for _, line := range radianceGain.FindAll(header, -1) {
			all = append(all, fmt.Sprintf("%q", bytes.TrimSpace(line)))
		}
	case "KTX", "KTX2":
		for _, found := range ktxKey.FindAllSubmatch(head, -1) {
			if value := string(found[2]); !slices.Contains([]string{"r", "rd", "rdi", "S=r,T=d", "rgba"}, value) {
				all = append(all, fmt.Sprintf("%s %q", found[1], value))
			}
		}
	}
	return all
}
