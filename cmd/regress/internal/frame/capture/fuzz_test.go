package capture

import (
	"bytes"
	"context"
	"regexp"
	"strconv"
	"testing"

	"github.com/regress/regress/cmd/regress/internal/frame"
	"github.com/regress/regress/cmd/regress/internal/frame/diff"
	"github.com/regress/regress/cmd/regress/internal/frame/gfxreconstruct"
	"github.com/regress/regress/cmd/regress/internal/frame/renderdoc"
	"github.com/regress/regress/cmd/regress/internal/frame/spector"
)

type reader func(context.Context, frame.Source, *frame.Recorder) error

// survive takes a file through a reader, the rules and the diff. It may be refused.
func survive(t *testing.T, read reader, path string, file []byte) {
	got, _ := watch(func(r *frame.Recorder) (Summary, error) {
		return Summary{}, read(t.Context(), frame.Source{Reader: bytes.NewReader(file), Path: path}, r)
	})
	for _, f := range got.findings {
		if f.Fix == "" || len(f.Draws) == 0 || f.String() == "" {
			t.Errorf("a finding lacks a part: %#v", f)
		}
	}
	if changes := diff.Compare(&got.inventory, &got.inventory); len(changes) > 0 {
		t.Errorf("it differs from itself: %v", changes)
	}
}

// idle is what no reader looks at. Without it, more of the mutations matter.
var idle = regexp.MustCompile(`\s(typename|width|length|threadID|timestamp|duration|important\w*)="[^"]*"|\t`)

func fuzzBytes(f *testing.F, read reader, seeds ...string) {
	for _, name := range seeds {
		f.Add([]byte(idle.ReplaceAllString(own(name), "")))
	}
	f.Fuzz(func(t *testing.T, file []byte) { survive(t, read, "f", file) })
}

func FuzzRenderDoc(f *testing.F) {
	fuzzBytes(f, renderdoc.ReadXML, "d3d11.xml", "gl-bug.zip.xml.gz", "vulkan-bug.zip.xml.gz")
}

func FuzzGFXReconstruct(f *testing.F) { fuzzBytes(f, gfxreconstruct.ReadJSON, "vulkan-bug.jsonl.gz") }

func FuzzSpector(f *testing.F) { fuzzBytes(f, spector.Read, "webgl.json") }

// FuzzNumbers keeps a capture well formed, so that odd values reach the trackers. It replaces every nth number.
func FuzzNumbers(f *testing.F) {
	number := regexp.MustCompile(`[>:] ?(\d+)[<,}]`)
	type seed struct {
		read       reader
		path, text string
		numbers    [][]int
	}
	var seeds []seed
	add := func(name string, read reader) {
		text := idle.ReplaceAllString(own(name), "")
		f.Add(uint8(len(seeds)), uint16(3), uint16(40), int64(1<<31))
		seeds = append(seeds, seed{read, "testdata/" + name, text, number.FindAllStringSubmatchIndex(text, -1)})
	}
	add("d3d11.xml", renderdoc.ReadXML)
	add("gl-bug.zip.xml.gz", renderdoc.ReadXML)
	add("vulkan-bug.zip.xml.gz", renderdoc.ReadXML)
	add("vulkan-bug.jsonl.gz", gfxreconstruct.ReadJSON)
	add("webgl.json", spector.Read)
	f.Fuzz(func(t *testing.T, which uint8, first, step uint16, value int64) {
		s := seeds[int(which)%len(seeds)]
		var file []byte
		done := 0
		for i := int(first) % len(s.numbers); i < len(s.numbers); i += int(step) + 1 {
			file = strconv.AppendInt(append(file, s.text[done:s.numbers[i][2]]...), value, 10)
			done = s.numbers[i][3]
		}
		survive(t, s.read, s.path, append(file, s.text[done:]...))
	})
}
