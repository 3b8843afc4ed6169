package diagnose

import (
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/scene"
)

// BenchmarkDiagnose starts cold each time, as the command does.
func BenchmarkDiagnose(b *testing.B) {
	for name, faults := range map[string][]string{
		"healthy": nil, "two-faults": {"env-clamped-ldr", "tone-mapped=agx"}, "margins": {"max-lod-zero"},
	} {
		overrides := []scene.Override{scene.Set("engine", "three-r188")}
		for _, fault := range faults {
			overrides = append(overrides, scene.Inject(fault))
		}
		shot := testenv.Must(scene.Render(b.Context(), testenv.Must(scene.Load("", overrides...))))
		if name == "margins" {
			shot = framed(shot, 1920, 1080, 400, 300)
		}
		b.Run(name+"-beside-golden", func(b *testing.B) {
			for b.Loop() {
				examiner := testenv.Must(NewExaminer(scene.Default()))
				testenv.Must(examiner.DiagnoseChange(b.Context(), realShot("three/terrace/healthy"), shot))
			}
		})
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				testenv.Must(testenv.Must(NewExaminer(scene.Default())).Diagnose(b.Context(), shot))
			}
		})
	}
}
