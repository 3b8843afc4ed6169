package fit

import (
	"slices"
	"strings"

	"github.com/regress/regress/scene"
)

// A hypothesis is what is changed in a case: at most one choice of each row, in the rows' order.
type hypothesis []*choice

func (h hypothesis) with(choices ...*choice) hypothesis {
	for _, c := range choices {
		h = h.without(c.row)
		at := slices.IndexFunc(h, func(other *choice) bool { return other.row.order > c.row.order })
		if at < 0 {
			at = len(h)
		}
		h = slices.Insert(h, at, c)
	}
	return h
}

// without returns a copy that has no choice of a row.
func (h hypothesis) without(r *row) hypothesis {
	return h.keeping(func(c *choice) bool { return c.row != r })
}

// keeping returns a copy that has only some of the choices.
func (h hypothesis) keeping(keep func(*choice) bool) hypothesis {
	return slices.DeleteFunc(slices.Clone(h), func(c *choice) bool { return !keep(c) })
}

// of returns the choice of a row, or nil.
func (h hypothesis) of(r *row) *choice {
	if i := slices.IndexFunc(h, func(c *choice) bool { return c.row == r }); i >= 0 {
		return h[i]
	}
	return nil
}

func (h hypothesis) key() string {
	var key strings.Builder
	for _, c := range h {
		key.WriteString(c.key)
		key.WriteByte(';')
	}
	return key.String()
}

func (h hypothesis) applyTo(c *scene.Case) {
	for _, choice := range h {
		for _, edit := range choice.edits {
			edit(c)
		}
	}
}
