package fit

import (
	"runtime"
	"slices"
	"testing"

	"github.com/regress/regress/diagnose/internal/observe"
	"github.com/regress/regress/internal/cause"
	"github.com/regress/regress/internal/config"
	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/scene"
)

var renderer scene.Renderer

func caseWith(settings ...string) scene.Case {
	var overrides []scene.Override
	for _, setting := range settings {
		overrides = append(overrides, scene.Assign(setting))
	}
	return testenv.Must(scene.Load("", overrides...))
}

func shotOf(t *testing.T, c scene.Case) *observe.Shot {
	return observe.Find(testenv.Must(testenv.Must(renderer.Prepare(t.Context(), c)).Picture(t.Context())), c.Sweep)
}

func environment(t *testing.T, settings ...string) *Environment {
	return testenv.Must(NewEnvironment(t.Context(), caseWith(settings...)))
}

func TestEveryRowIsSound(t *testing.T) {
	table := builtInTable() // which compiles each listed value
	solvers := []cause.Solver{
		"", "flip", "mirror", "turn", "swapped-faces", "flipped-faces", "holes", "meter", "curves",
	}
	for _, r := range table.faults {
		if !slices.Contains(solvers, r.Solver) {
			t.Errorf("%s names the solver %q", r.Name, r.Solver)
		}
		for _, f := range r.forms {
			if len(f.listed) == 0 && r.Solver == "" {
				t.Errorf("%s has a form with nothing to try: %v", r.Name, f.Set)
			}
		}
		for _, name := range r.DependsOn {
			isNamed := func(c *row) bool { return c.Name == name }
			if !isNamed(table.engine) && !slices.ContainsFunc(table.conventions, isNamed) {
				t.Errorf("%s depends on %q, which is no convention", r.Name, name)
			}
		}
		for _, name := range slices.Concat(r.Hides, r.TriedWith) {
			if cause.Named(name).Meaning == "" {
				t.Errorf("%s refers to %q, which is no cause", r.Name, name)
			}
		}
	}
}

func TestOnlyAGrossFaultHidesAnother(t *testing.T) {
	s := &search{strictness: alone, table: builtInTable()}
	normals, gain := s.named("normals-unnormalized").forms[0], s.named("exposure").forms[0]
	for length, want := range map[float32]string{0.99: "exposure", 0.45: "normals-unnormalized"} {
		var a candidate
		a.faults, _ = s.penalize(hypothesis{}.with(normals.at(length), gain.at(2)))
		if a.faultNames() != want {
			t.Errorf("with normals of %g and twice the light: got %q, want %q", length, a.faultNames(), want)
		}
	}
}

// The rasterizer and the full bake are the oracle for the model's points and small levels.
func TestTheModelShadesAsTheRendererDraws(t *testing.T) {
	testenv.Slow(t)
	env := environment(t)
	cases := [][]string{
		{"color.tone=agx"}, {"ibl.baked.flip_faces=all:90"}, {"material.channels=gbr", "readback.channels=brg"},
	}
	for _, engine := range builtInTable().engine.forms[0].listed {
		cases = append(cases, []string{"engine=" + engine.key})
	}
	for _, fault := range scene.Faults() {
		if fault.Name != "non-finite" { // holes are masked, and not drawn
			cases = append(cases, []string{"faults=" + fault.Name})
		}
	}
	for _, settings := range cases {
		c, memory := caseWith(settings...), new(scratch)
		m := newModel(shotOf(t, c), env, allPoints)
		m.illuminate(memory, &c, false)
		d := m.differ(&c, false)
		var misfits []float32
		for k := range m.spheres() {
			d.offset(memory.codes, memory, k)
			misfits = append(misfits, d.weights[k].meanSize(memory.codes))
		}
		if typical := median(misfits, func(x float32) float32 { return x }); typical > 2.5 {
			t.Errorf("%v: the typical sphere is %.1f codes off", settings, typical)
		}
	}
}

func TestTheRealSamplerChoosesTheLevels(t *testing.T) {
	testenv.Slow(t)
	c := caseWith("quirks=mali-t600-lod-unclamped", "sampler.max_lod=0")
	for name, want := range map[string]bool{"gl": true, "a device that ignores the clamp": false} {
		env := environment(t)
		if !want {
			env.intended.Profile = c.Profile
		}
		m, memory := newModel(shotOf(t, c), env, fewPoints), new(scratch)
		m.illuminate(memory, &c, false)
		if isMirror := memory.read[4] == 0; isMirror != want {
			t.Errorf("on %s, roughness 0.5 reads light of roughness %g", name, memory.read[4])
		}
	}
}

// This is the row of docs/extending.md.
const newRow = `
[[row]]
name = "min-lod-high"
meaning = "no level below this one is read"
symptom = "the smooth columns all look alike, and none is a mirror"
penalty = 0.15
fix.api = "set the sampler's lower LOD clamp to 0"

[[row.form]]
set = ["sampler.env.min_lod={}"]
default = "2"
try = ["1", "2", "3"]
detail = "no level below {} is read"
`

func TestANewRowIsAllThatANewCauseNeeds(t *testing.T) {
	testenv.Slow(t)
	table := newTable(append(cause.Rows(), cause.MustParse([]byte(newRow))...))
	found := testenv.Must(environment(t).explain(t.Context(), table, shotOf(t, caseWith("sampler.min_lod=2")), nil))
	if len(found.Findings) != 1 || found.Findings[0].Name != "min-lod-high" ||
		found.Findings[0].Detail != "no level below 2 is read" {
		t.Errorf("got %+v", found.Findings)
	}
}

func TestTheSearchFindsValuesThatNoRowLists(t *testing.T) {
	testenv.Slow(t)
	env := environment(t)
	shot := shotOf(t, caseWith("ibl.diffuse_gain=0.41", "environment.turn=-52"))
	found := testenv.Must(env.Explain(t.Context(), shot))
	if c := found.Case; abs(c.Engine.DiffuseGain-0.41) > 0.03 || abs(c.Environment.Turn+52) > 1.5 {
		t.Errorf("got the gain %g and the turn %g", c.Engine.DiffuseGain, c.Environment.Turn)
	}
	truth := caseWith("ibl.baked.flip_faces=+y:180,-y:180")
	found = testenv.Must(env.Explain(t.Context(), shotOf(t, truth)))
	if got := found.Case.Engine.Baked; got != truth.Engine.Baked {
		t.Errorf("got %+v", got)
	}
}

func TestTheAnswerIsTheSameOnAnyNumberOfThreads(t *testing.T) {
	shot := shotOf(t, caseWith("engine=ue4", "faults=max-lod-low", "faults=exposure=0.7"))
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := testenv.Must(environment(t).Explain(t.Context(), shot))
	runtime.GOMAXPROCS(5)
	five := testenv.Must(environment(t).Explain(t.Context(), shot))
	if differences := config.Diff(&one.Case, &five.Case); differences != nil || one.Misfit != five.Misfit {
		t.Errorf("the misfits are %g and %g, and the cases differ in %v", one.Misfit, five.Misfit, differences)
	}
}
