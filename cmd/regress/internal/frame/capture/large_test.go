package capture

import (
	"encoding/binary"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/snappy"

	"github.com/regress/regress/internal/testenv"
)

// A tracer writes apitrace's format, in version 5.
type tracer struct {
	events    []byte
	functions map[string]uint64
	calls     uint64
}

func (t *tracer) put(numbers ...uint64) {
	for _, n := range numbers {
		t.events = binary.AppendUvarint(t.events, n)
	}
}

func (t *tracer) putText(text string) {
	t.put(uint64(len(text)))
	t.events = append(t.events, text...)
}

// call records a call whose arguments are numbers, strings and blobs. It returns 1.
func (t *tracer) call(function string, arguments ...any) {
	const enter, leave, end, argument, result, number, text, blob = 0, 1, 0, 1, 2, 4, 7, 8
	id, known := t.functions[function]
	if !known {
		id = uint64(len(t.functions))
		t.functions[function] = id
	}
	t.put(enter, 0, id)
	if !known {
		t.putText(function)
		t.put(uint64(len(arguments)))
		t.put(make([]uint64, len(arguments))...) // their names are empty
	}
	for place, value := range arguments {
		t.put(argument, uint64(place))
		switch value := value.(type) {
		case int:
			t.put(number, uint64(value))
		case string:
			t.put(text)
			t.putText(value)
		case []byte:
			t.put(blob)
			t.putText(string(value))
		}
	}
	t.put(end, leave, t.calls, result, number, 1, end)
	t.calls++
}

// writeTrace writes frames that each make a texture with a maximum LOD of 0, draw with it, and delete it.
func writeTrace(w io.Writer, size int) {
	const version, texture2D, fragmentShader, maxLOD, rgba, unsignedByte = 5, 0x0DE1, 0x8B30, 0x813B, 0x1908, 0x1401
	const side, draws = 64, 100
	t := tracer{functions: map[string]uint64{}}
	t.put(version)
	t.call("glCreateShader", fragmentShader)
	t.call("glShaderSource", 1, 1, "uniform sampler2D t; void main() { gl_FragColor = texture2DLod(t, uv, level); }")
	t.call("glAttachShader", 2, 1)
	t.call("glLinkProgram", 2)
	noise, texels := rand.NewChaCha8([32]byte{}), make([]byte, side*side*4)
	testenv.Must(io.WriteString(w, "at"))
	for name, written := 1, 0; written < size; name++ {
		noise.Read(texels)
		t.call("glBindTexture", texture2D, name)
		t.call("glTexImage2D", texture2D, 0, 4, side, side, 0, rgba, unsignedByte, texels)
		t.call("glGenerateMipmap", texture2D)
		t.call("glTexParameteri", texture2D, maxLOD, 0)
		for i := range draws {
			t.call("glUseProgram", 2)
			t.call("glUniformMatrix4fv", 0, 1, 0, texels[64*i:][:64])
			t.call("glDrawArrays", 4, i, 3)
		}
		t.call("glDeleteTextures", 1, name)
		block := snappy.Encode(nil, t.events)
		written += testenv.Must(w.Write(append(binary.LittleEndian.AppendUint32(nil, uint32(len(block))), block...)))
		t.events = t.events[:0]
	}
}

// repeating writes a capture's calls over and over, so that its objects are made anew each time.
func repeating(name, firstCall, ending string) func(io.Writer, int) {
	return func(w io.Writer, size int) {
		text := own(name)
		start, end := strings.Index(text, firstCall), strings.LastIndex(text, ending)
		written := testenv.Must(io.WriteString(w, text[:start]))
		for written < size {
			written += testenv.Must(io.WriteString(w, text[start:end]))
		}
		testenv.Must(io.WriteString(w, text[end:]))
	}
}

// BenchmarkGigabyte reports all the memory that the process has had from the system, which never falls.
func BenchmarkGigabyte(b *testing.B) {
	const size = 1e9
	run := func(name string, write func(io.Writer, int)) {
		b.Run(name, func(b *testing.B) {
			file := testenv.Must(os.Create(filepath.Join(b.TempDir(), "large."+name)))
			write(file, size)
			testenv.Must(0, file.Close())
			b.SetBytes(size)
			for b.Loop() {
				got := lint(b, file.Name())
				if got.CutOff || !slices.Contains(got.names(), "max-lod-zero") {
					b.Fatal(got.CutOff, got.names())
				}
				b.ReportMetric(float64(got.Draws), "draws")
			}
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.Sys)/1e6, "peak-MB")
		})
	}
	run("trace", writeTrace)
	run("xml", repeating("vulkan-bug.zip.xml.gz", "<chunk ", "</chunks>"))
	run("jsonl", repeating("vulkan-bug.jsonl.gz", `{"index"`, ""))
}
