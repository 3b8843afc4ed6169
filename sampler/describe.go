package sampler

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/regress/regress/internal/config"
	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/sampler/internal/snippet"
)

// A Description is a sampler file once it is read.
type Description struct {
	State    State
	Profile  Profile   // the one that was asked for, or else that of the file's API
	Findings []Finding // values that the API refuses and a State cannot hold; see also Lint
	Assumed  []Finding // warnings: what could not be read, and what was taken in its place
}

// ReadOptions say how a sampler file is read.
type ReadOptions struct {
	Profile string // may be empty
	Zeroed  bool   // start from all zeros, as = {} does, and not from the API's defaults
	// Assume takes a harmless value for one that only the running program knows, which is otherwise an error.
	Assume bool
}

// ReadDescription reads a JSON or TOML file that holds State's keys, or an API's
// own field names with their enum names or numbers. The API is told by those
// names, or by the key "api". It also reads code that fills in a description, and
// a debugger's print of one. An empty path gives the profile's defaults.
func ReadDescription(path string, options ReadOptions) (Description, error) {
	profile, err := ProfileNamed(cmp.Or(options.Profile, profiles[0].Name))
	if err != nil {
		return Description{}, fmt.Errorf("profile: %w", err)
	}
	var file source
	if path != "" {
		if file, err = readSource(path); err != nil {
			return Description{}, err
		}
	}
	header := fileHeader{Zeroed: options.Zeroed}
	if err = header.takeFrom(&file); err != nil {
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
		readings = append(readings, d.read(file, api, header.Zeroed))
	}
	best, err := choose(path, readings, profile.API)
	if err != nil {
		return Description{}, err
	}
	if best.guessed != nil && !options.Assume {
		return Description{}, best.guessed
	}
	if options.Profile == "" {
		profile = profiles[slices.IndexFunc(profiles, func(p Profile) bool { return p.API == best.api })]
	}
	return Description{best.State, profile, best.findings, best.assumed}, nil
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

// wrappers are tables that hold a description in a case, or in a tracer's record of a call.
var wrappers = []string{"sampler", "pcreateinfo", "createinfo", "descriptor", "desc", "pdesc", "psamplerdesc"}

func (h *fileHeader) takeFrom(file *source) error {
	if file.Start != snippet.NotShown {
		h.Zeroed = file.Start != snippet.Defaults
	}
	if file.API != "" {
		return h.name(file.API)
	}
	var rest []snippet.Field
	for _, f := range file.Fields {
		if len(f.Key) >= 2 && slices.Contains(wrappers, enum.Fold(f.Key[0])) {
			f.Key = f.Key[1:]
		}
		var err error
		switch {
		case f.Is("version"):
			_, _, err = config.CheckVersion([]config.Setting{f.Setting}, fileVersion)
		case f.Is("api"):
			if err = h.name(strings.Join(f.Values, ",")); err != nil {
				err = f.Errorf("%w", err)
			}
		case f.Is("zeroed"):
			err = config.Apply(h, f.Setting)
		default:
			rest = append(rest, f)
		}
		if err != nil {
			return err
		}
	}
	file.Fields = rest
	return nil
}

func (h *fileHeader) name(api string) error {
	named, err := enum.Pick(namedAPIs(), func(n namedAPI) string { return n.name }, api)
	h.API = &named
	return err
}

// choose picks the reading that fails on the fewest settings, so that an error blames the right line, and then the
// one whose spelling fits best. Between equals it takes the profile's API, and refuses to guess if they differ.
func choose(path string, readings []reading, preferred API) (reading, error) {
	isPreferred := func(r reading) int {
		if r.api == preferred && r.dialect.name == "" {
			return 1
		}
		return 0
	}
	order := func(a, b reading) int {
		return cmp.Or(a.failures-b.failures, b.score-a.score, isPreferred(b)-isPreferred(a))
	}
	slices.SortStableFunc(readings, order)
	best := readings[0]
	for _, other := range readings[1:] {
		sameNames := best.api == D3D11 && other.api == D3D12
		if best.err == nil && best.score > 0 && order(best, other) == 0 && !sameNames {
			return best, fmt.Errorf("%s: this could be for %v or for %s; say which with the key \"api\"",
				path, best.api, cmp.Or(other.dialect.name, other.api.String()))
		}
	}
	return best, best.err
}
