package scene

import (
	"fmt"
	"slices"
	"strings"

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

func fault(name, meaning, value string, settings ...string) Fault {
	return Fault{name, meaning, settings, value}
}

var faults = []Fault{
	fault("max-lod-zero", "the prefiltered environment is always read at level 0", "", "sampler.env.max_lod=0"),
	fault("roughness-mip-too-sharp", "the level is chosen for roughness to this power", "2", "ibl.read_power={}"),
	fault("roughness-mip-too-blurry", "the level is this much higher than the one baked for the roughness", "1", "ibl.read_offset={}"),
	fault("mip-nearest", "there is no blending between levels", "", "sampler.env.mip=nearest"),
	fault("srgb-decode-missing", "the base colour is never decoded from sRGB", "", "color.decode=none"),
	fault("srgb-decode-twice", "the base colour is decoded twice", "", "color.decode=twice"),
	fault("srgb-encode-missing", "the picture is never encoded to sRGB", "", "color.encode=none"),
	fault("srgb-encode-twice", "the picture is encoded twice", "", "color.encode=twice"),
	fault("env-flipped-y", "the environment is upside down", "", "environment.flip_y=true"),
	fault("env-mirrored", "the environment is mirrored along x or z", "x", "environment.mirror={}"),
	fault("env-rotated", "the environment is turned by these degrees about +Y", "90", "environment.turn={}"),
	fault("env-clamped-ldr", "the panorama is clamped to this before prefiltering", "1", "environment.clamp={}"),
	fault("exposure", "all light is scaled by this", "2", "color.exposure={}"),
	fault("tone-mapped", "this tone curve is on", "aces", "color.tone={}"),
	fault("diffuse-missing", "the irradiance term is zero", "", "ibl.diffuse=none"),
	fault("cube-seams", "each face of the cube is filtered alone", "", "sampler.env.seamless=false"),
	fault("dfg-wrapped", "the DFG table is sampled with repeat", "", "sampler.dfg.address_u=repeat", "sampler.dfg.address_v=repeat"),
	fault("dfg-flipped", "the DFG table is read upside down", "", "ibl.dfg_read_flipped=true"),
	fault("dfg-8bit", "the DFG table is stored in 8 bits", "", "ibl.dfg.storage=rgb8"),
	fault("gamma-mips", "levels are filtered on encoded values, and darken", "", "ibl.gamma_mips=true", "device.encoded_mips=true"),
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
		value = fault.Default
	} else if fault.Default == "" {
		return nil, fmt.Errorf("%s takes no value", fault.Name)
	}
	var all []config.Setting
	for _, assignment := range fault.Settings {
		settings, err := config.Parse("fault "+fault.Name, strings.Replace(assignment, "{}", value, 1))
		if err != nil {
			return nil, err
		}
		all = append(all, settings...)
	}
	return all, nil
}
