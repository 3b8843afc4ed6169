package scene

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/regress/regress/internal/config"
	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/pbr"
	"github.com/regress/regress/sampler"
)

// Version is that of the case files which this package reads.
const Version = 1

// An Override changes a case as it is loaded.
type Override struct {
	settings func() ([]config.Setting, error)
}

// Set overrides a key with a value that is taken as it stands.
func Set(key, value string) Override {
	return Override{func() ([]config.Setting, error) {
		return []config.Setting{{Key: strings.Split(key, "."), Values: []string{value}}}, nil
	}}
}

// Assign overrides a key from KEY=VALUE, where the value is TOML or a bare string.
func Assign(assignment string) Override {
	return Override{func() ([]config.Setting, error) { return config.Parse("", assignment) }}
}

// Inject adds a fault, given as NAME or NAME=VALUE.
func Inject(fault string) Override { return Set("faults", fault) }

// caseFile is a Case with the keys that stand for several of its fields.
type caseFile struct {
	Case
	Preset string   `key:"engine"`
	Faults []string `key:"faults"`
	Device string   `key:"profile"`
	Quirks []string `key:"quirks"`
	// Descriptions are sampler files, from which the keys of [sampler] then start.
	Descriptions struct {
		Env      string `key:"env" path:"true"`
		DFG      string `key:"dfg" path:"true"`
		Material string `key:"material" path:"true"`
	} `key:"sampler_file"`
}

// Keys lists the keys of a case file.
func Keys() []string { return config.Keys[caseFile]() }

// Load reads a case file, or starts from Default if path is empty. The engine's
// preset is applied first, then the file, the overrides, and last the faults.
func Load(path string, overrides ...Override) (Case, error) {
	settings, err := readSettings(path)
	if err != nil {
		return Case{}, err
	}
	for _, override := range overrides {
		if override.settings == nil {
			return Case{}, errors.New("an Override did not come from Set, Assign or Inject")
		}
		more, err := override.settings()
		if err != nil {
			return Case{}, err
		}
		settings = append(settings, more...)
	}
	file := caseFile{Case: Default()}
	if settings, err = expand(settings, &file); err != nil {
		return Case{}, err
	}
	for _, s := range settings {
		if err := config.Apply(&file, nameSampler(s)); err != nil {
			return Case{}, err
		}
		file.readScaleGiven = file.readScaleGiven || s.Is("ibl.read_scale")
		if key := s.Key[len(s.Key)-1]; s.Is("sampler.material." + key) {
			file.Samplers.MaterialKeys = append(file.Samplers.MaterialKeys, key)
		}
	}
	err = file.Check()
	if path != "" {
		err = files.Error(path, err)
	}
	return file.Case, err
}

func readSettings(path string) ([]config.Setting, error) {
	if path == "" {
		return nil, nil
	}
	settings, err := config.Read(path)
	if err != nil {
		return nil, err
	}
	settings, found, err := config.CheckVersion(settings, Version)
	if err == nil && !found {
		err = fmt.Errorf("%s: a case file must start with version = %d", path, Version)
	}
	return settings, err
}

// expand sets the engine's preset and the profile, and replaces faults by their settings at the end.
func expand(settings []config.Setting, file *caseFile) ([]config.Setting, error) {
	var plain, faulty []config.Setting
	var quirks []sampler.Quirk
	for _, s := range settings {
		switch {
		case s.Is("engine"):
			if err := setByName(&file.Engine, s, pbr.EngineNamed); err != nil {
				return nil, err
			}
		case s.Is("profile"):
			if err := setByName(&file.Profile, s, sampler.ProfileNamed); err != nil {
				return nil, err
			}
		case s.Is("quirks"):
			for _, name := range s.Values {
				if filepath.Ext(name) != "" && s.File != "" {
					name = files.Beside(s.File, name)
				}
				quirk, err := sampler.LoadQuirk(name)
				if err != nil {
					return nil, s.Errorf("%w", err)
				}
				quirks = append(quirks, quirk)
			}
		case s.Is("faults"):
			for _, fault := range s.Values {
				more, err := faultSettings(fault)
				if err != nil {
					return nil, s.Errorf("%w", err)
				}
				faulty = append(faulty, more...)
			}
		case enum.Fold(s.Key[0]) == enum.Fold("sampler_file"):
			if err := config.Apply(file, s); err != nil {
				return nil, err
			}
		default:
			plain = append(plain, s)
		}
	}
	err := file.readDescriptions()
	file.Profile = file.Profile.With(quirks...)
	return append(plain, faulty...), err
}

// setByName sets dst to the preset that a setting names.
func setByName[T any](dst *T, s config.Setting, named func(string) (T, error)) error {
	name, err := s.Scalar()
	if err != nil {
		return err
	}
	if *dst, err = named(name); err != nil {
		return s.Errorf("%w", err)
	}
	return nil
}

func (f *caseFile) readDescriptions() error {
	read := func(state *sampler.State, path string) error {
		if path == "" {
			return nil
		}
		d, err := sampler.ReadDescription(path, sampler.ReadOptions{Profile: f.Profile.Name})
		if err == nil && len(d.Findings) > 0 {
			err = fmt.Errorf("%s: %s", path, d.Findings[0].Message)
		}
		*state = d.State
		return err
	}
	from, to := f.Descriptions, &f.Samplers
	if from.Material != "" {
		to.MaterialKeys = config.Keys[sampler.State]()
	}
	return cmp.Or(read(&to.Env, from.Env), read(&to.DFG, from.DFG), read(&to.Material, from.Material))
}

// nameSampler turns sampler.KEY into sampler.env.KEY.
func nameSampler(s config.Setting) config.Setting {
	if slices.ContainsFunc(config.Keys[sampler.State](), func(key string) bool { return s.Is("sampler." + key) }) {
		s.Key = []string{"sampler", "env", s.Key[len(s.Key)-1]}
	}
	return s
}
