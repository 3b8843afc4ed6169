package change_test

import (
	"image"
	"math/rand/v2"
	"testing"

	"github.com/regress/regress/golden"
	"github.com/regress/regress/internal/change"
	"github.com/regress/regress/internal/change/slip"
	"github.com/regress/regress/internal/testenv"
)

// BenchmarkExplain times what a cause adds to a failing verdict on a 1080p pair.
func BenchmarkExplain(b *testing.B) {
	want := landscape(1920, 1080)
	slips := append(slip.All(rand.New(rand.NewPCG(1, 1))),
		slip.Slip{Name: "local-change", Apply: func(in *image.NRGBA) *image.NRGBA {
			return withBox(in, image.Rect(90, 70, 300, 200))
		}})
	for _, one := range slips {
		b.Run(one.Name, func(b *testing.B) {
			got := one.Apply(noisy(want))
			verdict := testenv.Must(golden.Judge(want, got, golden.Rules{}))
			failure := change.Failure{Regions: verdict.FailingAreas(), Scores: verdict.Areas()}
			for b.Loop() {
				failure.Explain(want, got)
			}
		})
	}
}
