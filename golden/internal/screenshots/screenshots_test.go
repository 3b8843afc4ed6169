// Package screenshots tests the levels of package golden on real pictures, which are slow to read.
package screenshots

import (
	"image"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/regress/regress/golden"
	"github.com/regress/regress/internal/testenv"
)

func judged(want, got image.Image, level golden.Level) golden.Verdict {
	return testenv.Must(golden.Judge(want, got, golden.Rules{Limits: level.Limits()}))
}

func TestEveryFieldBugFailsAgainstItsFix(t *testing.T) {
	pictures := testenv.Must(filepath.Glob(testenv.Own("bugs/*.broken.golden.png")))
	for _, broken := range pictures {
		fixed := strings.Replace(broken, ".broken.", ".fixed.", 1)
		if v := judged(testenv.Must(golden.Load(fixed)), testenv.Must(golden.Load(broken)), golden.Default); v.Pass {
			t.Errorf("%s has margin %.2f", broken, v.Margin)
		}
	}
	if len(pictures) < 17 {
		t.Errorf("only %d were judged", len(pictures))
	}
}

// The crops are the four smoothest metal spheres of Filament's sweep, whose edges are the noisiest of four engines'.
func TestTheDefaultLevelSortsRealScreenshots(t *testing.T) {
	harmless := regexp.MustCompile(`^healthy\..*(no-msaa|dither|mesh|fxaa)`)
	sorts := func(t *testing.T, pattern string, atLeast int) {
		count := 0
		for _, path := range testenv.Must(filepath.Glob(pattern)) {
			dir, name := filepath.Split(path)
			faulty := !strings.HasPrefix(name, "healthy")
			if !faulty && !harmless.MatchString(name) {
				continue
			}
			v := judged(testenv.Must(golden.Load(dir+"healthy.png")), testenv.Must(golden.Load(path)), golden.Default)
			coarse := max(v.Color/v.Limits.MaxColor, (1-v.LowestSSIM)/(1-v.Limits.MinSSIM))
			count++
			if faulty && coarse < 3 || !faulty && (coarse > 0.6 || v.Margin > 0.8) {
				t.Errorf("%s has margin %.2f, and %.2f by colour and SSIM", path, v.Margin, coarse)
			}
		}
		if count < atLeast {
			t.Errorf("only %d were judged", count)
		}
	}
	t.Run("own", func(t *testing.T) { sorts(t, testenv.Own("crops/*.png"), 4) })
	t.Run("full", func(t *testing.T) { sorts(t, testenv.Data(t, "engines/*/*/*.png"), 40) })
}

func TestCrossRendererPassesOtherEnginesAndFailsGrossFaults(t *testing.T) {
	shot := func(engine, name string) image.Image {
		return testenv.Must(golden.Load(testenv.Data(t, "engines/"+engine+"/courtyard/"+name+".png")))
	}
	engines := []string{"three", "babylon", "filament", "playcanvas"}
	for i, engine := range engines {
		want := shot(engine, "healthy")
		for _, other := range engines[:i] {
			if v := judged(want, shot(other, "healthy"), golden.CrossRenderer); !v.Pass {
				t.Errorf("%s against %s has margin %.2f", other, engine, v.Margin)
			}
		}
		for _, fault := range []string{
			"diffuse-missing", "env-flipped-y", "env-rotated", "exposure", "max-lod-zero",
			"srgb-decode-missing", "srgb-encode-twice",
		} {
			if v := judged(want, shot("three", fault), golden.CrossRenderer); v.Pass {
				t.Errorf("%s against %s has margin %.2f", fault, engine, v.Margin)
			}
		}
	}
}
