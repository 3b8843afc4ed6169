package texture

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/regress/regress/internal/files"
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
	if out.Format, out.Label = format, Binding; format == t.Format {
		return &out, nil
	}
	if err := out.checkShape(len(t.Levels)); err != nil {
		return nil, err
	}
	out.Levels = make([][]byte, len(t.Levels))
	for level := range t.Levels {
		var err error
		if out.Levels[level], err = t.levelIn(ctx, level, format); err != nil {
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
	out.Format, out.Label, out.Levels = Format{Layout: RGBA32F}, Binding, make([][]byte, len(t.Levels))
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
		data, err := full.levelIn(ctx, level, format)
		if err != nil {
			return nil, err
		}
		kept.Levels = append(kept.Levels, data)
	}
	return kept, nil
}

func (t *Texture) levelIn(ctx context.Context, level int, format Format) (data []byte, err error) {
	_, height, _ := t.Size(level)
	task := progress.Begin(ctx, fmt.Sprintf("encoding level %d as %v", level, format), t.Surfaces(level)*height)
	for i := range t.Surfaces(level) {
		s, err := t.Surface(level, i).in(ctx, format, task)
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

// in returns the surface in another format, converting a few rows at a time.
func (s Surface) in(ctx context.Context, format Format, task *progress.Task) (Surface, error) {
	if s.Format == format {
		return s, nil
	}
	if s.Format.Integer() && format.Integer() {
		return s.inIntegers(format), ctx.Err()
	}
	out := Surface{format, s.Width, s.Height, make([]byte, 0, format.Bytes(s.Width, s.Height))}
	var rules Rules
	if s.Format.SRGB == format.SRGB && s.Format.Packing == format.Packing { // the stored values stay
		rules, format = AsStored, Format{Layout: format.Layout}
	}
	const stripHeight = 64
	strip := &Image{Width: s.Width}
	for y, row := range s.Rows(rules) {
		if strip.Pix, strip.Height = append(strip.Pix, row...), strip.Height+1; strip.Height == stripHeight || y == s.Height-1 {
			data, err := format.encode([]*Image{strip})
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return Surface{}, err
			}
			task.Advance(strip.Height)
			out.Data, strip.Pix, strip.Height = append(out.Data, data...), strip.Pix[:0], 0
		}
	}
	out.copyStencil(s)
	return out, nil
}

// crosses give the cell of each face in the pictures that hold a cube, by their shape in cells.
var crosses = map[[2]int][CubeFaces][2]int{
	{4, 3}: {{2, 1}, {0, 1}, {1, 0}, {1, 2}, {1, 1}, {3, 1}},
	{3, 4}: {{2, 1}, {0, 1}, {1, 0}, {1, 2}, {1, 1}, {1, 3}}, // with -Z upside down
	{6, 1}: {{0, 0}, {1, 0}, {2, 0}, {3, 0}, {4, 0}, {5, 0}},
	{1, 6}: {{0, 0}, {0, 1}, {0, 2}, {0, 3}, {0, 4}, {0, 5}},
}

// errNotACross says that a picture has none of the shapes that Cube takes.
var errNotACross = errors.New("a cube in one picture must be a cross of 4 x 3 or 3 x 4 squares, or a strip of 6")

// Cube folds level 0 of a cross or a strip into a cube. A cube is returned as it is.
func (t *Texture) Cube() (*Texture, error) {
	if t == nil {
		return nil, errNil
	}
	if t.Faces == CubeFaces {
		return t, nil
	}
	if t.Format.Integer() {
		return nil, fmt.Errorf("a picture in %v cannot be folded into a cube; give its faces as six files", t.Format)
	}
	for shape, cells := range crosses {
		size := t.Width / shape[0]
		if t.Surfaces(0) != 1 || size*shape[0] != t.Width || size*shape[1] != t.Height {
			continue
		}
		whole, faces := t.Surface(0, 0).Decode(AsStored), make([]*Image, CubeFaces)
		for face, cell := range cells {
			faces[face] = Paint(size, size, func(x, y int) vec.Vec4 {
				if shape[1] == 4 && face == 5 {
					x, y = size-1-x, size-1-y
				}
				return whole.At(cell[0]*size+x, cell[1]*size+y)
			})
		}
		format := t.Format.Editable()
		cube, err := New(Format{Layout: format.Layout}, faces)
		if err == nil {
			cube.Format, cube.Container, cube.Label = format, t.Container, t.Label
			cube.Premultiplied = t.Premultiplied
		}
		return cube, err
	}
	return nil, errNotACross
}

// facePlaceholder in a path stands for the names of a cube's six files.
const facePlaceholder = "{face}"

var faceNames = [][CubeFaces]string{
	{"px", "nx", "py", "ny", "pz", "nz"}, {"posx", "negx", "posy", "negy", "posz", "negz"}, {"right", "left", "top", "bottom", "front", "back"},
}

func loadFaces(pattern string) (cube *Texture, err error) {
	names := faceNames[0]
	for _, candidate := range faceNames {
		if _, err := os.Stat(strings.ReplaceAll(pattern, facePlaceholder, candidate[0])); err == nil {
			names = candidate
			break
		}
	}
	for _, name := range names {
		path := strings.ReplaceAll(pattern, facePlaceholder, name)
		face, err := Load(path)
		switch {
		case err != nil:
			return nil, err
		case face.Surfaces(0) != 1 || face.Width != face.Height:
			return nil, fmt.Errorf("%s: a face must be one square picture", path)
		case cube == nil:
			cube = face
		case face.Width != cube.Width || face.Format != cube.Format || len(face.Levels) != len(cube.Levels):
			return nil, fmt.Errorf("%s: it is %s in %v with %d levels, but the first face is %s in %v with %d",
				path, face.dimensions(), face.Format, len(face.Levels), cube.dimensions(), cube.Format, len(cube.Levels))
		default:
			cube.Premultiplied = cube.Premultiplied || face.Premultiplied
			for level, data := range cube.Levels {
				cube.Levels[level] = append(data[:len(data):len(data)], face.Levels[level]...)
			}
		}
	}
	cube.Faces = CubeFaces
	return cube, files.Error(pattern, cube.Check())
}
