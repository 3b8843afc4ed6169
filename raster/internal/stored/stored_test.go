package stored

import (
	"bytes"
	"image"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/raster/internal/scan"
	"github.com/regress/regress/span"
	"github.com/regress/regress/texture"
)

// awkward returns the bits of a float that is special, or beside a tie of some format, or anything.
func awkward(random *rand.Rand) uint32 {
	bits := [...]uint32{
		math.Float32bits((float32(random.IntN(255)) + 0.5) / 255),
		math.Float32bits(texture.SRGB.Threshold(1 + random.IntN(255))),
		random.Uint32() &^ 0xfff,
		(0x33000000 + random.Uint32N(6<<24)) &^ 0xfff,
		0x7f800000, 0xff800000, 0x477ff000, 0, random.Uint32(),
	}
	return bits[random.IntN(len(bits))] + random.Uint32N(3) - 1
}

func TestColoursEqualTheirCodec(t *testing.T) {
	const lanes = 4*tileSize - 3
	area, b, random := image.Rect(0, 0, tileSize, 4), &scan.Batch{Lanes: lanes}, rand.New(rand.NewPCG(1, 2))
	formats := []texture.Format{{Layout: texture.RGBA8, SRGB: true}, {Layout: "bgra8", SRGB: true}, {Layout: "rg8s"}}
	for layout := range kinds {
		formats = append(formats, texture.Format{Layout: layout})
	}
	var c Colours
	var colour span.Vec4
	for set := range testenv.Sets() {
		for _, format := range formats {
			codec := testenv.Must(format.Codec())
			got := texture.Surface{Format: format, Width: tileSize, Height: 4}
			got.Data = make([]byte, format.Bytes(tileSize, 4))
			want := bytes.Clone(got.Data)
			c.Reset(format, codec, 2)
			c.Load(1, &got, area)
			for range 30 {
				for i := range lanes {
					b.Pixels[i], b.Masks[i] = uint16(random.IntN(4*tileSize)), uint8(random.IntN(4))
					texel := [4]uint32{awkward(random), awkward(random), awkward(random), awkward(random)}
					for channel, bits := range texel {
						colour[channel].AsInt().Resize(lanes)[i] = int32(bits)
					}
					if b.Masks[i]&2 != 0 {
						codec.Write(want[int(b.Pixels[i])*codec.Size:], texel)
					}
				}
				c.Write(b, &colour, 1)
				c.Save(1, &got, area)
				if !bytes.Equal(got.Data, want) {
					t.Fatalf("%v: %v is written differently", set, format)
				}
				c.Read(&colour, b, 1)
				for i := range lanes {
					for channel, bits := range codec.Read(want[int(b.Pixels[i])*codec.Size:]) {
						if b.Masks[i]&2 != 0 && uint32(colour[channel].AsInt().At(i)) != bits {
							t.Fatalf("%v: %v is read differently", set, format)
						}
					}
				}
			}
		}
	}
}

func TestDepthsRoundAsTheirCodec(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var x, z span.Float
	for set := range testenv.Sets() {
		for _, format := range []texture.Format{{Layout: "d16"}, {Layout: "d24s8"}} {
			codec, texel := testenv.Must(format.Codec()), make([]byte, 4)
			for range 50 {
				for i := range x.Resize(span.Width) {
					x.Put(i, [2]float32{random.Float32(), math.Float32frombits(awkward(random))}[i%2])
				}
				Round(&z, &x, NewDepthFormat(format, codec).Steps)
				for i := range span.Width {
					codec.Write(texel, [4]uint32{math.Float32bits(x.At(i))})
					if want := math.Float32frombits(codec.Read(texel)[0]); z.At(i) != want {
						t.Fatalf("%v: %g in %v is %g, want %g", set, x.At(i), format, z.At(i), want)
					}
				}
			}
		}
	}
}
