package describe

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/regress/regress/sampler"
	"github.com/regress/regress/vec"
)

// A Number is written as the shortest text that reads back as the same float32.
// In JSON, NaN and the infinities are strings.
type Number float32

func (n Number) String() string { return strconv.FormatFloat(float64(n), 'g', -1, 32) }

// MarshalJSON implements json.Marshaler.
func (n Number) MarshalJSON() ([]byte, error) {
	if !vec.Finite(float32(n)) {
		return strconv.AppendQuote(nil, n.String()), nil
	}
	return []byte(n.String()), nil
}

// RGBA is a colour to write.
type RGBA [4]Number

// NewRGBA converts a colour.
func NewRGBA(v vec.Vec4) RGBA { return RGBA{Number(v.X), Number(v.Y), Number(v.Z), Number(v.W)} }

func (c RGBA) String() string {
	return fmt.Sprintf("%.6g %.6g %.6g %.6g", float32(c[0]), float32(c[1]), float32(c[2]), float32(c[3]))
}

// A Result is what a lookup returns, to write. Integers keep every digit.
type Result struct {
	colour   RGBA
	integers *[4]int64
}

// NewResult converts a lookup's result.
func NewResult(t sampler.Trace) Result {
	if t.Integer {
		return Result{integers: new(t.Integers)}
	}
	return Result{colour: NewRGBA(t.Result)}
}

func (r Result) String() string {
	if r.integers != nil {
		return strings.ReplaceAll(r.row(), ",", " ")
	}
	return r.colour.String()
}

func (r Result) row() string {
	if n := r.integers; n != nil {
		return fmt.Sprintf("%d,%d,%d,%d", n[0], n[1], n[2], n[3])
	}
	return fmt.Sprintf("%s,%s,%s,%s", r.colour[0], r.colour[1], r.colour[2], r.colour[3])
}

// MarshalJSON gives a list of four numbers.
func (r Result) MarshalJSON() ([]byte, error) {
	if r.integers != nil {
		return json.Marshal(r.integers)
	}
	return json.Marshal(r.colour)
}

// CSV returns results under the header r,g,b,a.
func CSV(results []Result) string {
	var out strings.Builder
	out.WriteString("r,g,b,a\n")
	for _, r := range results {
		out.WriteString(r.row() + "\n")
	}
	return out.String()
}
