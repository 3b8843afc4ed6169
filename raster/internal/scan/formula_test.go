package scan

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

func TestProjectFollowsItsDefinition(t *testing.T) {
	random, seen := rand.New(rand.NewPCG(7, 8)), map[[2]bool]bool{}
	for i := range 1000 {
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
		for set := range testenv.Sets() {
			v := Projected{X: make([]int32, first)}
			got, want := [2]bool{v.Project(&clip, 6, 1000)}, [2]bool{true, false}
			got[1] = v.Perspective
			for k := first; k < n; k++ {
				p := vec.V4(clip[0][k], clip[1][k], clip[2][k], clip[3][k])
				snap := func(x float32, pixels float64) int32 {
					at := (float64(x)/float64(p.W) + 1) * (pixels * subpixels / 2)
					return int32(math.RoundToEven(vec.Clamp(at, -1<<23, 1<<23)))
				}
				if v.Point(uint32(k)) != (Point{snap(p.X, 6), snap(p.Y, 1000)}) ||
					!testenv.SameBits(v.Depth[k], p.Z/p.W) || !testenv.SameBits(v.InverseW[k], 1/p.W) {
					t.Fatalf("%v: vertex %d, at %v, is wrong in %v", set, k, p, v)
				}
				want = [2]bool{want[0] && InPicture(p), want[1] || p.W != 1}
			}
			if got != want {
				t.Fatalf("%v: in the picture, and perspective, are %v for %v", set, got, clip)
			}
			seen[got] = true
		}
	}
	if len(seen) != 4 {
		t.Errorf("only %v were tried", seen)
	}
}

func TestWeightsFollowTheirDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	attribute, f := []float32{1, 2.5, 3, 0.7, 9}, random.Float32
	for range 50 {
		var pixels [span.Width]uint16
		for i := range pixels {
			pixels[i] = uint16(random.IntN(tilePixels))
		}
		var runs []Run
		for start, n := int32(0), 1+random.Int32N(MaxRunEnd); start < n; start = runs[len(runs)-1].End {
			end := min(start+1+random.Int32N(40), n)
			runs = append(runs, Run{start, end, [3]uint32{random.Uint32N(5), 1, 4}, f(), f(), f(), f(), f(), f()})
		}
		for set := range testenv.Sets() {
			var screen, corrected Weights
			var sums span.Float
			screen.Locate(runs, &pixels, 0.375, 0.125)
			corrected.Correct(runs, &screen, attribute)
			screen.Interpolate(&sums, runs, attribute)
			for _, r := range runs {
				a, b, c := attribute[r.Vertex[0]], attribute[r.Vertex[1]], attribute[r.Vertex[2]]
				for i := r.Start; i < r.End; i++ {
					x, y := float32(pixels[i]%tileSize)-(r.X-0.375), float32(pixels[i]/tileSize)-(r.Y-0.125)
					u, v := float32(x*r.UX)+float32(y*r.UY), float32(x*r.VX)+float32(y*r.VY)
					sum := a + float32(u*(b-a)) + float32(v*(c-a))
					got := [...]float32{screen[0][i], screen[1][i], sums.At(int(i)), corrected[0][i], corrected[1][i]}
					if want := [...]float32{u, v, sum, u * b * (1 / sum), v * c * (1 / sum)}; got != want {
						t.Fatalf("%v: lane %d has %v, want %v", set, i, got, want)
					}
				}
			}
		}
	}
}

func TestFillAndAverage(t *testing.T) {
	for set := range testenv.Sets() {
		var planes [4]Plane
		for k := range planes {
			planes[k].Fill(float32(int(1) << k))
		}
		planes[2][77] = 5
		planes[0].Average(&planes[1], &planes[2], &planes[3])
		for i, got := range planes[0][:tilePixels] {
			if want := (11 + planes[2][i]) / 4; got != want || i != 77 && got != 3.75 {
				t.Fatalf("%v: pixel %d is %g, want %g", set, i, got, want)
			}
		}
	}
}
