package fit

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/regress/regress/scene"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// A Description is what a sweep looks like, whatever drew it. Its gains are over those of glTF's BRDF.
type Description struct {
	Roughness []float32 // how rough each column looks; 0 for a mirror
	Rows      []RowGains
	Angles    [len(Rings)]float32        // the specular gain of the least metallic row, in each of the Rings
	Faces     [texture.CubeFaces]float32 // how the mirror ball correlates with each face of the panorama's cube

	misfit   float32 // of the most metallic row from the levels that it looks like, in codes
	exposure float32 // that the gains were measured at
}

// RowGains are those of a row's smoother half.
type RowGains struct{ Specular, Diffuse float32 }

// Unmeasured stands for what is too faint to measure.
const Unmeasured = -1

// Rings are ranges of the angle between the normal and the view, in degrees.
var Rings = [...][2]float32{{0, 35}, {35, 55}, {55, 70}}

const degree = math.Pi / 180

// idealDescription returns the description of a perfect renderer.
func idealDescription(sweep scene.Sweep) Description {
	d := Description{Angles: [...]float32{1, 1, 1}, Faces: [...]float32{1, 1, 1, 1, 1, 1}}
	for column := range sweep.Columns {
		d.Roughness = append(d.Roughness, sweep.ColumnRoughness(column))
	}
	d.Rows = slices.Repeat([]RowGains{{1, 1}}, sweep.Rows)
	return d
}

// atExposure returns the description as it would be measured at another exposure.
func (d Description) atExposure(exposure float32) Description {
	scaled := func(gain float32) float32 {
		if gain == Unmeasured {
			return gain
		}
		return gain * d.exposure / exposure
	}
	d.Rows = slices.Clone(d.Rows)
	for i, row := range d.Rows {
		d.Rows[i] = RowGains{scaled(row.Specular), scaled(row.Diffuse)}
	}
	for i, gain := range d.Angles {
		d.Angles[i] = scaled(gain)
	}
	return d
}

// stopsApart compares two amounts, of which less than dim is hard to tell from none.
func stopsApart(a, b, dim float32) float32 {
	if a == Unmeasured || b == Unmeasured {
		return 0
	}
	return abs(vec.Log2((a + dim) / (b + dim)))
}

// departures says in words how a description differs from what is expected. It is empty if it does not.
func (d Description) departures(expected Description, sweep scene.Sweep, allowed tolerance) string {
	parts := slices.Concat(
		d.roughnessDepartures(expected, sweep, allowed.roughness),
		d.gainDepartures(expected, sweep, allowed),
		d.faceDepartures(expected, allowed.face),
	)
	if len(parts) > 0 && d.isVague(expected) {
		parts = append(parts, fmt.Sprintf("the metal is %.0f codes from any blur of the panorama", d.misfit))
	}
	if len(parts) == 1 && strings.Contains(parts[0], " term ") {
		return "only " + parts[0]
	}
	return strings.Join(parts, "; ")
}

func roughnessName(r float32) string {
	if r == 0 {
		return "a mirror"
	}
	return fmt.Sprintf("%.2f", r)
}

// isVague reports whether single levels fit the metal much worse than expected, so that its roughness is in doubt.
func (d Description) isVague(expected Description) bool {
	return expected.misfit > 0 && d.misfit > float32(vagueMultiple*expected.misfit)+vagueCodes
}

// roughnessDepartures wants two columns to depart, since one may only look odd under one panorama.
func (d Description) roughnessDepartures(expected Description, sweep scene.Sweep, allowed float32) []string {
	var intended, looks, should []string
	for column, apparent := range d.Roughness {
		if abs(rougher(apparent, expected.Roughness[column])) > allowed {
			intended = append(intended, fmt.Sprintf("%.3g", sweep.ColumnRoughness(column)))
			looks = append(looks, roughnessName(apparent))
			should = append(should, roughnessName(expected.Roughness[column]))
		}
	}
	if len(intended) < min(2, sweep.Columns) {
		return nil
	}
	return []string{fmt.Sprintf("the columns of roughness %s look like %s, for %s",
		strings.Join(intended, ", "), strings.Join(looks, ", "), strings.Join(should, ", "))}
}

func (d Description) gainDepartures(expected Description, sweep scene.Sweep, allowed tolerance) (parts []string) {
	term := func(name string, of func(RowGains) float32) {
		var ratios []float32
		var rows []string
		measured := 0
		for row, gains := range d.Rows {
			is, was := of(gains), of(expected.Rows[row])
			if is != Unmeasured && was != Unmeasured {
				measured++
			}
			if stopsApart(is, was, dimGain) > allowed.gain {
				ratio := is / max(was, 0.01)
				ratios = append(ratios, ratio)
				rows = append(rows, fmt.Sprintf("by %.2f at metallic %.3g", ratio, sweep.RowMetallic(row)))
			}
		}
		switch {
		case len(rows) == 0:
		case len(rows) == measured && stopsApart(slices.Max(ratios), slices.Min(ratios), dimGain) < 0.3:
			parts = append(parts, fmt.Sprintf("the %s term changed, by %.2f", name, ratios[len(ratios)-1]))
		default:
			parts = append(parts, fmt.Sprintf("the %s term changed, %s", name, strings.Join(rows, " and ")))
		}
	}
	term("specular", func(g RowGains) float32 { return g.Specular })
	term("diffuse", func(g RowGains) float32 { return g.Diffuse })

	last := len(Rings) - 1
	if slices.Min(d.Angles[:]) == Unmeasured || slices.Min(expected.Angles[:]) == Unmeasured {
		return parts
	}
	rim := func(angles [len(Rings)]float32) float32 { return (angles[last] + dimGain) / (angles[0] + dimGain) }
	if stopsApart(rim(d.Angles), rim(expected.Angles), 0) > allowed.angle {
		parts = append(parts, fmt.Sprintf(
			"dielectrics reflect %.2f times as much at %.0f to %.0f degrees as their middles imply",
			rim(d.Angles)/rim(expected.Angles), Rings[last][0], Rings[last][1]))
	}
	return parts
}

func (d Description) faceDepartures(expected Description, allowed float32) []string {
	var faces []string
	for face, agreement := range d.Faces {
		if agreement != Unmeasured && expected.Faces[face]-agreement > allowed {
			faces = append(faces, texture.Face(face).String())
		}
	}
	if faces == nil {
		return nil
	}
	return []string{"the mirror ball does not show the panorama towards " + strings.Join(faces, ", ")}
}
