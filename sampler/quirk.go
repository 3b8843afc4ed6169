package sampler

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/regress/regress/internal/config"
	"github.com/regress/regress/internal/enum"
)

// fileVersion is that of the sampler and quirk files which this package reads.
const fileVersion = 1

// A Quirk is a driver's or a GPU's oddity, which can be laid over any profile.
type Quirk struct {
	Name     string
	Hardware string `key:"hardware"`
	Symptom  string `key:"symptom"`
	Source   string `key:"source"`

	settings []config.Setting
}

// A quirkFile is a quirk's description with the profile's keys that it sets.
type quirkFile struct {
	Quirk
	Profile
}

//go:embed quirks
var quirkFiles embed.FS

var builtInQuirks = sync.OnceValue(func() (all []Quirk) {
	paths, _ := fs.Glob(quirkFiles, "quirks/*")
	for _, path := range paths {
		text, _ := quirkFiles.ReadFile(path)
		settings, err := config.Decode(path, text)
		quirk, invalid := newQuirk(path, settings)
		if err := errors.Join(err, invalid); err != nil {
			panic(err) // a fault in this package, which its tests would show
		}
		all = append(all, quirk)
	}
	return all
})

// Quirks returns the built-in quirks.
func Quirks() []Quirk { return slices.Clone(builtInQuirks()) }

// LoadQuirk returns a built-in quirk, or reads a file if the name has an extension.
func LoadQuirk(name string) (Quirk, error) {
	if filepath.Ext(name) == "" {
		return enum.Pick(builtInQuirks(), func(q Quirk) string { return q.Name }, name)
	}
	settings, err := config.Read(name)
	if err != nil {
		return Quirk{}, err
	}
	if len(settings) == 0 {
		return Quirk{}, fmt.Errorf("%s: the file is empty, so it describes no quirk", name)
	}
	return newQuirk(name, settings)
}

func newQuirk(path string, settings []config.Setting) (Quirk, error) {
	settings, _, err := config.CheckVersion(settings, fileVersion)
	if err != nil {
		return Quirk{}, err
	}
	var file quirkFile
	for _, s := range settings {
		if err := config.Apply(&file, s); err != nil {
			return Quirk{}, err
		}
	}
	if err := file.Profile.check(); err != nil {
		return Quirk{}, fmt.Errorf("%s: %w", path, err)
	}
	file.Quirk.Name, _, _ = strings.Cut(filepath.Base(path), ".")
	file.settings = settings
	return file.Quirk, nil
}

// With returns the profile with quirks laid over it, in order.
func (p Profile) With(quirks ...Quirk) Profile {
	file := quirkFile{Profile: p}
	for _, quirk := range quirks {
		for _, s := range quirk.settings {
			config.Apply(&file, s) // it was accepted when the quirk was loaded
		}
		file.Profile.Name += "+" + quirk.Name
	}
	return file.Profile
}

func (p *Profile) check() error {
	if len(p.MipWeights) == 1 {
		return errors.New("mip_weights: want at least two, for the fractions 0 and 1")
	}
	if int(p.API) >= len(apis) {
		return fmt.Errorf("%v is not an API", p.API)
	}
	return config.Check(p)
}
