package bc

import (
	"hash/crc32"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/regress/regress/texture/internal/blocktest"
	"github.com/regress/regress/vec"
)

var encoders = map[string]func([]byte, []vec.Vec4){
	"bc1": EncodeBC1, "bc1a": EncodeBC1A, "bc3": EncodeBC3, "bc7": EncodeBC7,
}

func encode(name string, src []vec.Vec4) []byte {
	block := slices.Repeat([]byte{0xa5}, formats[name].Size) // so that a bit left unwritten shows
	encoders[name](block, src)
	return block
}

func roundTrip(name string, src []vec.Vec4) []vec.Vec4 {
	return formats[name].Texels(encode(name, src))
}

// picture returns the blocks of 64×64 texels of noisy gradients, crossed by a disc's edge.
func picture(translucent bool) [][]vec.Vec4 {
	random, blocks := rand.NewPCG(1, 2), make([][]vec.Vec4, 16*16)
	for i := range 64 * 64 {
		x, y := i%64, i/64
		noise := int(random.Uint64() % 16)
		r, g, b, a := 3*x+noise, 3*y+noise, 220-x-2*y+int(random.Uint64()%8), 255
		if (x-30)*(x-30)+(y-34)*(y-34) < 400 {
			r, g, b = b, r, g/2
		}
		if translucent {
			a = min(max(7*(x-y)+128+int(random.Uint64()%8), 0), 255)
		}
		blocks[y/4*16+x/4] = append(blocks[y/4*16+x/4], vec.V4(unorm8[r], unorm8[g], unorm8[b], unorm8[a]))
	}
	return blocks
}

func TestEncodersReachTheirPSNR(t *testing.T) {
	for _, c := range []struct {
		format        string
		translucent   bool
		colour, alpha float64 // floors, in dB
	}{
		{"bc1", false, 37.6, math.Inf(1)},
		{"bc1a", true, 37.7, 0}, // checkPromises covers its alpha
		{"bc3", true, 37.7, 47.2},
		{"bc7", false, 41.1, math.Inf(1)},
		{"bc7", true, 39.8, 41},
	} {
		var colourLoss, alphaLoss, count float32
		for _, src := range picture(c.translucent) {
			for i, got := range roundTrip(c.format, src) {
				if c.format == "bc1a" && src[i].W < 0.5 {
					continue
				}
				d := got.Sub(src[i])
				colourLoss += d.XYZ().Dot(d.XYZ())
				alphaLoss += float32(d.W * d.W)
				count++
			}
		}
		colour, alpha := 10*math.Log10(float64(3*count/colourLoss)), 10*math.Log10(float64(count/alphaLoss))
		t.Logf("%s, translucent %v: colour %.1f dB, alpha %.1f dB", c.format, c.translucent, colour, alpha)
		if !(colour >= c.colour && alpha >= c.alpha) {
			t.Errorf("%+v: colour has %.2f dB and alpha %.2f dB", c, colour, alpha)
		}
	}
}

// This checksum is our own output: it only says that every machine writes the same bytes.
func TestEncodersAreReproducible(t *testing.T) {
	sum := crc32.NewIEEE()
	for _, name := range []string{"bc1", "bc1a", "bc3", "bc7"} {
		for _, src := range picture(true) {
			sum.Write(encode(name, src))
		}
	}
	if got, want := sum.Sum32(), uint32(0xb2c658f2); got != want {
		t.Errorf("checksum = %#08x, want %#08x", got, want)
	}
}

func TestTwoPureColoursSurvive(t *testing.T) {
	pure := func(n int) vec.Vec4 { return vec.V4(float32(n&1), float32(n>>1&1), float32(n>>2&1), 1) }
	for name := range encoders {
		for pair := range 8 * 8 {
			src := slices.Repeat([]vec.Vec4{pure(pair / 8), pure(pair % 8)}, texels/2)
			if got := roundTrip(name, src); !slices.Equal(got, src) {
				t.Errorf("%s: %v became %v", name, src[:2], got)
			}
		}
	}
}

func TestBC7KeepsFlatColoursWithinOneCode(t *testing.T) {
	for seed := range 512 {
		codes := blocktest.RandomBlock(seed)
		want := vec.V4(unorm8[codes[0]], unorm8[codes[1]], unorm8[codes[2]], unorm8[codes[3]])
		for _, got := range roundTrip("bc7", slices.Repeat([]vec.Vec4{want}, texels)) {
			if g, w := got.Array(), want.Array(); !slices.EqualFunc(g[:], w[:], blocktest.Within(1.001/255)) {
				t.Fatalf("%v became %v", want, got)
			}
		}
	}
}

func TestEncodersKeepTheirPromises(t *testing.T) {
	nan := float32(math.NaN())
	values := []float32{0, 1, 0.5, 0.499, 0.1, 0.9, 1e-30, -3, 7, nan, inf, -inf}
	random := rand.New(rand.NewPCG(3, 4))
	pick := func() float32 { return values[random.IntN(len(values))] }
	for range 200 {
		src := make([]vec.Vec4, texels)
		for i := range src {
			src[i] = vec.V4(pick(), pick(), pick(), pick())
		}
		checkPromises(t, src)
	}
	for _, src := range picture(true) {
		checkPromises(t, src)
	}
}

// checkPromises checks that the encoders clamp, and what their comments say of alpha.
func checkPromises(t *testing.T, src []vec.Vec4) {
	t.Helper()
	clamped, opaque := make([]vec.Vec4, texels), make([]vec.Vec4, texels)
	for i, texel := range src {
		clamped[i], opaque[i] = saturate(texel), texel.XYZ().Vec4(1)
	}
	for name := range encoders {
		if got, want := encode(name, src), encode(name, clamped); !slices.Equal(got, want) {
			t.Fatalf("%s of %v = %x, but %x if clamped first", name, src, got, want)
		}
		if slices.ContainsFunc(roundTrip(name, opaque), func(v vec.Vec4) bool { return v.W != 1 }) {
			t.Fatalf("%s of %v is not opaque", name, opaque)
		}
	}
	bc1, bc1a, bc3 := formats["bc1a"].Texels(encode("bc1", src)), roundTrip("bc1a", src), roundTrip("bc3", src)
	for i, texel := range clamped {
		switch {
		case bc1[i].W != 1:
			t.Fatalf("bc1 of %v uses the spare index", src)
		case (bc1a[i].W == 1) != (texel.W >= 0.5):
			t.Fatalf("bc1a of %v: alpha %d became %v", src, i, bc1a[i].W)
		case (texel.W == 0 || texel.W == 1) && bc3[i].W != texel.W:
			t.Fatalf("bc3 of %v: alpha %d became %v", src, i, bc3[i].W)
		}
	}
}
