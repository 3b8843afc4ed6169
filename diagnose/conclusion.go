package diagnose

import (
	"fmt"
	"slices"

	"github.com/regress/regress/diagnose/internal/fit"
	"github.com/regress/regress/golden"
)

// A change is how a shot stands to its golden.
type change struct {
	golden  *fit.Explanation
	spheres []float32 // how far each has moved, in codes
	gate    golden.Verdict
}

// isSlight reports whether the spheres have changed no more than anti-aliasing or compression would change them.
func (c *change) isSlight() bool { return slices.Max(c.spheres) < 2 }

// isEverywhere reports whether most of the picture fails, as it does on another background.
func (c *change) isEverywhere() bool { return 2*c.gate.Failing() > len(c.gate.Regions) }

// reproduces reports whether a fit is as near as that of a healthy engine which we have no preset for.
// Resampling and JPEG spoil a detailed picture more than a smooth one.
func reproduces(found *fit.Explanation) bool {
	return found.Correlation >= fit.LeastCorrelation && found.Misfit < 2+float32(0.03*found.Brightness)+float32(0.6*found.Grain)
}

// conclude keeps the faults that the fit bears out, and calls what is left unknown. The change may be nil.
func (e *Examiner) conclude(found *fit.Explanation, c *change) *Diagnosis {
	d, good := &Diagnosis{Faults: []Cause{}}, reproduces(found)
	for _, finding := range found.Findings {
		if finding.Fault == fit.Exposure && hasForeignCurve(found) {
			continue
		}
		// A curve or a gain takes up some of any misfit, which a pose or a mirror does not.
		isShape := slices.Contains([]fit.Fault{fit.MaxLODZero, fit.Flipped, fit.Mirrored, fit.Rotated}, finding.Fault)
		if good || finding.Without > 3*found.Misfit || isShape && finding.Without > 1.5*found.Misfit {
			d.Faults = append(d.Faults, e.cause(finding, found, c))
		}
	}
	if !good {
		d.Faults = append(d.Faults, e.unreproduced(found, "shot"))
		return d
	}
	if evidence := e.leftOver(found, c); evidence != "" {
		d.Faults = append(d.Faults, Cause{Name: Unknown, Evidence: evidence, Fix: "look at the difference: regress compare GOLDEN SHOT --report DIR"})
	}
	d.Engine, d.Misfit, d.Settings, d.Notes = found.Engine.Name, rounded(found.Misfit), e.settings(found.Guess), notes(found, c)
	for column, apparent := range found.Apparent {
		d.Roughness = append(d.Roughness, Apparent{e.intended.Sweep.ColumnRoughness(column), rounded(apparent)})
	}
	return d
}

// hasForeignCurve reports whether the tone curve is only like one of ours. Its scale then says nothing of the exposure.
func hasForeignCurve(found *fit.Explanation) bool {
	return found.Has(fit.ToneMapped) && found.Misfit > 0.5+float32(0.03*found.Brightness)
}

// leftOver describes what a good fit still does not account for, if anything.
func (e *Examiner) leftOver(found *fit.Explanation, c *change) string {
	worst := slices.Index(found.Misfits, slices.Max(found.Misfits))
	sweep, most := e.intended.Sweep, found.Misfits[worst]
	sphere := fmt.Sprintf("the sphere of roughness %.3g and metallic %.3g", sweep.ColumnRoughness(worst%sweep.Columns), sweep.RowMetallic(worst/sweep.Columns))
	if most > 20+float32(2*found.Misfit) {
		return fmt.Sprintf("%s is %.0f codes from what the others imply", sphere, most)
	}
	if c == nil || len(found.Findings) > 0 || c.gate.Pass {
		return ""
	}
	slack := float32(1)
	if c.gate.Problem != "" { // their sizes differ
		slack = 2
	}
	switch isAccountedFor := found.Guess != c.golden.Guess && most < slices.Max(c.spheres)/2; {
	case isAccountedFor:
	case found.Misfit > 2*slack || most > slack*(3+float32(1.5*c.golden.Misfits[worst])):
		return fmt.Sprintf("the spheres have changed by %.1f codes, and %s by %.1f, in a way that no known fault explains", found.Misfit, sphere, most)
	case c.gate.Margin > 8 && c.gate.Problem == "" && !c.isEverywhere():
		return fmt.Sprintf("the shading is the golden's, but the pictures differ at %s", c.gate.Worst(1)[0])
	}
	return ""
}

func notes(found *fit.Explanation, c *change) (all []string) {
	if c == nil {
		return nil
	}
	for _, finding := range c.golden.Findings {
		all = append(all, fmt.Sprintf("the golden itself shows %s, which is taken to be meant", finding.Fault))
	}
	switch {
	case len(found.Findings) > 0 || c.gate.Pass:
	case c.isSlight() && c.isEverywhere():
		all = append(all, "the spheres are the golden's, but the background is not, so regress compare would fail the shot")
	default:
		all = append(all, "regress compare would fail the shot against this golden")
	}
	return all
}

func (e *Examiner) notTheSweep() *Diagnosis {
	return &Diagnosis{Faults: []Cause{{
		Name: Unknown, Detail: "this is not a picture of the sweep",
		Evidence: fmt.Sprintf("it has no grid of %d x %d spheres, with cells of %d pixels or more", e.intended.Sweep.Columns, e.intended.Sweep.Rows, fit.SmallestCell),
		Fix:      "draw the scene that regress kit writes, with its orthographic camera, and let it fill a quarter of the picture's width or more",
	}}}
}

func (e *Examiner) unreproduced(found *fit.Explanation, picture string) Cause {
	cause := Cause{
		Name:     Unknown,
		Evidence: fmt.Sprintf("no engine and faults that we know come nearer to the %s than %.0f codes", picture, found.Misfit),
		Fix:      "name the panorama that lit it with --env FILE, and check its camera, base colour and order of spheres against the guide of regress kit",
	}
	if found.Correlation < fit.LeastCorrelation {
		cause.Evidence = fmt.Sprintf("the %s's mirror ball does not reflect %s, however that is turned, flipped or mirrored", picture, e.intended.Env)
	}
	return cause
}
