package scene

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/pbr"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/texture"
)

// TestEveryPresetAndProfileGivesTheSameBytes means something when .ci/run repeats it on other targets.
// It takes the floats as well as the codes, since rounding would hide nearly every slip.
func TestEveryPresetAndProfileGivesTheSameBytes(t *testing.T) {
	var digests []string
	add := func(name string, c Case) {
		c.Size = Size{63, 21}
		frame := testenv.Must(shared.Prepare(t.Context(), c))
		light := testenv.Must(texture.New(texture.Format{Layout: texture.RGBA32F}, []*texture.Image{testenv.Must(frame.Light(t.Context()))}))
		sum := sha256.Sum256(append(light.Levels[0], testenv.Must(frame.Picture(t.Context())).Pix...))
		digests = append(digests, fmt.Sprintf("%s %x", name, sum[:8]))
	}
	small := func(engine pbr.Engine) Case {
		c := Default()
		c.Engine, c.Sweep.Segments = engine.Resized(32), 12
		c.Engine.DFG.Size = 8
		return c
	}
	for _, engine := range pbr.Engines() {
		add("engine "+engine.Name, small(engine))
	}
	for _, profile := range sampler.Profiles() {
		sweep, floor := small(pbr.Engines()[0]), testenv.Must(Load("", Set("scene", "floor"), Assign("sampler.material.max_anisotropy=8")))
		sweep.Profile, floor.Profile = profile, profile
		add("sweep "+profile.Name, sweep)
		add("floor "+profile.Name, floor)
	}
	for _, tone := range pbr.Tones() {
		c := small(pbr.Engines()[0])
		c.Curves.Tone = tone
		add(fmt.Sprint("tone ", tone), c)
	}
	testenv.Listing(t, "testdata/digests.txt", digests)
}
