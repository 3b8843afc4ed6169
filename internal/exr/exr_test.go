package exr

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/regress/regress/internal/testenv"
)

type picture struct {
	*File
	pixels []byte
}

func decode(data []byte) (picture, error) {
	f, err := Parse(data)
	if err != nil {
		return picture{}, err
	}
	pixels, err := f.Decode()
	return picture{f, pixels}, err
}

func load(t testing.TB, path string) picture {
	t.Helper()
	p, err := decode(testenv.Must(os.ReadFile(path)))
	if err != nil {
		t.Fatalf("%s: %v", filepath.Base(path), err)
	}
	return p
}

func (p picture) values() (values []float32) {
	for sample := range slices.Chunk(p.pixels, componentType(p.Float).size()) {
		if p.Float {
			values = append(values, math.Float32frombits(le.Uint32(sample)))
		} else {
			values = append(values, widen(le.Uint16(sample)))
		}
	}
	return values
}

// scene has waves under noise, a flat stretch and a stretch of pure noise, so that every coder has work.
func scene(width, height int, order string, float bool) (pixels []byte) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range width * height * len(order) {
		c, x, y := i%len(order), i/len(order)%width, i/len(order)/width
		value := float32(math.Exp(3*math.Sin(float64(x+9*c)/17)*math.Cos(float64(y)/11)) - 0.2 + random.Float64()/64)
		switch {
		case x > width*2/3:
			value = float32(c) / 4
		case y%64 == 5:
			value = 40*random.Float32() - 10
		}
		if float {
			pixels = le.AppendUint32(pixels, math.Float32bits(value))
		} else {
			pixels = le.AppendUint16(pixels, narrow(value))
		}
	}
	return pixels
}

// oiiotool runs OpenImageIO's tool in the current directory.
func oiiotool(t *testing.T, arguments string) string {
	t.Helper()
	testenv.Tools(t, "oiiotool")
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	out, err := exec.CommandContext(ctx, "oiiotool", strings.Fields("--threads 1 "+arguments)...).CombinedOutput()
	if err != nil {
		t.Fatalf("oiiotool %s: %v\n%s", arguments, err, out)
	}
	return string(out)
}

func write(name string, data []byte) { testenv.Must(0, os.WriteFile(name, data, 0o666)) }

// compareWithRewrites checks files against the uncompressed scanlines that oiiotool turns them into.
func compareWithRewrites(t *testing.T, paths ...string) {
	t.Helper()
	var command string
	for i, path := range paths {
		command += fmt.Sprintf(" %s --unmip --scanline --compression none -o plain%d.exr", path, i)
	}
	oiiotool(t, command)
	for i, path := range paths {
		got, want := load(t, path), load(t, fmt.Sprintf("plain%d.exr", i))
		if want.compression.name != "uncompressed" || want.tiled {
			t.Fatalf("%s was not rewritten plainly", path)
		}
		if got.Order != want.Order || got.Float != want.Float || len(got.pixels) != len(want.pixels) {
			t.Fatalf("%s: the shape differs from its rewrite's", path)
		}
		if !strings.HasPrefix(got.compression.name, "DWA") {
			if !bytes.Equal(got.pixels, want.pixels) {
				t.Errorf("%s differs from its rewrite", path)
			}
			continue
		}
		// OpenEXR orders its sums by processor, so a rare sample rounds to the next
		// half before the curve, which stretches that step to under 1%.
		values, differing := want.values(), 0
		for i, value := range got.values() {
			if value != values[i] {
				differing++
			}
			if !(math.Abs(float64(value-values[i])) <= 0.01*math.Abs(float64(values[i]))+1e-7) {
				t.Fatalf("%s: sample %d is %v, want %v", path, i, value, values[i])
			}
		}
		t.Logf("%s: %d of %d samples differ", filepath.Base(path), differing, len(values))
		if differing > 1+len(values)/500 {
			t.Errorf("%s: too many samples differ", path)
		}
	}
}

var compressionNames = []string{"none", "rle", "zips", "zip", "piz", "pxr24", "dwaa", "dwab"}

func TestCompressions(t *testing.T) {
	t.Chdir(t.TempDir())
	write("in.exr", Encode(131, 269, "rgba", true, scene(131, 269, "rgba", true)))
	// oiiotool is slow to start, so one command writes them all. Its -d and --tile options persist.
	var command string
	var paths []string
	for _, variant := range []struct{ name, options string }{
		{"integers", "-d uint32"},
		{"half-tiles", "-d half --tile 48 20"},
		{"float-tiles", "-d float --tile 64 64"},
		{"float", "--scanline"},
		{"half", "-d half"},
		{"grey", "--ch Y=R,A --origin -7-45"},
		{"upwards", "--ch R,G --attrib openexr:lineOrder decreasingY"},
		{"layers", "--ch a.B=R,a.G=G,a.R=B,a.Y=R,b.Combined.A=A,b.Combined.B=B,b.Combined.G=G,b.Combined.R=R"},
		{"mixed", "--ch R,G,B,A,Z=G,id=R,other.R=B,other.G=R,other.B=G,other.Y=A -d G=float -d Z=float"},
	} {
		command += " in.exr " + variant.options
		for _, c := range compressionNames {
			paths = append(paths, variant.name+"."+c+".exr")
			command += " --compression " + c + " -o " + paths[len(paths)-1]
		}
	}
	oiiotool(t, command)
	for _, path := range paths {
		f, name := testenv.Must(Parse(testenv.Must(os.ReadFile(path)))), strings.Split(path, ".")
		if name[1] != "none" && !strings.EqualFold(f.compression.name, name[1]) ||
			f.tiled != strings.HasSuffix(name[0], "tiles") ||
			f.Float != slices.Contains([]string{"integers", "float", "float-tiles", "mixed"}, name[0]) {
			t.Errorf("%s is not what its name says", path)
		}
	}
	compareWithRewrites(t, paths...)
}

// With over 2^14 distinct words in a chunk, PIZ changes its wavelet, and needs long codes.
func TestPIZWithALargePalette(t *testing.T) {
	t.Chdir(t.TempDir())
	const width, height = 1501, 45
	var pixels []byte
	for i := range width * height {
		pixels = le.AppendUint16(pixels, uint16((i+i*i%7)%0x7c00))
	}
	write("in.exr", Encode(width, height, "l", false, pixels))
	oiiotool(t, "in.exr --compression piz -o piz.exr")
	p := load(t, "piz.exr")
	if first := testenv.Must(p.chunks(0))[0]; len(first.packed) >= 2*width*32 {
		t.Error("the first chunk was stored raw")
	}
	if !bytes.Equal(p.pixels, pixels) {
		t.Error("the pixels differ")
	}
}

func TestContainers(t *testing.T) {
	t.Chdir(t.TempDir())
	want := scene(75, 41, "rgb", false)
	write("in.exr", Encode(75, 41, "rgb", false, want))
	long := strings.Repeat("long", 20)
	oiiotool(t, "in.exr --chnames "+long+".R,"+long+".G,"+long+".B -o long.exr"+
		" in.exr --dup --flip --siappend -o parts.exr --tile 16 16 -o tiledparts.exr in.exr -otex mips.exr")
	for name, flags := range map[string]uint32{
		"long": longNamesFlag, "parts": multipartFlag, "tiledparts": multipartFlag, "mips": tiledFlag,
	} {
		p := load(t, name+".exr")
		if le.Uint32(p.data[4:])&flags == 0 || name == "mips" && len(p.levels()) != 7 {
			t.Errorf("%s is not what its name says", name)
		}
		if !bytes.Equal(p.pixels, want) {
			t.Errorf("%s: the pixels differ", name)
		}
	}
}

// The dump is text, so this checks Encode without relying on Decode.
func TestOthersReadWhatEncodeWrites(t *testing.T) {
	t.Chdir(t.TempDir())
	const width, height = 19, 35
	var names []string
	var want []float32
	for _, order := range []string{"r", "rg", "rgb", "rgba", "l", "la", "a"} {
		for _, float := range []bool{false, true} {
			name, pixels := fmt.Sprint(order, float, ".exr"), scene(width, height, order, float)
			write(name, Encode(width, height, order, float, pixels))
			p := load(t, name)
			sameShape := p.Width == width && p.Height == height && p.Order == order && p.Float == float
			if !sameShape || !bytes.Equal(p.pixels, pixels) {
				t.Errorf("%s does not survive a round trip", name)
			}
			names, want = append(names, name), append(want, picture{&File{Float: float}, pixels}.values()...)
		}
	}
	for line := range strings.Lines(oiiotool(t, "--dumpdata "+strings.Join(names, " "))) {
		if _, texel, ok := strings.Cut(line, "): "); ok {
			for field := range strings.FieldsSeq(texel) {
				var got float32
				testenv.Must(fmt.Sscan(field, &got))
				if math.Abs(float64(got-want[0])) > 1e-8 {
					t.Fatalf("%s: want %v for %s", line, want[0], field)
				}
				want = want[1:]
			}
		}
	}
	if len(want) > 0 {
		t.Errorf("%d samples were not read back", len(want))
	}
}

func TestCorpus(t *testing.T) {
	type entry struct {
		File, Container, Format string
		Width, Height           int
		Mean                    [4]float64 `json:"mean_rgba"`
		NonFinite               int        `json:"non_finite_values"`
	}
	dir := testenv.Must(filepath.Abs(testenv.Data(t, "corpus")))
	var paths []string
	for _, e := range testenv.JSON[[]entry](filepath.Join(dir, "manifest.json")) {
		if e.Container != "OpenEXR" {
			continue
		}
		path := filepath.Join(dir, e.File)
		if strings.Contains(e.Format, "b44") {
			_, err := Parse(testenv.Must(os.ReadFile(path)))
			testenv.WantError(t, err, "B44 compression is not supported")
			continue
		}
		p := load(t, path)
		paths = append(paths, path)
		var sums, counts [4]float64
		nonFinite := 0
		for i, value := range p.values() {
			if value-value != 0 {
				nonFinite++
				continue
			}
			sums[i%len(p.Order)] += float64(value)
			counts[i%len(p.Order)]++
		}
		if p.Width != e.Width || p.Height != e.Height || nonFinite != e.NonFinite ||
			p.Float != strings.Contains(e.Format, "float") ||
			p.Order != strings.ReplaceAll(strings.ToLower(strings.Fields(e.Format)[0]), "y", "l") {
			t.Errorf("%s: %d x %d %s with %d not finite, want %+v", e.File, p.Width, p.Height, p.Order, nonFinite, e)
		}
		for c := range p.Order {
			if mean := sums[c] / counts[c]; math.Abs(mean-e.Mean[c]) > 2e-6 {
				t.Errorf("%s: the mean of %c is %v, want %v", e.File, p.Order[c], mean, e.Mean[c])
			}
		}
	}
	if len(paths) == 0 {
		t.Fatal("the corpus has no OpenEXR files")
	}
	t.Chdir(t.TempDir())
	compareWithRewrites(t, paths...)
}

func TestChoiceOfChannels(t *testing.T) {
	for _, test := range []struct {
		names, order string
		want         []float32 // each channel holds its place in names, from 1
	}{
		{"A B G R Z", "rgba", []float32{4, 3, 2, 1}},
		{"b g r", "rgb", []float32{3, 2, 1}},
		{"A R", "rgba", []float32{2, 0, 0, 1}},
		{"R Y", "r", []float32{1}},
		{"A Y diffuse.R", "la", []float32{2, 1}},
		{"A N.Y one.G one.R two.R", "rg", []float32{4, 3}},
		{"View.AO.R View.Combined.G View.Combined.R", "rg", []float32{3, 2}},
		{"X Y Z", "rgb", []float32{1, 2, 3}},
		{"Y Z", "l", []float32{1}},
		{"A Z", "a", []float32{1}},
		{"Z", "l", []float32{1}},
	} {
		var texel []byte
		for i := range strings.Fields(test.names) {
			texel = le.AppendUint16(texel, narrow(float32(i+1)))
		}
		p, err := decode(assemble(encodeHeader(1, 1, halves(test.names)), texel))
		if err != nil {
			t.Errorf("%s: %v", test.names, err)
		} else if p.Order != test.order || !slices.Equal(p.values(), test.want) {
			t.Errorf("%s: got %s %v, want %s %v", test.names, p.Order, p.values(), test.order, test.want)
		}
	}
}

func TestLevels(t *testing.T) {
	for mode, want := range map[byte][]level{
		oneLevel:            {{0, 0, 5, 2}},
		mipLevels:           {{0, 0, 5, 2}, {1, 1, 2, 1}, {2, 2, 1, 1}},
		mipLevels | roundUp: {{0, 0, 5, 2}, {1, 1, 3, 1}, {2, 2, 2, 1}, {3, 3, 1, 1}},
		ripLevels:           {{0, 0, 5, 2}, {1, 0, 2, 2}, {2, 0, 1, 2}, {0, 1, 5, 1}, {1, 1, 2, 1}, {2, 1, 1, 1}},
	} {
		f := File{Width: 5, Height: 2, chunkWidth: 1, chunkHeight: 1, levelMode: mode}
		if got := f.levels(); !slices.Equal(got, want) {
			t.Errorf("mode %#x: got %v, want %v", mode, got, want)
		}
	}
}
