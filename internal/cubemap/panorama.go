package cubemap

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/regress/regress/internal/atlas"
	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/internal/progress"
	"github.com/regress/regress/span"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// Project resamples an equirectangular panorama, whose top row is +Y and whose
// u is atan2(z, x)/2π + 1/2, onto a cube. Each texel is the mean of taps that
// lie closer than the panorama's pixels, so that a small sun keeps its energy.
// A cube or a cross is only resized. The size must be a power of two.
func Project(ctx context.Context, panorama *texture.Texture, size int) (Faces, error) {
	if err := CheckSource(ctx, panorama); err != nil {
		return nil, err
	}
	if size < 1 || size > texture.MaxSize || texture.CubeFaces*size*size > texture.MaxTexels {
		return nil, fmt.Errorf("a cube cannot have a size of %d: it needs 1 to %d texels", size, texture.MaxTexels)
	}
	if cube, err := panorama.Cube(); err == nil && cube.Surfaces(0) == texture.CubeFaces {
		return Resize(cube, size)
	}
	if panorama.Surfaces(0) != 1 {
		return nil, errors.New("an environment must be one equirectangular picture, one cube, or a cross")
	}
	source, err := shrink(ctx, panorama.Surface(0, 0), 4*size) // four faces go round the equator
	if err != nil {
		return nil, err
	}
	// A cube texel spans at most 2/size radians. It gets two taps a side for each pixel in that, up to 8.
	pixel := min(2*math.Pi/float32(source.Width), math.Pi/float32(source.Height))
	taps := int(vec.Clamp(vec.Floor(2/float32(size)/pixel*2)+1, 1, 8))
	wrapped := wrap(source, 2/float32(size*taps))

	cube, task := New(size), progress.Begin(ctx, "projecting the panorama", size)
	// The four sides differ by quarter turns, and the top and bottom by a
	// mirror, so two rows of angles serve all six faces.
	parallel.With(size, func(stack *span.Stack, y int) {
		defer task.Advance(1)
		for x := 0; x < size && ctx.Err() == nil; x += span.Width {
			stack.Release(0)
			n := min(span.Width, size-x)
			var sums [texture.CubeFaces]*span.Vec3
			for face := range sums {
				sums[face] = stack.Vec3().Set(vec.Vec3{})
			}
			for tap := range taps * taps {
				offset := func(i int) float32 { return (float32(i) + 0.5) / float32(taps) }
				addTaps(stack, wrapped, &sums, float32(x)+offset(tap%taps), float32(y)+offset(tap/taps), n, size)
			}
			for face, sum := range sums {
				row := cube[face].Row(y)[x:][:n]
				for i := range row {
					row[i] = sum.At(i).Scale(1 / float32(taps*taps)).Vec4(1)
				}
			}
		}
	})
	return cube, ctx.Err()
}

// addTaps adds to each face's sums the panorama at n texels from (x, y) rightwards. With the angles and v that
// faceAngles gives for +X and +Y, the faces read it at
//
//	sides: (fract(centre - angle/2π), v)
//	+Y:    (1/2 + angle/2π, v)
//	-Y:    (1/2 - angle/2π, 1 - v)
func addTaps(
	stack *span.Stack, panorama *atlas.Atlas, sums *[texture.CubeFaces]*span.Vec3, x, y float32, n, size int,
) {
	const plusX, minusX, plusY, minusY, plusZ, minusZ = 0, 1, 2, 3, 4, 5
	defer stack.Release(stack.Mark())
	side, top := stack.Vec3().Resize(n), stack.Vec3().Resize(n)
	faceAngles(side, top, x, y, float32(size), n)
	sideAngle, sideV := &side[0], &side[1]
	topAngle, topV := &top[0], &top[1]

	texel, zero := stack.Vec4(), stack.Uniform(0)
	add := func(face int, u, v *span.Float) {
		panorama.Bilinear(stack, texel, u, v, zero, zero)
		sums[face].Add(sums[face], texel.XYZ())
	}
	u, whole := stack.Float(), stack.Float()
	addSide := func(face int, centre float32) {
		u.Affine(sideAngle, -0.5/math.Pi, centre)
		whole.Floor(u)
		add(face, u.Sub(u, whole), sideV)
	}
	addSide(plusX, 0.5)
	addSide(minusX, 1)
	addSide(plusZ, 0.75)
	addSide(minusZ, 0.25)
	add(plusY, u.Affine(topAngle, 0.5/math.Pi, 0.5), topV)
	add(minusY, u.Affine(topAngle, -0.5/math.Pi, 0.5), stack.Float().Affine(topV, -1, 1))
}

// shrink decodes a panorama, a row at a time, and averages it by solid angle
// down to less than twice the given width. Negative light counts as none.
func shrink(ctx context.Context, s texture.Surface, width int) (*texture.Image, error) {
	out := texture.NewImage(s.Width/max(1, s.Width/width), s.Height/max(1, s.Height/(width/2)))
	columns, rows := overlaps(s.Width, out.Width), overlaps(s.Height, out.Height)
	narrow := make([]vec.Vec4, out.Width+1) // a row at the new width; W sums the weights
	for y, row := range s.Rows(texture.Rules{}) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		clear(narrow)
		for x, p := range row {
			if !isLight(p) {
				return nil, notLight(x, y, p)
			}
			light, o := Positive(p), columns[x]
			narrow[o.bin] = narrow[o.bin].Add(light.Scale(o.share))
			narrow[o.bin+1] = light.Scale(1 - o.share)
		}
		sin, _ := vec.SinCos(math.Pi * (float32(y) + 0.5) / float32(s.Height))
		for i, share := range [...]float32{rows[y].share, 1 - rows[y].share} {
			if share > 0 {
				sums := out.Row(rows[y].bin + i)
				for x := range sums {
					sums[x] = sums[x].Add(narrow[x].Scale(share * sin))
				}
			}
		}
	}
	for i, sum := range out.Pix {
		out.Pix[i] = sum.Scale(1 / sum.W)
	}
	return out, nil
}

// An overlap says that a share of a pixel lies in a bin, and the rest in the next.
type overlap struct {
	bin   int
	share float32
}

func overlaps(pixels, bins int) []overlap {
	all := make([]overlap, pixels)
	for i := range all {
		bin := i * bins / pixels
		all[i] = overlap{bin, min(1, float32((bin+1)*pixels-i*bins)/float32(bins))}
	}
	return all
}

// wrap borders a panorama for bilinear taps that are spacing radians apart.
// Towards the poles its pixels grow so thin that taps would miss some, so rows
// there are blurred to that spacing.
func wrap(m *texture.Image, spacing float32) *atlas.Atlas {
	wrapped := atlas.New(m.Width, m.Height, []int{1}, 3)
	parallel.For(m.Height+2, func(i int) {
		y := min(max(i-1, 0), m.Height-1)
		sin, _ := vec.SinCos(math.Pi * (float32(y) + 0.5) / float32(m.Height))
		row := wrapped.Row(0, 0, i-1)
		blurRing(row[1:m.Width+1], m.Row(y), spacing/(2*math.Pi*sin)*float32(m.Width))
		row[0], row[m.Width+1] = row[m.Width], row[1]
	})
	return wrapped
}

// blurRing filters a closed ring of pixels with a tent of that radius, in pixels.
func blurRing(dst, ring []vec.Vec4, radius float32) {
	reach := int(vec.Clamp(radius, 0, float32(len(ring)/2)))
	copy(dst, ring)
	if reach == 0 {
		return
	}
	unrolled, total := slices.Concat(ring[len(ring)-reach:], ring, ring[:reach]), float32(1)
	for d := 1; d <= reach; d++ {
		weight := 1 - float32(d)/radius
		left, right := unrolled[reach-d:][:len(dst)], unrolled[reach+d:][:len(dst)]
		for x := range dst {
			dst[x] = dst[x].Add(right[x].Add(left[x]).Scale(weight))
		}
		total += weight + weight
	}
	for x := range dst {
		dst[x] = dst[x].Scale(1 / total)
	}
}
