package scene

import (
	"slices"

	"github.com/regress/regress/internal/quantize"
	"github.com/regress/regress/pbr"
	"github.com/regress/regress/raster"
	"github.com/regress/regress/span"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// applyOutputSettings makes the frame end as the case's engine does: with its supersampling, its output
// transform, its row order and its resolve.
func (f *Frame) applyOutputSettings(c *Case) {
	scale := max(1, min(c.Engine.Supersample, raster.MaxSize/max(f.size.Width, f.size.Height)))
	f.target.Width, f.target.Height = scale*f.size.Width, scale*f.size.Height
	f.draws = withOutputTransform(f.draws, c)
	f.bottomUp = c.Engine.BottomUp
	f.mayOverflow = c.Light.Half || c.Engine.Baked.Overflow > 0
	if c.Engine.Resolve == pbr.ResolveEncoded {
		f.encoded = c.Curves.Encode
		f.quantizer = quantize.New(c.Profile.WriteThresholds(texture.NoCurve))
	}
}

// oppositeCull is what culls the same triangles once the picture is upside down.
var oppositeCull = [...]raster.Cull{raster.CullBack: raster.CullFront, raster.CullFront: raster.CullBack}

// withOutputTransform returns draws whose fragment shaders end with the case's output transform.
// For a bottom-up framebuffer they are also turned upside down.
func withOutputTransform(draws []raster.Draw, c *Case) []raster.Draw {
	draws = slices.Clone(draws)
	for i, d := range draws {
		if c.Curves.changesLight() || c.Engine.Resolve != pbr.ResolveLinear {
			draws[i].Fragment = func(f *raster.Fragments) {
				d.Fragment(f)
				c.transformOutput(f.Color.XYZ(), f.Len())
			}
		}
		if c.Engine.BottomUp {
			draws[i].Cull = oppositeCull[d.Cull]
			draws[i].Vertex = func(v *raster.Vertices) {
				d.Vertex(v)
				v.Position[1].Affine(&v.Position[1], -1, 0)
			}
		}
	}
	return draws
}

// transformOutput applies exposure and the tone curve. If the engine resolves encoded values, it also encodes.
func (c *Case) transformOutput(colour *span.Vec3, lanes int) {
	r, g, b := colour[0].Values(lanes), colour[1].Values(lanes), colour[2].Values(lanes)
	for i := range r {
		p := c.Curves.Display(vec.V3(r[i], g[i], b[i]))
		if c.Engine.Resolve == pbr.ResolveEncoded {
			p = c.Curves.Encode.EncodeColor(vec.V4(min(p.X, 1), min(p.Y, 1), min(p.Z, 1), 1)).XYZ()
		}
		r[i], g[i], b[i] = p.X, p.Y, p.Z
	}
}
