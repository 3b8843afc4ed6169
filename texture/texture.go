// Package texture holds texels as a GPU would store them, and reads and writes
// texture files.
//
// A Texture keeps its stored bytes. Decoding takes its Rules as a value,
// because GPUs decode the same bytes differently. Rows run from the top, which
// is v = 0. Filtering is left to package sampler.
package texture

import (
	"errors"
	"fmt"
	"math/bits"
)

// Limits on a texture, far above what GPUs take.
const (
	MaxSize   = 32768   // of any side
	MaxLayers = 2048    // in an array
	MaxTexels = 1 << 28 // in level 0, over all faces and layers: 16384 x 16384
	MaxBytes  = 3 << 30 // of a file, and of its texels as stored
	CubeFaces = 6
)

// A Texture is a 1D, 2D, cube, array or 3D texture with its mip levels.
type Texture struct {
	Format        Format
	Width, Height int
	Depth         int // 1 unless 3D
	Faces         int // 1, or 6 in the order +X -X +Y -Y +Z -Z
	Layers        int // 1 unless an array
	// OneD says that the texture has no v axis. Its height is 1.
	OneD bool
	// Levels holds each level's surfaces without padding: slices within faces
	// within layers, as in KTX2. The chain may stop short of 1 x 1.
	Levels [][]byte

	Container string // the kind of file that it was read from, if any
	Label     Label
	Profile   ColorProfile // what a picture's file declares; texels are never converted by it
	// Unread names what else the file holds, such as an animation's later frames or OpenEXR's other layers.
	Unread []string
	// Premultiplied says that the stored colour has been multiplied by alpha. Surfaces decode it so, as a GPU would.
	Premultiplied bool
}

// A Label is how firmly a file says whether it is sRGB.
type Label uint8

const (
	Binding    Label = iota // the format says, and a GPU will obey
	Advisory                // a picture's metadata says, which loaders ignore
	Unlabelled              // nothing says: Format.SRGB is true for pictures, and otherwise false
)

// As returns t with the same bytes under another colour space, if its layout can be sRGB.
func (t *Texture) As(srgb bool) *Texture {
	if t == nil {
		return nil
	}
	twin := *t
	twin.Format.SRGB, twin.Label = srgb && t.Format.CanBeSRGB(), Binding
	return &twin
}

// A Surface is one rectangle of stored texels.
type Surface struct {
	Format        Format
	Width, Height int
	Data          []byte
}

// New encodes images as a texture. Each argument is a mip level: one image, or
// the six faces of a cube.
func New(format Format, levels ...[]*Image) (*Texture, error) {
	if len(levels) == 0 || len(levels[0]) == 0 {
		return nil, errors.New("a texture needs at least one image")
	}
	for level, images := range levels {
		for i, image := range images {
			if err := image.check(); err != nil {
				return nil, fmt.Errorf("image %d of level %d %w", i, level, err)
			}
		}
	}
	first := levels[0][0]
	t := &Texture{Format: format, Width: first.Width, Height: first.Height, Depth: 1, Faces: len(levels[0]), Layers: 1}
	for level, images := range levels {
		width, height, _ := t.Size(level)
		for _, image := range images {
			if image.Width != width || image.Height != height {
				return nil, fmt.Errorf("level %d must be %d x %d, not %d x %d",
					level, width, height, image.Width, image.Height)
			}
		}
		data, err := format.encode(images)
		if err != nil {
			return nil, err
		}
		t.Levels = append(t.Levels, data)
	}
	return t, t.Check()
}

// Size returns the dimensions of a level.
func (t *Texture) Size(level int) (width, height, depth int) {
	return max(1, t.Width>>level), max(1, t.Height>>level), max(1, t.Depth>>level)
}

// FullChain returns how many levels it takes to reach 1 x 1.
func (t *Texture) FullChain() int { return bits.Len(uint(max(t.Width, t.Height, t.Depth))) }

// Surfaces returns how many surfaces a level has.
func (t *Texture) Surfaces(level int) int {
	_, _, depth := t.Size(level)
	return t.Layers * t.Faces * depth
}

// Surface returns one surface of a level, numbered as Levels stores them. It shares t's bytes.
func (t *Texture) Surface(level, index int) Surface {
	width, height, _ := t.Size(level)
	size := t.Format.Bytes(width, height)
	return Surface{t.Format, width, height, t.Levels[level][index*size:][:size]}
}

func (t *Texture) levelBytes(level int) int {
	width, height, _ := t.Size(level)
	return t.Surfaces(level) * t.Format.Bytes(width, height)
}

var errNil = errors.New("the texture is nil, as FromImage gives for a nil picture or a palette image with no palette")

// Check reports whether t is within the limits and has the bytes that its shape calls for.
func (t *Texture) Check() error {
	if t == nil {
		return errNil
	}
	if err := t.checkShape(len(t.Levels)); err != nil {
		return err
	}
	for level, data := range t.Levels {
		if len(data) != t.levelBytes(level) {
			return fmt.Errorf("level %d has %d bytes, but its size calls for %d", level, len(data), t.levelBytes(level))
		}
	}
	return nil
}

// checkShape judges a header, before anything is allocated for it.
func (t *Texture) checkShape(levels int) error {
	switch _, known := layouts[t.Format.Layout]; {
	case !known:
		return fmt.Errorf("unknown texel format %q", t.Format.Layout)
	case min(t.Width, t.Height, t.Depth) < 1 || max(t.Width, t.Height, t.Depth) > MaxSize:
		return fmt.Errorf("a size of %s is outside the limits of 1 to %d a side", t.dimensions(), MaxSize)
	case t.Faces != 1 && t.Faces != CubeFaces:
		return fmt.Errorf("%d faces: a texture has 1, or 6 if it is a cube", t.Faces)
	case t.Faces == CubeFaces && (t.Width != t.Height || t.Depth != 1):
		return fmt.Errorf("the faces of a cube must be square, not %s", t.dimensions())
	case t.OneD && t.Height*t.Depth*t.Faces != 1:
		return fmt.Errorf("a 1D texture must be one row, not %s in %d faces", t.dimensions(), t.Faces)
	case t.Format.isPVRTC() && (bits.OnesCount(uint(t.Width)) != 1 || bits.OnesCount(uint(t.Height)) != 1):
		return fmt.Errorf("the sides of a PVRTC texture must be powers of two, not %s", t.dimensions())
	case t.Layers < 1 || t.Layers > MaxLayers:
		return fmt.Errorf("%d layers are outside the limits of 1 to %d", t.Layers, MaxLayers)
	case t.Width*t.Height*t.Surfaces(0) > MaxTexels:
		return fmt.Errorf("%s in %d surfaces is over the limit of %d texels",
			t.dimensions(), t.Layers*t.Faces, MaxTexels)
	case t.levelBytes(0) > MaxBytes:
		return fmt.Errorf("%s in %s is over the limit of %d MiB", t.dimensions(), t.Format, MaxBytes>>20)
	case levels < 1 || levels > t.FullChain():
		return fmt.Errorf("%d levels, where a size of %s has 1 to %d", levels, t.dimensions(), t.FullChain())
	}
	return nil
}

// checkExpansion refuses a compression bomb: a file that is both huge once
// decoded and emptier than real pictures are. A blank 16k panorama passes.
func (t *Texture) checkExpansion(levels, fileBytes int) error {
	if err := t.checkShape(levels); err != nil {
		return err
	}
	const (
		largeBytes, largeRatio = 160 << 20, 2100 // about twice what deflate can reach
		hugeTexels, hugeRatio  = MaxTexels / 2, 256
	)
	size, texels := t.levelBytes(0), t.Width*t.Height*t.Surfaces(0)
	ratio := size / fileBytes
	if size > largeBytes && ratio > largeRatio || texels > hugeTexels && ratio > hugeRatio {
		return fmt.Errorf("%d bytes cannot hold a real texture of %s: it would expand %d times, to %d MiB",
			fileBytes, t.dimensions(), ratio, size>>20)
	}
	return nil
}

func (t *Texture) dimensions() string {
	if t.Depth != 1 {
		return fmt.Sprintf("%d x %d x %d", t.Width, t.Height, t.Depth)
	}
	return fmt.Sprintf("%d x %d", t.Width, t.Height)
}

// flat returns a 2D texture that has no texels yet.
func flat(format Format, width, height int) *Texture {
	return &Texture{Format: format, Width: width, Height: height, Depth: 1, Faces: 1, Layers: 1}
}
