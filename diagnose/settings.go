package diagnose

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/regress/regress/diagnose/internal/fit"
	"github.com/regress/regress/pbr"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/scene"
)

// settings returns what draws a guess: those of its keys that the default case and its engine do not set so already.
func (e *Examiner) settings(g fit.Guess) []string {
	plain := scene.Default()
	usual := fit.Intended(plain)
	if preset, err := pbr.EngineNamed(g.Engine.Name); err == nil {
		usual.Engine = preset
	}
	given := assignments(plain, usual)
	return append([]string{"engine=" + usual.Engine.Name}, slices.DeleteFunc(assignments(e.intended, g), func(a string) bool { return slices.Contains(given, a) })...)
}

func assignments(c scene.Case, g fit.Guess) []string {
	s, engine, mirror, mip := c.Sweep, g.Faulty(), scene.NoAxis, sampler.MipLinear
	if g.Pose.Mirrored {
		mirror = scene.AxisX
	}
	if g.Lookup.Nearest != 0 {
		mip, engine.ReadOffset = sampler.MipNearest, max(engine.ReadOffset+float32(g.Lookup.Nearest)-0.5, -16)
	}
	return []string{
		"env=" + strconv.Quote(c.Env), "environment.cube=" + strconv.Quote(c.Environment.Cube),
		fmt.Sprint("environment.color_space=", c.Environment.Space), fmt.Sprint("environment.packing=", c.Environment.Packing),
		fmt.Sprint("sweep.columns=", s.Columns), fmt.Sprint("sweep.rows=", s.Rows),
		fmt.Sprintf("sweep.roughness=[%g, %g]", s.Roughness[0], s.Roughness[1]), fmt.Sprintf("sweep.metallic=[%g, %g]", s.Metallic[0], s.Metallic[1]),
		fmt.Sprintf("sweep.base_color=#%02X%02X%02X", s.BaseColor.R, s.BaseColor.G, s.BaseColor.B),

		fmt.Sprint("ibl.scattering=", engine.Scattering), fmt.Sprint("ibl.diffuse=", engine.Diffuse), fmt.Sprint("ibl.bend=", engine.Bend),
		fmt.Sprint("ibl.rim=", engine.Rim), fmt.Sprint("ibl.point_sampled=", engine.PointSampled),
		fmt.Sprint("ibl.read=", engine.Read), fmt.Sprintf("ibl.read_power=%.3g", engine.ReadPower), fmt.Sprintf("ibl.read_scale=%.3g", engine.ReadScale), fmt.Sprintf("ibl.read_offset=%.3g", engine.ReadOffset),
		fmt.Sprint("ibl.dfg_read_flipped=", engine.FlippedRead), fmt.Sprint("ibl.gamma_mips=", engine.GammaMips),
		fmt.Sprint("sampler.max_lod=", g.Lookup.MaxLOD), fmt.Sprint("sampler.mip=", mip), fmt.Sprint("sampler.seamless=", g.Lookup.Seams == sampler.Seamless),

		fmt.Sprint("environment.flip_y=", g.Pose.Flipped), fmt.Sprint("environment.mirror=", mirror), fmt.Sprintf("environment.turn=%.4g", g.Pose.Turn),
		fmt.Sprint("environment.clamp=", g.Clamp),
		fmt.Sprint("color.decode=", g.Decode), fmt.Sprint("color.encode=", g.Encode), fmt.Sprintf("color.exposure=%.3g", g.Exposure), fmt.Sprint("color.tone=", g.Tone),
	}
}
