package diagnose

import (
	"context"
	"image"

	"github.com/regress/regress/golden"
	"github.com/regress/regress/internal/change"
	"github.com/regress/regress/scene"
)

// A Diagnosis is what is wrong with a screenshot.
type Diagnosis struct {
	Faults []Cause `json:"faults"` // empty if it is healthy
	// Notes are what else was noticed. None of it is a fault.
	Notes []string `json:"notes,omitempty"`
	// Boxes say where a local change is, the largest first.
	Boxes []Box `json:"boxes,omitempty"`

	// Engine, Misfit and Settings are set only if our renderer could reproduce the shot, as
	// [Diagnosis.Reproduced] reports.

	// Engine is the preset that draws the most like it.
	Engine string `json:"engine,omitempty"`
	// Misfit is how far that is from the shot, as a mean in codes.
	Misfit float32 `json:"misfit,omitempty"`
	// Roughness has one item for each column.
	Roughness []Apparent `json:"roughness,omitempty"`
	// Settings, as KEY=VALUE, make the default case into our own rendering of the shot, faults and all.
	Settings []string `json:"settings,omitempty"`

	// Measured describes the sweep, whether or not a name was found.
	Measured *Measured `json:"measured,omitempty"`
	// Changed says that the shot fails against its golden. It may do so with no fault, as on another background.
	Changed bool `json:"changed,omitempty"`
}

// Reproduced reports whether our renderer could draw a picture close to the shot.
// If it could not, or the shot is not of the sweep, there is nothing for [Diagnosis.Redraw] to show.
func (d *Diagnosis) Reproduced() bool { return d.Engine != "" }

// Unknown is the name of a difference that no fault of the catalogue explains.
const Unknown = "unknown"

// A Cause is one fault that was found.
type Cause struct {
	Name     string `json:"name"`             // from the catalogue, or Unknown
	Detail   string `json:"detail,omitempty"` // its parameter, such as "turned +90 degrees"
	Evidence string `json:"evidence"`
	Fix      string `json:"fix"`
}

// A Box holds one local change, in pixels from the picture's top left corner.
type Box struct {
	X      int    `json:"x"`
	Y      int    `json:"y"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
	Event  string `json:"event"` // went, came or changed
}

// AnyPicture names what was done to a picture of anything, from its golden alone. The verdict is
// golden.Judge's on the two, with the same areas ignored. A shot that failed always has a fault,
// which may be Unknown. One that passed has a fault only if it holds a bug too fine for the verdict.
func AnyPicture(good, shot image.Image, verdict golden.Verdict, ignore ...image.Rectangle) *Diagnosis {
	failure := change.Failure{
		Regions: verdict.FailingAreas(), Ignore: ignore, Shift: image.Point(verdict.Shift), Scores: verdict.Areas(),
		Layer: verdict.Layer, Packing: verdict.Packing,
	}
	var causes []change.Cause
	if verdict.Pass {
		causes = failure.Subtle(good, shot)
	} else {
		causes = failure.Explain(good, shot)
	}
	d := &Diagnosis{Faults: []Cause{}, Changed: !verdict.Pass}
	for _, c := range causes {
		d.Faults = append(d.Faults, Cause{Name: string(c.Name), Detail: c.Detail, Evidence: c.Evidence, Fix: c.Fix()})
		for _, box := range c.Boxes {
			d.Boxes = append(d.Boxes, Box{box.Min.X, box.Min.Y, box.Dx(), box.Dy(), string(box.Event)})
		}
	}
	return d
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
