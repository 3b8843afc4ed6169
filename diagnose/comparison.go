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
	spheres       []float32        // how much each has changed, in codes
	golden, found *fit.Explanation // the second is nil if the golden could not be reproduced
}

// isSlight reports whether the spheres have changed no more than anti-aliasing or compression would change them.
func (c *comparison) isSlight() bool { return slices.Max(c.spheres) < fit.SlightChange }

// mostInAPatch is how many spheres a local change may touch. A change of shading touches a whole column, or more.
const mostInAPatch = 2

// spheresChanged counts the spheres whose codes differ from the golden's.
func (c *comparison) spheresChanged() (count int) {
	for _, codes := range c.spheres {
		if codes > fit.LeastChange {
			count++
		}
	}
	return count
}

// concludeChange diagnoses a shot beside its golden. Its first choice is a fault of the lighting that explains the
// shot. Its second is a cause that the two pictures alone show, and its last is a description with no name.
func (e *Examiner) concludeChange(c *comparison) *Diagnosis {
	if c.found == nil {
		d := AnyPicture(c.good, c.shot, c.gate)
		why := unknownCause(c.golden)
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
	if named && (c.found.IsExact || c.found.IsClose && slices.ContainsFunc(d.Faults, isLightingFault)) {
		return d
	}
	if !named && c.found.IsClose {
		d.Notes = append(d.Notes, "the spheres have changed as healthy engines differ: "+c.found.Moved)
		return d
	}
	plain := AnyPicture(c.good, c.shot, c.gate)
	switch shown := plain.Faults[0]; {
	case isWholePictureCause(shown) && (!c.isSlight() || isAMove(shown)):
		d.Faults = plain.Faults
	case named: // the faults of the lighting stand
	case shown.Name == "local-change" && c.spheresChanged() <= mostInAPatch:
		d.Faults, d.Boxes = plain.Faults, plain.Boxes
	case c.found.Likeliest != nil:
		c.found.Findings = c.found.Likeliest
		d.Faults = e.conclude(c.found).Faults
	case c.found.Departures != "" || len(d.Faults) > 0:
		unknown := unknownCause(c.found)
		unknown.Fix = lookAtTheDifference
		d.Faults = []Cause{unknown}
	case c.isSlight() && 2*c.gate.Failing() > len(c.gate.Regions): // most regions fail, but no sphere has changed
		d.Notes = append(d.Notes, "the spheres are the golden's, but the background is not")
	case shown.Name == Unknown || shown.Name == "local-change":
		d.Notes = append(d.Notes, "the lighting measures as the golden's does, but "+change.Describe(c.good, c.shot))
	default:
		d.Faults = plain.Faults
	}
	return d
}

// isLightingFault reports whether a cause is one that two pictures alone cannot show.
func isLightingFault(c Cause) bool {
	return !slices.Contains([]string{"exposure", "tone-mapped", "srgb-encode-missing", "srgb-encode-twice"}, c.Name)
}

// isAMove reports whether a cause leaves the spheres themselves as they were.
func isAMove(c Cause) bool { return c.Name == "shifted" || c.Name == "resized" }

// isWholePictureCause reports whether a cause takes the whole golden to the shot, pixel for pixel.
func isWholePictureCause(c Cause) bool {
	return !slices.Contains([]string{Unknown, "local-change", "blurrier", "sharper"}, c.Name)
}
