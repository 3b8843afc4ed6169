package describe

import (
	"fmt"
	"strings"

	"github.com/regress/regress/internal/plaintext"
	"github.com/regress/regress/sampler"
)

// An Expectation is how a device's answers compare with a profile's.
type Expectation struct {
	Pass      bool    `json:"pass"`
	Probes    int     `json:"probes"`
	Tolerance float64 `json:"tolerance"`
	Fit
	Mismatches []Mismatch `json:"mismatches"` // the worst first
	Best       Fit        `json:"best"`
}

// A Fit is a sampler.Fit to write.
type Fit struct {
	Profile string   `json:"profile"`
	Quirks  []string `json:"quirks"`
	Exact   int      `json:"exact"`
	Differ  int      `json:"differ"`
	Mean    float64  `json:"mean_error"`
	Max     float64  `json:"max_error"`
}

// A Mismatch is a sampler.Mismatch to write.
type Mismatch struct {
	Probe   int     `json:"probe"` // from 1
	Device  RGBA    `json:"device"`
	Profile RGBA    `json:"profile"`
	Error   float64 `json:"error"`
}

// NewExpectation converts the fit of the profile that was asked for, and the best one.
func NewExpectation(probes int, tolerance float64, asked, best sampler.Fit) Expectation {
	convert := func(f sampler.Fit) Fit {
		names := strings.Split(f.Profile, "+")
		return Fit{names[0], names[1:], f.Exact, len(f.Mismatches), f.Mean, f.Max}
	}
	e := Expectation{len(asked.Mismatches) == 0, probes, tolerance, convert(asked), []Mismatch{}, convert(best)}
	for _, m := range asked.Mismatches {
		e.Mismatches = append(e.Mismatches, Mismatch{m.Row + 1, NewRGBA(m.Device), NewRGBA(m.Profile), m.Error})
	}
	return e
}

func (e Expectation) String() string {
	const shown = 10
	line := func(f Fit) string {
		flags := "--profile " + strings.Join(append([]string{f.Profile}, f.Quirks...), " --quirk ")
		return fmt.Sprintf("%s: %d of %d differ by more than %g, %d are bit-exact; mean error %.2g, worst %.2g\n",
			flags, f.Differ, e.Probes, e.Tolerance, f.Exact, f.Mean, f.Max)
	}
	text := fmt.Sprintf("%-4s  %s", plaintext.Status(e.Pass), line(e.Fit))
	for _, m := range e.Mismatches[:min(shown, len(e.Mismatches))] {
		text += fmt.Sprintf("      probe %d: error %.3g; device %v, profile %v\n",
			m.Probe, m.Error, m.Device, m.Profile)
	}
	if len(e.Mismatches) > shown {
		text += "      (--json lists them all)\n"
	}
	return text + "best fit: " + line(e.Best)
}
