package pbr

import (
	"fmt"
	"math"
	"strings"

	"github.com/regress/regress/internal/cubemap"
	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// An Upload is what goes wrong as a cube is handed to the GPU. The zero value is nothing.
type Upload struct {
	SwapFaces FacePair  `key:"swap_faces"`
	FlipFaces FaceFlips `key:"flip_faces"` // of the faces as they lie after the swap
	// Undecoded is how the light was packed, if the shader then takes the texels for colour.
	Undecoded texture.Packing `key:"undecoded"`
	// Overflow is the light above which a texel becomes NaN; 0 for no limit.
	Overflow float32 `key:"overflow" range:"0 1e15"`
}

func (u Upload) apply(cube faces) (faces, error) {
	if u == (Upload{}) {
		return cube, nil
	}
	out := append(faces{}, cube...)
	a, b := u.SwapFaces[0], u.SwapFaces[1]
	out[a], out[b] = out[b], out[a]
	for face, flip := range u.FlipFaces {
		out[face] = flip.apply(out[face])
	}
	if u.Overflow > 0 {
		out = mapFaces(out, u.overflow)
	}
	if u.Undecoded == texture.Unpacked {
		return out, nil
	}
	packed, err := texture.New(texture.Format{Layout: texture.RGBA8, Packing: u.Undecoded}, out)
	if err != nil {
		return nil, err
	}
	packed.Format.Packing = texture.Unpacked
	return cubemap.Resize(packed, packed.Width)
}

func (u Upload) overflow(p vec.Vec4) vec.Vec4 {
	if max(p.X, p.Y, p.Z) > u.Overflow {
		nan := float32(math.NaN())
		return vec.V4(nan, nan, nan, 1)
	}
	return p
}

var faceNames = []string{"+x", "-x", "+y", "-y", "+z", "-z"}

// parseFace does not fold the name as enums do, since its hyphen is a sign.
func parseFace(text string) (texture.Face, error) {
	for face, name := range faceNames {
		if strings.EqualFold(strings.TrimSpace(text), name) {
			return texture.Face(face), nil
		}
	}
	return 0, fmt.Errorf("%s is not one of %s", enum.Quote(text), strings.Join(faceNames, ", "))
}

// A FacePair is two faces of a cube. A face that is paired with itself stands for none.
type FacePair [2]texture.Face

func (p FacePair) String() string {
	if p[0] == p[1] {
		return "none"
	}
	return faceNames[p[0]] + "," + faceNames[p[1]]
}

// UnmarshalText reads two faces with a comma between, such as "+x,-x", or "none".
func (p *FacePair) UnmarshalText(text []byte) (err error) {
	*p = FacePair{}
	if enum.Fold(string(text)) == "none" {
		return nil
	}
	first, second, ok := strings.Cut(string(text), ",")
	if !ok {
		return fmt.Errorf("want two faces, such as \"+x,-x\", not %s", enum.Quote(string(text)))
	}
	if p[0], err = parseFace(first); err != nil {
		return err
	}
	p[1], err = parseFace(second)
	return err
}

// A Flip is one of the eight ways to lay a square picture down.
type Flip uint8

// A Flip's bits, in the order in which they are applied to the place that is read.
const (
	flipAcross Flip = 1 << iota
	flipDown
	flipDiagonal
)

var flipNames = enum.Names[Flip]{"none", "mirrored", "upside-down", "180", "transposed", "90", "270", "transverse"}

// String names a turn by its degrees clockwise.
func (f Flip) String() string { return flipNames.Name(f) }

// Source returns where the texel comes from that lies at (x, y), with both measured from the face's centre.
func (f Flip) Source(x, y float32) (float32, float32) {
	if f&flipAcross != 0 {
		x = -x
	}
	if f&flipDown != 0 {
		y = -y
	}
	if f&flipDiagonal != 0 {
		return y, x
	}
	return x, y
}

func (f Flip) apply(face *texture.Image) *texture.Image {
	if f == 0 {
		return face
	}
	centre := float32(float32(face.Width-1) / 2)
	return texture.Paint(face.Width, face.Height, func(x, y int) vec.Vec4 {
		s, t := f.Source(float32(x)-centre, float32(y)-centre)
		return face.At(int(s+centre), int(t+centre))
	})
}

// FaceFlips has a Flip for each face of a cube.
type FaceFlips [texture.CubeFaces]Flip

func (f FaceFlips) String() string {
	if f == (FaceFlips{}) {
		return "none"
	}
	var items []string
	alike := true
	for face, flip := range f {
		alike = alike && flip == f[0]
		if flip != 0 {
			items = append(items, faceNames[face]+":"+flip.String())
		}
	}
	if alike {
		return "all:" + f[0].String()
	}
	return strings.Join(items, ",")
}

// UnmarshalText reads "none", or a list of FACE or FACE:FLIP with commas between, such as "+z" or "+y:180,-y:180".
// A face may be "all", and one with no flip is upside down.
func (f *FaceFlips) UnmarshalText(text []byte) error {
	*f = FaceFlips{}
	if enum.Fold(string(text)) == "none" {
		return nil
	}
	for item := range strings.SplitSeq(string(text), ",") {
		name, how, given := strings.Cut(item, ":")
		flip := flipDown
		if given {
			if err := flipNames.Parse(&flip, []byte(how)); err != nil {
				return err
			}
		}
		if enum.Fold(name) == "all" {
			*f = FaceFlips{flip, flip, flip, flip, flip, flip}
			continue
		}
		face, err := parseFace(name)
		if err != nil {
			return err
		}
		f[face] = flip
	}
	return nil
}
