package capture

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress/cmd/regress/internal/frame/diff"
	"github.com/regress/regress/internal/testenv"
)

// run returns what a command printed, with Mesa's software driver. It need not succeed if it is meant to crash.
func run(t *testing.T, command ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Dir = t.TempDir()
	cmd.Env = append(os.Environ(), "LIBGL_ALWAYS_SOFTWARE=1", "MESA_SHADER_CACHE_DISABLE=true", "HOME="+cmd.Dir)
	output, err := cmd.CombinedOutput()
	if err != nil && !slices.Contains(command, "crash") {
		t.Fatalf("%v: %v\n%s", command, err, output)
	}
	return string(output)
}

func wantMaxLODZero(t *testing.T, got *linted) {
	t.Helper()
	if f := got.findings; len(f) != 1 || f[0].Name != "max-lod-zero" || f[0].Warning || f[0].Texture != "radiance" {
		t.Errorf("the findings are %v", f)
	}
}

// The program says which level it read, so the driver is the oracle for which of the twins has the bug.
func testTwins(t *testing.T, record func(maxLOD string) (path, output string)) {
	bad, badOutput := record("0")
	good, goodOutput := record("1000")
	if !strings.Contains(badOutput, "level 0") || !strings.Contains(goodOutput, "level 2") {
		t.Fatalf("the program printed\n%s\nand\n%s", badOutput, goodOutput)
	}
	faulty, healthy := lint(t, bad), lint(t, good)
	wantMaxLODZero(t, faulty)
	if len(healthy.findings) > 0 || healthy.CutOff || faulty.CutOff {
		t.Errorf("the twin gives %v; cut off: %v, %v", healthy.findings, healthy.CutOff, faulty.CutOff)
	}
	if len(diff.Compare(&healthy.inventory, &faulty.inventory)) == 0 {
		t.Error("the twins do not differ")
	}
}

func TestARealProgramUnderTheRealTools(t *testing.T) {
	testenv.Slow(t)
	testenv.Tools(t, "cc", "apitrace", "renderdoccmd")
	program := filepath.Join(t.TempDir(), "rough")
	run(t, "cc", "-o", program, testenv.Must(filepath.Abs("testdata/rough.c")), "-pthread", "-lEGL", "-lGL", "-ldl")
	trace := func(t *testing.T, arguments ...string) (path, output string) {
		path = filepath.Join(t.TempDir(), "frame")
		return path, run(t, append([]string{"apitrace", "trace", "-a", "egl", "-o", path, program}, arguments...)...)
	}
	for _, style := range []string{"classic", "es", "direct", "multibind", "view", "pipeline", "thread"} {
		t.Run("apitrace/"+style, func(t *testing.T) {
			testTwins(t, func(maxLOD string) (string, string) { return trace(t, style, maxLOD) })
		})
	}
	for _, style := range []string{"classic", "multibind"} {
		t.Run("renderdoc/"+style, func(t *testing.T) {
			testTwins(t, func(maxLOD string) (string, string) {
				name := filepath.Join(t.TempDir(), "frame")
				output := run(t, "renderdoccmd", "capture", "-w", "-c", name, program, style, maxLOD)
				return name + "_capture.rdc", output
			})
		})
	}
	t.Run("apitrace/crash", func(t *testing.T) {
		path, _ := trace(t, "classic", "0", "crash")
		got := lint(t, path)
		wantMaxLODZero(t, got)
		if !got.CutOff {
			t.Error("it passes for a whole trace")
		}
	})
	t.Run("apitrace/repacked", func(t *testing.T) {
		path, _ := trace(t, "classic", "0")
		for _, packing := range []string{"--zlib", "--brotli=2"} {
			run(t, "apitrace", "repack", packing, path, path+packing)
			wantMaxLODZero(t, lint(t, path+packing))
		}
	})
}
