package golden

import (
	"errors"
	"fmt"
	"image"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/regress/regress/internal/config"
	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/internal/store"
	"github.com/regress/regress/texture"
)

// ConfigName is that of the file which sets the rules for the goldens in its directory and below.
const ConfigName = "regress.toml"

const configVersion = 1

// A Policy finds each test's rules: those of a config file, and then its own.
// It reads each file once. The zero value is ready to use, from any goroutine.
type Policy struct {
	// Config is the file to read. If it is empty, each golden takes the nearest
	// regress.toml in its directory or above, up to the top of its repository or module.
	Config string
	// Level replaces the file's level and its numbers, unless it is nil.
	Level *Level
	// MinSSIM, MaxColor and MaxMean replace the file's, unless they are 0.
	MinSSIM, MaxColor, MaxMean float64
	// The limits on shape, ink, detail and shift also replace the file's, unless they are 0.
	MaxShape, MaxInk, MaxDetail float64
	MaxShift                    int

	Ignore []image.Rectangle // as well as the file's
	// Packing replaces the file's, unless it is nil.
	Packing *texture.Packing

	mutex sync.Mutex
	read  map[string][]section
}

// Rules returns those of a test, which is named by its path below dir, with
// slashes. If neither the file nor the policy gives a level or a limit, the level is otherwise.
func (p *Policy) Rules(dir, name string, otherwise Level) (Rules, error) {
	file := p.Config
	if file == "" {
		if file = nearestConfig(filepath.Join(dir, path.Dir(name))); file != "" {
			var err error
			if name, err = store.Relative(filepath.Dir(file), filepath.Join(dir, name)); err != nil {
				return Rules{}, err
			}
		}
	}
	sections, err := p.sections(file)
	if err != nil {
		return Rules{}, err
	}
	rules := Rules{Limits: Limits{Level: otherwise}}
	for _, s := range sections {
		if s.pattern.Matches(name) {
			s.layOver(&rules)
			s.matched.Store(true)
		}
	}
	return p.over(rules)
}

// Warnings names each table of a config file that no call of Rules has matched. The tests were those
// of some directories: a table that matches a file outside them is taken to be for another suite.
func (p *Policy) Warnings(dirs ...string) (warnings []string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	isOutside := func(path string) bool {
		return !slices.ContainsFunc(dirs, func(dir string) bool {
			return store.IsWithin(dir, path) || store.IsWithin(path, dir)
		})
	}
	for _, file := range slices.Sorted(maps.Keys(p.read)) {
		for _, s := range p.read[file][1:] {
			if s.matched.Load() {
				continue
			}
			others, _ := filepath.Glob(filepath.Join(filepath.Dir(file), s.text+"*")) // a bad pattern finds none
			if p.Config != "" || !slices.ContainsFunc(others, isOutside) {
				warnings = append(warnings, fmt.Sprintf("%s: [test.%q] matches no test%s", file, s.text, p.hint()))
			}
		}
	}
	return warnings
}

func (p *Policy) hint() string {
	if p.Config != "" {
		return ""
	}
	return "; a pattern is a whole path from this file, with slashes"
}

// over lays the policy's own settings over rules.
func (p *Policy) over(rules Rules) (Rules, error) {
	own := section{hasLevel: p.Level != nil, Limits: Limits{
		MinSSIM: p.MinSSIM, MaxColor: p.MaxColor, MaxMean: p.MaxMean,
		MaxShape: p.MaxShape, MaxInk: p.MaxInk, MaxDetail: p.MaxDetail, MaxShift: p.MaxShift,
	}}
	if own.hasLevel {
		own.Level = *p.Level
	}
	if p.Packing != nil {
		own.Packing, own.hasPacking = *p.Packing, true
	}
	own.layOver(&rules)
	rules.Ignore = append(rules.Ignore, p.Ignore...)
	return rules, own.check()
}

func (p *Policy) sections(file string) (sections []section, err error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	sections, ok := p.read[file]
	if ok || file == "" {
		return sections, nil
	}
	if sections, err = readConfig(file); err != nil {
		return nil, err
	}
	if p.read == nil {
		p.read = map[string][]section{}
	}
	p.read[file] = sections
	return sections, nil
}

func nearestConfig(dir string) string {
	for {
		has := func(name string) bool {
			_, err := os.Lstat(filepath.Join(dir, name))
			return err == nil
		}
		if has(ConfigName) {
			return filepath.Join(dir, ConfigName)
		}
		if whole, err := filepath.Abs(dir); err != nil || whole == filepath.Dir(whole) || has(".git") || has("go.mod") {
			return ""
		}
		dir = filepath.Join(dir, "..")
	}
}

// A section is the top of a config file, or one of its [test."PATTERN"] tables.
type section struct {
	Limits
	Ignore  []config.Rectangle `key:"ignore"`
	Packing texture.Packing    `key:"packing"`

	pattern    store.Pattern
	text       string // of the pattern
	matched    *atomic.Bool
	hasLevel   bool
	hasPacking bool
}

func newSection(pattern string) section {
	return section{pattern: store.NewPattern(pattern), text: pattern, matched: new(atomic.Bool)}
}

func (s section) check() error {
	if s.Level == Exact && s.hasNumbers() {
		return errors.New("the level exact allows no difference, so it takes no other limit")
	}
	return config.Check(&s.Limits)
}

func (s section) layOver(rules *Rules) {
	if s.hasLevel || s.hasNumbers() && rules.Level == Exact {
		rules.Limits = Limits{Level: s.Level, MaxShift: rules.MaxShift}
	}
	own := s.Limits
	own.Level = rules.Level
	rules.Limits = own.or(rules.Limits)
	if s.hasPacking {
		rules.Packing = s.Packing
	}
	for _, r := range s.Ignore {
		rules.Ignore = append(rules.Ignore, image.Rectangle(r))
	}
}

// readConfig returns a file's sections in the order in which they apply.
func readConfig(file string) ([]section, error) {
	settings, err := config.Read(file)
	if err != nil {
		return nil, err
	}
	settings, found, err := config.CheckVersion(settings, configVersion)
	if err != nil {
		return nil, err
	} else if !found {
		return nil, fmt.Errorf("%s: a config file must start with version = %d", file, configVersion)
	}
	sections, indices := []section{newSection("*")}, map[string]int{}
	for _, setting := range settings {
		i := 0
		if enum.Fold(setting.Key[0]) == "test" {
			if len(setting.Key) != 3 {
				return nil, setting.Errorf(`want a table such as [test."ui/*.night"], with the name in quotes`)
			}
			pattern := setting.Key[1]
			if i = indices[pattern]; i == 0 {
				i, indices[pattern] = len(sections), len(sections)
				sections = append(sections, newSection(pattern))
			}
			setting.Key = setting.Key[2:]
		}
		if err := config.Apply(&sections[i], setting); err != nil {
			return nil, err
		}
		sections[i].hasLevel = sections[i].hasLevel || setting.Is("level")
		sections[i].hasPacking = sections[i].hasPacking || setting.Is("packing")
		if err := sections[i].check(); err != nil {
			return nil, setting.Errorf("%w", err)
		}
	}
	return sections, nil
}
