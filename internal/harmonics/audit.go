package harmonics

import (
	"context"
	"errors"
	"fmt"

	"github.com/regress/regress/pbr"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// An Audit is how a file's harmonics compare with those of a panorama.
type Audit struct {
	Convention Convention `json:"convention"`
	Fit
	Findings []sampler.Finding `json:"-"`
}

// A Fit explains a set as a panorama's, after what bakers do on purpose.
type Fit struct {
	Energy float32 `json:"energy"`    // the set's mean light over the panorama's
	Error  float32 `json:"rms_error"` // of its irradiance, as a share of the panorama's
	// Residual is what is left of that at the best gain, window and share of the sun.
	Residual float32    `json:"residual"`
	Window   [2]float32 `json:"window"` // what bands 1 and 2 were scaled by, against ringing
	Sun      float32    `json:"sun"`    // the share of small, bright lights that was kept
	gain     float32
}

const (
	closeResidual = 0.04 // a set that is right is within it
	wrongResidual = 0.1
	gainTolerance = 0.1
)

// A truth is the harmonics of a panorama, in two parts, since bakers and formats clip its sun.
type truth struct{ body, sun Set }

func bakeTruth(ctx context.Context, panorama *texture.Texture) (truth, error) {
	const size = 128
	whole, err := pbr.Bake(ctx, panorama, pbr.Cube{Size: size, Levels: 1, KeepEnergy: true})
	if err != nil {
		return truth{}, err
	}
	sunless, err := pbr.Bake(ctx, panorama, pbr.Cube{Size: size, Levels: 1, SunLoss: 1})
	if err != nil {
		return truth{}, err
	}
	body := fromQuadrics(sunless.Harmonics)
	return truth{body, fromQuadrics(whole.Harmonics).plus(body, every(-1))}, nil
}

// Audit compares the file with a panorama, a cube or a cross.
func (f File) Audit(ctx context.Context, panorama *texture.Texture) (*Audit, error) {
	t, err := bakeTruth(ctx, panorama)
	if err != nil {
		return nil, fmt.Errorf("the environment: %w", err)
	}
	if !(t.body[0].Length() > 1e-15) {
		return nil, errors.New("the environment is black, so harmonics cannot be compared with it")
	}
	a := &Audit{Convention: f.Convention, Fit: t.fit(f.Set().InPanorama(f.Convention.Axes()))}
	if !a.isRight() {
		a.explain(f, t)
	}
	return a, nil
}

func (f Fit) isRight() bool {
	return f.Residual <= closeResidual && vec.Abs(f.Energy-1) <= gainTolerance
}

func (a *Audit) warn(name, fix, message string, args ...any) {
	a.Findings = append(a.Findings, sampler.Finding{Name: name, Message: fmt.Sprintf(message, args...), Fix: fix})
}

func (a *Audit) explain(f File, t truth) {
	best, right := a.Fit, f.Convention
	for _, c := range Names.Values()[1:] { // all but AsFileSays
		other := t.fit(c.Set(f.Numbers).InPanorama(c.Axes()))
		if other.isRight() && (!best.isRight() || other.Residual < best.Residual) {
			best, right = other, c
		}
	}
	if right != f.Convention {
		a.warn("sh-convention", "name that convention, and check that the shader follows it too",
			"the numbers do not fit the panorama as %v, but they do as %v", f.Convention, right)
		return
	}

	axes := f.Convention.Axes()
	for _, candidate := range everyAxes() {
		other := t.fit(f.Set().InPanorama(candidate))
		if a.Residual > closeResidual && other.Residual < min(best.Residual, a.Residual/2, closeResidual) {
			best, axes = other, candidate
		}
	}
	if axes != f.Convention.Axes() {
		a.warn("sh-axes", "bake them in the axes of the cube, or turn the normal to match before it is looked up",
			"direction (x, y, z) shows the panorama's %v, where %v has %v", axes, f.Convention, f.Convention.Axes())
	}
	switch {
	case best.Residual > wrongResidual:
		a.warn("sh-other-panorama", "check the panorama and its turn, and that it was baked as linear light",
			"the harmonics are not this panorama's in any convention or order of axes: they are off by %.0f%%",
			100*a.Error)
	case vec.Abs(best.Energy-1) <= gainTolerance:
	case vec.Abs(best.gain-1) <= gainTolerance:
		a.warn("sh-gain", "unless that is meant, check whether the baker or its input's format clips the sun",
			"the harmonics have %.0f%% of the panorama's light, and %.0f%% of its sun", 100*best.Energy, 100*best.Sun)
	default:
		a.warn("sh-gain", "unless that is meant, check the baker's exposure, and for a factor of pi",
			"the harmonics have %.0f%% of the panorama's light", 100*best.Energy)
	}
}

// fit takes a set in the panorama's axes.
func (t truth) fit(given Set) Fit {
	whole := t.body.plus(t.sun, every(1))
	all := fitWindow(given, whole)
	all.Sun = 1
	best := all
	const steps = 20
	for step := range 3 * steps / 2 { // up to 1.5 suns, since point sampling can also gain light
		sun := float32(step) / steps
		other := fitWindow(given, t.body.plus(t.sun, every(sun)))
		// Part of the sun is taken for lost only if that fits much better.
		if other.Residual < min(best.Residual, all.Residual/2, all.Residual-0.01) {
			best = other
			best.Sun = sun
		}
	}
	best.Energy = given.dot(whole)[0] / whole.dot(whole)[0]
	best.Error = min(given.plus(whole, every(-1)).size()/whole.size(), maxValue)
	return best
}

// fitWindow finds by least squares the gain, and a window no narrower than cmgen's narrowest.
func fitWindow(given, want Set) (f Fit) {
	const narrowest = 0.45
	products, squares := given.dot(want), want.dot(want)
	f.gain = products[0] / squares[0]
	if !(f.gain > 0 && given.size() > 0) {
		return Fit{Residual: 1, Window: [2]float32{1, 1}}
	}
	scale := func(band int, least, most float32) float32 {
		if squares[band] < 1e-6*squares[0] { // any window fits a band that is empty
			return most
		}
		return vec.Clamp(products[band]/squares[band]/f.gain, least, most)
	}
	f.Window[0] = scale(1, narrowest, 1)
	f.Window[1] = scale(2, 0, f.Window[0])
	factors := [3]float32{-f.gain, -f.gain * f.Window[0], -f.gain * f.Window[1]}
	f.Residual = vec.Clamp(given.plus(want, factors).size()/given.size(), 0, 1)
	return f
}
