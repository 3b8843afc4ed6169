package scene

import (
	"image"
	"testing"

	"github.com/regress/regress/internal/config"
	"github.com/regress/regress/internal/testenv"
)

func smallSweep(t *testing.T, r *Renderer, settings ...string) *image.NRGBA {
	overrides := []Override{Assign("size=216x72"), Assign("ibl.cube_size=32")}
	for _, setting := range settings {
		overrides = append(overrides, Assign(setting))
	}
	return testenv.Must(testenv.Must(r.Prepare(t.Context(), testenv.Must(Load("", overrides...)))).Picture(t.Context()))
}

// Each fault must draw what a sound renderer draws of other inputs.
func TestMisreadInputsEqualOtherInputs(t *testing.T) {
	var r Renderer
	for fault, same := range map[string]string{
		"faults=roughness-inverted": "sweep.roughness=[1, 0]",
		"faults=metallic-missing":   "sweep.metallic=[0, 0]",
		"material.max_roughness=0":  "sweep.roughness=[0, 0]",
		"material.channels=gbr":     "sweep.base_color=#B080E0",
		"ibl.diffuse_gain=1e-9":     "ibl.diffuse=none",

		"color.response=[0.0078125, 0.015625, 0.03125, 0.0625, 0.125, 0.25, 0.5, 1, 2, 4, 8, 16]": "color.exposure=2",
	} {
		got, want := smallSweep(t, &r, fault, "samples=1"), smallSweep(t, &r, same, "samples=1")
		for i := range got.Pix {
			if max(got.Pix[i], want.Pix[i])-min(got.Pix[i], want.Pix[i]) > 1 {
				t.Errorf("%s differs from %s at byte %d: %d and %d", fault, same, i, got.Pix[i], want.Pix[i])
				break
			}
		}
	}
}

func TestAReadbackMovesPixelsAndNothingElse(t *testing.T) {
	var r Renderer
	plain := smallSweep(t, &r)
	got := smallSweep(t, &r, "faults=flipped-x", "faults=flipped-y", "faults=channels-swapped")
	for y := range 72 {
		for x := range 216 {
			want := plain.NRGBAAt(215-x, 71-y)
			want.R, want.B = want.B, want.R
			if got.NRGBAAt(x, y) != want {
				t.Fatalf("pixel (%d, %d) is %v, want %v", x, y, got.NRGBAAt(x, y), want)
			}
		}
	}
}

func TestACaseThatIsWrittenAsSettingsLoadsTheSame(t *testing.T) {
	plain := Default()
	for _, fault := range Faults() {
		want := testenv.Must(Load("", Inject(fault.Name),
			Assign("sweep.base_color=#102030"), Assign("sweep.metallic=[0.25, 1]")))
		var overrides []Override
		for _, setting := range config.Diff(&plain, &want) {
			overrides = append(overrides, Assign(setting))
		}
		got := testenv.Must(Load("", overrides...))
		if len(overrides) < 3 || got.Engine != want.Engine || got.Sweep != want.Sweep || got.Curves != want.Curves ||
			got.Material != want.Material || got.Samplers.Env != want.Samplers.Env ||
			got.Environment != want.Environment {
			t.Errorf("%s: %v does not give it back", fault.Name, config.Diff(&plain, &want))
		}
	}
}
