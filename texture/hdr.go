package texture

import (
	"context"
	"strings"

	"github.com/regress/regress/internal/exr"
	"github.com/regress/regress/texture/internal/radiance"
)

func readRadiance(data []byte) (*Texture, error) {
	file, err := radiance.Parse(data)
	if err != nil {
		return nil, err
	}
	t := flat(Format{Layout: RGBE}, file.Width, file.Height)
	if err := t.checkExpansion(1, len(data)); err != nil {
		return nil, err
	}
	pixels, err := file.Decode()
	t.Levels = [][]byte{pixels}
	return t, err
}

func writeRadiance(t *Texture) ([]byte, error) {
	s, err := t.Surface(0, 0).convert(context.Background(), Format{Layout: RGBE}, nil)
	if err != nil {
		return nil, err
	}
	return radiance.Encode(s.Width, s.Height, s.Data), nil
}

func readEXR(data []byte) (*Texture, error) {
	file, err := exr.Parse(data)
	if err != nil {
		return nil, err
	}
	t := flat(Format{Layout: Layout(file.Order + "16f")}, file.Width, file.Height)
	if file.Float {
		t.Format.Layout = Layout(file.Order + "32f")
	}
	if err := t.checkExpansion(1, len(data)); err != nil {
		return nil, err
	}
	t.Unread = exr.BeyondMainLayer(data)
	t.Levels = make([][]byte, file.Levels())
	for level := range t.Levels {
		if t.Levels[level], err = file.DecodeLevel(level); err != nil {
			return nil, err
		}
	}
	t.Premultiplied = !t.isOpaque() // so that an opaque one makes a KTX2 or DDS file with no flag
	return t, nil
}

func writeEXR(t *Texture) ([]byte, error) {
	order, component := "rgb", "16f"
	if t.Format.Channels() == 4 && t.Format.Packing == Unpacked {
		order = "rgba"
	}
	if p := t.Format.Precision(); p != Half && p != Unorm8 {
		component = "32f"
	}
	out, err := t.firstSurface().Convert(Format{Layout: Layout(order + component)})
	if err != nil {
		return nil, err
	}
	if t.Container != "" || !t.Format.HighRange() { // a program's own floats may be anything, and are kept
		out = out.WithAlpha(true)
	}
	return exr.Encode(out.Width, out.Height, order, strings.HasPrefix(component, "32"), out.Levels[0]), nil
}
