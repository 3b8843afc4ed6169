package scan

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/span"
)

// side is positive if a, b and p run clockwise.
func side(a, b, p Point) int64 {
	return int64(b.X-a.X)*int64(p.Y-a.Y) - int64(b.Y-a.Y)*int64(p.X-a.X)
}

// randomTriangles lie about a tile's middle, with their vertices on a grid.
func randomTriangles(random *rand.Rand, count int, reach, grid int32) (triangles []Triangle, v *Projected) {
	v = new(Projected)
	for len(triangles) < count {
		n, x, y := uint32(len(v.X)), random.Int32N(tileSize*subpixels), random.Int32N(tileSize*subpixels)
		for range 3 {
			v.X = append(v.X, (x+random.Int32N(2*reach)-reach)/grid*grid)
			v.Y = append(v.Y, (y+random.Int32N(2*reach)-reach)/grid*grid)
		}
		if side(v.Point(n), v.Point(n+1), v.Point(n+2)) != 0 && min(v.Y[n], v.Y[n+1], v.Y[n+2]) < tileSize*subpixels {
			triangles = append(triangles, Triangle{A: n, B: n + 1, C: n + 2})
		}
	}
	return triangles, v
}

// covers is the top-left rule, by integer edge functions.
func covers(a, b, c, p Point) bool {
	if side(a, b, c) < 0 {
		b, c = c, b
	}
	inside := func(from, to Point) bool {
		s := side(from, to, p)
		return s > 0 || s == 0 && (to.Y < from.Y || to.Y == from.Y && to.X > from.X)
	}
	return inside(a, b) && inside(b, c) && inside(c, a)
}

type fragment struct {
	triangle int32
	pixel    uint16
	mask     uint8
}

// fragments returns the batch's lanes, by its runs.
func (b *Batch) fragments() (all []fragment) {
	for _, r := range b.runs[:b.runCount] {
		for i := r.start; i < r.end; i++ {
			all = append(all, fragment{r.triangle, b.Pixels[i], b.Masks[i]})
		}
	}
	return all
}

func isCovered(f fragment) bool { return f.mask != 0 }

func TestListFollowsEdgeFunctions(t *testing.T) {
	random, four, lanes := rand.New(rand.NewPCG(1, 2)), []Point{{96, 32}, {224, 96}, {32, 160}, {160, 224}}, 0
	for trial := range 144 {
		size, grid := trial%3, []int32{1, 32}[trial/3%2] // the coarse grid puts samples on edges
		triangles, v := randomTriangles(random, []int{30, 5, 3}[size], []int32{1 << 10, 1 << 13, 1 << 22}[size], grid)
		samples, number, blockSide := four, uint8(0), 1+trial/6%2
		if trial/12%3 != 0 {
			number = uint8(random.IntN(4))
			samples = four[number:][:1]
		}
		width, height := min(1+random.IntN(2*tileSize), tileSize), min(1+random.IntN(2*tileSize), tileSize)

		var want []fragment
		for k, of := range triangles {
			for block := range tilePixels / (blockSide * blockSide) {
				var own []fragment
				for i := range blockSide * blockSide {
					x, y := block*blockSide%tileSize+i%2, block*blockSide/tileSize*blockSide+i/2
					f := fragment{triangle: int32(k), pixel: uint16(y*tileSize + x)}
					for s, at := range samples {
						at = Point{at.X + int32(x*subpixels), at.Y + int32(y*subpixels)}
						if x < width && y < height && covers(v.Point(of.A), v.Point(of.B), v.Point(of.C), at) {
							f.mask |= 1 << number << s
						}
					}
					own = append(own, f)
				}
				if slices.ContainsFunc(own, isCovered) {
					want = append(want, own...)
				}
			}
		}
		lanes += len(want)

		for set := range testenv.Sets() {
			var s Setup
			var got []fragment
			b := Batch{Quads: blockSide == 2}
			s.Set(triangles, v, Point{}, width, height)
			for next, more := 0, true; more; {
				next, more = b.List(&s, next, samples, number)
				b.Drain(more, func() {
					if b.Lanes > span.Width || b.runCount > 1 && b.Lanes > maxRunEnd || len(b.fragments()) != b.Lanes {
						t.Fatalf("%v: trial %d has %d lanes in the runs %v", set, trial, b.Lanes, b.runs[:b.runCount])
					}
					got = append(got, b.fragments()...)
				})
			}
			if !slices.Equal(got, want) {
				t.Fatalf("%v: trial %d gives\n%v, want\n%v", set, trial, got, want)
			}
		}
	}
	if lanes < 50_000 {
		t.Errorf("only %d lanes were listed", lanes)
	}
}

func TestDropHiddenKeepsWhatIsCovered(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for trial := range 200 {
		b, block := Batch{Quads: trial%2 == 0}, 4-trial%2*3
		for k := 0; !b.full(); k++ {
			b.addRun(b.Lanes, min(b.Lanes+block*random.IntN(9), maxRunEnd), k)
		}
		for i := range b.Lanes {
			b.Pixels[i], b.Masks[i] = uint16(i), uint8(random.IntN(16)*random.IntN(2)*random.IntN(2))
		}
		var want []fragment
		for own := range slices.Chunk(b.fragments(), block) {
			if slices.ContainsFunc(own, isCovered) {
				want = append(want, own...)
			}
		}
		b.DropHidden()
		if got := b.fragments(); !slices.Equal(got, want) || b.Lanes != len(want) {
			t.Fatalf("trial %d keeps %d lanes:\n%v, want\n%v", trial, b.Lanes, got, want)
		}
	}
}
