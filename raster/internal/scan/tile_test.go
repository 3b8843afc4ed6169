package scan

import (
	"math"
	"math/bits"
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
			if lanes[i] = (random.Float32()*2 - 0.6) * scale; random.IntN(3) == 0 {
				lanes[i] = special[random.IntN(len(special))]
			}
		}
		if random.IntN(5) == 0 {
			spans[k].Set(lanes[0])
		}
	}
}

func TestCoverEqualsItsTwin(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 5000 {
		reach, grid := []int32{1 << 10, 1 << 14, 1 << 23}[i%3], []int32{1, 128}[i%2] // the coarse grid puts samples on edges
		vertex := func() Point {
			return Point{(random.Int32N(2*reach) - reach + 8192) / grid * grid, (random.Int32N(2*reach) - reach + 8192) / grid * grid}
		}
		var o Outline
		var fast, portable Coverage
		o.Set(vertex(), vertex(), vertex())
		rows, width := 1+random.IntN(tileSize), 1+random.IntN(tileSize)
		o.Cover(&fast, rows, Point{128, 128}, width)
		testenv.Portable(func() { o.Cover(&portable, rows, Point{128, 128}, width) })
		if !slices.Equal(fast[:rows], portable[:rows]) {
			t.Fatalf("%+v: assembly %x, twin %x", o, fast[:rows], portable[:rows])
		}
	}
}

func TestListGivesWhatCoverDoes(t *testing.T) {
	random, listed := rand.New(rand.NewPCG(5, 6)), 0
	for i := range 5000 {
		grid, corner := []int32{1, 128}[i%2], Point{random.Int32N(1<<14) - 2048, random.Int32N(1<<14) - 2048}
		vertex := func() Point {
			return Point{(corner.X + random.Int32N(7000)) / grid * grid, (corner.Y + random.Int32N(7000)) / grid * grid}
		}
		var o Outline
		var coverage Coverage
		o.Set(vertex(), vertex(), vertex())
		first, width, start := random.IntN(8), 1+random.IntN(tileSize), Batch{Lanes: random.IntN(MaxRunEnd + 1)}
		o.Bottom = min(o.Bottom, tileSize*subpixels)
		o.Cover(&coverage, tileSize, Point{96, 32}, width)
		want, fits := make([]uint16, start.Lanes), true
		for p := first * tileSize; p < tilePixels; p++ {
			if row := coverage[p/tileSize]; row>>(p%tileSize)&1 != 0 {
				want = append(want, uint16(p))
				fits = fits && bits.OnesCount64(row) <= shortRow && len(want) <= MaxRunEnd
			}
		}
		if !fits {
			want = want[:start.Lanes]
		} else if len(want) > start.Lanes {
			listed++
		}
		check := func() {
			b := start
			if fitted := o.List(&b, first, tileSize-first, Point{96, 32}, width); fitted != fits || !slices.Equal(b.Pixels[:b.Lanes], want) || b.Masks != start.Masks {
				t.Fatalf("%+v: got %v %v, want %v %v", o, fitted, b.Pixels[:b.Lanes], fits, want)
			}
		}
		check()
		testenv.Portable(check)
	}
	if listed < 1000 {
		t.Errorf("only %d were listed", listed)
	}
}

func TestBatchesEqualTheirTwins(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var planes [2][4]Plane
	for i := range 200 {
		batch := Batch{Lanes: 4 + 4*random.IntN(MaxRunEnd/4), Quads: i%2 == 0}
		var colour span.Vec4
		wild(random, batch.Lanes, 1, colour[:])
		for lane := 0; lane < batch.Lanes; lane += 4 {
			p := uint16(tilePixels - 2*tileSize*(1+random.IntN(3)) + 62 - 2*random.IntN(8)) // few enough to be hit twice
			copy(batch.Pixels[lane:], []uint16{p, p + 1, p + tileSize, p + tileSize + 1})
			copy(batch.Masks[lane:], []uint8{uint8(random.IntN(16)), uint8(random.IntN(16)), 15, uint8(random.IntN(16))})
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
			if !slices.EqualFunc(planes[0][c][:tilePixels], planes[1][c][:tilePixels], func(a, b float32) bool { return a == b || a != a && b != b }) {
				t.Fatalf("batch %d: plane %d differs", i, c)
			}
		}
	}
}
