package pbr

import (
	"context"
	"fmt"

	"github.com/regress/regress/internal/cubemap"
	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/internal/progress"
	"github.com/regress/regress/pbr/internal/ggx"
	"github.com/regress/regress/span"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

func mapFaces(cube faces, f func(vec.Vec4) vec.Vec4) faces {
	out := make(faces, len(cube))
	parallel.For(len(cube), func(face int) { out[face] = cube[face].Map(f) })
	return out
}

// prefilter returns one level. A lobe narrower than its texels would fall
// between their centres, so it is filtered at a finer size and averaged down.
func prefilter(ctx context.Context, source faces, tree lightTree, size int, roughness float32) faces {
	alpha := float32(roughness * roughness)
	lobe := 2 * alpha // its half-width in radians
	level, fine := source, source[0].Width
	// A texel spans 2/size radians. A lobe below a tenth of the source's would change nothing.
	if lobe > 0.1*2/float32(fine) {
		// The coarsest size will do whose texels are no wider than the lobe, nor than half a radian.
		for fine > size && 2/float32(fine/2) <= min(lobe, 0.5) {
			fine /= 2
		}
		level = convolve(ctx, tree, fine, alpha)
	}
	for level[0].Width > size {
		level = cubemap.Halve(level)
	}
	return level
}

// convolve sums the lights under the GGX lobe at the centre of each texel.
func convolve(ctx context.Context, tree lightTree, size int, alpha float32) faces {
	out := cubemap.New(size)
	side := min(size, 8) // of a block of texels that share their lights
	across, lobe := size/side, 2*alpha
	if size <= 64 { // with so few texels, finer lights cost little
		lobe /= 2
	}
	blocks := texture.CubeFaces * across * across
	task := progress.Begin(ctx, fmt.Sprintf("prefiltering for roughness %.2f", vec.Sqrt(alpha)), blocks)
	parallel.With(blocks, func(s *scratch, job int) {
		if ctx.Err() != nil {
			return
		}
		defer task.Advance(1)
		face := texture.Face(job / across / across)
		left, top := job%across*side, job/across%across*side
		block := cone{centre: face.Direction(float32(2*left+side), float32(2*top+side), 2*size)}
		xs, ys, zs := s.normal[0].Resize(side*side), s.normal[1].Resize(side*side), s.normal[2].Resize(side*side)
		for y := range side {
			for x := range side {
				n := face.Direction(float32(left+x)+0.5, float32(top+y)+0.5, size)
				xs[y*side+x], ys[y*side+x], zs[y*side+x] = n.X, n.Y, n.Z
				block.radius = max(block.radius, n.Sub(block.centre).Length())
			}
		}
		s.cut.tree, s.cut.cone, s.cut.lobe = tree, block, lobe
		ggx.Gather(&s.sum, &s.normal, s.cut.collect(), s.sharpness.Set(ggx.Sharpness(alpha)))
		for y := range side {
			for x := range side {
				sum := s.sum.At(y*side + x)
				out[face].Row(top + y)[left+x] = sum.XYZ().Scale(1 / sum.W).Vec4(1)
			}
		}
	})
	return out
}

// A scratch is one thread's memory for gathering.
type scratch struct {
	normal    span.Vec3
	sharpness span.Float
	sum       span.Vec4
	cut       cut
}
