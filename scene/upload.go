package scene

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/texture"
)

// The names of a case's samplers.
const (
	envName      = "env"
	dfgName      = "dfg"
	materialName = "material"
)

// A binder binds a frame's textures under one profile, and lints them.
type binder struct {
	profile  sampler.Profile
	curve    texture.Curve // that colour textures are decoded by, if it is not the standard one
	tracer   *tracer       // may be nil
	findings []sampler.Finding
}

func (b *binder) report(findings ...sampler.Finding) {
	for _, f := range findings {
		b.findings = addFinding(b.findings, f)
	}
}

// addFinding appends a finding unless it is there already.
func addFinding(findings []sampler.Finding, f sampler.Finding) []sampler.Finding {
	if slices.Contains(findings, f) {
		return findings
	}
	return append(findings, f)
}

func (b *binder) bind(name string, plan sampler.Plan) (*sampler.Sampler, error) {
	s, err := bindAsPicture(plan)
	if err != nil {
		return nil, fmt.Errorf("sampler.%s: %w", name, err)
	}
	for _, finding := range sampler.Lint(plan.State, plan.Profile, plan.Texture) {
		finding.Message = fmt.Sprintf("sampler.%s: %s", name, finding.Message)
		b.report(finding)
	}
	if b.tracer != nil {
		s = s.Observed(b.tracer.observer(name))
	}
	return s, nil
}

// bindAsPicture binds a texture for shaders that read colours from the first layer of a 2D texture or a cube.
func bindAsPicture(plan sampler.Plan) (*sampler.Sampler, error) {
	t := *plan.Texture
	if t.Depth > 1 {
		return nil, errors.New("3D textures cannot be drawn; regress sample reads them")
	}
	if t.Format.Integer() {
		return nil, fmt.Errorf("%v holds integers, which cannot be drawn; regress sample reads them", t.Format)
	}
	t.OneD = false
	return sampler.Bind(&t, plan.State, plan.Profile)
}

// bindBaked binds what an engine baked, and tells the API where its chain
// stops, as a correct engine would. Where that cannot be said, it fills the chain.
func (b *binder) bindBaked(name string, t *texture.Texture, state sampler.State) (s *sampler.Sampler, err error) {
	if !b.profile.API.ClampsLevels() && state.Mip != sampler.MipNone {
		if t, err = t.WithMips(texture.MipOptions{}); err != nil {
			return nil, err
		}
	} else if state.MaxLevel == (sampler.Limit{}) {
		state.MaxLevel = sampler.AtMost(float32(len(t.Levels) - 1))
	}
	return b.bind(name, sampler.Plan{Texture: t, State: state, Profile: b.profile})
}

func (b *binder) plan(t *texture.Texture, state sampler.State) (sampler.Plan, error) {
	profile := b.profile
	profile.Curve = cmp.Or(b.curve, profile.Curve)
	return profile.Plan(t, state)
}

// upload binds a user's texture by the device's plan. Its chain is then cut to that many levels, unless that is 0.
func (b *binder) upload(t *texture.Texture, state sampler.State, levels int) (*sampler.Sampler, error) {
	plan, err := b.plan(t, state)
	if err != nil {
		return nil, err
	}
	if levels > 0 && levels < len(plan.Texture.Levels) {
		short := *plan.Texture
		short.Levels = short.Levels[:levels]
		plan.Texture = &short
	}
	return b.bind(materialName, plan)
}

// takesLabel reports whether a texture could be read either as sRGB or as linear.
func takesLabel(t *texture.Texture) bool {
	return t.Format.CanBeSRGB() && t.Format.Packing == texture.Unpacked
}

// labelled returns a texture as its use calls for. A GPU format's own label wins, as it would in an engine.
func labelled(t *texture.Texture, colour bool) *texture.Texture {
	if !takesLabel(t) || t.Label == texture.Binding {
		return t
	}
	return t.As(colour)
}

// checkLabel reports a label that is against a texture's use.
func (b *binder) checkLabel(t *texture.Texture, name, slot string, colour bool) {
	if !takesLabel(t) || t.Label == texture.Unlabelled || t.Format.SRGB == colour {
		return
	}
	has, needs := "sRGB", "linear"
	if colour {
		has, needs = needs, has
	}
	outcome := "the label is ignored"
	if t.Label == texture.Binding {
		outcome = "it is read as labelled"
	}
	b.report(sampler.Finding{
		Name:    "color-space",
		Message: fmt.Sprintf("%s is labelled %s, but %s is %s; %s", name, has, slot, needs, outcome),
		Fix:     "if the label is wrong, change it with regress convert --color-space " + enum.Fold(needs),
	})
}
