package scan

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/span"
)

// wild fills spans with values around [0, scale], among them ties, NaN and infinities.
func wild(random *rand.Rand, n int, scale float32, spans []span.Float) {
	special := []float32{0, 1, -1, 0.5, float32(math.NaN()), float32(math.Inf(1)), float32(math.Inf(-1)), 1e30}
	for k := range spans {
		lanes := spans[k].Resize(n)
		for i := range lanes {
			lanes[i] = (random.Float32()*2 - 0.6) * scale
			if random.IntN(3) == 0 {
				lanes[i] = special[random.IntN(len(special))]
			}
		}
		if random.IntN(5) == 0 {
			spans[k].Set(lanes[0])
		}
	}
}

func TestBatchesEqualTheirTwins(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var planes [2][4]Plane
	for i := range 200 {
		batch := Batch{Lanes: 4 + 4*random.IntN(span.Width/4), Quads: i%2 == 0}
		var colour span.Vec4
		wild(random, batch.Lanes, 1, colour[:])
		for lane := 0; lane < batch.Lanes; lane += 4 {
			// There are few enough places for some to be hit twice.
			p := uint16(tilePixels - 2*tileSize*(1+random.IntN(3)) + 62 - 2*random.IntN(8))
			copy(batch.Pixels[lane:], []uint16{p, p + 1, p + tileSize, p + tileSize + 1})
			mask := func() uint8 { return uint8(random.IntN(16)) }
			copy(batch.Masks[lane:], []uint8{mask(), mask(), 15, mask()})
		}
		sample := uint8(random.IntN(4))
		run := func(b Batch, dst *[4]Plane) (Batch, bool) {
			dst[2].Fill(float32(i) / 200)
			b.Store(dst, &colour, sample)
			dst[3].Average(&dst[0], &dst[1], &dst[2])
			hidden := b.TestDepth(&dst[0], &colour[1], sample, i%3 != 0)
			return b, hidden
		}
		fast, hidden := run(batch, &planes[0])
		testenv.Portable(func() {
			if portable, twinHidden := run(batch, &planes[1]); portable != fast || twinHidden != hidden {
				t.Fatalf("batch %d: the depth tests differ", i)
			}
		})
		for c := range planes[0] {
			same := func(a, b float32) bool { return a == b || a != a && b != b }
			if !slices.EqualFunc(planes[0][c][:tilePixels], planes[1][c][:tilePixels], same) {
				t.Fatalf("batch %d: plane %d differs", i, c)
			}
		}
	}
}

func TestStoreCodesKeepsThePixelsLastCoveredLane(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for i := range 200 {
		batch := Batch{Lanes: 1 + random.IntN(span.Width), Quads: i%2 == 0}
		if batch.Quads {
			batch.Lanes = (batch.Lanes + 3) &^ 3
		}
		var encoded [4 * span.Width]byte
		var want Codes
		for lane := range span.Width {
			if lane%4 == 0 {
				p := uint16(2*tileSize*random.IntN(4) + 2*random.IntN(8))
				copy(batch.Pixels[lane:], []uint16{p, p + 1, p + tileSize, p + tileSize + 1})
			}
			batch.Masks[lane] = uint8(min(random.IntN(8), 1))
			copy(encoded[4*lane:], []byte{byte(lane), 1, 2, byte(i)})
			if lane < batch.Lanes && batch.Masks[lane] != 0 {
				want[batch.Pixels[lane]] = [4]byte(encoded[4*lane:])
			}
		}
		for set := range testenv.Sets() {
			var got Codes
			batch.StoreCodes(&got, &encoded, 0)
			if !slices.Equal(got[:tilePixels], want[:tilePixels]) {
				t.Fatalf("%v: batch %d is stored wrongly", set, i)
			}
		}
	}
}

func TestNearerLooksAtEveryLaneAndNoMore(t *testing.T) {
	for set := range testenv.Sets() {
		for lanes := 1; lanes < 40; lanes++ {
			for far := range 41 {
				var depth span.Float
				depth.Resize(41)[far] = []float32{1, 2, float32(math.NaN())}[far%3]
				if got := (&Batch{Lanes: lanes}).Nearer(&depth, 1); got != (far >= lanes) {
					t.Fatalf("%v: %d lanes, with lane %d far, give %v", set, lanes, far, got)
				}
			}
		}
	}
}

func TestWholeFindsAnyPartlyCoveredLane(t *testing.T) {
	for lane := range 24 {
		for mask := range uint8(16) {
			b := Batch{Lanes: 21}
			copy(b.Masks[:], slices.Repeat([]uint8{15, 0, 15}, 8))
			b.Masks[lane] = mask
			if got := b.Whole(); got != (mask%15 == 0 || lane >= b.Lanes) {
				t.Fatalf("mask %04b in lane %d gives %v", mask, lane, got)
			}
		}
	}
}
