package unit

import (
	"github.com/regress/regress/internal/atlas"
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

func (u *Unit) canBlend(r *Request) bool {
	oddGradients := r.ByGradients && (u.Anisotropic || u.LinearLog2)
	oddComparison := r.Ref != nil && (u.Cube || u.Mip == Unrounded && u.LastLevel > 0)
	return u.InFloat32 && !u.Infinite && !oddGradients && !oddComparison && r.Offset == [3]int8{}
}

// filterInFloat32 is Filter in float32.
func (u *Unit) filterInFloat32(stack *span.Stack, dst *span.Vec4, r *Request) {
	defer stack.Release(stack.Mark())
	at := stack.Vec3()
	lanes := 0
	for c := range at {
		lanes = len(at[c].Resize(max(r.Coord.Len(), r.Layer.Len())))
	}
	if u.Cube {
		placeOnCube(at, &u.Rules, r.Coord, r.Layer, lanes)
	} else {
		at[2].Resize(r.Layer.Len())
		placeFlat(at, &u.Rules, r.Coord, r.Layer, lanes)
	}
	level, between := u.levelInFloat32(stack, r)
	switch {
	case u.codes != nil:
		u.blendCodes(dst, r, at, level, between)
	case r.Ref != nil:
		ref := r.Ref
		if u.ClampsRef {
			ref = stack.Float().Clamp(ref, 0, 1)
		}
		u.floats.Compare(stack, dst, at, level, ref, &u.Passes)
	case between:
		u.floats.Trilinear(stack, dst, &at[0], &at[1], &at[2], level)
	default:
		u.floats.Bilinear(stack, dst, &at[0], &at[1], &at[2], level)
	}
}

// levelInFloat32 also reports whether any lane lies between two levels.
func (u *Unit) levelInFloat32(stack *span.Stack, r *Request) (level *span.Float, between bool) {
	if u.Mip == ToZero {
		return stack.Uniform(0), false
	}
	lod, perQuad := r.LOD, u.takeQuadDifferences(stack, r)
	if r.ByGradients {
		lanes := max(r.DX.Len(), r.DY.Len())
		if u.Cube {
			lanes = max(lanes, r.Coord.Len())
		}
		lod = stack.Float()
		measureGradients(lod, &u.Rules, r.Coord, r.DX, r.DY, len(lod.Resize(lanes)))
	}
	var fractions summary
	last := float32(u.LastLevel)
	lowest, highest := vec.Clamp(r.Lowest, 0, last), vec.Clamp(r.Highest, 0, last)
	level = stack.Float()
	lanes := len(level.Resize(max(lod.Len(), r.Bias.Len())))
	clampLevels(level, &fractions, lod, r.Bias, lowest, highest, u.Mip, lanes)
	if perQuad {
		level = spreadSpan(stack, level, r.Coord.Len())
	}
	return level, fractions != summary{}
}

// blendCodes gives the bits that an atlas would.
func (u *Unit) blendCodes(dst *span.Vec4, r *Request, at *span.Vec3, level *span.Float, between bool) {
	levels := 1
	if between {
		levels = 2
	}
	for j := range u.jobs(Result{Floats: dst}, r) {
		if r.Ref != nil {
			takeRef(j.batch, &u.Rules, r.Ref, j.first, j.n)
		}
		for which := range levels {
			straddle(j.batch, &u.Rules, at, level, which, j.first, j.n)
			findTexels(j.batch, &u.layout, &u.Rules, which, false, j.n)
			j.fetch(r, which)
			for c := range u.channels(r) {
				blendTexels(&dst[c], j.batch, level, which, c, j.first, j.n)
			}
		}
	}
	atlas.FillMissing(dst, u.channels(r))
}
