package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/span"
)

func TestTileLayoutsAreWhatTheAssemblyAssumes(t *testing.T) {
	got := [...]uintptr{unsafe.Offsetof(Outline{}.Bottom), unsafe.Offsetof(Batch{}.Masks), unsafe.Offsetof(Batch{}.Lanes), unsafe.Sizeof(Plane{})}
	if want := [...]uintptr{76, 512, 768, 16448}; got != want {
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
