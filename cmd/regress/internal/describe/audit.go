package describe

import (
	"fmt"
	"strings"

	"github.com/regress/regress/diagnose"
	"github.com/regress/regress/internal/harmonics"
	"github.com/regress/regress/internal/plaintext"
)

// CubeAudit returns how a cube was baked and its warnings, or nothing for nil.
func CubeAudit(a *diagnose.CubeAudit) string {
	if a == nil {
		return ""
	}
	out := "\n" + row("reference", a.Reference)
	if a.Orientation != nil {
		out += row("axes", a.Orientation.Words)
	}
	out += row("faces", "stored "+a.FacesStored)
	if m := a.Mapping; m == nil {
		out += row("roughness", "cannot be told: "+a.Untold)
	} else {
		name := strings.TrimSpace(m.Name + " " + m.Table)
		if m.LevelsUsed < len(a.Levels) {
			name += fmt.Sprintf(", over the first %d levels", m.LevelsUsed)
		}
		if m.AlsoFits != nil {
			name += "; these levels fit " + strings.Join(m.AlsoFits, ", ") + " as well"
		}
		out += row("mapping", name) + row("read with", "lod = "+m.Expression)
	}
	out += "\nlevel   size  energy    seam  roughness\n"
	for i, level := range a.Levels {
		roughness := "unknown"
		if fit := level.Fit; fit != nil {
			roughness = fmt.Sprintf("%.3f (%.2f to %.2f), off by %.1f%%",
				*a.Roughness[i], fit.Range[0], fit.Range[1], 100*fit.Error)
			if !fit.Sure {
				roughness += ", unsure"
			}
		}
		out += fmt.Sprintf("%5d %6d %7.3f %6.1f%%  %s\n", i, level.Size, level.Energy, 100*level.Seam, roughness)
	}
	return out + plaintext.Findings("warning: ", a.Findings)
}

// HarmonicsAudit returns how harmonics compare with their panorama, or nothing for nil.
func HarmonicsAudit(a *harmonics.Audit) string {
	if a == nil {
		return ""
	}
	out := row("harmonics", fmt.Sprintf("taken as %v, in which (x, y, z) shows the panorama's %v",
		a.Convention, a.Convention.Axes()))
	out += row("light", fmt.Sprintf("%.3f of the panorama's; irradiance is off by %.1f%% RMS", a.Energy, 100*a.Error))
	fit := fmt.Sprintf("off by %.1f%%, with bands 1 and 2 scaled by %.2f and %.2f, and %.0f%% of the sun",
		100*a.Residual, a.Window[0], a.Window[1], 100*a.Sun)
	out += row("best fit", fit)
	return out + plaintext.Findings("warning: ", a.Findings)
}

// TableAudit returns the conventions of a DFG table, or nothing for nil.
func TableAudit(a *diagnose.TableAudit) string {
	switch {
	case a == nil:
		return ""
	case !a.Fits:
		return "\n" + row("DFG table", fmt.Sprintf("none fits: the nearest is off by %.3g RMS", a.Error))
	}
	axes := fmt.Sprintf("u is %s, and v is %s, where v = 0 is the first row stored", a.Across, a.Down)
	out := "\n" + row("DFG table", axes)
	out += row("channels", "red and green are "+a.Channels+", where specular is F0 A + F90 B, and E = A + B")
	out += row("geometry", fmt.Sprintf("%s, off by %.4f RMS", a.Geometry, a.Error))
	if a.Curve != "" {
		out += row("curve", a.Curve+": the stored values fit once that is undone")
	}
	return out + plaintext.Findings("warning: ", a.Findings())
}
