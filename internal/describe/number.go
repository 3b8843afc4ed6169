package describe

import (
	"fmt"
	"strconv"
	"strings"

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

// CSV returns colours under the header r,g,b,a.
func CSV(colours []RGBA) string {
	var out strings.Builder
	out.WriteString("r,g,b,a\n")
	for _, c := range colours {
		fmt.Fprintf(&out, "%s,%s,%s,%s\n", c[0], c[1], c[2], c[3])
	}
	return out.String()
}
