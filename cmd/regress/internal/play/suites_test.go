package play_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/regress/regress/cmd/regress/internal/amber"
	"github.com/regress/regress/cmd/regress/internal/play"
	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/shader"
	"github.com/regress/regress/texture"
)

var vulkan = testenv.Must(sampler.ProfileNamed("vulkan"))

// The expected values of these scripts were confirmed in Amber on lavapipe, but for those of built-ins.amber and one
// line of packing.amber, which were worked out from the specification.
func TestOwnScripts(t *testing.T) {
	needTools(t)
	for _, path := range testenv.Must(filepath.Glob("testdata/*.amber")) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			options := play.Options{Profile: vulkan}
			if replacement, err := texture.Load(strings.TrimSuffix(path, "amber") + "ktx2"); err == nil {
				reading := sampler.ReadOptions{Profile: vulkan.Name}
				state := testenv.Must(sampler.ReadDescription("testdata/biased.toml", reading)).State
				options.Textures = map[string]*texture.Texture{"image": replacement}
				options.Samplers = map[string]sampler.State{"state": state}
			}
			if result := runWithWrongTwins(t, path, options); result.Findings != nil || result.Warnings != nil {
				t.Errorf("findings %v, and warnings %q", result.Findings, result.Warnings)
			}
		})
	}
}

type suiteScript struct {
	File    string
	Shaders map[string]struct{ SPIRV string }
}

// TestSuites runs the scripts of Amber, the Vulkan CTS and piglit, from the SPIR-V that comes with them.
// One in sixteen goes through the real tools instead.
func TestSuites(t *testing.T) {
	testenv.Slow(t)
	needTools(t)
	dir := testenv.Data(t, "shaders")
	scripts := testenv.JSON[struct{ Tests []suiteScript }](filepath.Join(dir, "manifest.json")).Tests
	if len(scripts) == 0 {
		t.Fatal("the manifest has no scripts")
	}
	for i, s := range scripts {
		t.Run(s.File, func(t *testing.T) {
			t.Parallel()
			options := play.Options{Profile: vulkan}
			if i%16 != 0 {
				options.Compile = func(_ context.Context, source shader.Source) (*shader.Module, error) {
					return shader.Parse(testenv.Must(os.ReadFile(filepath.Join(dir, s.Shaders[source.Name].SPIRV))))
				}
			}
			var names []string
			for _, f := range runWithWrongTwins(t, filepath.Join(dir, s.File), options).Findings {
				names = append(names, f.Name)
				t.Log(f.Message())
			}
			slices.Sort(names)
			got := strings.Join(slices.Compact(names), " ")
			if want := trueFindings(s.File); got != want {
				t.Errorf("findings %q, want %q", got, want)
			}
		})
	}
}

// trueFindings returns those of a script that does what GPUs may disagree on. Each was read to confirm it.
func trueFindings(file string) string {
	switch {
	case strings.Contains(file, "float32-comparison"): // its input has infinities and NaNs, which it passes on
		return "non-finite"
	case strings.Contains(file, "uint_umulextended"): // fifteen invocations each take a component of a uvec4
		return "out-of-bounds"
	}
	return ""
}

// runWithWrongTwins runs a script with a wrong copy after each of its expectations. Just those copies must fail.
func runWithWrongTwins(t *testing.T, path string, options play.Options) play.Result {
	text, wrong := withWrongTwins(string(testenv.Must(os.ReadFile(path))))
	script, err := amber.Parse(text, func(name string) ([]byte, error) {
		return os.ReadFile(filepath.Join(filepath.Dir(path), name))
	})
	if err != nil {
		t.Fatal(err)
	}
	result, err := play.Run(t.Context(), script, options)
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range result.Failures {
		if !wrong[f.Line] {
			t.Errorf("%s\n%s", strings.Split(text, "\n")[f.Line-1], f.Message)
		}
		delete(wrong, f.Line)
	}
	for line := range wrong {
		t.Errorf("this passes: %s", strings.Split(text, "\n")[line-1])
	}
	if result.Expectations == 0 {
		t.Error("nothing was expected")
	}
	return result
}

var (
	colourLine = regexp.MustCompile(`^(\s*EXPECT .* EQ_RGBA?\s+)(\d+)(.*)`)
	valueLine  = regexp.MustCompile(`^(\s*EXPECT .*\sEQ\s+)(-?\d\S*)(.*)`)
	orderLine  = regexp.MustCompile(`^(\s*EXPECT .*\s)(NE|LT|LE|GT|GE)(\s.*)`)
	// On a scale of 0 to 1, such a tolerance takes any colour.
	blind = regexp.MustCompile(`(EQ_RGBA?.*TOLERANCE)\s+([1-9])(\s[^%]*|$)`)

	opposites = map[string]string{"NE": "EQ", "LT": "GE", "LE": "GT", "GT": "LE", "GE": "LT"}
)

// withWrongTwins returns a script and the numbers of the lines that were added to it.
func withWrongTwins(text string) (string, map[int]bool) {
	var lines []string
	wrong := map[int]bool{}
	for line := range strings.SplitSeq(strings.ReplaceAll(text, "\\\n", " "), "\n") {
		lines = append(lines, line)
		if twin := wrongTwin(line); twin != "" {
			lines = append(lines, twin)
			wrong[len(lines)] = true
		}
	}
	return strings.Join(lines, "\n"), wrong
}

func wrongTwin(line string) string {
	if m := colourLine.FindStringSubmatch(line); m != nil && !blind.MatchString(line) {
		return fmt.Sprint(m[1], (testenv.Must(strconv.Atoi(m[2]))+128)%256, m[3])
	}
	if m := valueLine.FindStringSubmatch(line); m != nil {
		if whole, err := strconv.ParseInt(m[2], 0, 64); err == nil {
			return fmt.Sprint(m[1], whole+max(whole, -whole)/2+11, m[3])
		}
		return fmt.Sprint(m[1], 2*testenv.Must(strconv.ParseFloat(m[2], 64))+11.5, m[3])
	}
	if m := orderLine.FindStringSubmatch(line); m != nil {
		return m[1] + opposites[m[2]] + m[3]
	}
	return ""
}
