package scene

import (
	"slices"

	"github.com/regress/regress/pbr"
	"github.com/regress/regress/raster"
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

// develop returns draws whose shaders end as an engine's do: with exposure, a
// tone curve, and the values that it resolves. For a bottom-up
// framebuffer they are also turned upside down.
func develop(draws []raster.Draw, c *Case) []raster.Draw {
	draws = slices.Clone(draws)
	for i, d := range draws {
		if c.Curves.changesLight() || c.Engine.Resolve != pbr.ResolveLinear {
			draws[i].Fragment = func(f *raster.Fragments) {
				d.Fragment(f)
				c.finish(f.Color.XYZ(), f.Len())
			}
		}
		if c.Engine.BottomUp {
			draws[i].Cull = [...]raster.Cull{raster.CullBack: raster.CullFront, raster.CullFront: raster.CullBack}[d.Cull]
			draws[i].Vertex = func(v *raster.Vertices) {
				d.Vertex(v)
				v.Position[1].Affine(&v.Position[1], -1, 0)
			}
		}
	}
	return draws
}

func (c *Case) finish(colour *span.Vec3, lanes int) {
	r, g, b := colour[0].Values(lanes), colour[1].Values(lanes), colour[2].Values(lanes)
	for i := range r {
		p := c.Curves.Display(vec.V3(r[i], g[i], b[i]))
		if c.Engine.Resolve == pbr.ResolveEncoded {
			p = c.Curves.Encode.EncodeColor(vec.V4(min(p.X, 1), min(p.Y, 1), min(p.Z, 1), 1)).XYZ()
		}
		r[i], g[i], b[i] = p.X, p.Y, p.Z
	}
}
