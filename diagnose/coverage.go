package diagnose

import (
	"cmp"
	"fmt"

	"github.com/regress/regress/sampler"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// Coverage is the share of a texture's texels that pass an alpha test.
type Coverage struct {
	Cutoff float32   `json:"cutoff"`
	Levels []float32 `json:"levels"`
	// Generated says that the texture has no mips, so that these are the ones that a driver would make.
	Generated bool `json:"generated"`
}

const defaultCutoff = 0.5 // glTF's

// measureCoverage returns nil for a texture that no alpha test would cut, unless a cutoff is given.
func measureCoverage(t *texture.Texture, cutoff float32, leastAlpha float32) *Coverage {
	hasAlpha := t.Format.Channels() == 4 && t.Format.Packing == texture.Unpacked && !t.Format.Integer()
	c := &Coverage{Cutoff: cmp.Or(cutoff, defaultCutoff)}
	if !hasAlpha || cutoff == 0 && (leastAlpha >= c.Cutoff || !t.Format.Precision().Unorm()) {
		return nil
	}
	if len(t.Levels) == 1 && t.FullChain() > 1 && !t.Format.Compressed() {
		// Alpha is never converted, so the quicker way of averaging will do.
		if full, err := t.WithMips(texture.MipOptions{Encoded: true}); err == nil {
			t, c.Generated = full, true
		}
	}
	for level := range t.Levels {
		passed, all := 0, 0
		for i := range t.Surfaces(level) {
			for _, row := range t.Surface(level, i).Rows(texture.AsStored) {
				for _, texel := range row {
					if texel.W >= c.Cutoff {
						passed++
					}
				}
				all += len(row)
			}
		}
		c.Levels = append(c.Levels, float32(float64(passed)/float64(all)))
	}
	return c
}

// looksCutOut reports whether alpha is mostly clear or solid, as that of leaves is and that of smoke or data is not.
func looksCutOut(sample []vec.Vec4) bool {
	clear, solid := 0, 0
	for _, texel := range sample {
		if texel.W < 0.1 {
			clear++
		} else if texel.W > 0.9 {
			solid++
		}
	}
	between := len(sample) - clear - solid
	return clear > between && solid > between/8
}

// findings warns of the first level that keeps less than half of the coverage.
func (c *Coverage) findings(t *texture.Texture) []sampler.Finding {
	// Any shape is lost in a level that has too few texels for it.
	const leastCovered = 12
	leastSide := min(max(min(t.Width, t.Height)/8, 4), 16)
	for level, covered := range c.Levels {
		width, height, _ := t.Size(level)
		if min(width, height) < leastSide || float32(width*height)*c.Levels[0] < leastCovered {
			break
		}
		if covered >= c.Levels[0]/2 {
			continue
		}
		return []sampler.Finding{{
			Name: "alpha-coverage",
			Message: fmt.Sprintf("under an alpha test at %g, coverage collapses from %.1f%% to %.1f%% by level %d "+
				"(%d x %d), so the shape thins out with distance",
				c.Cutoff, 100*c.Levels[0], 100*covered, level, width, height),
			Fix: "store mips whose alpha is scaled to keep the coverage, or use alpha to coverage or blending",
		}}
	}
	return nil
}
