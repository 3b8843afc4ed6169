package texture

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/regress/regress/internal/progress"
	"github.com/regress/regress/vec"
)

// Convert returns the same light in another format, with the same levels.
// To change only the label, use As.
func (t *Texture) Convert(format Format) (*Texture, error) {
	return t.convert(context.Background(), format)
}

func (t *Texture) convert(ctx context.Context, format Format) (*Texture, error) {
	if t == nil {
		return nil, errNil
	}
	// A product of sRGB codes is not a product of light, so it cannot go from one kind of format to the other.
	if t.Premultiplied && format.hasAlpha() && t.Format.SRGB && t.Label != Binding {
		t = t.WithAlpha(false)
	}
	out := *t
	out.Premultiplied = t.Premultiplied && format.hasAlpha()
	out.Format, out.Label = format, Binding
	if format == t.Format {
		return &out, nil
	}
	if err := out.checkShape(len(t.Levels)); err != nil {
		return nil, err
	}
	out.Levels = make([][]byte, len(t.Levels))
	for level := range t.Levels {
		var err error
		if out.Levels[level], err = t.convertLevel(ctx, level, format); err != nil {
			return nil, err
		}
	}
	return &out, nil
}

// Map returns a texture of 32-bit floats, with f applied to each texel's light.
func (t *Texture) Map(f func(vec.Vec4) vec.Vec4) (*Texture, error) {
	if t == nil {
		return nil, errNil
	}
	out := *t
	out.Format, out.Label = Format{Layout: RGBA32F}, Binding
	out.Levels = make([][]byte, len(t.Levels))
	for level := range t.Levels {
		images := make([]*Image, t.Surfaces(level))
		for i := range images {
			images[i] = t.Surface(level, i).Decode(Rules{}).Map(f)
		}
		var err error
		if out.Levels[level], err = out.Format.encode(images); err != nil {
			return nil, err
		}
	}
	return &out, nil
}

// Encode is Convert that first completes the mip chain, if asked, so that the
// new levels suffer no more loss than the old. It stops early if ctx is cancelled.
func (t *Texture) Encode(ctx context.Context, format Format, mips bool, options MipOptions) (*Texture, error) {
	if t == nil {
		return nil, errNil
	}
	if !mips || len(t.Levels) == t.FullChain() {
		return t.convert(ctx, format)
	}
	kept, err := t.convert(ctx, format)
	if err != nil {
		return nil, err
	}
	full, err := t.convert(ctx, t.Format.Editable())
	if err == nil {
		progress.Begin(ctx, "making mips", 0)
		full, err = full.WithMips(options)
	}
	if err != nil {
		return nil, err
	}
	kept.Levels = slices.Clip(kept.Levels)
	for level := len(t.Levels); level < len(full.Levels); level++ {
		data, err := full.convertLevel(ctx, level, format)
		if err != nil {
			return nil, err
		}
		kept.Levels = append(kept.Levels, data)
	}
	return kept, nil
}

func (t *Texture) convertLevel(ctx context.Context, level int, format Format) (data []byte, err error) {
	_, height, _ := t.Size(level)
	task := progress.Begin(ctx, fmt.Sprintf("encoding level %d as %v", level, format), t.Surfaces(level)*height)
	for i := range t.Surfaces(level) {
		s, err := t.Surface(level, i).convert(ctx, format, task)
		if err != nil {
			return nil, err
		}
		data = append(data, s.Data...)
	}
	return data, nil
}

// Editable returns f, or for a block format the plain one that holds its texels.
func (f Format) Editable() Format {
	if f.Compressed() {
		f.Layout = f.Precision().plainLayout()
	}
	return f
}

func (p Precision) plainLayout() Layout {
	return [...]Layout{
		Unorm8: RGBA8, Unorm16: RGBA16, Snorm: "rgba16s", Half: RGBA16F, Float: RGBA32F,
		Unorm24: RGBA32F, Uint: "rgba32ui", Sint: "rgba32i",
	}[p]
}

// convert returns the surface in another format, converting a few rows at a time.
func (s Surface) convert(ctx context.Context, format Format, task *progress.Task) (Surface, error) {
	if s.Format == format {
		return s, nil
	}
	if s.Format.Integer() && format.Integer() {
		return s.convertIntegers(format), ctx.Err()
	}
	out := Surface{format, s.Width, s.Height, make([]byte, 0, format.Bytes(s.Width, s.Height))}
	var rules Rules
	if s.Format.SRGB == format.SRGB && s.Format.Packing == format.Packing { // the stored values stay
		rules, format = AsStored, Format{Layout: format.Layout}
	}
	const stripHeight = 64
	strip := &Image{Width: s.Width}
	for y, row := range s.Rows(rules) {
		strip.Pix = append(strip.Pix, row...)
		strip.Height++
		if strip.Height == stripHeight || y == s.Height-1 {
			data, err := format.encode([]*Image{strip})
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return Surface{}, err
			}
			task.Advance(strip.Height)
			out.Data = append(out.Data, data...)
			strip.Pix, strip.Height = strip.Pix[:0], 0
		}
	}
	out.copyStencil(s)
	return out, nil
}
