package scene

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/regress/regress/golden"
	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/pbr"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// TestEveryPresetAndProfileGivesTheSameBytes means something when .ci/run repeats it on other targets.
// It takes the floats as well as the codes, since rounding would hide nearly every slip.
func TestEveryPresetAndProfileGivesTheSameBytes(t *testing.T) {
	var digests []string
	add := func(name string, c Case) {
		c.Size = Size{63, 21}
		frame := testenv.Must(shared.Prepare(t.Context(), c))
		images := []*texture.Image{testenv.Must(frame.Light(t.Context()))}
		light := testenv.Must(texture.New(texture.Format{Layout: texture.RGBA32F}, images))
		sum := sha256.Sum256(append(light.Levels[0], testenv.Must(frame.Picture(t.Context())).Pix...))
		digests = append(digests, fmt.Sprintf("%s %x", name, sum[:8]))
	}
	sky := paintedSky(t, func(x, y int) vec.Vec4 { // small, since an emulator is slow
		return vec.V4(float32(x%7)/7, float32(y%5)/3, 100/float32(1+(x-20)*(x-20)*y), 1)
	})
	small := func(engine pbr.Engine) Case {
		c := Default()
		c.Env, c.Engine, c.Sweep.Segments = sky, engine.Resized(16), 12
		c.Engine.DFG.Size = 8
		return c
	}
	for _, engine := range pbr.Engines() {
		add("engine "+engine.Name, small(engine))
	}
	for name, settings := range asFirstReleased {
		overrides := []Override{Set("engine", name)}
		for _, setting := range settings {
			overrides = append(overrides, Assign(setting))
		}
		add("released "+name, small(testenv.Must(Load("", overrides...)).Engine))
	}
	for _, profile := range sampler.Profiles() {
		sweep := small(pbr.Engines()[0])
		floor := testenv.Must(Load("", Set("scene", "floor"), Assign("sampler.material.max_anisotropy=8")))
		sweep.Profile, floor.Profile = profile, profile
		add("sweep "+profile.Name, sweep)
		add("floor "+profile.Name, floor)
	}
	for _, tone := range pbr.Tones() {
		c := small(pbr.Engines()[0])
		c.Curves.Tone = tone
		add(fmt.Sprint("tone ", tone), c)
	}
	for _, kind := range []Kind{Floor, MipColors, LetteredCube, SRGBRamp, PanoramaWrap} {
		add(fmt.Sprint("pattern ", kind), testenv.Must(Load("", Set("scene", kind.String()))))
	}
	model := small(pbr.Engines()[0])
	model.Env, model.Model, model.Sky = Terrace, testenv.Own("models/swatches.gltf"), true
	add("model", model)
	model.Engine = small(testenv.Must(pbr.EngineNamed("filament"))).Engine
	model.Model = testenv.Own("models/stage.gltf")
	model.Light.Intensity = 1
	add("lit and skinned model", model)

	shots := testenv.Own("shots/three/terrace")
	good := testenv.Must(golden.Load(shots + "/healthy.png"))
	shot := testenv.Must(golden.Load(shots + "/mip-nearest.png"))
	verdict := testenv.Must(golden.Judge(good, shot, golden.Rules{}))
	digests = append(digests,
		fmt.Sprint("verdict {", verdict.SSIM, verdict.Color, verdict.Mean, verdict.Pixels, "} ", verdict.Margin),
		fmt.Sprint("shape, ink and detail ", verdict.Shape, verdict.Ink, verdict.Detail))
	testenv.Listing(t, "testdata/digests.txt", digests)
}
