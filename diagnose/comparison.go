package diagnose

import (
	"fmt"
	"image"
	"slices"

	"github.com/regress/regress/diagnose/internal/fit"
	"github.com/regress/regress/golden"
	"github.com/regress/regress/internal/change"
)

// A comparison is all that is known of how a shot of the sweep stands to its golden.
type comparison struct {
	good, shot    image.Image
	gate          golden.Verdict
	spheres       []float32        // how far each has moved, in codes
	golden, found *fit.Explanation // the second is nil if the golden could not be reproduced
}

// isSlight reports whether the spheres have changed no more than anti-aliasing or compression would change them.
func (c *comparison) isSlight() bool { return slices.Max(c.spheres) < fit.SlightChange }

// mostInAPatch is how many spheres may move in a local change. A change of shading moves a whole column, or more.
const mostInAPatch = 2

func (c *comparison) spheresMoved() (count int) {
	for _, codes := range c.spheres {
		if codes > fit.LeastChange {
			count++
		}
	}
	return count
}

// concludeChange prefers a fault of the lighting that explains the shot, then what the two pictures
// alone show, and last a description.
func (e *Examiner) concludeChange(c *comparison) *Diagnosis {
	if c.found == nil {
		d := AnyPicture(c.good, c.shot, c.gate)
		why := described(c.golden)
		if !c.golden.Reflects {
			why = e.otherPanorama("golden")
		}
		d.Notes = append(d.Notes, "the lighting was not looked into, since the golden is unlike any that we draw: "+
			why.Evidence+"; "+why.Fix)
		return d
	}
	if c.gate.Pass && !c.found.IsClose { // a fault must explain a change that is too small to fail
		c.found.Findings = nil
	}
	d := e.conclude(c.found)
	d.Changed = !c.gate.Pass
	for _, finding := range c.golden.Findings {
		d.Notes = append(d.Notes, fmt.Sprintf("the golden itself shows %s, which is taken to be meant", finding.Name))
	}
	if c.gate.Pass {
		return d
	}
	named := len(c.found.Findings) > 0
	if named && (c.found.IsExact || c.found.IsClose && slices.ContainsFunc(d.Faults, isOfTheLighting)) {
		return d
	}
	if !named && c.found.IsClose {
		d.Notes = append(d.Notes, "the spheres have changed as healthy engines differ: "+c.found.Moved)
		return d
	}
	plain := AnyPicture(c.good, c.shot, c.gate)
	switch shown := plain.Faults[0]; {
	case isOfTheWhole(shown) && (!c.isSlight() || isAMove(shown)):
		d.Faults = plain.Faults
	case named:
	case shown.Name == "local-change" && c.spheresMoved() <= mostInAPatch:
		d.Faults, d.Boxes = plain.Faults, plain.Boxes
	case c.found.Likeliest != nil:
		c.found.Findings = c.found.Likeliest
		d.Faults = e.conclude(c.found).Faults
	case c.found.Departures != "" || len(d.Faults) > 0:
		unknown := described(c.found)
		unknown.Fix = lookAtTheDifference
		d.Faults = []Cause{unknown}
	case c.isSlight() && 2*c.gate.Failing() > len(c.gate.Regions):
		d.Notes = append(d.Notes, "the spheres are the golden's, but the background is not")
	case shown.Name == Unknown || shown.Name == "local-change":
		d.Notes = append(d.Notes, "the lighting measures as the golden's does, but "+change.Describe(c.good, c.shot))
	default:
		d.Faults = plain.Faults
	}
	return d
}

// isOfTheLighting reports whether a cause is one that two pictures alone cannot show.
func isOfTheLighting(c Cause) bool {
	return !slices.Contains([]string{"exposure", "tone-mapped", "srgb-encode-missing", "srgb-encode-twice"}, c.Name)
}

// isAMove reports whether a cause leaves the spheres themselves as they were.
func isAMove(c Cause) bool { return c.Name == "shifted" || c.Name == "resized" }

// isOfTheWhole reports whether a cause takes the whole golden to the shot, pixel for pixel.
func isOfTheWhole(c Cause) bool {
	return !slices.Contains([]string{Unknown, "local-change", "blurrier", "sharper"}, c.Name)
}
