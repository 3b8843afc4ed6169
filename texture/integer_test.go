package texture

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/vec"
)

func oneTexel(layout Layout, data string) *Texture {
	t := flat(Format{Layout: layout}, 1, 1)
	t.Levels = [][]byte{[]byte(data)}
	return t
}

func TestIntegersSurviveEveryContainer(t *testing.T) {
	for tex, want := range map[*Texture][4]int64{
		oneTexel("rg32ui", "\xff\xff\xff\xff\x01\x00\x00\x01"): {1<<32 - 1, 1<<24 + 1, 0, 1},
		oneTexel("rg32i", "\x01\x00\x00\x80\xff\xff\xff\x7f"):  {1 - 1<<31, 1<<31 - 1, 0, 1},
		oneTexel("rgb8i", "\x80\xff\x7f"):                      {-128, -1, 127, 1},
		oneTexel("r16ui", "\xfe\xff"):                          {65534, 0, 0, 1},
		oneTexel("r10g10b10a2ui", "\x01\x08\xf0\xbf"):          {1, 2, 1023, 2},
	} {
		wide := testenv.Must(tex.Convert(Format{Layout: tex.Format.Precision().plainLayout()}))
		ktx2, dds := testenv.Must(Parse(saved(t, "a.ktx2", tex))), testenv.Must(Parse(saved(t, "a.dds", tex)))
		for _, got := range []*Texture{tex, wide, ktx2, dds} {
			if texel := got.Surface(0, 0).Integers(0, 0); texel != want {
				t.Errorf("%v as %v in %q: got %v, want %v", tex.Format, got.Format, got.Container, texel, want)
			}
		}
	}
	image := &Image{1, 1, []vec.Vec4{{X: -3, Y: 2.5, Z: 300, W: 7}}}
	got := testenv.Must(New(Format{Layout: "rgba8ui"}, []*Image{image})).Levels[0]
	if string(got) != "\x00\x03\xff\x07" {
		t.Errorf("floats are rounded and clamped to %v", got)
	}
}

// KTX2 has the stencil in the low byte, and DDS in the high one.
func TestDepthAndStencilChangePlacesBetweenContainers(t *testing.T) {
	const inKTX2, inDDS = "\x2a\x34\x33\x33", "\x34\x33\x33\x2a"
	dds := testenv.Must(Parse(saved(t, "a.dds", oneTexel("s8d24", inKTX2))))
	back := testenv.Must(Parse(saved(t, "a.ktx2", dds)))
	if string(dds.Levels[0]) != inDDS || string(back.Levels[0]) != inKTX2 {
		t.Errorf("DDS has %x, and KTX2 %x", dds.Levels[0], back.Levels[0])
	}
	if got := dds.Surface(0, 0).Decode(Rules{}).Pix[0]; got != vec.V4(float32(0x333334)/0xffffff, 0, 0, 1) {
		t.Errorf("it decodes to %v", got)
	}
}

func TestA1DTextureStaysOne(t *testing.T) {
	for _, oneD := range []bool{false, true} {
		row := oneTexel(RGBA8, "abcd")
		row.OneD = oneD
		for _, name := range []string{"a.ktx2", "a.dds"} {
			if got := testenv.Must(Parse(saved(t, name, row))); got.OneD != oneD {
				t.Errorf("%s: OneD became %v", name, got.OneD)
			}
		}
	}
}

// The recorder writes its descriptors from tables of its own, and drivers took its texels in these formats.
func TestDescriptorsEqualTheRecorders(t *testing.T) {
	seen := map[Layout]bool{}
	for _, path := range testenv.Must(filepath.Glob(testenv.Own("captures/unit/textures/*"))) {
		data := testenv.Must(os.ReadFile(path))
		format := testenv.Must(Parse(data)).Format
		descriptor, typeSize := dataFormatDescriptor(format)
		if !bytes.Contains(data, descriptor) || int(le.Uint32(data[16:])) != typeSize {
			t.Errorf("%v: another descriptor, or a type size other than %d", format, typeSize)
		}
		seen[format.Layout] = true
	}
	if !seen["s8d24"] || !seen["d32f"] || !seen["rgba8i"] || !seen["r32ui"] {
		t.Errorf("only %v", seen)
	}
}
