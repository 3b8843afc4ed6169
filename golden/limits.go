package golden

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/regress/regress/internal/change"
	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/metric"
)

// A Level is how strictly pictures are judged.
type Level uint8

const (
	Default       Level = iota // for one renderer: it forgives anti-aliasing, dithering and tessellation
	Exact                      // no pixel may differ
	CrossRenderer              // for two renderers: it forgives their shading too, and sees only gross faults
	Strict                     // for one renderer on one driver: it forgives dithering and a quarter pixel of jitter
)

var levelNames = enum.Names[Level]{"default", "exact", "cross-renderer", "strict"}

func (l Level) String() string { return levelNames.Name(l) }

// MarshalText returns the level's name.
func (l Level) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// UnmarshalText reads a level's name.
func (l *Level) UnmarshalText(text []byte) error { return levelNames.Parse(l, text) }

// anyColor is the largest colour error that there is.
const anyColor = 255

// Limits returns the level's own limits on SSIM and colour. Those on shape, ink and detail are left
// at 0, since under Default they depend on the others. A Verdict has them all.
func (l Level) Limits() Limits {
	switch l {
	case Default:
		return Limits{Level: l, MinSSIM: 0.4, MaxColor: 2, MaxMean: anyColor}
	case Strict:
		return Limits{Level: l, MinSSIM: 0.6, MaxColor: 1, MaxMean: anyColor}
	case CrossRenderer:
		return Limits{Level: l, MinSSIM: 0.3, MaxColor: 120, MaxMean: 11}
	}
	return Limits{Level: l}
}

// Limits say how far each region of a picture may stray. A number that is left
// at 0 is the level's own, so the zero value is the default level. The level
// Exact takes no notice of the numbers, but for MaxShift.
type Limits struct {
	Level    Level   `key:"level" json:"level"`
	MinSSIM  float64 `key:"min_ssim" range:"-1 1" zero:"-1 is no limit" json:"min_ssim"`
	MaxColor float64 `key:"max_color" range:"0 255" zero:"the level exact allows no difference" json:"max_color"`
	// MaxMean limits the mean error of the whole picture. When that is over, so is each region whose own mean is.
	MaxMean float64 `key:"max_mean" range:"0 255" zero:"the level exact allows no difference" json:"max_mean"`

	// CrossRenderer has none of these three of its own. Nor has Default, once MinSSIM or MaxColor is looser
	// than the level's: what a test has chosen to forgive does not fail by another score. 100 lifts a limit.
	MaxShape  float64 `key:"max_shape" range:"0 100" zero:"100 is no limit" json:"max_shape,omitzero"`
	MaxInk    float64 `key:"max_ink" range:"0 100" zero:"100 is no limit" json:"max_ink,omitzero"`
	MaxDetail float64 `key:"max_detail" range:"0 100" zero:"100 is no limit" json:"max_detail,omitzero"`

	// MaxShift forgives a move of the whole picture by up to so many pixels, in x and in y.
	MaxShift int `key:"max_shift" range:"0 32" json:"max_shift,omitzero"`
}

// Unlimited lifts MaxShape, MaxInk or MaxDetail.
const Unlimited = 100

const farthestShift = 32

// The strict level's limits lie above what a quarter pixel of jitter scores: a shape of 0.21, an ink of 0.04 and
// a detail of 0.07. The default level's are in internal/change, which calls a change within them harmless.
const strictShape, strictInk, strictDetail = 0.24, 0.12, 0.2

func (l Limits) check() error {
	if int(l.Level) >= len(levelNames) {
		return fmt.Errorf("there is no level %d", l.Level)
	}
	within := func(key string, value, least, most float64) error {
		if value >= least && value <= most {
			return nil
		}
		return fmt.Errorf("%s: %g is outside the range %g to %g", key, value, least, most)
	}
	return cmp.Or(
		within("min_ssim", l.MinSSIM, -1, 1),
		within("max_color", l.MaxColor, 0, anyColor),
		within("max_mean", l.MaxMean, 0, anyColor),
		within("max_shape", l.MaxShape, 0, Unlimited),
		within("max_ink", l.MaxInk, 0, Unlimited),
		within("max_detail", l.MaxDetail, 0, Unlimited),
		within("max_shift", float64(l.MaxShift), 0, farthestShift),
	)
}

// or returns l with another's numbers in place of those that it lacks.
func (l Limits) or(other Limits) Limits {
	return Limits{
		Level:     l.Level,
		MinSSIM:   cmp.Or(l.MinSSIM, other.MinSSIM),
		MaxColor:  cmp.Or(l.MaxColor, other.MaxColor),
		MaxMean:   cmp.Or(l.MaxMean, other.MaxMean),
		MaxShape:  cmp.Or(l.MaxShape, other.MaxShape),
		MaxInk:    cmp.Or(l.MaxInk, other.MaxInk),
		MaxDetail: cmp.Or(l.MaxDetail, other.MaxDetail),
		MaxShift:  cmp.Or(l.MaxShift, other.MaxShift),
	}
}

// hasNumbers reports whether any score is given a limit.
func (l Limits) hasNumbers() bool { return l != Limits{Level: l.Level, MaxShift: l.MaxShift} }

// filled returns l with the level's numbers in place of those that it lacks. One that is still 0 is no limit.
func (l Limits) filled() Limits {
	own := l.Level.Limits()
	l = l.or(own)
	switch isLoosened := l.MinSSIM < own.MinSSIM || l.MaxColor > own.MaxColor; {
	case l.Level == Exact:
		return Limits{Level: Exact, MaxShift: l.MaxShift}
	case l.Level == Strict:
		return l.or(Limits{MaxShape: strictShape, MaxInk: strictInk, MaxDetail: strictDetail})
	case l.Level == Default && !isLoosened:
		return l.or(Limits{
			MaxShape: change.HarmlessShape, MaxInk: change.HarmlessInk, MaxDetail: change.HarmlessDetail,
		})
	}
	return l
}

// String gives the limits on SSIM and colour, and those of the others that are set.
func (l Limits) String() string {
	text := l.Level.String()
	if l.Level != Exact {
		l = l.or(l.Level.Limits())
		text = fmt.Sprintf("ssim >= %g, color <= %g", l.MinSSIM, l.MaxColor)
		if l.MaxMean < anyColor {
			text += fmt.Sprintf(", mean <= %g", l.MaxMean)
		}
		for _, one := range l.fine(metric.Score{}) {
			if one.isLimited() {
				text += fmt.Sprintf(", %s <= %g", one.name, one.limit)
			}
		}
	}
	if l.MaxShift > 0 {
		text += fmt.Sprintf(", shift <= %d", l.MaxShift)
	}
	return text
}

// A fineScore is shape, ink or detail, beside its limit.
type fineScore struct {
	name         string
	value, limit float64
}

func (l Limits) fine(s metric.Score) [3]fineScore {
	return [...]fineScore{{"shape", s.Shape, l.MaxShape}, {"ink", s.Ink, l.MaxInk}, {"detail", s.Detail, l.MaxDetail}}
}

// limitsFine reports whether shape, ink or detail has a limit.
func (l Limits) limitsFine() bool {
	all := l.fine(metric.Score{})
	return slices.ContainsFunc(all[:], fineScore.isLimited)
}

func (f fineScore) isLimited() bool { return f.limit > 0 && f.limit < Unlimited }

func (f fineScore) margin() float64 {
	if !f.isLimited() {
		return 0
	}
	return math.Abs(f.value) / f.limit
}

// maxMargin keeps margins finite, as JSON needs.
const maxMargin = 1000

// margin returns the largest ratio of a score to its limit. Exact has no limits to divide by, so there any
// difference has a margin of 2, plus its colour error so that worse pictures sort first.
func (l Limits) margin(s metric.Score) float64 {
	switch {
	case s.Pixels == 0:
		return 0
	case l.Level == Exact:
		return 2 + s.Color
	}
	margin := max(share(1-s.SSIM, 1-l.MinSSIM), share(s.Color, l.MaxColor), share(s.Mean, l.MaxMean))
	for _, one := range l.fine(s) {
		margin = max(margin, one.margin())
	}
	return min(margin, maxMargin)
}

func share(used, allowed float64) float64 {
	if used <= 0 {
		return 0
	}
	return used / allowed
}
