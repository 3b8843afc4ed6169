package diagnose

import (
	"fmt"

	"github.com/regress/regress/diagnose/internal/fit"
	"github.com/regress/regress/pbr"
	"github.com/regress/regress/vec"
)

// symptoms are what each fault looks like.
var symptoms = map[fit.Fault]string{
	fit.MaxLODZero:    "every column reflects like a mirror",
	fit.TooSharp:      "reflections are sharper than their roughness calls for",
	fit.TooBlurry:     "reflections are blurrier than their roughness calls for",
	fit.MipNearest:    "the blur rises in steps from column to column",
	fit.DecodeMissing: "the base colour is pale, while the white highlights are right",
	fit.DecodeTwice:   "the base colour is dark and red, while the white highlights are right",
	fit.EncodeMissing: "the codes are proportional to the light, so all but the brightest is dark",
	fit.EncodeTwice:   "shadows are lifted and colours washed out, by one more sRGB curve",
	fit.Flipped:       "the ground is reflected in the top of each sphere",
	fit.Mirrored:      "the reflections are those of the panorama's mirror image",
	fit.Rotated:       "the reflections are those of the panorama from another side",
	fit.Clamped:       "what is dim in the mirror ball is right, but bright lights have lost their strength",
	fit.Exposure:      "all light is scaled alike",
	fit.ToneMapped:    "the codes follow another curve of the light",
	fit.NoDiffuse:     "the dielectric spheres show reflections alone",
	fit.CubeSeams:     "the edges of the cube's faces show on rough spheres",
	fit.FlippedTable:  "smooth metal is as dim as rough metal should be, and rough spheres have bright rims",
	fit.GammaMips:     "bright lights fade as roughness rises",
}

func (e *Examiner) cause(finding fit.Finding, found *fit.Explanation, c *change) Cause {
	evidence := fmt.Sprintf("%s; our rendering is %.1f codes from the shot with this fault, and %.1f without", symptoms[finding.Fault], found.Misfit, finding.Without)
	return Cause{string(finding.Fault), e.detail(finding.Fault, found, c), evidence, fixFor(finding.Fault, e.intended.Engine)}
}

// detail returns a fault's parameter, if it has one.
func (e *Examiner) detail(fault fit.Fault, found *fit.Explanation, c *change) string {
	switch fault {
	case fit.MaxLODZero, fit.TooSharp, fit.TooBlurry:
		middle := e.intended.Sweep.Columns / 2
		looks := func(e *fit.Explanation) string {
			if e.Apparent[middle] == 0 {
				return "a mirror"
			}
			return fmt.Sprintf("%.2f", e.Apparent[middle])
		}
		text := fmt.Sprintf("roughness %.3g looks like %s", e.intended.Sweep.ColumnRoughness(middle), looks(found))
		if c != nil {
			text += ", and in the golden like " + looks(c.golden)
		}
		return text + e.misreading(found)
	case fit.Mirrored:
		if vec.Abs(found.Pose.Turn-found.Base.Pose.Turn) > 135 && vec.Abs(found.Pose.Turn-found.Base.Pose.Turn) < 225 && !found.Has(fit.Rotated) {
			return "along z"
		}
		return "along x"
	case fit.Rotated:
		turn := found.Pose.TurnFrom(found.Base.Pose)
		// An engine's own sampling moves a panorama by about a degree.
		if round := float32(15 * vec.Floor(turn/15+0.5)); vec.Abs(turn-round) < 1.5 {
			turn = round
		}
		if turn == -180 {
			turn = 180
		}
		return fmt.Sprintf("turned %+.0f degrees about +Y", turn)
	case fit.Clamped:
		return fmt.Sprintf("clamped to %g", found.Clamp)
	case fit.Exposure:
		return fmt.Sprintf("gain %.2f", found.Exposure/found.Base.Exposure)
	case fit.ToneMapped:
		switch {
		case found.Tone == pbr.NoTone:
			return fmt.Sprintf("the curve %v should be on, and is off", found.Base.Tone)
		case hasForeignCurve(found):
			return fmt.Sprintf("a curve that we do not know; the nearest is %v", found.Tone)
		}
		return fmt.Sprintf("the curve %v", found.Tone)
	}
	return ""
}

// misreading says how the level is got wrong, where one simple slip accounts for it.
func (e *Examiner) misreading(found *fit.Explanation) string {
	l, squared := found.Lookup, found.Has(fit.TooSharp)
	for column, apparent := range found.Apparent {
		r := e.intended.Sweep.ColumnRoughness(column)
		squared = squared && (r < 0.45 || r > 0.8 || vec.Abs(apparent/(r*r)-1) < 0.15)
	}
	var slips []string
	for _, slip := range []struct {
		made bool
		text string
	}{
		{l.Linear, "read linearly, but not baked so"},
		{l.Power != 1, fmt.Sprintf("read as if raised to the power %.2g", l.Power)},
		{vec.Abs(l.Scale-1) > 0.15, fmt.Sprintf("the level is %.2g times what it should be", l.Scale)},
		{vec.Abs(l.Offset) > 0.25, fmt.Sprintf("the level is off by %+.2g", l.Offset)},
		{vec.Finite(l.MaxLOD.Value()), fmt.Sprintf("no level above %v is read", l.MaxLOD)},
	} {
		if slip.made {
			slips = append(slips, slip.text)
		}
	}
	switch {
	case squared:
		return ": baked squared, read linearly"
	case len(slips) == 1 && !l.IsStuck():
		return ": " + slips[0]
	}
	return ""
}
