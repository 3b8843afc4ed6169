package diagnose

import (
	"github.com/regress/regress/diagnose/internal/fit"
	"github.com/regress/regress/texture"
)

// Measured is what a sweep looks like, whatever drew it. Its gains are over those of glTF's BRDF, in the
// smoother half of the columns. What is too faint to measure is left out.
type Measured struct {
	// Departures say in words how it differs from its golden, or else from physics.
	Departures string          `json:"departures,omitempty"`
	Specular   []RowGain       `json:"specular,omitempty"`
	Diffuse    []RowGain       `json:"diffuse,omitempty"`
	Angles     []AngleGain     `json:"angles,omitempty"`
	Faces      []FaceAgreement `json:"faces,omitempty"`
}

// A RowGain is that of one term, in a row of the sweep.
type RowGain struct {
	Metallic float32 `json:"metallic"`
	Gain     float32 `json:"gain"`
}

// An AngleGain is the specular gain of the least metallic row, where the view is that many degrees from the normal.
type AngleGain struct {
	From float32 `json:"from"`
	To   float32 `json:"to"`
	Gain float32 `json:"gain"`
}

// A FaceAgreement is how the mirror ball correlates with the panorama, towards one face of a cube.
type FaceAgreement struct {
	Face        string  `json:"face"`
	Correlation float32 `json:"correlation"`
}

// measure copies the description into a diagnosis.
func (e *Examiner) measure(d *Diagnosis, found *fit.Explanation) {
	sweep, description := e.intended.Sweep, found.Description
	for column, apparent := range description.Roughness {
		d.Roughness = append(d.Roughness, Apparent{sweep.ColumnRoughness(column), rounded(apparent)})
	}
	m := &Measured{Departures: found.Departures}
	for row, gains := range description.Rows {
		if gains.Specular != fit.Unmeasured {
			m.Specular = append(m.Specular, RowGain{sweep.RowMetallic(row), rounded(gains.Specular)})
		}
		if gains.Diffuse != fit.Unmeasured {
			m.Diffuse = append(m.Diffuse, RowGain{sweep.RowMetallic(row), rounded(gains.Diffuse)})
		}
	}
	for ring, gain := range description.Angles {
		if gain != fit.Unmeasured {
			m.Angles = append(m.Angles, AngleGain{fit.Rings[ring][0], fit.Rings[ring][1], rounded(gain)})
		}
	}
	for face, correlation := range description.Faces {
		if correlation != fit.Unmeasured {
			m.Faces = append(m.Faces, FaceAgreement{texture.Face(face).String(), rounded(correlation)})
		}
	}
	d.Measured = m
}
