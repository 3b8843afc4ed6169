package texture

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/vec"
)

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
				if shape[1] == 4 && face == 5 { // -Z, at the foot of an upright cross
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
	{"px", "nx", "py", "ny", "pz", "nz"},
	{"posx", "negx", "posy", "negy", "posz", "negz"},
	{"right", "left", "top", "bottom", "front", "back"},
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
				path, face.dimensions(), face.Format, len(face.Levels),
				cube.dimensions(), cube.Format, len(cube.Levels))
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
