package fit

import (
	"fmt"
	"strings"

	"github.com/regress/regress/vec"
)

// detail words a fault's parameter, by filling in its form's Detail.
func (s *search) detail(c *choice, e *Explanation) string {
	value := c.value
	switch {
	case c.row.Solver == "turn":
		value = fmt.Sprintf("%+.0f", roundTurn(c.amount))
	case c.row.Solver == "curves" && value == "none":
		return fmt.Sprintf("the curve %v should be on, and is off", s.base.Curves.Tone)
	case c.isTuned():
		value = fmt.Sprintf("%.2f", c.amount)
	}
	roughness := e.Description.roughnessInWords(s.fine.sweep, s.golden)
	if strings.HasPrefix(c.Detail, "{roughness}") && e.Description.isSquared(s.fine.sweep) {
		return roughness + ": baked squared, read linearly"
	}
	return strings.NewReplacer("{}", value, "{roughness}", roughness).Replace(c.Detail)
}

// roundTurn snaps a turn to a multiple of 15 degrees, if it is near one. An engine's own sampling moves a panorama by
// about a degree.
func roundTurn(degrees float32) float32 {
	if round := float32(15 * vec.Floor(degrees/15+0.5)); abs(degrees-round) < 1.5 {
		degrees = round
	}
	return -wrap(-degrees, 360) // negated twice, so that a half turn is +180
}
