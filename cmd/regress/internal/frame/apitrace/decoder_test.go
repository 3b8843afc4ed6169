package apitrace

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"

	"github.com/regress/regress/cmd/regress/internal/frame"
	"github.com/regress/regress/cmd/regress/internal/frame/call"
	"github.com/regress/regress/internal/testenv"
)

// spell writes the format's grammar: a number is a uint, and a string has its length first.
func spell(parts ...any) (events []byte) {
	for _, part := range parts {
		switch part := part.(type) {
		case int:
			events = binary.AppendUvarint(events, uint64(part))
		case string:
			events = append(binary.AppendUvarint(events, uint64(len(part))), part...)
		case float32:
			events = binary.LittleEndian.AppendUint32(events, math.Float32bits(part))
		case float64:
			events = binary.LittleEndian.AppendUint64(events, math.Float64bits(part))
		case []byte:
			events = append(events, part...)
		}
	}
	return events
}

var header = spell(newestVersion, newestVersion, "process.name", "test", "")

func decodeAll(t testing.TB, file []byte) (calls []call.Call, err error) {
	d, err := newDecoder(t.Context(), bytes.NewReader(file), func(name string) bool { return name != "unwanted" })
	for err == nil {
		var c *call.Call
		if c, err = d.next(); err == nil {
			calls = append(calls, *c)
			calls[len(calls)-1].Args = slices.Clone(c.Args)
		}
	}
	return calls, err
}

// everything has each kind of value, in calls of two threads that overlap.
var everything = spell(header,
	eventEnter, 1, 0, "unwanted", 1, "e",
	detailArgument, 0, typeEnum, 5, 3, "MINUS", typeNegative, 2, "ZERO", typePositive, 0, "NONE", typePositive, 0,
	typePositive, 0, detailEnd,
	eventEnter, 2, 9, "wanted", 2, "in", "out",
	detailArgument, 0, typeArray, 12,
	typeNull, typeTrue, typeNegative, 3, typeFloat, float32(0.5), typeDouble, 0.25, typeString, "s", typeBlob, "abc",
	typeEnum, 5, typeNegative, 2, typeEnum, 5, typePositive, 0, typeBitmask, 0, 1, "BIT", 4, 6,
	typeStruct, 0, "pair", 2, "a", "b", typePointer, 300, typeWideString, 2, 0x4e2d, 65,
	typeTwoForms, typeString, "seven", typePositive, 7,
	detailBacktrace, 2, 8, 1, "module", 4, 12, 0, 8, detailFlags, 1, detailEnd,
	eventLeave, 0, detailEnd,
	eventLeave, 1, detailArgument, 1, typeArray, 1, typePositive, 1, detailResult, typeFalse, detailEnd,
)

func TestEachPartOfTheGrammar(t *testing.T) {
	got, err := decodeAll(t, everything)
	want := []call.Call{{Name: "wanted", Number: 1, Thread: 2, Result: call.Int(0), Args: []call.Value{
		call.Array(call.Value{}, call.Int(1), call.Int(-3), call.Float(0.5), call.Float(0.25), call.Text("s"),
			call.Bytes([]byte("abc")), call.Enum("MINUS", -2), call.Enum("ZERO", 0), call.Int(6),
			call.Array(call.Int(300), call.Text("")), call.Int(7)),
		call.Array(call.Int(1)),
	}}}
	if diff := cmp.Diff(want, got); diff != "" || err != io.EOF {
		t.Error(err, diff)
	}
}

func TestAVersionBeforeThreads(t *testing.T) {
	got, err := decodeAll(t, spell(3, eventEnter, 0, "old", 0, detailThread, 7, detailEnd, eventLeave, 0, detailEnd))
	if err != io.EOF || len(got) != 1 || got[0].Name != "old" || got[0].Thread != 7 {
		t.Error(got, err)
	}
}

// counting is a trace whose calls each have their own number as their argument.
func counting(calls int) []byte {
	events := slices.Clone(header)
	for i := range calls {
		events = append(events, spell(eventEnter, 0, 0)...)
		if i == 0 {
			events = append(events, spell("count", 2, "number", "text")...)
		}
		events = append(events, spell(detailArgument, 0, typePositive, i,
			detailArgument, 1, typeString, fmt.Sprint(i*i*i), detailEnd, eventLeave, i, detailEnd)...)
	}
	return events
}

func inChunks(events []byte) []byte {
	file := slices.Clone(snappyMagic)
	for chunk := range slices.Chunk(events, 1<<18) {
		block := snappy.Encode(nil, chunk)
		file = append(binary.LittleEndian.AppendUint32(file, uint32(len(block))), block...)
	}
	return file
}

func through[W io.WriteCloser](writer func(io.Writer) W, data []byte) []byte {
	var file bytes.Buffer
	w := writer(&file)
	testenv.Must(w.Write(data))
	testenv.Must(0, w.Close())
	return file.Bytes()
}

func compressions(events []byte) map[string][]byte {
	return map[string][]byte{
		"none": events, "snappy": inChunks(events), "gzip": through(gzip.NewWriter, events),
		"snappy in gzip": through(gzip.NewWriter, inChunks(events)),
		"brotli":         through(func(w io.Writer) *brotli.Writer { return brotli.NewWriterLevel(w, 2) }, events),
		"zstd":           testenv.Must(zstd.NewWriter(nil)).EncodeAll(events, nil),
	}
}

func TestEachCompressionWholeAndCutOff(t *testing.T) {
	const total = 20000
	for name, file := range compressions(counting(total)) {
		if !Matches(file[:1<<16], frame.Source{}) {
			t.Errorf("%s is not recognized", name)
		}
		for tenths, wantErr := range map[int]error{10: io.EOF, 7: io.ErrUnexpectedEOF, 4: io.ErrUnexpectedEOF} {
			calls, err := decodeAll(t, file[:len(file)*tenths/10])
			least := total * tenths / 10
			if tenths < 10 {
				least /= 2 // zstd loses the block that is cut
			}
			wrong := slices.ContainsFunc(calls, func(c call.Call) bool { return int64(c.Arg(0).Int()) != c.Number })
			if err != wantErr || len(calls) < least || wrong {
				t.Errorf("%d tenths of %s give %d calls, and %v", tenths, name, len(calls), err)
			}
		}
	}
}

func TestEveryCutOfOneBlock(t *testing.T) {
	file, most := inChunks(counting(40)), 0
	for end := len(file) / 4; end < len(file); end++ {
		calls, err := decodeAll(t, file[:end])
		if err != io.ErrUnexpectedEOF || len(calls) < most {
			t.Fatalf("%d bytes give %d calls, after %d, and %v", end, len(calls), most, err)
		}
		most = len(calls)
	}
	if most < 39 {
		t.Errorf("all but a byte gives %d calls", most)
	}
}

func TestDamageIsNamed(t *testing.T) {
	begun := spell(header, eventEnter, 0, 0, "f", 1, "x", detailArgument, 0)
	lying, scrambled := inChunks(counting(9)), inChunks(counting(9))
	lying[4]++
	scrambled[6]++
	for want, file := range map[string][]byte{
		"cut off before its first call":      {},
		"it says version 7":                  inChunks(spell(7)),
		"7 is not a kind of event":           spell(counting(3), 7),
		"after 3 calls: call 5 returns":      spell(counting(3), eventLeave, 5),
		"99 is not a type of value":          spell(begun, 99),
		"nested more than 32 deep":           spell(begun, bytes.Repeat([]byte{typeArray, 1}, 40)),
		"claims 1099511627776 bytes of text": spell(begun, typeString, 1<<40),
		"arguments take more than 64 MiB":    spell(begun, typeArray, 1<<40, make([]byte, 1<<20)),
		"more than 64 bits":                  spell(begun, typePositive, bytes.Repeat([]byte{0xff}, 11)),
		"have begun and not returned":        spell(counting(1), bytes.Repeat(spell(eventEnter, 0, 0, 0), 5000)),
		"block claims 4294967295 bytes":      []byte("at\xff\xff\xff\xff"),
		"a compressed block is corrupt":      scrambled,
		"block is corrupt":                   lying,
	} {
		_, err := decodeAll(t, file)
		testenv.WantError(t, err, want)
		if errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("%s passes for a cut", want)
		}
	}
}

func TestTextIsNoTrace(t *testing.T) {
	notes := strings.Repeat("# note\n", 99)
	for _, text := range []string{"", "atlas = 1\n", "{}", "<rdc>", `min = "linear"`, notes} {
		if Matches([]byte(text), frame.Source{Path: "s.toml"}) {
			t.Errorf("%q is taken for a trace", text)
		}
	}
}

func TestDirect3DIsRefusedByName(t *testing.T) {
	file := spell(header, eventEnter, 0, 0, "D3D11CreateDevice", 0, detailEnd, eventLeave, 0, detailEnd)
	err := Read(t.Context(), frame.Source{Reader: bytes.NewReader(file)}, new(frame.Recorder))
	testenv.WantError(t, err, "Direct3D", "RenderDoc")
}

// textured has the calls of one textured draw, so that fuzzing reaches the tracker.
func textured() []byte {
	const texture2D, fragmentShader = 0x0DE1, 0x8B30
	const source = "uniform sampler2D map; void main() { gl_FragColor = texture2D(map, vec2(0)); }"
	events := slices.Clone(header)
	for number, c := range [][]any{
		{"glBindTexture", texture2D, 1}, {"glTexImage2D", texture2D, 0, 4, 8, 8, 0, 0x1908, 0x1401, 1},
		{"glGenerateMipmap", texture2D}, {"glTexParameteri", texture2D, 0x813B, 0},
		{"glCreateShader", fragmentShader}, {"glShaderSource", 1, 1, source}, {"glAttachShader", 2, 1},
		{"glLinkProgram", 2}, {"glUseProgram", 2}, {"glDrawArrays"},
	} {
		events = spell(events, eventEnter, 0, number, c[0], len(c)-1, make([]byte, len(c)-1))
		for place, argument := range c[1:] {
			kind := typePositive
			if _, isText := argument.(string); isText {
				kind = typeString
			}
			events = spell(events, detailArgument, place, kind, argument)
		}
		events = spell(events, detailEnd, eventLeave, number, detailResult, typePositive, 1, detailEnd)
	}
	return events
}

func FuzzRead(f *testing.F) {
	f.Add(everything)
	for _, file := range compressions(textured()) {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		Matches(file, frame.Source{})
		recorder := frame.Recorder{Watchers: []func(*frame.Draw){func(d *frame.Draw) {
			if slices.ContainsFunc(d.Uses, func(u frame.Use) bool { return u.View.Image == nil }) {
				t.Error("a draw samples no image")
			}
		}}}
		err := Read(t.Context(), frame.Source{Reader: bytes.NewReader(file)}, &recorder)
		if err != nil && err != io.ErrUnexpectedEOF && !strings.Contains(err.Error(), "trace") {
			t.Errorf("the error is bare: %v", err)
		}
	})
}

func BenchmarkDecode(b *testing.B) {
	file := inChunks(counting(100000))
	b.SetBytes(int64(len(file)))
	b.ReportAllocs()
	for b.Loop() {
		testenv.Must(0, Read(b.Context(), frame.Source{Reader: bytes.NewReader(file)}, new(frame.Recorder)))
	}
}
