package spector

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/regress/regress/cmd/regress/internal/frame"
	"github.com/regress/regress/sampler"
)

// A name is an enum. Spector.js writes one that it does not know as a number.
type name string

func (n *name) UnmarshalJSON(text []byte) error {
	if text[0] != '"' {
		return nil
	}
	return json.Unmarshal(text, (*string)(n))
}

// A number is 0 if it is anything else.
type number float32

func (n *number) UnmarshalJSON(text []byte) error {
	if json.Unmarshal(text, (*float32)(n)) != nil {
		*n = 0
	}
	return nil
}

func (n number) upTo(most float32) int { return int(frame.Within(float32(n), most)) }

type storage struct {
	InternalFormat, TextureType name
	Width, Height               number
}

type attachment struct {
	storage
	Encoding, ComponentType name
	TextureLevel            number
}

type uniform struct {
	Name     string
	Type     name
	Value    number
	Values   []struct{ Value number }
	Texture  *texture
	Textures []*texture
}

type texture struct {
	storage
	MinFilter, MagFilter, WrapS, WrapT, WrapR, CompareMode, CompareFunc name
	Anisotropy, BaseLevel, ImmutableLevels, MinLod                      number
	MaxLevel, MaxLod                                                    *number // WebGL 1 has neither

	Sampler                                                                      *struct{}
	SamplerMinFilter, SamplerMagFilter, SamplerWrapS, SamplerWrapT, SamplerWrapR name
	SamplerCompareMode, SamplerCompareFunc                                       name
	SamplerMinLod, SamplerMaxLod                                                 number
}

// An identity stands for a texture, since a draw does not say which it samples.
// One that looks like a target is taken to be that target.
type identity struct {
	storage
	uniform string
}

func (r *reader) image(id identity) *frame.Image {
	const most = 1 << 14
	if len(r.images) >= most {
		clear(r.images)
	}
	if r.images[id] == nil {
		width, height := id.Width.upTo(frame.MaxSide), id.Height.upTo(frame.MaxSide)
		size := frame.Storage{Width: width, Height: height, Depth: 1, Levels: 1}
		r.images[id] = &frame.Image{ID: "a texture", Storage: size}
	}
	return r.images[id]
}

func (r *reader) format(s storage) frame.Format {
	format := r.formats.Named(string(s.InternalFormat))
	if strings.Contains(string(s.TextureType), "FLOAT") && format.Class == frame.Bytes {
		format.Class = frame.Float
	}
	return format
}

func (r *reader) target(slot string, a attachment) frame.Target {
	view := frame.View{
		Image: r.image(identity{storage: a.storage}), Format: r.format(a.storage),
		First: a.TextureLevel.upTo(frame.MaxLevels), Count: 1,
	}
	encodes := view.Format.SRGB || strings.HasPrefix(string(a.Encoding), "SRGB")
	return frame.Target{Slot: slot, View: view, Encodes: encodes}
}

var (
	shapes = map[string]frame.Shape{
		"2D": frame.Flat, "2D_ARRAY": frame.FlatArray, "3D": frame.Volume, "CUBE": frame.Cube,
	}
	addresses   = map[name]sampler.Address{"CLAMP_TO_EDGE": sampler.Clamp, "MIRRORED_REPEAT": sampler.Mirror}
	filters     = map[string]sampler.Filter{"NEAREST": sampler.Nearest}
	mipFilters  = map[string]sampler.MipFilter{"NEAREST": sampler.MipNearest, "": sampler.MipNone}
	comparisons = map[name]sampler.Comparison{
		"NEVER": sampler.Never, "LESS": sampler.Less, "EQUAL": sampler.Equal, "LEQUAL": sampler.LessEqual,
		"GREATER": sampler.Greater, "NOTEQUAL": sampler.NotEqual, "GEQUAL": sampler.GreaterEqual,
		"ALWAYS": sampler.Always,
	}
)

func (t texture) state() sampler.State {
	if t.Sampler != nil {
		t.MinFilter, t.MagFilter = t.SamplerMinFilter, t.SamplerMagFilter
		t.WrapS, t.WrapT, t.WrapR = t.SamplerWrapS, t.SamplerWrapT, t.SamplerWrapR
		t.CompareMode, t.CompareFunc = t.SamplerCompareMode, t.SamplerCompareFunc
		t.MinLod, t.MaxLod = t.SamplerMinLod, &t.SamplerMaxLod
	}
	within, between, _ := strings.Cut(string(t.MinFilter), "_MIPMAP_")
	s := sampler.State{
		Min: filters[within], Mag: filters[string(t.MagFilter)], Mip: mipFilters[between],
		AddressU: addresses[t.WrapS], AddressV: addresses[t.WrapT], AddressW: addresses[t.WrapR],
		MinLOD: float32(t.MinLod), BaseLevel: t.BaseLevel.upTo(frame.MaxLevels),
		MaxAnisotropy: frame.Within(float32(t.Anisotropy), 16),
	}
	if t.MaxLod != nil {
		s.MaxLOD = sampler.AtMost(float32(*t.MaxLod))
	}
	if t.MaxLevel != nil {
		s.MaxLevel = sampler.AtMost(float32(max(t.MaxLevel.upTo(1000), s.BaseLevel)))
	}
	if t.CompareMode == "COMPARE_REF_TO_TEXTURE" {
		s.Comparison = comparisons[t.CompareFunc]
	}
	return s
}

func (r *reader) addUses(d *frame.Draw, u uniform, lookups map[string]frame.Lookups) {
	_, suffix, _ := strings.Cut(string(u.Type), "SAMPLER_")
	shape := shapes[strings.TrimSuffix(suffix, "_SHADOW")]
	add := func(uniform string, unit number, t *texture) {
		if t == nil || t.MinFilter == "" { // nothing is bound
			return
		}
		if t.MaxLevel == nil {
			d.API = sampler.WebGL1
		}
		use := frame.Use{
			Uniform: uniform, Slot: fmt.Sprint("unit ", unit), State: t.state(), Lookups: lookups[uniform],
			View: frame.View{Shape: shape, Format: r.format(t.storage)},
		}
		if t.Sampler != nil {
			use.Sampler = "a sampler object"
		}
		use.View.Image = r.images[identity{storage: t.storage}]
		use.View.Image = cmp.Or(use.View.Image, r.image(identity{t.storage, uniform}))
		countLevels(&use, t.ImmutableLevels.upTo(frame.MaxLevels))
		d.Uses = append(d.Uses, use)
	}
	add(u.Name, u.Value, u.Texture)
	for i := range min(len(u.Textures), len(u.Values)) {
		add(fmt.Sprintf("%s[%d]", u.Name, i), u.Values[i].Value, u.Textures[i])
	}
}

// countLevels sets an image's levels. Those of mutable storage are not recorded, and are taken to be what is needed.
func countLevels(use *frame.Use, immutable int) {
	image := use.View.Image
	image.Levels, image.Assumed = immutable, immutable == 0
	if !image.Assumed {
		use.State.BaseLevel = min(use.State.BaseLevel, immutable-1)
		return
	}
	const typical = 8
	full := typical
	if image.Width > 0 {
		full = image.FullChain()
	}
	top := int(frame.Within(use.State.MaxLevel.Value(), frame.MaxLevels))
	switch {
	case use.State.Mip != sampler.MipNone && top > 0:
		image.Levels = min(full, top+1)
	case use.Lookups&frame.AtLevel != 0 && use.View.Shape.IsCube():
		image.Levels, use.Doubt = full, "the capture does not say which levels the texture has"
	}
	image.Levels = max(image.Levels, use.State.BaseLevel+1)
}
