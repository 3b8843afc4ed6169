package diagnose

import (
	"context"
	"image"

	"github.com/regress/regress/scene"
)

// A Diagnosis is what is wrong with a screenshot of the sweep.
type Diagnosis struct {
	Faults []Cause `json:"faults"` // empty if it is healthy
	// Notes are what else was noticed. None of it is a fault.
	Notes []string `json:"notes,omitempty"`

	// The rest is set only if our renderer could reproduce the shot.

	// Engine is the preset that draws the most like it.
	Engine string `json:"engine,omitempty"`
	// Misfit is how far that is from the shot, as a mean in codes.
	Misfit float32 `json:"misfit,omitempty"`
	// Roughness has one item for each column.
	Roughness []Apparent `json:"roughness,omitempty"`
	// Settings, as KEY=VALUE, make the default case into our own rendering of the shot, faults and all.
	Settings []string `json:"settings,omitempty"`
}

// Unknown is the name of a difference that no fault of the catalogue explains.
const Unknown = "unknown"

// A Cause is one fault that was found.
type Cause struct {
	Name     string `json:"name"`             // from the catalogue, or Unknown
	Detail   string `json:"detail,omitempty"` // its parameter, such as "turned +90 degrees"
	Evidence string `json:"evidence"`
	Fix      string `json:"fix"`
}

// Apparent is how rough a column of the sweep looks.
type Apparent struct {
	Intended float32 `json:"intended"`
	Apparent float32 `json:"apparent"`
}

// Redraw renders the diagnosis's Settings.
func (d *Diagnosis) Redraw(ctx context.Context) (*image.NRGBA, error) {
	var overrides []scene.Override
	for _, setting := range d.Settings {
		overrides = append(overrides, scene.Assign(setting))
	}
	c, err := scene.Load("", overrides...)
	if err != nil {
		return nil, err
	}
	return scene.Render(ctx, c)
}
