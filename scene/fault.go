package scene

import (
	"fmt"
	"slices"
	"strings"

	"github.com/regress/regress/internal/cause"
	"github.com/regress/regress/internal/config"
	"github.com/regress/regress/internal/enum"
)

// A Fault is a mistake that engines really make. It is nothing but settings:
// the picture follows from that.
type Fault struct {
	Name    string `json:"name"`
	Meaning string `json:"meaning"`
	// Settings are KEY=VALUE. In them {} stands for the fault's value, which is Default unless it is given.
	Settings []string `json:"settings"`
	Default  string   `json:"default,omitempty"`
}

// Faults returns the catalogue: every cause that can be put into a case.
func Faults() (all []Fault) {
	for _, row := range cause.Rows() {
		if len(row.Forms) > 0 {
			usual := row.Forms[0]
			all = append(all, Fault{string(row.Name), row.Meaning, slices.Clone(usual.Set), usual.Default})
		}
	}
	return all
}

func faultSettings(text string) ([]config.Setting, error) {
	name, value, tuned := strings.Cut(text, "=")
	fault, err := enum.Pick(Faults(), func(f Fault) string { return f.Name }, name)
	if err != nil {
		return nil, err
	}
	if !tuned {
		value = fault.Default
	} else if fault.Default == "" {
		return nil, fmt.Errorf("%s takes no value", fault.Name)
	}
	var all []config.Setting
	for _, assignment := range (cause.Form{Set: fault.Settings}).Settings(value) {
		settings, err := config.Parse("fault "+fault.Name, assignment)
		if err != nil {
			return nil, err
		}
		all = append(all, settings...)
	}
	return all, nil
}
