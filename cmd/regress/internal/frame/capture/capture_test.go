package capture

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/regress/regress/cmd/regress/internal/frame"
	"github.com/regress/regress/cmd/regress/internal/frame/diff"
	"github.com/regress/regress/cmd/regress/internal/frame/rules"
	"github.com/regress/regress/internal/progress"
	"github.com/regress/regress/internal/testenv"
)

type linted struct {
	Summary
	frame.Recorder
	findings  []rules.Finding
	inventory diff.Inventory
}

// watch lints the draws that a reader gives.
func watch(reader func(*frame.Recorder) (Summary, error)) (result *linted, err error) {
	var linter rules.Linter
	result = new(linted)
	result.Watchers = []func(*frame.Draw){linter.Watch, result.inventory.Watch}
	result.Summary, err = reader(&result.Recorder)
	result.findings = linter.Findings()
	return result, err
}

func lint(t testing.TB, path string) *linted {
	t.Helper()
	result, err := watch(func(r *frame.Recorder) (Summary, error) { return Read(t.Context(), path, r) })
	if err != nil || result.Draws == 0 {
		t.Fatalf("%s has %d draws: %v", path, result.Draws, err)
	}
	return result
}

func lintText(t *testing.T, text string) (*linted, error) {
	return watch(func(r *frame.Recorder) (Summary, error) { return read(t.Context(), strings.NewReader(text), "f", r) })
}

// names has a question mark after each warning.
func (l *linted) names() (names []string) {
	for _, f := range l.findings {
		if f.Warning {
			f.Name += "?"
		}
		names = append(names, f.Name)
	}
	return names
}

// contents returns a file, after any gzip.
func contents(path string) []byte {
	file := testenv.Must(os.ReadFile(path))
	if filepath.Ext(path) != ".gz" {
		return file
	}
	return testenv.Must(io.ReadAll(testenv.Must(gzip.NewReader(bytes.NewReader(file)))))
}

func own(name string) string { return string(contents(filepath.Join("testdata", name))) }

// Each program binds a cube in each of its API's ways, and names the cube for the way.
func TestEachWayToBind(t *testing.T) {
	gl := map[string]string{
		"direct": "max-lod-zero", "late": "max-lod-zero", "multi-bind": "max-lod-zero", "element": "max-lod-zero",
		"view": "max-level-low", "member": "max-level-low", "pipeline": "mips-unused",
	}
	vulkan := func(more ...string) map[string]string {
		bugs := map[string]string{}
		for _, way := range append(more, "early", "template", "copy", "immutable", "secondary", "push") {
			bugs[way] = "max-lod-zero"
		}
		return bugs
	}
	for name, want := range map[string]map[string]string{
		"gl-bug.trace": gl, "gl-bug.zip.xml.gz": gl, "vulkan-bug.jsonl.gz": vulkan("push-template"),
		"vulkan-bug.zip.xml.gz": vulkan(), // RenderDoc 1.24 leaves out a sampler that is pushed through a template
	} {
		bad := lint(t, filepath.Join("testdata", name))
		good := lint(t, filepath.Join("testdata", strings.Replace(name, "bug", "healthy", 1)))
		got := map[string]string{}
		for i, f := range bad.findings {
			for _, texture := range f.Textures {
				got[texture] += bad.names()[i]
			}
		}
		if !maps.Equal(got, want) || len(good.findings) > 0 {
			t.Errorf("%s gives %v, and its twin %v", name, got, good.names())
		}
		if changes := diff.Compare(&good.inventory, &bad.inventory); len(changes) != len(want) {
			t.Errorf("%s differs from its twin by %v", name, changes)
		}
	}
}

func TestEditsOfSmallCaptures(t *testing.T) {
	const unclamped, second = `"MaxLOD">3.4028234663852886e+38`, `<ResourceId>0</ResourceId><ResourceId>6`
	const samplerObject = `"sampler": {}, "samplerMinFilter": "LINEAR", "samplerMaxLod": 1000, "maxLod": 1000`
	for _, c := range []struct {
		why, file string
		edits     []string
		want      string
	}{
		{"as it is", "d3d11.xml", nil, "max-lod-zero"},
		{"mended", "d3d11.xml", []string{`"MaxLOD">0`, unclamped}, ""},
		{"a view of one level", "d3d11.xml", []string{`"MaxLOD">0`, unclamped, "4294967295", "1"}, "max-level-low"},
		{"a cube of one level", "d3d11.xml", []string{`"MipLevels">0`, `"MipLevels">1`}, ""},
		{"either sampler may read it", "d3d11.xml", []string{second, "<ResourceId>5</ResourceId><ResourceId>6"},
			"max-lod-zero?"},
		{"no shader runs", "d3d11.xml", []string{`"Object">7`, `"Object">0`}, ""},
		{"cleared", "d3d11.xml", []string{"PSSetSamplers", "ClearState"}, ""},
		{"as it is", "webgl.json", nil, "max-lod-zero"},
		{"mended", "webgl.json", []string{`"maxLod": 0`, `"maxLod": 1000`}, ""},
		{"a sampler object overrides", "webgl.json", []string{`"maxLod": 0`, samplerObject}, "mips-unused"},
		{"level 0 is asked for", "webgl.json", []string{"c.x", "0.0"}, ""},
		{"the levels are unknown", "webgl.json",
			[]string{`Levels": 6`, `Levels": 0`, "LINEAR_MIPMAP_LINEAR", "LINEAR"}, "mips-unused?"},
	} {
		got, err := lintText(t, strings.NewReplacer(c.edits...).Replace(own(c.file)))
		if err != nil || got.Draws == 0 || strings.Join(got.names(), " ") != c.want {
			t.Errorf("%s, %s: %v in %d draws, want %q: %v", c.file, c.why, got.names(), got.Draws, c.want, err)
		}
	}
}

func TestBytecodeSaysWhichSamplerReads(t *testing.T) {
	text := strings.Replace(own("d3d11.xml"), "<ResourceId>0<", "<ResourceId>5<", 1)
	path := testenv.File(t, "frame.zip.xml", text)
	for register, want := range []string{"", "max-lod-zero"} {
		code := []uint32{
			0x43425844, 0, 0, 0, 0, 1, 96, 1, 36, 0x52444853, 52, 0x40, 13, // DXBC, with one SHDR
			// sample_l r0, v1.xyz, t3, the sampler, v1.x
			0x0b000048, 0x001000f2, 0, 0x00101246, 1, 0x00107e46, 3, 0x00106000, uint32(register), 0x0010100a, 1,
		}
		var file bytes.Buffer
		archive := zip.NewWriter(&file)
		testenv.Must(0, binary.Write(testenv.Must(archive.Create("000000")), binary.LittleEndian, code))
		testenv.Must(0, archive.Close())
		testenv.Must(0, os.WriteFile(strings.TrimSuffix(path, ".xml"), file.Bytes(), 0o666))
		if got := lint(t, path); strings.Join(got.names(), " ") != want || len(got.Skipped) > 0 {
			t.Errorf("through s%d: %v, and %v", register, got.names(), got.Skipped)
		}
	}
}

// PowerShell writes UTF-16 when it redirects.
func TestAByteOrderMark(t *testing.T) {
	wide := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	for _, text := range []string{"\ufeff" + own("d3d11.xml"), testenv.Must(wide.String(own("webgl.json")))} {
		if got, err := lintText(t, text); err != nil || !slices.Equal(got.names(), []string{"max-lod-zero"}) {
			t.Error(got.names(), err)
		}
	}
}

func TestACutOffCaptureIsLintedAsFarAsItGoes(t *testing.T) {
	for _, name := range []string{
		"gl-bug.trace", "gl-bug.zip.xml.gz", "vulkan-bug.zip.xml.gz", "vulkan-bug.jsonl.gz", "d3d11.xml", "webgl.json",
	} {
		file := string(testenv.Must(os.ReadFile(filepath.Join("testdata", name))))
		const cuts, ending = 8, 12
		last := new(linted)
		for i := range cuts {
			end := (len(file) - ending) * (cuts + 1 + i) / (2 * cuts)
			got, err := lintText(t, file[:end])
			if err != nil || !got.CutOff || got.Draws < last.Draws {
				t.Fatalf("%d bytes of %s give %d draws; cut off: %v; %v", end, name, got.Draws, got.CutOff, err)
			}
			last = got
		}
		if !slices.Contains(last.names(), "max-lod-zero") {
			t.Errorf("nearly all of %s gives %v", name, last.names())
		}
	}
}

func TestACutOffGFXR(t *testing.T) {
	testenv.Tools(t, "gfxrecon-convert")
	file := own("vulkan-bug.gfxr")
	got := lint(t, testenv.File(t, "cut.gfxr", file[:len(file)*3/4]))
	if !got.CutOff || !slices.Contains(got.names(), "max-lod-zero") {
		t.Errorf("it gives %v; cut off: %v", got.names(), got.CutOff)
	}
}

func TestDamageAndLimitsAreNamed(t *testing.T) {
	const record = `{"header":{"json-version":"0.8.0"}}` + "\n" + `{"vkFunc":{"name":"vkCmdDraw","args":`
	xml, webgl := own("d3d11.xml"), own("webgl.json")
	before, _, _ := strings.Cut(xml, "<callstack />")
	for want, text := range map[string]string{
		"damaged at line 24: <uint> holds no number": strings.Replace(xml, ">128<", ">wide<", 1),
		"damaged at line 12":                         strings.Replace(xml, "</chunk>", "</chink>", 1),
		"names no API":                               "<rdc><chunks><chunk/></chunks></rdc>",
		"or 64 levels":                               before + strings.Repeat("<array>", 99),
		"damaged in record 2: invalid character":     record + "{]",
		"exceeded max depth":                         record + strings.Repeat("[", 20000),
		"more than 4194304 values":                   record + "[" + strings.Repeat("0,", 1<<22) + "0]}}",
		"damaged near byte":                          strings.Replace(webgl, `"uniforms":`, `"uniforms"`, 1),
		"it has no commands":                         strings.Replace(webgl, `"commands"`, `"others"`, 1),
		"gzip header is damaged":                     "\x1f\x8b" + xml,
		"header is damaged":                          "GFXR",
		"lint the .zip.xml beside it":                own("gl-bug.zip"),
		"not a capture":                              "min = \"linear\"\n",
	} {
		_, err := lintText(t, text)
		testenv.WantError(t, err, want)
	}
}

func TestReadingShowsProgressAndCanBeStopped(t *testing.T) {
	const path = "testdata/gl-bug.trace"
	var meter progress.Meter
	ctx, stop := context.WithCancel(meter.Attach(t.Context()))
	defer stop()
	recorder := frame.Recorder{Watchers: []func(*frame.Draw){func(*frame.Draw) {
		if name, done, total := meter.Read(); name != "reading" || done == 0 || total != len(contents(path))/kilobyte {
			t.Errorf("%s is at %d of %d", name, done, total)
		}
		stop()
	}}}
	if _, err := Read(ctx, path, &recorder); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestAnRDCSaysItsAPI(t *testing.T) {
	t.Setenv("PATH", "")
	rdc := func(api string) string { return "RDOC" + strings.Repeat("\x00", 49) + api + "\x00" }
	_, err := lintText(t, rdc("D3D12"))
	testenv.WantError(t, err, `a capture of "D3D12"`)
	_, err = lintText(t, rdc("D3D11"))
	testenv.WantError(t, err, "renderdoccmd convert -f f -o f.zip.xml -c zip.xml", "regress lint f.zip.xml")
}
