// Package enum gives names to small integer types, and finds the name that a
// user probably meant.
package enum

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
)

// Names lists the name of each value of T, from 0 up.
type Names[T ~uint8] []string

// Name returns the name of v.
func (n Names[T]) Name(v T) string {
	if int(v) >= len(n) {
		return fmt.Sprintf("invalid(%d)", v)
	}
	return n[v]
}

// Values returns every value of T.
func (n Names[T]) Values() []T {
	values := make([]T, len(n))
	for i := range values {
		values[i] = T(i)
	}
	return values
}

// IsInvalid reports whether Name gave that for a value with no name.
func IsInvalid(name string) bool { return strings.HasPrefix(name, "invalid(") }

// Parse sets v from a name.
func (n Names[T]) Parse(v *T, name []byte) error {
	i, err := Find(n, string(name))
	if err == nil {
		*v = T(i)
	}
	return err
}

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

// Fold removes what does not tell names apart: letter case and word separators.
func Fold(name string) string { return separators.Replace(strings.ToLower(name)) }

// Find returns the index of name in names, or an error that offers the choices.
func Find(names []string, name string) (int, error) {
	folded := Fold(name)
	if i := slices.IndexFunc(names, func(n string) bool { return Fold(n) == folded }); i >= 0 {
		return i, nil
	}
	if len(names) > 8 {
		return 0, fmt.Errorf("%s is unknown; the nearest is %q", Quote(name), Nearest(names, name))
	}
	return 0, fmt.Errorf("%s is not one of %s", Quote(name), strings.Join(names, ", "))
}

// Pick returns the item of that name.
func Pick[T any](items []T, nameOf func(T) string, name string) (item T, err error) {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = nameOf(item)
	}
	i, err := Find(names, name)
	if err != nil {
		return item, err
	}
	return items[i], nil
}

// longest is how much of a user's text is compared or echoed.
const longest = 80

// Quote quotes a user's text for a message, shortened if it is long.
func Quote(text string) string {
	if len(text) > longest {
		text = text[:longest] + "..."
	}
	return fmt.Sprintf("%q", text)
}

// Nearest returns the one of names that is most like name.
func Nearest(names []string, name string) string {
	name = Fold(name[:min(len(name), longest)])
	best, bestScore := "", -1.0
	for _, candidate := range names {
		// A dotted key is also near its last part, for keys put in the wrong table.
		last := func(key string) string { return key[strings.LastIndex(key, ".")+1:] }
		whole := levenshtein.Similarity(Fold(candidate), name, nil)
		score := whole + levenshtein.Similarity(last(Fold(candidate)), last(name), nil)
		if score > bestScore {
			best, bestScore = candidate, score
		}
	}
	return best
}
