package suite_test

import (
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/report"
	"github.com/regress/regress/scene"
	"github.com/regress/regress/suite"
)

// An exact golden catches anything, so this asks each reference alone.
func TestReferencesCatchFaults(t *testing.T) {
	renderer := new(scene.Renderer)
	for _, reference := range []string{"blender", "ue4"} {
		for _, fault := range []string{"max-lod-zero", "roughness-mip-too-sharp", "srgb-decode-missing"} {
			overrides := []scene.Override{scene.Inject(fault)}
			options := suite.Options{Against: reference, Overrides: overrides, Renderer: renderer}
			result := testenv.Must(suite.Check(t.Context(), "../testdata", options))
			if result.Pass {
				t.Errorf("%s misses %s", reference, fault)
			}
			if fault != "max-lod-zero" {
				continue
			}
			for i, cell := range result.Cases[0].Judgements[0].Regions {
				if mirror, rough := i%9 == 0, i%9 >= 3; mirror && !cell.Pass || rough && cell.Pass {
					t.Errorf("%s under %s, cell %d:\n%s", reference, fault, i, report.Suite(result))
				}
			}
		}
	}
}
