package change

import (
	"fmt"

	"github.com/regress/regress/vec"
)

// detailChange names a loss or gain of fine detail, if the gate measured one of more than so many stops.
func (f findings) detailChange(harmless float64) (Cause, bool) {
	if vec.Abs(f.detail) <= harmless {
		return Cause{}, false
	}
	found := Cause{Name: Sharper, Detail: fmt.Sprintf("detail %+.2f", f.detail)}
	if f.detail < 0 {
		found.Name = Blurrier
	}
	found.Evidence = "the contrast from pixel to pixel has changed, and the mean colours have not"
	return found, true
}
