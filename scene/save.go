package scene

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/internal/progress"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// Save draws the frame into a file: a PNG gets the Picture, and any other container the Light.
// If ctx is cancelled it writes nothing.
func (f *Frame) Save(ctx context.Context, path string) error {
	if err := f.check(ctx); err != nil {
		return err
	}
	t, err := f.textureFor(ctx, path)
	if err != nil {
		return err
	}
	data, err := progress.Await(ctx, "compressing", func() ([]byte, error) { return texture.Encode(path, t) })
	if err != nil {
		return err
	}
	return files.Write(path, data)
}

func (f *Frame) textureFor(ctx context.Context, path string) (*texture.Texture, error) {
	if strings.EqualFold(filepath.Ext(path), ".png") {
		picture, err := f.Picture(ctx)
		if err != nil {
			return nil, err
		}
		return texture.FromImage(picture), nil
	}
	// The light goes straight into the texture, since a copy of it at 8K takes 530 MB.
	format := texture.Format{Layout: texture.RGBA32F}
	t := &texture.Texture{Format: format, Width: f.size.Width, Height: f.size.Height, Depth: 1, Faces: 1, Layers: 1}
	if int64(format.Bytes(t.Width, t.Height)) > texture.MaxBytes {
		return nil, fmt.Errorf("%s: %d x %d in %v is over the limit of %d MiB",
			path, t.Width, t.Height, format, texture.MaxBytes>>20)
	}
	data := make([]byte, format.Bytes(f.size.Width, f.size.Height))
	t.Levels = [][]byte{data}
	return t, f.drawLight(ctx, func(pixel int, light vec.Vec4) {
		for c, x := range light.Array() {
			binary.LittleEndian.PutUint32(data[16*pixel+4*c:], math.Float32bits(x))
		}
	})
}
