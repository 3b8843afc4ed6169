package kernel

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/span"
)

func TestTileLayoutsAreWhatTheAssemblyAssumes(t *testing.T) {
	got := [...]uintptr{unsafe.Offsetof(Outline{}.Bottom), unsafe.Offsetof(Batch{}.Masks), unsafe.Offsetof(Batch{}.Lanes), unsafe.Sizeof(Plane{}), unsafe.Offsetof(Projected{}.Perspective)}
	if want := [...]uintptr{76, 640, 896, 16448, 72}; got != want {
		t.Errorf("got %v, want %v", got, want)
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

func TestProjectEqualsItsTwin(t *testing.T) {
	random, seen := rand.New(rand.NewPCG(7, 8)), map[[2]bool]bool{}
	for i := range 3000 {
		n := 1 + random.IntN(20)
		var odd [4]span.Float
		var clip [4][]float32
		wild(random, n, 1, odd[:])
		for c := range clip {
			for k := range n {
				x := [4]float32{float32(random.IntN(512)) / 512, -random.Float32(), random.Float32(), 1}[c] // x has ties
				if i%3 == 0 || i%3 == 1 && random.IntN(4*n) == 0 {
					x = odd[c].At(k)
				}
				clip[c] = append(clip[c], x)
			}
		}
		first := random.IntN(n)
		run := func() string {
			v := Projected{Points: make([]Point, n), Depth: make([]float32, n), InverseW: make([]float32, n)}
			inPicture := v.Project(&clip, first, 6, 1000)
			seen[[2]bool{inPicture, v.Perspective}] = true
			return fmt.Sprint(inPicture, v)
		}
		fast := run()
		testenv.Portable(func() {
			if portable := run(); portable != fast {
				t.Fatalf("%v: assembly %s, twin %s", clip, fast, portable)
			}
		})
	}
	if len(seen) != 4 {
		t.Errorf("only %v were tried", seen)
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
