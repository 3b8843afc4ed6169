package scene

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/regress/regress/internal/config"
	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/texture"
)

// A ColorSpace overrides what a file says of itself.
type ColorSpace uint8

const (
	AsLabelled ColorSpace = iota // or, if it has no label, as its use calls for
	SRGBSpace
	LinearSpace
)

var spaceNames = enum.Names[ColorSpace]{"auto", "srgb", "linear"}

func (s ColorSpace) String() string { return spaceNames.Name(s) }

// MarshalText returns the colour space's name.
func (s ColorSpace) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads "auto", "srgb" or "linear".
func (s *ColorSpace) UnmarshalText(text []byte) error { return spaceNames.Parse(s, text) }

// Reading says how to take a texture's bytes, whatever its file says.
type Reading struct {
	Space   ColorSpace      `key:"color_space"`
	Packing texture.Packing `key:"packing"`
}

// Apply relabels a texture. It changes no byte.
func (r Reading) Apply(t *texture.Texture) (*texture.Texture, error) {
	if t == nil {
		return nil, errors.New("the texture is nil")
	}
	if err := config.Check(&r); err != nil {
		return nil, err
	}
	if r.Space == SRGBSpace && !t.Format.CanBeSRGB() {
		return nil, fmt.Errorf("%v has no sRGB twin", t.Format)
	} else if r.Space != AsLabelled {
		t = t.As(r.Space == SRGBSpace)
	}
	if r.Packing == texture.Unpacked {
		return t, nil
	} else if t.Format.Precision() != texture.Unorm8 || t.Format.Channels() != 4 {
		return nil, fmt.Errorf("%v needs 8-bit RGBA, not %v", r.Packing, t.Format)
	}
	t = t.As(false)
	t.Format.Packing = r.Packing
	return t, nil
}

// Textures says what is done to a pattern's texture, and to those in a model's colour slots.
type Textures struct {
	Reading
	// Format, if it is set, is what they are encoded as, to see what that would look like.
	Format texture.Format `key:"format"`
	// Pack, if it is set, is how their light is packed into that format, or into RGBA8.
	Pack texture.Packing `key:"pack"`
	// Relabel is a label that is then put on them, right or wrong.
	Relabel ColorSpace `key:"relabel"`
}

func (o Textures) apply(ctx context.Context, t *texture.Texture) (*texture.Texture, error) {
	t, err := o.Reading.Apply(t)
	if format := o.Format; err == nil && (format != texture.Format{} || o.Pack != texture.Unpacked) {
		format.Layout, format.Packing = cmp.Or(format.Layout, texture.RGBA8), o.Pack
		needsMips := format.Compressed() && len(t.Levels) == 1 // a device cannot make compressed mips
		t, err = t.Encode(ctx, format, needsMips, texture.MipOptions{})
	}
	if err != nil {
		return nil, err
	}
	return Reading{Space: o.Relabel}.Apply(t)
}
