package texture

import (
	"bytes"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/vec"
)

func TestCodecsAgreeWithWholeSurfaces(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	value := func() float32 { return float32(random.IntN(1400)-200) / 1024 }
	for _, layout := range Layouts() {
		for _, srgb := range []bool{false, true} {
			format := Format{Layout: layout, SRGB: srgb}
			codec, err := format.Codec()
			if (err != nil) != format.Compressed() {
				t.Fatalf("%v: %v", format, err)
			}
			if err != nil || srgb && !format.CanBeSRGB() || layout == stencilAlone {
				continue
			}
			img := Paint(64, 1, func(int, int) vec.Vec4 { return vec.V4(value(), value(), value(), value()) })
			if format.Integer() {
				img = img.Map(func(p vec.Vec4) vec.Vec4 { return format.Limit(p.Scale(1024)) })
			}
			asBits := func(p vec.Vec4) (texel [4]uint32) {
				for c, x := range p.Array() {
					texel[c] = math.Float32bits(x)
					if format.Integer() {
						texel[c] = uint32(int64(x))
					}
				}
				if format.HasDepth() {
					texel[1] = 0
				}
				return texel
			}
			surface := testenv.Must(New(format, []*Image{img})).Surface(0, 0)
			for i, decoded := range surface.Decode(Rules{}).Pix {
				want := surface.Data[i*codec.Size:][:codec.Size]
				got := bytes.Repeat([]byte{0xff}, codec.Size)
				if strings.Contains(string(layout), "x") { // padding may be left alone
					clear(got)
				}
				codec.Write(got, asBits(img.Pix[i]))
				if !bytes.Equal(got, want) || codec.Read(want) != asBits(decoded) {
					t.Fatalf("%v: %v is written as %x, want %x, and read as %x",
						format, img.Pix[i], got, want, codec.Read(want))
				}
			}
			roundTrip := func() { codec.Write(surface.Data, codec.Read(surface.Data)) }
			if testing.AllocsPerRun(1, roundTrip) > 0 {
				t.Errorf("%v allocates", format)
			}
		}
	}
}

// A depth attachment is read and written back by each pass, which must not move it.
func TestEveryDepthCodeSurvivesItsFloat(t *testing.T) {
	for code := range uint32(1 << 24) {
		if back := toUnorm(float32(code)/(1<<24-1), 1<<24-1); back != code {
			t.Fatalf("%d comes back as %d", code, back)
		}
	}
}

func TestCodecsClampIntegersAndKeepSpecialFloats(t *testing.T) {
	through := func(layout Layout, texel [4]uint32) [4]uint32 {
		codec, data := testenv.Must(Format{Layout: layout}.Codec()), make([]byte, 16)
		codec.Write(data, texel)
		return codec.Read(data)
	}
	const minus200, minus128 = 1<<32 - 200, 1<<32 - 128
	if got := through("rg8i", [4]uint32{200, minus200}); got != [4]uint32{127, minus128, 0, 1} {
		t.Errorf("signed bytes: %x", got)
	}
	const infinity, nan, huge = 0x7f800000, 0x7fc00000, 0x7f000000
	got := through(R11G11B10F, [4]uint32{infinity, nan, huge})
	if got[0] != infinity || got[1] <= infinity || math.Float32frombits(got[2]) != 64512 {
		t.Errorf("small floats: %x", got)
	}
}
