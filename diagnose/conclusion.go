package diagnose

import (
	"cmp"
	"fmt"

	"github.com/regress/regress/diagnose/internal/fit"
	"github.com/regress/regress/diagnose/internal/observe"
	"github.com/regress/regress/internal/cause"
	"github.com/regress/regress/internal/config"
	"github.com/regress/regress/pbr"
	"github.com/regress/regress/scene"
)

const lookAtTheDifference = "look at the difference: regress compare GOLDEN SHOT --report DIR"

// conclude words the faults that the search found, and describes what they leave unexplained.
func (e *Examiner) conclude(found *fit.Explanation) *Diagnosis {
	d := &Diagnosis{Faults: []Cause{}}
	for _, finding := range found.Findings {
		row := cause.Named(finding.Name)
		evidence := fmt.Sprintf("%s; our rendering is %.1f codes from the shot with this fault, and %.1f without",
			row.Symptom, found.Misfit, finding.Without)
		if finding.Without == 0 {
			evidence = row.Symptom
		}
		fix := row.FixFor(e.intended.Engine.Name)
		d.Faults = append(d.Faults, Cause{string(row.Name), finding.Detail, evidence, fix})
	}
	switch {
	case !found.Reflects:
		d.Faults = append(d.Faults, e.otherPanorama("shot"))
		return d
	case len(d.Faults) == 0 && (!found.Reproduced || found.Unexplained != ""):
		d.Faults = append(d.Faults, unknownCause(found))
	case found.Unexplained != "":
		d.Notes = append(d.Notes, "beyond that, "+found.Unexplained)
	case !found.Reproduced:
		d.Notes = append(d.Notes,
			fmt.Sprintf("our rendering is still %.0f codes from the shot, so more may be wrong", found.Misfit))
	}
	e.measure(d, found)
	if found.Reproduced {
		d.Engine = found.Case.Engine.Name
		d.Misfit = rounded(found.Misfit)
		d.Settings = settings(found.Case)
	}
	return d
}

// unknownCause words what was measured, for a difference that has no name.
func unknownCause(found *fit.Explanation) Cause {
	distant := fmt.Sprintf("no engine and faults that we know come nearer than %.0f codes", found.Misfit)
	fix := "look in the shader for what was measured"
	if !found.Reproduced {
		fix += "; if another panorama lit the shot, name it with --env FILE"
	}
	return Cause{Name: Unknown, Evidence: cmp.Or(found.Departures, found.Unexplained, distant), Fix: fix}
}

func (e *Examiner) otherPanorama(picture string) Cause {
	return Cause{
		Name: Unknown,
		Evidence: fmt.Sprintf("the %s's mirror ball does not reflect %s, however that is turned, flipped or mirrored",
			picture, e.intended.Env),
		Fix: "name the panorama that lit it with --env FILE",
	}
}

func (e *Examiner) notTheSweep() *Diagnosis {
	sweep := e.intended.Sweep
	return &Diagnosis{Faults: []Cause{{
		Name: Unknown, Detail: "this is not a picture of the sweep",
		Evidence: fmt.Sprintf("it has no grid of %d x %d spheres, with cells of %d pixels or more",
			sweep.Columns, sweep.Rows, observe.SmallestCell),
		Fix: "give a good picture of the same thing with --golden. Or draw the scene that regress kit writes, " +
			"and let it fill a quarter of the picture's width or more",
	}}}
}

// settings returns the KEY=VALUE settings that turn the default case into the fitted one.
func settings(fitted scene.Case) []string {
	plain := scene.Default()
	if preset, err := pbr.EngineNamed(fitted.Engine.Name); err == nil {
		plain.Engine = preset
	}
	// The picture's size and surroundings were not fitted.
	fitted.Size, fitted.Samples = plain.Size, plain.Samples
	fitted.Sky, fitted.Profile = plain.Sky, plain.Profile
	return append([]string{"engine=" + plain.Engine.Name}, config.Diff(&plain, &fitted)...)
}
