package sampler

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/regress/regress/internal/config"
	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/vec"
)

// State is a sampler's settings, with their OpenGL meanings. Unlike an API's,
// its zero value is a good one: trilinear, repeating, seamless, every level.
type State struct {
	Min      Filter    `key:"min"`
	Mag      Filter    `key:"mag"`
	Mip      MipFilter `key:"mip"`
	AddressU Address   `key:"address_u"`
	AddressV Address   `key:"address_v"`
	AddressW Address   `key:"address_w"`
	Border   vec.Vec4  `key:"border"` // linear
	Seamless Seams     `key:"seamless"`

	Bias          float32 `key:"lod_bias"` // applies to an explicit LOD too
	MinLOD        float32 `key:"min_lod"`
	MaxLOD        Limit   `key:"max_lod"`
	BaseLevel     int     `key:"base_level" range:"0 1000"`
	MaxLevel      Limit   `key:"max_level"`
	MaxAnisotropy float32 `key:"max_anisotropy" range:"0 16"` // 0 and 1 are off

	Comparison   Comparison `key:"comparison"` // for lookups that have a Ref
	Reduction    Reduction  `key:"reduction"`
	Unnormalized bool       `key:"unnormalized"` // coordinates count texels, and only the base level is read

	// Immutable says that OpenGL's texture has its storage from glTexStorage, so that a short chain is complete.
	Immutable  bool `key:"immutable"`
	SkipDecode bool `key:"skip_decode"` // an sRGB texture is read as it is stored

	// These change no lookup. They are what a description said, for Lint.
	BorderKind     BorderKind
	SetsAnisotropy bool // MaxAnisotropy went to an API that refuses one below 1
}

// A BorderKind is what Vulkan's border colour is made of, which must suit the texture.
type BorderKind uint8

const (
	AnyBorder BorderKind = iota
	FloatBorder
	IntegerBorder
)

func (s *State) addresses() [3]Address { return [...]Address{s.AddressU, s.AddressV, s.AddressW} }

func (s *State) blends() bool { return s.Min == Linear || s.Mag == Linear || s.Mip == MipLinear }

func (s *State) trilinear() bool { return s.Min == Linear && s.Mag == Linear && s.Mip == MipLinear }

// unblended returns the state with filters that read one texel, as integers need.
func (s State) unblended() State {
	s.Min, s.Mag, s.MaxAnisotropy = Nearest, Nearest, 0
	if s.Mip == MipLinear {
		s.Mip = MipNearest
	}
	return s
}

// A Limit is an upper bound. The zero value is no bound at all, so that a limit
// of 0 is never set by being forgotten.
type Limit struct {
	value float32
	set   bool
}

// AtMost returns the limit x.
func AtMost(x float32) Limit { return Limit{x, true} }

// Value returns the bound, which is +Inf if there is none.
func (l Limit) Value() float32 {
	if !l.set {
		return float32(math.Inf(1))
	}
	return l.value
}

func (l Limit) String() string {
	if !l.set {
		return "none"
	}
	return strconv.FormatFloat(float64(l.value), 'g', -1, 32)
}

// MarshalText returns the number, or "none".
func (l Limit) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// UnmarshalText reads a number, or "none".
func (l *Limit) UnmarshalText(text []byte) error {
	if enum.Fold(string(text)) == "none" {
		*l = Limit{}
		return nil
	}
	x, err := config.Number(string(text))
	*l = AtMost(float32(x))
	return err
}

// A Filter chooses texels within a level.
type Filter uint8

const (
	Linear Filter = iota
	Nearest
)

// A MipFilter chooses levels.
type MipFilter uint8

const (
	MipLinear MipFilter = iota
	MipNearest
	MipNone // the base level alone
)

// An Address mode says what lies outside a texture.
type Address uint8

const (
	Repeat Address = iota
	Mirror
	Clamp // to the edge
	Border
	MirrorOnce
)

// Seams says what a linear filter finds beyond the edge of a cube's face.
type Seams uint8

const (
	Seamless Seams = iota // the next face
	PerFace               // what the address modes give
)

var (
	filterNames  = enum.Names[Filter]{"linear", "nearest"}
	mipNames     = enum.Names[MipFilter]{"linear", "nearest", "none"}
	addressNames = enum.Names[Address]{"repeat", "mirror", "clamp", "border", "mirror_once"}
	seamNames    = enum.Names[Seams]{"true", "false"}
)

func (f Filter) String() string    { return filterNames.Name(f) }
func (f MipFilter) String() string { return mipNames.Name(f) }
func (a Address) String() string   { return addressNames.Name(a) }
func (s Seams) String() string     { return seamNames.Name(s) }

// MarshalText returns the filter's name.
func (f Filter) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

// UnmarshalText reads "linear" or "nearest".
func (f *Filter) UnmarshalText(text []byte) error { return filterNames.Parse(f, text) }

// UnmarshalText reads "linear", "nearest" or "none".
func (f *MipFilter) UnmarshalText(text []byte) error { return mipNames.Parse(f, text) }

// UnmarshalText reads "repeat", "mirror", "clamp", "border" or "mirror_once".
func (a *Address) UnmarshalText(text []byte) error { return addressNames.Parse(a, text) }

// UnmarshalText reads "true" or 1 for seamless, or "false" or 0.
func (s *Seams) UnmarshalText(text []byte) error {
	return seamNames.Parse(s, []byte(strings.NewReplacer("1", "true", "0", "false").Replace(string(text))))
}

func (s *State) check() error {
	if err := config.Check(s); err != nil {
		return err
	}
	if !(s.MaxLevel.Value() >= 0) {
		return fmt.Errorf("max_level: %v is below 0", s.MaxLevel)
	}
	return nil
}

// wrap applies an address mode to a texel index (OpenGL 4.6 table 8.20). It
// reports false where the border colour is read.
func (a Address) wrap(i, size int) (int, bool) {
	modulo := func(n int) int { return (i%n + n) % n }
	switch a {
	case Repeat:
		return modulo(size), true
	case Mirror:
		return min(modulo(2*size), 2*size-1-modulo(2*size)), true
	case Border:
		return i, i >= 0 && i < size
	case MirrorOnce:
		i = max(i, -1-i)
	}
	return min(max(i, 0), size-1), true
}
