package texture

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/vec"
)

func worstDifference(a, b *Image) (worst float32) {
	for i, p := range a.Pix {
		d := p.Sub(b.Pix[i])
		worst = max(worst, vec.Abs(d.X), vec.Abs(d.Y), vec.Abs(d.Z), vec.Abs(d.W))
	}
	return worst
}

// OpenImageIO reads what we write, and hands it back as uncompressed floats.
func TestOpenImageIOReadsWhatWeWrite(t *testing.T) {
	testenv.Tools(t, "oiiotool")
	source := testenv.Must(New(Format{Layout: RGBA32F}, []*Image{Paint(21, 10, func(x, y int) vec.Vec4 {
		return vec.V4(float32(x)/20, float32(y)/9, float32(x*y%7)/7, 1)
	})}))
	for name, format := range map[string]Format{
		"8.png":     {Layout: RGBA8, SRGB: true},
		"16.png":    {Layout: RGBA16},
		"a.hdr":     {Layout: RGBE},
		"half.exr":  {Layout: RGBA16F},
		"float.exr": {Layout: RGB32F},
		"bc1.dds":   {Layout: "bc1"},
		"plain.dds": {Layout: RGBA8},
		"bc3.dds":   {Layout: "bc3"},
		"bc7.dds":   {Layout: "bc7"},
	} {
		tex := testenv.Must(source.Encode(t.Context(), format, true, MipOptions{}))
		path := filepath.Join(t.TempDir(), name)
		testenv.Must(0, Save(path, tex))
		level, tolerance := 0, float32(1e-6)
		if format.Compressed() {
			level, tolerance = 1, 1.5/255
		}
		oiiotool := exec.Command("oiiotool", path, "--selectmip", strconv.Itoa(level),
			"-d", "float", "--compression", "none", "-o", path+".exr")
		if out, err := oiiotool.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", name, err, out)
		}
		theirs := testenv.Must(Load(path+".exr")).Surface(0, 0).Decode(AsStored)
		if miss := worstDifference(tex.Surface(level, 0).Decode(AsStored), theirs); !(miss <= tolerance) {
			t.Errorf("%s: off by %g", name, miss)
		}
	}
}

// A descriptor is fixed by its format, so ours must equal those in files from other writers.
func TestKTX2DescriptorsEqualOtherWriters(t *testing.T) {
	descriptor := func(file []byte) []byte { return file[le.Uint32(file[48:]):][:le.Uint32(file[52:])] }
	check := func(t *testing.T, pattern string, least int) {
		checked := 0
		for _, path := range testenv.Must(filepath.Glob(pattern)) {
			theirs := testenv.Must(os.ReadFile(path))
			tex, err := Parse(theirs)
			if err != nil {
				continue
			}
			// Supercompression changes a descriptor, and Basis Universal, which has no VkFormat, is never written.
			if h := headerOrZero[ktx2Header](theirs[len(ktx2Magic):], le); h.Supercompression != 0 || h.Format == 0 {
				continue
			}
			ours := testenv.Must(writeKTX2(tex))
			const primaries = 13
			a, b := descriptor(ours), bytes.Clone(descriptor(theirs))
			b[primaries] = a[primaries]
			checked++
			if !bytes.Equal(a, b) || !bytes.Equal(ours[12:48], theirs[12:48]) {
				t.Errorf("%s:\n ours   %x %x\n theirs %x %x", path, ours[12:48], a, theirs[12:48], b)
			}
		}
		t.Log(checked, "files")
		if checked < least {
			t.Errorf("only %d files", checked)
		}
	}
	t.Run("captures", func(t *testing.T) { check(t, testenv.Own("captures/textures/*.ktx2"), 15) })
	t.Run("corpus", func(t *testing.T) { check(t, testenv.Data(t, "corpus/ktx2/*.ktx2"), 6) })
}
