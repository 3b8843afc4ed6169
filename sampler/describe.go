package sampler

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/regress/regress/internal/config"
	"github.com/regress/regress/internal/enum"
)

// A Description is a sampler file once it is read.
type Description struct {
	State    State
	Profile  Profile   // the one that was asked for, or else that of the file's API
	Findings []Finding // values that the API refuses and a State cannot hold; see also Lint
}

// ReadOptions say how a sampler file is read.
type ReadOptions struct {
	Profile string // may be empty
	Zeroed  bool   // start from all zeros, as = {} does, and not from the API's defaults
}

// ReadDescription reads a JSON or TOML file that holds State's keys, or an API's
// own field names with their enum names or numbers. The API is told by those
// names, or by the key "api". An empty path gives the profile's defaults.
func ReadDescription(path string, options ReadOptions) (Description, error) {
	profile, err := ProfileNamed(cmp.Or(options.Profile, profiles[0].Name))
	if err != nil {
		return Description{}, fmt.Errorf("profile: %w", err)
	}
	var settings []config.Setting
	if path != "" {
		if settings, err = config.Read(path); err != nil {
			return Description{}, err
		}
	}
	header := fileHeader{Zeroed: options.Zeroed}
	if settings, err = header.takeFrom(settings); err != nil {
		return Description{}, err
	}

	candidates := dialects
	if header.API != nil {
		candidates = []*dialect{header.API.dialect}
	}
	var readings []reading
	for _, d := range candidates {
		api := d.apis[0]
		if header.API != nil {
			api = header.API.api
		} else if slices.Contains(d.apis, profile.API) {
			api = profile.API
		}
		readings = append(readings, d.read(settings, api, header.Zeroed))
	}
	best, err := choose(path, readings, profile.API)
	if err != nil {
		return Description{}, err
	}
	if options.Profile == "" {
		profile = profiles[slices.IndexFunc(profiles, func(p Profile) bool { return p.API == best.api })]
	}
	return Description{best.State, profile, best.findings}, nil
}

// A fileHeader is the keys that say how to read the others.
type fileHeader struct {
	API    *namedAPI
	Zeroed bool `key:"zeroed"`
}

type namedAPI struct {
	name    string
	api     API
	dialect *dialect
}

func namedAPIs() (all []namedAPI) {
	for _, d := range dialects[1:] {
		for _, api := range d.apis {
			all = append(all, namedAPI{cmp.Or(d.name, api.String()), api, d})
		}
	}
	return all
}

func (h *fileHeader) takeFrom(settings []config.Setting) (rest []config.Setting, err error) {
	if settings, _, err = config.CheckVersion(settings, fileVersion); err != nil {
		return nil, err
	}
	for _, s := range settings {
		if len(s.Key) == 2 && enum.Fold(s.Key[0]) == "sampler" { // as in a case
			s.Key = s.Key[1:]
		}
		switch {
		case s.Is("api"):
			named, err := enum.Pick(namedAPIs(), func(n namedAPI) string { return n.name }, strings.Join(s.Values, ","))
			if err != nil {
				return nil, s.Errorf("%w", err)
			}
			h.API = &named
		case s.Is("zeroed"):
			if err := config.Apply(h, s); err != nil {
				return nil, err
			}
		default:
			rest = append(rest, s)
		}
	}
	return rest, nil
}

// A dialect is one API's names for State's fields. Our own keys work in all of them.
type dialect struct {
	name   string // if it is not that of the API
	apis   []API  // that speak it
	prefix string // of its enum names
	fields map[string]field
	// zeros are a zeroed description's fields, set in this order. Vulkan always starts from them.
	zeros        []string
	startsZeroed bool
	// gated says that the maximum anisotropy counts only when another field turns it on.
	gated bool
}

// A field stores one setting of a dialect.
type field func(r *reading, s config.Setting) error

// A reading is what a file means in one dialect.
type reading struct {
	State
	api         API
	dialect     *dialect
	anisotropic bool
	comparing   bool // a field turns on the test, which another field names
	test        Comparison
	testErr     error
	invalid     map[string]Finding // by field
	findings    []Finding

	score int // how well the keys are spelled for this dialect
	err   error
}

func (d *dialect) read(settings []config.Setting, api API, zeroed bool) reading {
	r := reading{State: api.Defaults(), api: api, dialect: d, invalid: map[string]Finding{}}
	r.anisotropic = r.MaxAnisotropy > 1
	if d.name == "gltf" { // it leaves filters to the engine, and engines choose trilinear
		r.State = State{}
	}
	if zeroed && d.zeros == nil {
		r.err = fmt.Errorf("a zeroed description needs the field names of d3d11, d3d12, vulkan or webgpu; "+
			"%s has no such thing", cmp.Or(d.name, api.String()))
	}
	for _, name := range d.zeros {
		if zeroed || d.startsZeroed {
			r.err = cmp.Or(r.err, d.fields[name](&r, config.Setting{Key: []string{name}, Values: []string{"0"}}))
		}
	}
	for _, s := range targetFirst(settings) {
		r.err = cmp.Or(r.err, r.apply(s))
	}
	if d.gated && !r.anisotropic {
		r.MaxAnisotropy = 0
	}
	if r.comparing {
		r.turnOnComparison(zeroed)
	}
	if r.err == nil {
		r.err = r.State.check()
	}
	for _, name := range slices.Sorted(maps.Keys(r.invalid)) {
		r.findings = append(r.findings, r.invalid[name])
	}
	return r
}

func targetFirst(settings []config.Setting) []config.Setting {
	i := slices.IndexFunc(settings, func(s config.Setting) bool { return s.Is(glTarget) })
	if i < 0 {
		return settings
	}
	return slices.Concat(settings[i:i+1], settings[:i], settings[i+1:])
}

func (r *reading) turnOnComparison(zeroed bool) {
	r.err = cmp.Or(r.err, r.testErr)
	r.Comparison = cmp.Or(r.test, r.Comparison)
	if r.Comparison != NoComparison {
		return
	}
	r.Comparison = apis[r.api].defaultTest
	if zeroed && r.api != Vulkan {
		r.invalid["ComparisonFunc"] = Finding{"invalid",
			"ComparisonFunc is 0, which is not a comparison, so a sampler with a comparison filter cannot be created",
			"set it: LESS_EQUAL is 4"}
	}
}

func (r *reading) apply(s config.Setting) error {
	d, own := r.dialect, config.Keys[State]()
	written := strings.TrimPrefix(strings.TrimPrefix(s.Name(), "GL_"), "gl.")
	written = strings.TrimSuffix(strings.TrimSuffix(written, "_EXT"), "_ARB")
	names := slices.Sorted(maps.Keys(d.fields))
	if i, err := enum.Find(names, written); err == nil && !slices.Contains(own, written) {
		if r.score++; names[i] == written {
			r.score += 2
		}
		s.Key = []string{names[i]}
		return d.fields[names[i]](r, s)
	}
	if _, err := enum.Find(own, written); err != nil {
		return s.Errorf("unknown key; the nearest is %q", enum.Nearest(append(own, names...), written))
	}
	if d.fields == nil {
		r.score += 2
	}
	r.anisotropic = r.anisotropic || s.Is("max_anisotropy")
	return config.Apply(&r.State, s)
}

// choose picks the reading whose spelling fits best. Between equals it takes the
// one that works, then the profile's API, and refuses to guess if they differ.
func choose(path string, readings []reading, preferred API) (reading, error) {
	rank := func(r reading) int {
		rank := 4 * r.score
		if r.err == nil {
			rank += 2
		}
		if r.api == preferred && r.dialect.name == "" {
			rank++
		}
		return rank
	}
	slices.SortStableFunc(readings, func(a, b reading) int { return rank(b) - rank(a) })
	best := readings[0]
	for _, other := range readings[1:] {
		sameNames := best.api == D3D11 && other.api == D3D12
		if best.err == nil && best.score > 0 && rank(other) == rank(best) && !sameNames {
			return best, fmt.Errorf("%s: this could be for %v or for %s; say which with the key \"api\"",
				path, best.api, cmp.Or(other.dialect.name, other.api.String()))
		}
	}
	return best, best.err
}

// An option is a value of an API's enum.
type option[T any] struct {
	name   string
	number int
	value  T
}

var punctuation = strings.NewReplacer(".", "", ":", "")

// bare removes a dialect's and an enum's prefix from a name, and an extension's suffix.
func (r *reading) bare(name, prefix string) string {
	name = strings.TrimPrefix(punctuation.Replace(enum.Fold(name)), r.dialect.prefix)
	name = strings.TrimPrefix(name, enum.Fold(prefix))
	for _, suffix := range [...]string{"khr", "ext", "arb"} {
		name = strings.TrimSuffix(name, suffix)
	}
	return name
}

// oneOf is a field that takes an enum, by name or by number.
func oneOf[T any](prefix string, options []option[T], store func(r *reading, field string, value T)) field {
	return func(r *reading, s config.Setting) error {
		text, err := s.Scalar()
		if err != nil {
			return err
		}
		number, notNumber := config.Number(text)
		var names []string
		for _, o := range options {
			numbered := notNumber == nil && float64(o.number) == number
			if numbered || o.name != "" && enum.Fold(o.name) == r.bare(text, prefix) {
				store(r, s.Name(), o.value)
				return nil
			}
			if o.name != "" {
				names = append(names, fmt.Sprintf("%s (%d)", o.name, o.number))
			}
		}
		return s.Errorf("%s is not one of %s", enum.Quote(text), strings.Join(names, ", "))
	}
}

// constants are numbers and truths that programs write by name, with no dialect's prefix.
var constants = map[string]string{
	"fltmax": "3.402823466e38", "float32max": "3.402823466e38", "lodclampnone": "1000",
	"true": "true", "false": "false",
	"reqmaxanisotropy": "16", "maxmaxanisotropy": "16", "defaultmaxanisotropy": "16", "defaultmiplodbias": "0",
}

// as is a field that means the same as one of our keys.
func as(key string) field {
	return func(r *reading, s config.Setting) error {
		own := config.Setting{Key: []string{key}, Values: slices.Clone(s.Values)}
		for i, text := range own.Values {
			name, negative := strings.CutPrefix(text, "-")
			if value, ok := constants[r.bare(name, "")]; ok && negative {
				own.Values[i] = "-" + value
			} else if ok {
				own.Values[i] = value
			}
		}
		if err := config.Apply(&r.State, own); err != nil {
			return s.Errorf("%s", strings.TrimPrefix(err.Error(), key+": "))
		}
		return nil
	}
}

// ignored is a field that makes no difference to a lookup.
func ignored(*reading, config.Setting) error { return nil }
