package fit

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/regress/regress/internal/cause"
	"github.com/regress/regress/internal/config"
	"github.com/regress/regress/scene"
	"github.com/regress/regress/vec"
)

// A row is a cause or a convention, ready for the search.
type row struct {
	cause.Row
	order   int // in which choices are applied to a case
	isFault bool
	forms   []*form
}

// A form is one way in which a row's mistake is made.
type form struct {
	cause.Form
	row    *row
	listed []*choice // one for each value to try

	// For a form whose value is tuned:
	field   func(*scene.Case) *float32
	fixed   []func(*scene.Case) // the settings after the first
	neutral float32             // the value that changes nothing: 1 if it scales the field, and 0 if it is added to it
}

// A choice is a form with its value.
type choice struct {
	*form
	value  string
	amount float32 // the value of a form that is tuned
	edits  []func(*scene.Case)
	key    string   // tells it from all other choices
	keys   []string // of the case, which it sets
}

func newForm(r *row, source cause.Form) *form {
	f := &form{Form: source, row: r}
	if f.isTuned() {
		key, _, _ := strings.Cut(f.Set[0], "=")
		f.field = must(config.Float[scene.Case](key))
		f.fixed = f.bySettings("", f.Set[1:]...).edits
		if f.Healthy[0] > 0 {
			f.neutral = 1
		}
	}
	for _, value := range f.Try {
		f.listed = append(f.listed, f.with(value))
	}
	if !strings.Contains(strings.Join(f.Set, ""), "{}") {
		f.listed = append(f.listed, f.with(""))
	}
	return f
}

// isTuned reports whether the form's value is a number that the search adjusts.
func (f *form) isTuned() bool { return len(f.Healthy) == 2 }

// with returns the choice of a value.
func (f *form) with(value string) *choice {
	if f.isTuned() {
		return f.at(float32(must(config.Number(value))))
	}
	return f.bySettings(value, f.Settings(value)...)
}

// bySettings returns a choice whose settings are given in full, as a solver gives them.
func (f *form) bySettings(value string, settings ...string) *choice {
	c := &choice{form: f, value: value, key: fmt.Sprint(f.row.order, settings)}
	for _, setting := range settings {
		key, _, _ := strings.Cut(setting, "=")
		c.keys = append(c.keys, key)
		c.edits = append(c.edits, must(config.Compile[scene.Case](setting)))
	}
	return c
}

// at returns the choice of an amount, to three digits.
func (f *form) at(amount float32) *choice {
	value := strconv.FormatFloat(float64(amount), 'g', 3, 32)
	amount = float32(must(strconv.ParseFloat(value, 32)))
	edit := func(c *scene.Case) {
		field := f.field(c)
		if f.neutral == 0 {
			*field += amount
		} else if *field == 0 { // which stands for 1 in every field that is scaled
			*field = amount
		} else {
			*field *= amount
		}
	}
	key := strconv.Itoa(f.row.order) + strings.Join(f.Set, ",") + value
	return &choice{form: f, value: value, amount: amount, edits: append(slices.Clip(f.fixed), edit), key: key}
}

// distance returns how far an amount is from neutral: in stops, if it scales.
func (f *form) distance(amount float32) float32 {
	if f.neutral == 0 {
		return amount
	}
	return vec.Log2(amount)
}

// atDistance is the inverse of distance.
func (f *form) atDistance(distance float32) *choice {
	if f.neutral == 0 {
		return f.at(distance)
	}
	return f.at(vec.Exp2(distance))
}

// edge returns the distance of the end of the healthy range, on the side of another distance.
func (f *form) edge(side float32) float32 {
	if side < 0 {
		return f.distance(f.Healthy[0])
	}
	return f.distance(f.Healthy[1])
}

// farthest returns the distance that tuning may not pass: twice that of any value that is listed.
func (f *form) farthest() float32 {
	if f.listed == nil {
		return math.MaxFloat32
	}
	var farthest float32
	for _, c := range f.listed {
		farthest = max(farthest, 2*abs(f.distance(c.amount)))
	}
	return farthest
}

// excess returns how many times its healthy range a tuned choice is from neutral.
func (c *choice) excess() float32 {
	distance := c.distance(c.amount)
	if distance == 0 {
		return 0
	}
	return distance / c.edge(distance)
}

// isGross reports whether a choice is a fault that no healthy engine comes near.
func (c *choice) isGross() bool { return c.row.isFault && (!c.isTuned() || c.excess() > 1) }
