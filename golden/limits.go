package golden

import (
	"cmp"
	"fmt"

	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/metric"
)

// A Level is how strictly pictures are judged.
type Level uint8

const (
	Default       Level = iota // for one renderer: it forgives anti-aliasing, dithering and tessellation
	Exact                      // no pixel may differ
	CrossRenderer              // for two renderers: it forgives their shading too, and sees only gross faults
)

var levelNames = enum.Names[Level]{"default", "exact", "cross-renderer"}

func (l Level) String() string { return levelNames.Name(l) }

// MarshalText returns the level's name.
func (l Level) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// UnmarshalText reads a level's name.
func (l *Level) UnmarshalText(text []byte) error { return levelNames.Parse(l, text) }

// anyColor is the largest colour error that there is.
const anyColor = 255

// Limits returns the level's own limits.
func (l Level) Limits() Limits {
	switch l {
	case Default:
		return Limits{l, 0.4, 2, anyColor}
	case CrossRenderer:
		return Limits{l, 0.3, 120, 11}
	}
	return Limits{Level: l}
}

// Limits say how far each region of a picture may stray. A number that is left
// at 0 is the level's own, so the zero value is the default level. The level
// Exact takes no notice of the numbers.
type Limits struct {
	Level    Level   `key:"level" json:"level"`
	MinSSIM  float64 `key:"min_ssim" range:"-1 1" zero:"-1 is no limit" json:"min_ssim"`
	MaxColor float64 `key:"max_color" range:"0 255" zero:"the level exact allows no difference" json:"max_color"`
	// MaxMean limits the mean error of the whole picture. When that is over, so is each region whose own mean is.
	MaxMean float64 `key:"max_mean" range:"0 255" zero:"the level exact allows no difference" json:"max_mean"`
}

func (l Limits) check() error {
	switch {
	case int(l.Level) >= len(levelNames):
		return fmt.Errorf("there is no level %d", l.Level)
	case !(l.MinSSIM >= -1 && l.MinSSIM <= 1):
		return fmt.Errorf("min_ssim: %g is outside the range -1 to 1", l.MinSSIM)
	case !(l.MaxColor >= 0 && l.MaxColor <= anyColor):
		return fmt.Errorf("max_color: %g is outside the range 0 to %d", l.MaxColor, anyColor)
	case !(l.MaxMean >= 0 && l.MaxMean <= anyColor):
		return fmt.Errorf("max_mean: %g is outside the range 0 to %d", l.MaxMean, anyColor)
	}
	return nil
}

// filled returns l with the level's numbers in place of those that it lacks.
func (l Limits) filled() Limits {
	own := l.Level.Limits()
	if l.Level == Exact {
		return own
	}
	return Limits{l.Level, cmp.Or(l.MinSSIM, own.MinSSIM), cmp.Or(l.MaxColor, own.MaxColor), cmp.Or(l.MaxMean, own.MaxMean)}
}

func (l Limits) String() string {
	if l = l.filled(); l.Level == Exact {
		return l.Level.String()
	}
	text := fmt.Sprintf("ssim >= %g, color <= %g", l.MinSSIM, l.MaxColor)
	if l.MaxMean < anyColor {
		text += fmt.Sprintf(", mean <= %g", l.MaxMean)
	}
	return text
}

// maxMargin keeps margins finite, as JSON needs.
const maxMargin = 1000

// margin returns the largest share of a limit that a score uses. Exact has
// nothing to share out, so any difference has 2, and more with its colour.
func (l Limits) margin(s metric.Score) float64 {
	switch {
	case s.Pixels == 0:
		return 0
	case l.Level == Exact:
		return 2 + s.Color
	}
	return min(max(share(1-s.SSIM, 1-l.MinSSIM), share(s.Color, l.MaxColor), share(s.Mean, l.MaxMean)), maxMargin)
}

func share(used, allowed float64) float64 {
	if used <= 0 {
		return 0
	}
	return used / allowed
}
