package suite

import (
	"errors"
	"image"

	"github.com/regress/regress/diagnose"
	"github.com/regress/regress/golden"
	"github.com/regress/regress/sampler"
)

// A Result is the outcome of a suite of cases, or of a directory of pictures.
type Result struct {
	Version int    `json:"version"`
	Pass    bool   `json:"pass"`
	Shard   string `json:"shard,omitempty"`   // I/N, if this is a part of the whole
	Variant string `json:"variant,omitempty"` // that it was run under
	// Approve is the words of a command that accepts the cases whose names are put after it.
	Approve []string `json:"approve,omitempty"`
	// Overridden says that the cases were drawn under a fault or an override.
	Overridden bool         `json:"overridden,omitempty"`
	Cases      []CaseResult `json:"cases"`
	// Groups are the failures by their cause.
	Groups []Group `json:"groups,omitempty"`
	// Warnings are what the run as a whole left out, or why it could not have failed.
	Warnings []string `json:"warnings,omitempty"`
}

// A Status is what became of a case.
type Status string

const (
	Passed  Status = "passed"
	Changed Status = "changed" // it differs from its golden or a reference
	New     Status = "new"     // it has no golden
	Missing Status = "missing" // its picture should have been made, and was not
	Unused  Status = "unused"  // a golden that nothing is judged against
	Updated Status = "updated" // its golden has just been written
	Broken  Status = "broken"  // a picture cannot be read
)

// A CaseResult is the outcome of one case, or of one pair of pictures.
type CaseResult struct {
	Name   string `json:"name"` // its path in the suite, with slashes and no extension
	Pass   bool   `json:"pass"`
	Status Status `json:"status"`
	Pruned bool   `json:"pruned,omitempty"` // it was unused, and has been deleted
	// Actual is the file that holds the picture which was judged, if there is one.
	Actual string `json:"actual,omitempty"`
	// For a sweep, whose regions are its cells: each column's roughness and each row's metallic.
	Roughness  []float32   `json:"roughness,omitempty"`
	Metallic   []float32   `json:"metallic,omitempty"`
	Judgements []Judgement `json:"judgements"`
	// Findings are what is wrong with its samplers. They are warnings, and do not fail it.
	Findings []sampler.Finding `json:"findings,omitempty"`
	// Diagnosis is why it has changed.
	Diagnosis *diagnose.Diagnosis `json:"diagnosis,omitempty"`
	// NotSearched says why a changed sweep was not searched for a fault in its shading.
	NotSearched string `json:"not_searched,omitempty"`
	// NotKept says that its picture should be pending, and could not be written.
	NotKept bool `json:"not_kept,omitempty"`
	// Redrawn is the file in which a report keeps our own rendering of the diagnosis.
	Redrawn string `json:"redrawn,omitempty"`
	// Approve takes the place of the result's, where merged results disagree.
	Approve []string `json:"approve,omitempty"`
}

// A Judgement is the verdict against one stored picture. Of a picture that is
// judged on tiles, it keeps only the worst regions.
type Judgement struct {
	Against string `json:"against"`
	File    string `json:"file"`
	Updated bool   `json:"updated,omitempty"`
	// Variant is the one whose golden the file is. It is empty for the common golden.
	Variant string `json:"variant,omitempty"`
	// Added says that the file is a further accepted picture, and not the golden itself.
	Added bool `json:"added,omitempty"`
	// Tiles and FailingTiles count the regions of a picture that is judged on tiles, kept or not.
	Tiles        int    `json:"tiles,omitempty"`
	FailingTiles int    `json:"failing_tiles,omitempty"`
	Ignored      []Area `json:"ignored,omitempty"`
	golden.Verdict
}

// An Area is a part of a picture, in pixels from its top left corner.
type Area struct {
	X      int `json:"x"`
	Y      int `json:"y"`
	Width  int `json:"width"`
	Height int `json:"height"`
}

// Rules returns the limits and the ignored areas that the judgement was made with.
func (j Judgement) Rules() golden.Rules {
	rules := golden.Rules{Limits: j.Limits}
	if rules.Level == golden.Default && rules.MaxShape == 0 && rules.MaxInk == 0 && rules.MaxDetail == 0 {
		// The judgement had no limits on these, as none has that comes from the first release.
		rules.MaxShape, rules.MaxInk, rules.MaxDetail = golden.Unlimited, golden.Unlimited, golden.Unlimited
	}
	for _, a := range j.Ignored {
		rules.Ignore = append(rules.Ignore, image.Rect(a.X, a.Y, a.X+a.Width, a.Y+a.Height))
	}
	return rules
}

// Err returns why the first broken case is so, or nil if none is.
func (r Result) Err() error {
	for _, c := range r.Cases {
		for _, j := range c.Judgements {
			if c.Status == Broken && j.Problem != "" {
				return errors.New(j.Problem)
			}
		}
	}
	return nil
}
