package scene

import (
	"fmt"
	"slices"
	"strings"

	"github.com/regress/regress/internal/config"
	"github.com/regress/regress/internal/enum"
)

// A Fault is a mistake that engines really make. It is nothing but a setting:
// the picture follows from that.
type Fault struct {
	Name    string `json:"name"`
	Meaning string `json:"meaning"`
	Key     string `json:"key"`
	Value   string `json:"value"`
	Tunable bool   `json:"tunable"` // NAME=VALUE replaces Value
}

var faults = []Fault{
	{"max-lod-zero", "the prefiltered environment is always read at level 0", "sampler.env.max_lod", "0", false},
	{"roughness-mip-too-sharp", "the level is chosen for roughness to this power, above 1", "ibl.read_power", "2", true},
	{"roughness-mip-too-blurry", "the level is chosen for roughness to this power, below 1", "ibl.read_power", "0.5", true},
	{"mip-nearest", "there is no blending between levels", "sampler.env.mip", "nearest", false},
	{"srgb-decode-missing", "the base colour is never decoded from sRGB", "color.decode", "none", false},
	{"srgb-encode-missing", "the picture is never encoded to sRGB", "color.encode", "none", false},
}

// Faults returns the catalogue.
func Faults() []Fault { return slices.Clone(faults) }

func faultSettings(text string) ([]config.Setting, error) {
	name, value, tuned := strings.Cut(text, "=")
	fault, err := enum.Pick(faults, func(f Fault) string { return f.Name }, name)
	if err != nil {
		return nil, err
	}
	if !tuned {
		value = fault.Value
	} else if !fault.Tunable {
		return nil, fmt.Errorf("%s takes no value", fault.Name)
	}
	return config.Parse("fault "+fault.Name, fault.Key+"="+value)
}
