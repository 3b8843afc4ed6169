package golden

import (
	"image"
	"os"
	"reflect"

	"github.com/google/go-cmp/cmp"

	"github.com/regress/regress/internal/store"
)

// An Option changes how [Assert] or [Equate] judges. It overrides regress.toml.
type Option func(*settings)

type settings struct {
	policy  Policy
	dir     string
	variant string
}

var defaultDir = store.GoTestDir

func newSettings(options []Option) *settings {
	s := &settings{dir: defaultDir, variant: os.Getenv(store.VariantVariable)}
	for _, option := range options {
		option(s)
	}
	return s
}

// At judges at a level.
func At(level Level) Option { return Within(Limits{Level: level}) }

// Within judges by limits.
func Within(limits Limits) Option {
	return func(s *settings) {
		p := &s.policy
		p.Level = &limits.Level
		p.MinSSIM, p.MaxColor, p.MaxMean = limits.MinSSIM, limits.MaxColor, limits.MaxMean
		p.MaxShape, p.MaxInk, p.MaxDetail = limits.MaxShape, limits.MaxInk, limits.MaxDetail
		if limits.MaxShift != 0 {
			p.MaxShift = limits.MaxShift
		}
	}
}

// ForgivingShift forgives a move of the whole picture by up to so many pixels, in x and in y.
func ForgivingShift(pixels int) Option { return func(s *settings) { s.policy.MaxShift = pixels } }

// Ignoring leaves out parts of the picture, measured from its top left corner.
func Ignoring(parts ...image.Rectangle) Option {
	return func(s *settings) { s.policy.Ignore = append(s.policy.Ignore, parts...) }
}

// In keeps the golden in dir, and not in testdata/golden.
func In(dir string) Option { return func(s *settings) { s.dir = dir } }

// Variant judges against the test's golden for a platform or a driver, such as runtime.GOOS, if it has one, and
// otherwise against the common golden. A picture is stored for the variant only where the common golden fails.
// It takes the place of the environment's REGRESS_VARIANT. An empty name is no variant.
func Variant(name string) Option { return func(s *settings) { s.variant = name } }

// Equate returns an option for go-cmp under which two images, at any depth, are
// equal if each passes against the other. It reads no file, and panics on limits that make no sense.
func Equate(options ...Option) cmp.Option {
	rules, err := newSettings(options).policy.over(Rules{})
	if err != nil {
		panic("golden.Equate: " + err.Error())
	}
	passes := func(want, got image.Image) bool {
		v, err := Judge(want, got, rules)
		return err == nil && v.Pass
	}
	// go-cmp hands over two arguments of different types as any, which a Comparer of images would never see.
	areImages := func(x, y any) bool { return isPicture(x) && isPicture(y) }
	return cmp.FilterValues(areImages, cmp.Comparer(func(x, y any) bool {
		a, b := x.(image.Image), y.(image.Image)
		if isEmpty(a) || isEmpty(b) {
			return isEmpty(a) == isEmpty(b)
		}
		return passes(a, b) && passes(b, a) // go-cmp insists on symmetry
	}))
}

// isPicture leaves out what is an image.Image but holds no pixels: a rectangle or a colour is compared as data.
func isPicture(value any) bool {
	switch value.(type) {
	case image.Rectangle, *image.Rectangle, *image.Uniform:
		return false
	case image.Image:
		return true
	}
	return false
}

func isEmpty(img image.Image) bool {
	v := reflect.ValueOf(img)
	return img == nil || v.Kind() == reflect.Pointer && v.IsNil() || img.Bounds().Empty()
}
