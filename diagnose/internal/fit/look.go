package fit

import (
	"fmt"
	"slices"

	"github.com/regress/regress/internal/cause"
	"github.com/regress/regress/scene"
	"github.com/regress/regress/vec"
)

// rougher returns by how many stops one roughness looks rougher than another.
func rougher(a, b float32) float32 {
	return vec.Log2((max(a, mirrorRoughness) + patchRoughness) / (max(b, mirrorRoughness) + patchRoughness))
}

// look returns how the columns' roughness departs from what is expected, or nothing if it hardly does.
func (d Description) look(expected Description, allowed float32) cause.Look {
	var sharper, blurrier, steps int
	capped, most := true, slices.Max(d.Roughness)
	for column, apparent := range d.Roughness {
		should := expected.Roughness[column]
		switch off := rougher(apparent, should); {
		case off < -allowed:
			sharper++
		case off > allowed:
			blurrier++
		}
		capped = capped && abs(rougher(apparent, min(should, most))) < allowed
		if column > 0 && apparent > 0 && apparent < mostStepped {
			rise := rougher(should, expected.Roughness[column-1])
			if abs(rise) > leastRise && rougher(apparent, d.Roughness[column-1])/rise < flatShare {
				steps++
			}
		}
	}
	switch {
	case sharper+blurrier >= 2 && rougher(most, 0) < allowed:
		return cause.Mirrors
	case sharper >= 2 && capped && blurrier == 0:
		return cause.Capped
	case steps >= 2 || steps == 1 && sharper+blurrier >= 2:
		return cause.Stepped
	case sharper+blurrier < 2:
		return ""
	case blurrier == 0:
		return cause.Sharper
	case sharper == 0:
		return cause.Blurrier
	}
	return ""
}

// movedBothWays reports whether some columns look sharper than before and some blurrier. It leaves out
// the smoothest, which compression and anti-aliasing move, and the roughest, which are hard to measure.
func (d Description) movedBothWays(before Description) bool {
	var least, most float32
	for column, was := range before.Roughness {
		if was > patchRoughness && was < mostStepped {
			moved := rougher(d.Roughness[column], was)
			least, most = min(least, moved), max(most, moved)
		}
	}
	return least < -leastMove && most > leastMove
}

// roughnessInWords says how rough the middle column looks, here and in the golden, which may be nil.
func (d Description) roughnessInWords(sweep scene.Sweep, golden *Explanation) string {
	middle := sweep.Columns / 2
	intended := sweep.ColumnRoughness(middle)
	text := fmt.Sprintf("roughness %.3g looks like %s", intended, roughnessName(d.Roughness[middle]))
	if golden != nil {
		text += ", and in the golden like " + roughnessName(golden.Description.Roughness[middle])
	}
	return text
}

// isSquared reports whether the middling columns look like the square of their roughness.
func (d Description) isSquared(sweep scene.Sweep) bool {
	seen := false
	for column, apparent := range d.Roughness {
		if r := sweep.ColumnRoughness(column); r >= 0.45 && r <= 0.8 {
			seen = true
			if abs(apparent/(r*r)-1) > 0.15 {
				return false
			}
		}
	}
	return seen
}
