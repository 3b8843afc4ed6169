package picture

import (
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"
)

// A match is a layer that two pictures share, by its number in each.
type match struct {
	name      string // empty if neither picture has another
	want, got int
}

// matchLayers pairs layers by name, and returns the names that only one picture has. The two main
// layers pair whatever their names, unless one has a namesake, and come first.
func matchLayers(want, got image.Image) (matches []match, onlyWant, onlyGot []string) {
	wanted, found := layerNames(want), layerNames(got)
	if !slices.Contains(found, wanted[0]) && !slices.Contains(wanted, found[0]) {
		if wanted[0] == "" {
			wanted[0] = found[0]
		}
		found[0] = wanted[0]
	}
	for i, name := range wanted {
		if k := slices.Index(found, name); k >= 0 {
			matches = append(matches, match{name, i, k})
		} else {
			onlyWant = append(onlyWant, name)
		}
	}
	if len(wanted) == 1 && len(found) == 1 {
		matches[0].name = ""
	}
	return matches, onlyWant, slices.DeleteFunc(found, func(name string) bool { return slices.Contains(wanted, name) })
}

func layerNames(img image.Image) (names []string) {
	contents := contentsOf(img)
	switch {
	case contents == nil && isEXR(img):
		return []string{"RGB"}
	case contents == nil:
		return []string{""}
	}
	for _, l := range contents.Layers {
		names = append(names, l.Name)
	}
	return names
}

// MainLayer returns the name under which Pairs gives the main layer of two pictures.
func MainLayer(want, got image.Image) string {
	matches, _, _ := matchLayers(want, got)
	return matches[0].name
}

// Mismatch says which layers only one of two OpenEXR pictures has, if any. Another kind of
// file cannot have layers, so beside one of those they are only left out, as Warnings says.
func Mismatch(want, got image.Image) string {
	if !isEXR(want) || !isEXR(got) {
		return ""
	}
	_, onlyWant, onlyGot := matchLayers(want, got)
	var problems []string
	if len(onlyWant) > 0 {
		problems = append(problems, "only the golden has "+List(onlyWant))
	}
	if len(onlyGot) > 0 {
		problems = append(problems, "only the picture has "+List(onlyGot))
	}
	return strings.Join(problems, ", and ")
}

// List names some layers, as part of a sentence.
func List(names []string) string {
	const most = 6
	var quoted []string
	for _, name := range names[:min(most, len(names))] {
		quoted = append(quoted, strconv.Quote(name))
	}
	text := strings.Join(quoted, ", ")
	switch {
	case len(names) == 1:
		return "the layer " + text
	case len(names) > most:
		text += fmt.Sprintf(" and %d more", len(names)-most)
	}
	return "the layers " + text
}
