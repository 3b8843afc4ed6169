package amber

import (
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/sampler"
)

func noFiles(name string) ([]byte, error) { return nil, fmt.Errorf("%s: %w", name, fs.ErrNotExist) }

func parse(t *testing.T, text string) *Script {
	t.Helper()
	s, err := Parse("#!amber\n"+text, noFiles)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

const shaders = "SHADER vertex v PASSTHROUGH\nSHADER fragment f GLSL\nvoid main() {}\nEND\n" // four lines

func TestBuffersHoldTheBytesThatAmberGives(t *testing.T) {
	for declaration, want := range map[string]string{
		"uint8 DATA 1 0x10 257 -1 END":              "011001ff",
		"int16 SIZE 3 SERIES_FROM 1 INC_BY -2":      "0100fffffdff",
		"uint64 DATA 18446744073709551615 END":      "ffffffffffffffff",
		"float DATA 1 .5 0x2 1e1 nan END":           "0000803f0000003f00000040000020410000c07f",
		"float SIZE 2 SERIES_FROM 1.0 INC_BY 0.5":   "0000803f0000c03f",
		"double SIZE 1 FILL -2.0":                   "00000000000000c0",
		"float16 DATA 1.0 1.0009 0.00001 -2.5 END":  "003c003c000000c1",
		"vec3<uint8> SIZE 2 FILL 7":                 "0707070007070700",
		"R8G8B8_SNORM DATA -1 2 3 END":              "ff020300",
		"R5G6B5_UNORM_PACK16 DATA 0xf800 END":       "00f8",
		"ubyte/vec2 DATA 1 2 END":                   "0102",
		"uint8 WIDTH 2 HEIGHT 2":                    "00000000",
		"uint16[] STD140 DATA 1 2 END":              "01000000000000000200000000000000",
		"mat2x3<uint8> DATA 1 2 3 \\\n 4 5 6\n END": "0102030004050600",
	} {
		s := parse(t, "BUFFER b DATA_TYPE "+declaration)
		if got := fmt.Sprintf("%x", s.Buffers["b"].Data); got != want || s.Warnings != nil {
			t.Errorf("%s = %s with warnings %q, want %s", declaration, got, s.Warnings, want)
		}
	}
}

func TestNumbersThatAmberLosesAreZeroWithAWarning(t *testing.T) {
	for _, declaration := range []string{
		"float SIZE 2 FILL 1", "int32 SIZE 2 FILL 1.0", "R32G32_SFLOAT SIZE 1 FILL 1.0",
		"float SIZE 2 SERIES_FROM 0 INC_BY 1",
	} {
		s := parse(t, "BUFFER b DATA_TYPE "+declaration)
		if !slices.Equal(s.Buffers["b"].Data, make([]byte, 8)) || len(s.Warnings) != 1 {
			t.Errorf("%s = %x with warnings %q", declaration, s.Buffers["b"].Data, s.Warnings)
		}
	}
}

// The offsets were read back from Amber, which is why the last rows are not std430's.
func TestLayouts(t *testing.T) {
	const inner = "STRUCT inner\nfloat d\nfloat e\nEND\n"
	for _, c := range []struct {
		members, layout string
		offsets         []int // and then the size
	}{
		{"mat2x2<float> m", "STD430", []int{0, 4, 8, 12, 16}},
		{"mat2x2<float> m", "STD140", []int{0, 4, 16, 20, 32}},
		{"vec3<float> a\nfloat b", "", []int{0, 4, 8, 12, 16}},
		{"float a\nvec2<float> b", "", []int{0, 8, 12, 16}},
		{"float a\nfloat b\ninner c", "STD140", []int{0, 4, 16, 20, 32}},
		{"float a\nfloat b\ninner c", "STD430", []int{0, 4, 8, 12, 16}},
		{"float a OFFSET 4\nuint32 b OFFSET 20", "", []int{4, 20, 24}},
		{"uint8 a\nuint8 b\nuint32 c", "", []int{0, 1, 4, 8}},
		{"vec2<float> a\nvec2<float> b\nvec4<float> c", "", []int{0, 4, 16, 20, 32, 36, 40, 44, 48}},
	} {
		text := fmt.Sprintf("%sSTRUCT s\n%s\nEND\nBUFFER b DATA_TYPE s %s SIZE 1 FILL 0", inner, c.members, c.layout)
		e := parse(t, text).Buffers["b"].element
		var got []int
		for _, field := range e.fields {
			got = append(got, field.offset)
		}
		if got = append(got, e.size); !slices.Equal(got, c.offsets) {
			t.Errorf("%q in %s: %v, want %v", c.members, c.layout, got, c.offsets)
		}
	}
}

func TestExpectations(t *testing.T) {
	const buffers = `BUFFER i DATA_TYPE int32 DATA -1 2 3 END
		BUFFER j DATA_TYPE int32 DATA -1 5 7 END
		BUFFER u DATA_TYPE uint64 DATA 9007199254740993 END
		BUFFER f DATA_TYPE vec3<float> DATA 0.1 100 nan  4 5 6 END
		IMAGE p FORMAT B8G8R8A8_UNORM DIM_2D WIDTH 2 HEIGHT 2 DATA 1 2 3 4  1 2 3 4  1 2 3 4  1 2 100 4 END
		IMAGE q FORMAT B8G8R8A8_UNORM DIM_2D WIDTH 2 HEIGHT 2 DATA 1 2 3 4  1 2 3 4  1 2 36 4  1 2 3 4 END
		IMAGE s FORMAT R8G8B8A8_SRGB DIM_1D WIDTH 1 FILL 188
		EXPECT `
	for expectation, want := range map[string]string{
		"i IDX 0 EQ -1 2 3":                  "",
		"i IDX 0 EQ 0xffffffff":              "",
		"i IDX 4 EQ 2 4":                     "i has 3 at byte 8, not 4",
		"i IDX 0 NE -1 7":                    "i has -1 at byte 0, not anything but -1",
		"i IDX 0 LT 0 3 4":                   "",
		"i IDX 4 LT 2":                       "i has 2 at byte 4, not less than 2",
		"i IDX 0 LE -1 3":                    "",
		"i IDX 0 LE -2":                      "i has -1 at byte 0, not at most -2",
		"i IDX 0 GT -2 2":                    "i has 2 at byte 4, not more than 2",
		"i IDX 0 GE -1 3":                    "i has 2 at byte 4, not at least 3",
		"i IDX 8 TOLERANCE 1 EQ 4":           "",
		"i IDX 8 EQ 3 0":                     "byte 12 is outside i, which has 12",
		"i IDX 2 EQ 0":                       "IDX 2 is not a multiple of the 4 bytes in an element of i",
		"u IDX 0 EQ 9007199254740992":        "u has 9007199254740993 at byte 0, not 9007199254740992",
		"f IDX 0 EQ 0.1 100 NaN 4":           "",
		"f IDX 0 EQ 0.10000001":              "f has 0.1 at byte 0, not 0.10000001",
		"f IDX 0 EQ 0.1 100 0":               "f has NaN at byte 8, not 0",
		"f IDX 0 LE 1 100 0":                 "f has NaN at byte 8, not at most 0",
		"f IDX 0 TOLERANCE 2% EQ 0.1 102":    "",
		"f IDX 0 TOLERANCE 2 % EQ 0.1 98":    "f has 100 at byte 4, not 98 within 2%",
		"p IDX 0 0 SIZE 2 1 EQ_RGBA 3 2 1 4": "",
		"p IDX 0 0 SIZE 1 2 EQ_RGB 3 2 1":    "",
		"p IDX 0 0 SIZE 2 2 EQ_RGB 3 2 1":    "p has 100 2 1 at pixel 1,1, not 3 2 1",
		"p IDX 0 0 SIZE 2 1 EQ_RGBA 3 2 1 5": "p has 3 2 1 4 at pixel 0,0, not 3 2 1 5; " +
			"2 of 2 pixels are wrong",
		"p IDX 1 1 SIZE 1 1 EQ_RGB 96 2 1 TOLERANCE 5%": "",
		"p IDX 1 1 SIZE 1 1 EQ_RGB 94 2 1 TOLERANCE 5%": "p has 100 2 1 at pixel 1,1, not 94 2 1 within 5%",
		"p IDX 1 1 SIZE 2 1 EQ_RGB 0 0 0":               "pixel 2,1 is outside p, which is 2 x 2",
		"s IDX 0 0 SIZE 1 1 EQ_RGBA 128 128 128 188":    "",
		"i EQ_BUFFER i":                                "",
		"i EQ_BUFFER j":                                "i has 2 at byte 4, where j has 5; 2 of 3 elements differ",
		"i RMSE_BUFFER j TOLERANCE 2.9":                "",
		"p EQ_HISTOGRAM_EMD_BUFFER q TOLERANCE 0.0625": "",

		"p IDX 0 0 SIZE 1 1 EQ_RGBA 3 2 1 99 TOLERANCE 0 0 0 0.5": "",
		"p IDX 0 0 SIZE 1 1 EQ_RGBA 9 2 1 4 TOLERANCE 0 0 0 0.5": "p has 3 2 1 4 at pixel 0,0, " +
			"not 9 2 1 4 within 0 0 0 0.5",
		"i RMSE_BUFFER j TOLERANCE 2.8": "the root mean square error between i and j is 2.88675, not at most 2.8",
		"p EQ_BUFFER q": "p has B=1 G=2 R=3 A=4 at pixel 0,1, where q has B=1 G=2 R=36 A=4; " +
			"2 of 4 elements differ",
		"p EQ_HISTOGRAM_EMD_BUFFER q TOLERANCE 0.06": "the earth mover's distance between p and q is 0.0625, " +
			"not at most 0.06",
	} {
		got := ""
		if err := parse(t, buffers+expectation).Commands[0].Action.(Expectation).Check(); err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s:\n got %q\nwant %q", expectation, got, want)
		}
	}
}

func TestAnExpectationThatCannotFailGetsAWarning(t *testing.T) {
	s := parse(t, "IMAGE p FORMAT R8_UNORM WIDTH 1\nEXPECT p IDX 0 0 SIZE 1 1 EQ_RGB 9 9 9 TOLERANCE 1")
	if len(s.Warnings) != 1 || !strings.HasPrefix(s.Warnings[0], "line 3: this cannot fail") {
		t.Errorf("warnings = %q", s.Warnings)
	}
}

func TestDefaultsAndDerivation(t *testing.T) {
	s := parse(t, shaders+`SAMPLER s
		BUFFER a DATA_TYPE uint32 SIZE 8 SERIES_FROM 0 INC_BY 1
		PIPELINE graphics parent
			ATTACH v
			ATTACH f ENTRY_POINT red SPECIALIZE 3 AS float 1
			BIND BUFFER a AS storage DESCRIPTOR_SET 0 BINDING 1
			BIND SAMPLER s DESCRIPTOR_SET 0 BINDING 2
		END
		DERIVE_PIPELINE child FROM parent
			BIND BUFFER_ARRAY a a AS storage_dynamic DESCRIPTOR_SET 0 BINDING 1 OFFSET 0 8 \
				DESCRIPTOR_OFFSET 0 4 DESCRIPTOR_RANGE -1 4
		END
		RUN child DRAW_RECT POS 125 0 SIZE 125 250`)
	parent, child := s.Pipelines[0], s.Pipelines[1]
	b := child.Colours[0].Buffer
	if b != parent.Colours[0].Buffer || b.Format() != "B8G8R8A8_UNORM" || len(b.Data) != 250*250*4 {
		t.Errorf("the default attachment is %s of %d bytes", b.Format(), len(b.Data))
	}
	if e := child.Entries[Fragment]; e.Point != "red" || e.Constants[3] != 0x3f800000 {
		t.Errorf("entry = %+v", e)
	}
	if len(parent.Bindings) != 2 || len(child.Bindings) != 2 || len(child.Bindings[0].Bytes()) != 32 ||
		!slices.Equal(child.Bindings[1].Bytes(), []byte{3, 0, 0, 0}) {
		t.Errorf("bindings = %+v and %+v", parent.Bindings, child.Bindings)
	}
	if state := s.Samplers["s"].State; state.MaxLOD.Value() != 1 || state.Min != sampler.Nearest {
		t.Errorf("sampler = %+v", state)
	}
	corners := make([]float32, 8)
	testenv.Must(binary.Decode(s.Commands[0].Action.(Draw).Inputs[0].Buffer.Data, binary.LittleEndian, corners))
	if diff := cmp.Diff([]float32{0, 1, 0, -1, 1, 1, 1, -1}, corners); diff != "" {
		t.Error(diff)
	}
}

func TestShaderSources(t *testing.T) {
	s := parse(t, `VIRTUAL_FILE "lib/a.h"
#include "b.h"
END
VIRTUAL_FILE lib/b.h
#define BLEND 1 // END of it
END # a comment
SHADER fragment f HLSL TARGET_ENV spv1.3 VIRTUAL_FILE ./lib/a.h
SHADER vertex v SPIRV-HEX
0x03 02 23 0x7
END
PIPELINE graphics p
	ATTACH v
	ATTACH f
END`)
	entries := s.Pipelines[0].Entries
	if f := entries[Fragment].Shader; f.Text != "#include \"b.h\"\n" || f.File != "lib/a.h" {
		t.Errorf("fragment = %+v", f)
	}
	if text, err := s.Include(entries[Fragment].Shader, "b.h"); string(text) != "#define BLEND 1 // END of it\n" {
		t.Errorf("b.h = %q, %v", text, err)
	}
	if v := entries[Vertex].Shader; v.Text != "\x03\x02\x23\x07" || v.Language != Binary {
		t.Errorf("vertex = %+v", v)
	}
}

func TestRefusals(t *testing.T) {
	const graphics = shaders + "PIPELINE graphics p\nATTACH v\n"
	const words = "BUFFER b DATA_TYPE uint32 SIZE 4 FILL 0\n"
	for text, want := range map[string]string{
		"BUFER b":                                   `line 2: expected a command, not "BUFER"; the nearest is BUFFER`,
		"BUFFER b DATA_TYPE uint8 DATA\n1\n1.5":     `line 4: expected a whole number, not "1.5"`,
		"BUFFER b DATA_TYPE uint8 DATA 1, 2 END":    `expected a number, not ","`,
		"BUFFER b DATA_TYPE uint8 DATA\n1\n":        "line 2: DATA has no END",
		"BUFFER b DATA_TYPE vec2<int8> DATA 1 END":  "1 numbers do not make whole elements",
		"BUFFER b DATA_TYPE vec5<float> SIZE 1":     "expected a data type",
		"IMAGE b FORMAT R8_UNORM DIM_2D WIDTH 1":    "needs a HEIGHT",
		"IMAGE b FORMAT R8_UINT WIDTH 2 DATA 1 END": "has 2 texels, but its DATA has 1",
		words + words:                             `line 3: there is already a buffer named "b"`,
		words + "EXPECT c IDX 0 EQ 1":             `expected a buffer (b), not "c"`,
		words + "EXPECT b IDX 0 EQ":               "expected a number, not the end of the file",
		words + "EXPECT b IDX 0 TOLERANCE 1 LT 1": "only with EQ",
		"SAMPLER s MIN_LOD 2.0":                   "above MAX_LOD 1",
		"SHADER fragment f GLSL\nvoid main() {}":  "line 2: SHADER has no END",
		"SHADER geometry g GLSL":                  "the geometry stage is not supported",
		"SHADER compute c OPENCL-C":               "OpenCL C is not supported",
		"DEVICE_FEATURE sparseBinding":            `the device feature "sparseBinding" is not supported`,
		"DEVICE_EXTENSION VK_KHR_ray_query":       `the extension "VK_KHR_ray_query" is not supported`,
		"PIPELINE raytracing p":                   "ray tracing is not supported",
		"PIPELINE graphics p\nEND":                "line 2: the pipeline needs a vertex shader",
		graphics:                                  "line 6: the pipeline has no END",
		graphics + "END\nCLEAR_DEPTH p 1.0":       "p has no depth_stencil buffer",
		graphics + "END\nRUN p 1 1 1":             "expected a kind of draw",

		graphics + "END\nRUN p DRAW_ARRAY AS PATCH_LIST":                      "PATCH_LIST is not supported",
		graphics + "END\nDERIVE_PIPELINE q FROM p\nFRAMEBUFFER_SIZE 8 8\nEND": "250 x 250, but elsewhere it is 8 x 8",
		words + graphics + "BIND BUFFER b AS color LOCATION 1\nEND":           "no colour at location 0",
		words + graphics + "BIND BUFFER b AS storage DESCRIPTOR_SET 0 BINDING 0 DESCRIPTOR_RANGE 20\nEND": "line 9: " +
			"the binding reaches byte 20 of b, which has 16",
		words + graphics + "VERTEX_DATA b LOCATION 0\nEND\nRUN p DRAW_ARRAY AS POINT_LIST COUNT 5": "element 5 of b",

		"BUFFER b DATA_TYPE mat4x4<double> SIZE 2000000000 FILL 0":           "over the limit of 512 MiB",
		"IMAGE b FORMAT R8_UINT DIM_3D WIDTH 32768 HEIGHT 32768 DEPTH 32768": "over the limit of 512 MiB",
		graphics + "END\nRUN p DRAW_GRID POS 0 0 SIZE 1 1 CELLS 99999 99999": "over the limit of 512 MiB",
		graphics + "FRAMEBUFFER_SIZE 1 1\nEND\n" +
			"REPEAT 1048576\nCLEAR_COLOR p 0 0 0 0\nCLEAR p\nEND": "limit of 1048576 commands",
		graphics + "FRAMEBUFFER_SIZE 9000 1": "from 1 to 8192",

		"SHADER compute c GLSL\nmain\nEND\nPIPELINE compute p\nATTACH c\nEND\nRUN p 65535 65535 2": "workgroups and",
	} {
		_, err := Parse("#!amber\n"+text, noFiles)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: error = %v, want one that says %q", text, err, want)
		}
	}
	_, err := Parse("[compute shader]\n[test]\n", noFiles)
	testenv.WantError(t, err, "VkScript")
}

func TestFilesComeOnlyFromTheScriptsFolder(t *testing.T) {
	outer := t.TempDir()
	dir := filepath.Join(outer, "scripts")
	testenv.Must(0, os.Mkdir(dir, 0o777))
	write := func(path, contents string) { testenv.Must(0, os.WriteFile(path, []byte(contents), 0o666)) }
	load := func(text string) (*Script, error) {
		write(filepath.Join(dir, "a.amber"), "\ufeff#!amber\r\n"+text)
		return Load(filepath.Join(dir, "a.amber"))
	}
	var picture strings.Builder
	deep := image.NewNRGBA64(image.Rect(0, 0, 1, 2))
	deep.Set(0, 1, color.NRGBA64{0x0100, 0x02ff, 0x0300, 0x0400})
	testenv.Must(0, png.Encode(&picture, deep))
	write(filepath.Join(dir, "p.png"), picture.String())
	write(filepath.Join(dir, "t.txt"), "\ufeff1 2 # two\r\n3\r\n")
	write(filepath.Join(outer, "other.txt"), "1")

	s := testenv.Must(load(`BUFFER p FORMAT R8G8B8A8_UNORM FILE PNG p.png
		BUFFER t DATA_TYPE uint8 SIZE 9 FILE TEXT t.txt
		BUFFER b DATA_TYPE uint16 SIZE 1 FILE BINARY t.txt`))
	b := s.Buffers
	got := fmt.Sprintf("%x %d %x %d", b["p"].Data, b["p"].Height, b["t"].Data, b["b"].count)
	if want := "0000000001020304 2 010203 8"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for _, name := range []string{"../other.txt", filepath.Join(outer, "other.txt")} {
		_, err := load("BUFFER t DATA_TYPE uint8 SIZE 1 FILE TEXT " + name)
		testenv.WantError(t, err, "a.amber: line 2", "its own folder")
		_, err = s.Include(new(Shader), name)
		testenv.WantError(t, err, "its own folder")
	}
	if os.Symlink(filepath.Join(outer, "other.txt"), filepath.Join(dir, "link")) == nil {
		_, err := load("BUFFER t DATA_TYPE uint8 SIZE 1 FILE TEXT link")
		testenv.WantError(t, err, "link", "escapes")
	}
}
