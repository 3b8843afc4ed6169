package unit

import (
	"github.com/regress/regress/span"
)

// The four lanes of a quad share their differences. On a flat texture they therefore share their levels,
// unless their biases differ, and those are worked out once for each quad.

// takeDifferences gives a request by gradients its gradients, if it has none.
func (r *Request) takeDifferences(stack *span.Stack) {
	if r.ByGradients && r.DX == nil {
		r.DX, r.DY = stack.Vec3().DDX(r.Coord), stack.Vec3().DDY(r.Coord)
	}
}

// takeQuadDifferences is takeDifferences that gives each quad one lane if it can, and reports whether it did.
func (u *Unit) takeQuadDifferences(stack *span.Stack, r *Request) (perQuad bool) {
	if !r.ByGradients || r.DX != nil || u.Cube || r.Coord.Len() == 0 || r.Bias.Len() > 0 {
		r.takeDifferences(stack)
		return false
	}
	r.DX, r.DY = stack.Vec3(), stack.Vec3()
	for k := range r.Coord {
		if k < 2 || u.Volume {
			differences(&r.DX[k], &r.DY[k], &r.Coord[k], r.Coord.Len())
		} else {
			r.DX[k].Set(0)
			r.DY[k].Set(0)
		}
	}
	return true
}

func quadsIn(lanes int) int { return (lanes + 3) / 4 }

func differences(dx, dy, x *span.Float, lanes int) {
	if x.Len() == 0 {
		dx.DDX(x)
		dy.DDY(x)
		return
	}
	across := dx.Resize(quadsIn(lanes))
	down, values := dy.Resize(len(across))[:len(across)], x.Values(lanes)[:span.Width]
	for q := range across {
		quad := values[4*q : 4*q+4]
		across[q], down[q] = quad[1]-quad[0], quad[2]-quad[0]
	}
}

// spread copies each quad's value to its four lanes.
func spread[T int32 | float32 | float64](dst, quads []T) {
	dst = dst[:4*len(quads)]
	for q, x := range quads {
		*(*[4]T)(dst[4*q:]) = [4]T{x, x, x, x}
	}
}

// spreadSpan is spread for a span, which it leaves uniform if it can.
func spreadSpan(stack *span.Stack, quads *span.Float, lanes int) *span.Float {
	values := quads.Values(quadsIn(lanes))
	for _, x := range values {
		if x != values[0] {
			dst := stack.Float()
			spread(dst.Resize(lanes), values)
			return dst
		}
	}
	return quads.Set(values[0])
}

// takeLevels copies what the first lanes of another batch have for each quad, as far as it will be read.
func (j job) takeLevels(quads *batch, r *Request) {
	from, to := j.first/4, quadsIn(j.first+j.n)
	spread(j.level[0][:], quads.level[0][from:to])
	if j.readsOneTexel(r) {
		return
	}
	spread(j.blend[:], quads.blend[from:to])
	if j.MinNearest != j.MagNearest {
		spread(j.nearest[:], quads.nearest[from:to])
	}
	if j.Anisotropic {
		spread(j.asked[:], quads.asked[from:to])
		spread(j.probes[:], quads.probes[from:to])
		for k := range j.axis {
			spread(j.axis[k][:], quads.axis[k][from:to])
		}
	}
}
