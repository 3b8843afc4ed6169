package sampler

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/regress/regress/internal/config"
	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/sampler/internal/snippet"
	"github.com/regress/regress/vec"
)

// A dialect is one API's names for State's fields. Our own keys work in all of them.
type dialect struct {
	name   string // if it is not that of the API
	apis   []API  // that speak it
	prefix string // of its enum names
	fields map[string]field
	open   []string // tables that may hold anything, which is ignored unless it is a field
	// zeros are a zeroed description's fields, set in this order. Vulkan always starts from them.
	zeros        []string
	startsZeroed bool
	// gated says that the maximum anisotropy counts only when another field turns it on.
	gated bool

	index  sync.Once
	folded map[string]string // the names of fields
}

// A field stores one setting of a dialect.
type field func(r *reading, s config.Setting) error

var glAffixes = regexp.MustCompile(`(?i)^gl(_|\.|::)|_(ext|arb|oes)$`)

// fieldNamed returns the API's own name for a key, or nothing.
func (d *dialect) fieldNamed(key string) string {
	d.index.Do(func() {
		d.folded = map[string]string{}
		for name := range d.fields {
			d.folded[enum.Fold(name)] = name
		}
	})
	return d.folded[enum.Fold(glAffixes.ReplaceAllString(key, ""))]
}

var ownKeys = config.Keys[State]()

// A reading is what a file means in one dialect.
type reading struct {
	State
	api     API
	dialect *dialect
	isCode  bool
	snake   bool // the API's fields are spelled as our keys are, so a key that could be either is the API's

	anisotropic    bool
	anisotropyOff  bool     // a field says so outright
	anisotropy     *float64 // as the API's own field has it
	comparing      bool     // a field turns on the test, which another field names
	test           Comparison
	testErr        error
	zeroBorder     bool // an address mode has its own border of zeros
	colouredBorder bool
	invalid        map[string]Finding // by field
	findings       []Finding
	assumed        []Finding
	guessed        error // the first value that had to be assumed

	score    int // how well the keys are spelled for this dialect
	failures int
	err      error // the first
}

// maxFailures is how many are counted before a dialect is given up.
const maxFailures = 32

func (r *reading) fail(err error) {
	if err != nil {
		r.err = cmp.Or(r.err, err)
		r.failures++
	}
}

func (d *dialect) read(file source, api API, zeroed bool) reading {
	r := reading{State: api.Defaults(), api: api, dialect: d, isCode: file.isCode, invalid: map[string]Finding{}}
	r.anisotropic = r.MaxAnisotropy > 1
	if d.name == "gltf" { // it leaves filters to the engine, and engines choose trilinear
		r.State = State{}
	}
	r.snake = slices.ContainsFunc(file.Fields, func(f snippet.Field) bool {
		key := f.Name()
		name := d.fieldNamed(key)
		return name != "" && name != key && key == strings.ToLower(key) && !slices.Contains(ownKeys, key)
	})
	if zeroed && d.zeros == nil {
		r.fail(fmt.Errorf("a zeroed description needs the field names of d3d11, d3d12, vulkan or webgpu; "+
			"%s has no such thing", cmp.Or(d.name, api.String())))
	}
	for _, name := range d.zeros {
		if zeroed || d.startsZeroed {
			r.fail(d.fields[name](&r, config.Setting{Key: []string{name}, Values: []string{"0"}}))
		}
	}
	for _, f := range targetFirst(file.Fields) {
		if r.failures < maxFailures {
			r.fail(r.apply(f))
		}
	}
	if file.Start == snippet.Unknown {
		r.noteUnset(file)
	}
	r.finish(zeroed)
	return r
}

// finish settles what depends on more than one field.
func (r *reading) finish(zeroed bool) {
	r.settleAnisotropy()
	if r.comparing {
		r.turnOnComparison(zeroed)
	}
	if r.zeroBorder && !r.colouredBorder {
		r.Border = vec.Vec4{}
	}
	if addresses := r.addresses(); !slices.Contains(addresses[:], Border) {
		r.BorderKind = AnyBorder
	}
	if r.err == nil {
		r.fail(r.State.check())
	}
	for _, name := range slices.Sorted(maps.Keys(r.invalid)) {
		r.findings = append(r.findings, r.invalid[name])
	}
}

func targetFirst(fields []snippet.Field) []snippet.Field {
	i := slices.IndexFunc(fields, func(f snippet.Field) bool { return f.Is(glTarget) })
	if i < 0 {
		return fields
	}
	return slices.Concat(fields[i:i+1], fields[:i], fields[i+1:])
}

const mostAnisotropy = 16

// anisotropy is an API's field for the maximum, which takes any number: some APIs clamp it, and others refuse it.
func anisotropy(r *reading, s config.Setting) error {
	text, err := s.Scalar()
	if err != nil {
		return err
	}
	ratio, err := config.Number(r.plain(text))
	if err != nil {
		return s.Errorf("%w", err)
	}
	r.anisotropy, r.MaxAnisotropy = &ratio, float32(vec.Clamp(ratio, 0, mostAnisotropy))
	return nil
}

func (r *reading) settleAnisotropy() {
	const name = "maxAnisotropy"
	if r.dialect.gated && (!r.anisotropic || r.anisotropyOff) {
		r.MaxAnisotropy = 0
		return
	}
	rules := &apis[r.api]
	switch {
	case r.anisotropy == nil:
	case *r.anisotropy > mostAnisotropy && !rules.clampsAnisotropy:
		r.invalid[name] = Finding{"invalid",
			fmt.Sprintf("%s is %g, which is past the limit of %d", rules.anisotropy, *r.anisotropy, mostAnisotropy),
			fmt.Sprintf("set it to %d", mostAnisotropy)}
	case *r.anisotropy < 1 && r.api == WebGPU:
		r.invalid[name] = Finding{"invalid", name + " is below 1, so the sampler cannot be created", "set it to 1"}
	case *r.anisotropy < 1:
		r.SetsAnisotropy = r.api != D3D11 && r.api != D3D12 // which take 0
	}
}

func (r *reading) turnOnComparison(zeroed bool) {
	r.fail(r.testErr)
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

func (r *reading) apply(f snippet.Field) error {
	d, key := r.dialect, glAffixes.ReplaceAllString(f.Name(), "")
	name, isOurs := d.fieldNamed(key), slices.Contains(ownKeys, key)
	if name != "" && !isOurs {
		r.score++
		if name == key {
			r.score += 2
		}
		return r.applyField(f, name)
	}
	if name != "" && (r.snake || r.isCode || prefixOf(strings.Join(f.Values, " ")) == d.prefix) {
		return r.applyEither(f, name)
	}
	if _, err := enum.Find(ownKeys, key); err == nil {
		return r.applyOwn(f.Setting, key)
	}
	if _, err := enum.Find(d.open, f.Key[0]); err == nil {
		return nil
	}
	r.failures++ // a key that is unknown counts for more than a value
	if r.err != nil {
		return r.err // only the first is shown, and finding the nearest name is slow
	}
	names := slices.Concat(ownKeys, slices.Sorted(maps.Keys(d.fields)))
	return f.Errorf("unknown key; the nearest is %q", enum.Nearest(names, key))
}

// applyEither stores a key that the API and State both have, and accepts the values of either.
func (r *reading) applyEither(f snippet.Field, name string) error {
	err := r.applyField(f, name)
	if err != nil && r.applyOwn(f.Setting, f.Name()) == nil {
		return nil
	}
	if f.Is("max_anisotropy") && r.MaxAnisotropy > 1 && !r.isCode { // ours needs no other field to turn it on
		r.anisotropic = true
	}
	return err
}

func (r *reading) applyField(f snippet.Field, name string) error {
	if f.Conditional && isTellingKey(name) {
		r.assume(f, name)
		return nil
	}
	s := f.Setting
	s.Key = []string{name}
	err := r.dialect.fields[name](r, s)
	if r.isCode && isComputed(f) && err != nil {
		r.score--
		r.assume(f, name)
		return nil
	}
	if r.isCode && isComputed(f) && r.testErr != nil {
		r.assume(f, name)
	}
	return err
}

func (r *reading) applyOwn(s config.Setting, key string) error {
	if r.dialect.fields == nil {
		r.score += 2
	}
	r.anisotropic = r.anisotropic || s.Is("max_anisotropy")
	if s.Is("max_anisotropy") {
		r.anisotropy = nil
	}
	if !slices.Contains(ownKeys, key) { // spelled as an API does, so a constant in it speaks for that API
		return config.Apply(&r.State, s)
	}
	return as(key)(r, s)
}
