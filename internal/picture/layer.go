package picture

import (
	"fmt"
	"image"

	"github.com/regress/regress/internal/exr"
	"github.com/regress/regress/texture"
)

// Limits on OpenEXR files, beyond those of package exr.
const (
	// A canvas may be as large as freeCanvas whatever it holds, and beyond that must be at least a quarter data.
	freeCanvas = 1 << 26 // 8192 x 8192
	// A layer above largeLayer bytes may be at most maxExpansion times the size of its file, as a texture may.
	largeLayer, maxExpansion = 160 << 20, 2100
	// decodeBudget is how many bytes of a file's layers are decoded at a time.
	decodeBudget = 128 << 20
)

// A layer is one that has been decoded.
type layer struct {
	*texture.Texture
	window  image.Rectangle // from the top left corner of the display window
	isDepth bool
}

func newLayer(l exr.Layer, texels []byte, display image.Rectangle) layer {
	layout := texture.Layout(l.Order + "32f")
	switch {
	case l.Meaning == exr.ID:
		layout, texels = idLayout, idColours(l, texels)
	case l.IsHalf():
		layout = texture.Layout(l.Order + "16f")
	}
	t := flat(layout, l.Window().Size(), texels)
	t.Premultiplied = t.Format.Channels() == 4
	return layer{t, l.Window().Sub(display.Min), l.Meaning == exr.Depth}
}

// mainLayer checks the size of every layer, and returns the first in the display window.
func mainLayer(c *exr.Contents, fileSize int) (*texture.Texture, error) {
	for _, l := range c.Layers {
		if err := checkCanvas("a data window", l.Window(), texture.MaxTexels); err != nil {
			return nil, err
		}
		size := area(l.Window()) * int64(l.TexelSize())
		if size > texture.MaxBytes || size > largeLayer && size/int64(fileSize) > maxExpansion {
			return nil, fmt.Errorf("%d bytes cannot hold a real layer of %d x %d: it would expand to %d MiB",
				fileSize, l.Window().Dx(), l.Window().Dy(), size>>20)
		}
		if err := checkCanvas("a display window", c.Display, area(l.Window())); err != nil {
			return nil, err
		}
	}
	texels, err := exr.Decode(c.Layers[:1], 0)
	if err != nil {
		return nil, err
	}
	t := newLayer(c.Layers[0], texels[0], c.Display).on(image.Rectangle{Max: c.Display.Size()})
	t.Container, t.Unread = openEXR, c.Unread
	if c.Mips {
		t.Unread = append(t.Unread, "its smaller mip levels")
	}
	return t, nil
}

func area(r image.Rectangle) int64 { return int64(r.Dx()) * int64(r.Dy()) }

// checkCanvas refuses a window that is too large for the texels that would be placed in it.
func checkCanvas(what string, canvas image.Rectangle, texels int64) error {
	most := min(max(freeCanvas, 4*texels), texture.MaxTexels)
	if max(canvas.Dx(), canvas.Dy()) > texture.MaxSize || area(canvas) > most {
		return fmt.Errorf("%s of %d x %d is over the limits of %d a side and %d pixels",
			what, canvas.Dx(), canvas.Dy(), texture.MaxSize, most)
	}
	return nil
}

// on returns what of the layer lies on a canvas. Every channel is zero where it has no data.
func (l layer) on(canvas image.Rectangle) *texture.Texture {
	if l.window == canvas {
		return l.Texture
	}
	size := l.Format.Bytes(1, 1)
	texels := make([]byte, area(canvas)*int64(size))
	shared := l.window.Intersect(canvas)
	offset := func(in image.Rectangle, y int) int { return ((y-in.Min.Y)*in.Dx() + shared.Min.X - in.Min.X) * size }
	for y := shared.Min.Y; y < shared.Max.Y; y++ {
		copy(texels[offset(canvas, y):], l.Levels[0][offset(l.window, y):][:shared.Dx()*size])
	}
	t := flat(l.Format.Layout, canvas.Size(), texels)
	t.Premultiplied = l.Premultiplied
	return t
}

func flat(layout texture.Layout, size image.Point, texels []byte) *texture.Texture {
	return &texture.Texture{
		Format: texture.Format{Layout: layout}, Levels: [][]byte{texels},
		Width: size.X, Height: size.Y, Depth: 1, Faces: 1, Layers: 1,
	}
}

// A layerReader decodes a picture's layers, several at a time, since they are mostly wanted in order.
type layerReader struct {
	picture image.Image
	budget  int
	first   int // the number of decoded[0]
	decoded [][]byte
}

func (r *layerReader) read(index int) (layer, error) {
	contents := contentsOf(r.picture)
	if contents == nil {
		return layer{Texture: texture.FromImage(r.picture), window: frame(r.picture)}, nil
	}
	l := contents.Layers[index]
	if index < r.first || index >= r.first+len(r.decoded) {
		decoded, err := exr.Decode(contents.Layers[index:], r.budget)
		if err != nil {
			return layer{}, fmt.Errorf("%s: %s: layer %q: %w", r.picture.(*file).path, openEXR, l.Name, err)
		}
		r.first, r.decoded = index, decoded
	}
	return newLayer(l, r.decoded[index-r.first], contents.Display), nil
}

// contentsOf returns nil for a picture that has only one layer, in no window of its own.
func contentsOf(img image.Image) *exr.Contents {
	if f, ok := img.(*file); ok {
		return f.layers
	}
	return nil
}

// frame returns a picture's bounds from its top left corner.
func frame(img image.Image) image.Rectangle { return image.Rectangle{Max: img.Bounds().Size()} }
