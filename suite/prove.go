package suite

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"reflect"
	"slices"

	"github.com/regress/regress/golden"
	"github.com/regress/regress/internal/progress"
	"github.com/regress/regress/pbr"
	"github.com/regress/regress/scene"
)

// A Proof says which of the catalogue's faults a suite would notice.
type Proof struct {
	Version int      `json:"version"`
	Pass    bool     `json:"pass"`
	Caught  []string `json:"caught"`
	Missed  []string `json:"missed"`
	// Untried are faults in shading, where every case has the user's own shaders. They do not fail a proof.
	Untried []string `json:"untried,omitempty"`
	Faults  []Trial  `json:"faults"`
}

// A Trial is the strongest evidence that was found of one fault.
type Trial struct {
	Fault  string `json:"fault"`
	Caught bool   `json:"caught"`
	// Margin is the share of a limit that the fault uses, in that case. There is no case if it changes no picture.
	Margin  float64 `json:"margin"`
	Case    string  `json:"case,omitempty"`
	Against string  `json:"against,omitempty"`
}

// decisive is the margin at which a fault is tried on no more cases.
const decisive = 2

// Prove injects each fault into the cases at path, the cheapest first, until one
// fails by twice its limit. Goldens are judged at the default level unless the
// policy loosens or tightens it, but never exactly, which would prove nothing.
// A case that it tries must pass without a fault. It writes no file.
func Prove(ctx context.Context, path string, options Options) (Proof, error) {
	s, err := options.load(ctx, path, golden.Default)
	if err != nil {
		return Proof{}, err
	}
	proof := Proof{Version: resultVersion, Caught: []string{}, Missed: []string{}}
	for _, fault := range scene.Faults() {
		proof.Faults = append(proof.Faults, Trial{Fault: fault.Name})
	}
	slices.SortStableFunc(s.entries, func(a, b entry) int { return cmp.Compare(cost(a.scene), cost(b.scene)) })
	task := progress.Begin(ctx, "trying faults", len(s.entries))
	for _, e := range s.entries {
		if err := options.try(ctx, e, proof.Faults); err != nil {
			return Proof{}, fmt.Errorf("case %s: %w", e.name, err)
		}
		task.Advance(1)
	}
	for _, trial := range proof.Faults {
		switch {
		case trial.Caught:
			proof.Caught = append(proof.Caught, trial.Fault)
		case !slices.ContainsFunc(s.entries, func(e entry) bool { return !options.bypasses(e, trial.Fault) }):
			proof.Untried = append(proof.Untried, trial.Fault)
		default:
			proof.Missed = append(proof.Missed, trial.Fault)
		}
	}
	proof.Pass = len(proof.Missed) == 0
	return proof, nil
}

func (o *Options) inject(e entry, fault string) (scene.Case, error) {
	return scene.Load(e.file, append(slices.Clone(o.Overrides), scene.Inject(fault))...)
}

// bypasses reports whether a fault would change only our shader, which the case replaces.
func (o *Options) bypasses(e entry, fault string) bool {
	faulty, err := o.inject(e, fault)
	return err == nil && !reflect.DeepEqual(faulty, e.scene) && reflect.DeepEqual(faulty.Heeded(), e.scene.Heeded())
}

// cost ranks cases by their work. It is not timed, so that a proof is the same on every machine.
func cost(c scene.Case) int {
	// Costs are in pixels of a split sum: so many baked texels cost one, and an integrated pixel costs so many.
	const texelsPerPixel, integralPixels = 20, 1000
	const afterSweeps = 1 << 30 // more than any split-sum sweep costs
	pixels := c.Size.Width * c.Size.Height
	if pixels == 0 {
		pixels = 96 * 96 * c.Sweep.Columns * c.Sweep.Rows
	}
	switch {
	case c.Scene != scene.SweepScene:
		return afterSweeps // cheap, but most faults are in the lighting, which a test pattern lacks
	case c.Engine.Integral != pbr.SplitSum:
		return afterSweeps + pixels*integralPixels
	}
	return pixels + texelsPerPixel*c.Engine.Size*c.Engine.Size
}

// try injects into one case the faults that are not yet clearly caught.
func (o *Options) try(ctx context.Context, e entry, trials []Trial) error {
	var stored []image.Image
	for i := range trials {
		trial := &trials[i]
		if trial.Margin >= decisive {
			continue
		}
		faulty, err := o.inject(e, trial.Fault)
		if err != nil || reflect.DeepEqual(faulty.Heeded(), e.scene.Heeded()) {
			continue // this case cannot have the fault, or has it already
		}
		if stored == nil {
			if stored, err = o.loadPassing(ctx, e); err != nil {
				return err
			}
		}
		judgements, err := o.judgeAll(ctx, faulty, e.targets, stored)
		if err != nil {
			return fmt.Errorf("under %s: %w", trial.Fault, err)
		}
		for _, j := range judgements {
			if j.Margin > trial.Margin {
				*trial = Trial{trial.Fault, !j.Pass, j.Margin, e.name, j.Against}
			}
		}
	}
	return nil
}

// loadPassing returns a case's stored pictures, once it has passed against them.
func (o *Options) loadPassing(ctx context.Context, e entry) (stored []image.Image, err error) {
	for _, t := range e.targets {
		want, err := loadFound(t.file)
		if err != nil {
			return nil, err
		}
		stored = append(stored, want)
	}
	judgements, err := o.judgeAll(ctx, e.scene, e.targets, stored)
	for _, j := range judgements {
		if !j.Pass {
			return nil, fmt.Errorf("it fails against %s with no fault, so it proves nothing: %s", j.Against, j.Verdict)
		}
	}
	return stored, err
}

func (o *Options) judgeAll(
	ctx context.Context, c scene.Case, targets []target, stored []image.Image,
) (judgements []Judgement, err error) {
	picture, _, err := draw(ctx, o.Renderer, c)
	if err != nil {
		return nil, err
	}
	for i, t := range targets {
		if t.against == Golden && t.rules.Level == golden.Exact {
			t.rules.Limits = golden.Limits{Level: golden.Default, MaxShift: t.rules.MaxShift}
		}
		judgements = append(judgements, t.on(c, picture).closest(stored[i], nil, picture).Judgement)
	}
	return judgements, nil
}
