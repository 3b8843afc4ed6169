package scan

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"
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
				// An x in 512ths has ties when it is snapped.
				x := [4]float32{float32(random.IntN(512)) / 512, -random.Float32(), random.Float32(), 1}[c]
				if i%3 == 0 || i%3 == 1 && random.IntN(4*n) == 0 {
					x = odd[c].At(k)
				}
				clip[c] = append(clip[c], x)
			}
		}
		first := random.IntN(n)
		for set := range testenv.Sets() {
			v := Projected{X: make([]int32, first)}
			got, want := [2]bool{v.Append(&clip, len(v.X), NewViewport(0, 0, 6, 1000))}, [2]bool{true, false}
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
	for trial := range 50 {
		triangles, v := randomTriangles(random, 40, 1<<12, 1)
		attributes := make([][]float32, 1+trial%5)
		for k := range attributes {
			for range v.X {
				attributes[k] = append(attributes[k], 1+random.Float32())
			}
		}
		var b Batch
		for i := range span.Width {
			b.Pixels[i] = uint16(random.IntN(tilePixels))
		}
		for n := 1 + random.IntN(maxRunEnd); b.Lanes < n; {
			b.addRun(b.Lanes, min(b.Lanes+1+random.IntN(40), n), random.IntN(len(triangles)))
		}
		for set := range testenv.Sets() {
			var s Setup
			var screen, corrected Weights
			var z span.Float
			sums := make([]span.Float, len(attributes))
			s.Set(triangles, v, Point{}, tileSize, tileSize)
			b.Locate(&screen, &z, &s, Point{96, 32}, attributes[0])
			b.Correct(&corrected, &screen, &s, attributes[0])
			b.Interpolate(sums, &screen, &s, attributes)
			var each Weights
			var dx, dy, column, row span.Float
			b.LocateEach(&each, &s, dx.Set(-0.125), dy.Set(-0.375))
			b.Coordinates(&column, &row, image.Pt(128, 64), Point{96, 32})
			for _, r := range b.runs[:b.runCount] {
				of := triangles[r.triangle]
				p0, p1, p2 := v.Point(of.A), v.Point(of.B), v.Point(of.C)
				scale := subpixels / float32(side(p0, p1, p2))
				for i := int(r.start); i < int(r.end); i++ {
					x := float32(b.Pixels[i]%tileSize) - (float32(float32(p0.X)/subpixels) - 0.375)
					y := float32(b.Pixels[i]/tileSize) - (float32(float32(p0.Y)/subpixels) - 0.125)
					w1 := float32(x*(float32(p2.Y-p0.Y)*scale)) + float32(y*(float32(p0.X-p2.X)*scale))
					w2 := float32(x*(float32(p0.Y-p1.Y)*scale)) + float32(y*(float32(p1.X-p0.X)*scale))
					sum := func(a []float32) float32 {
						return a[of.A] + float32(w1*(a[of.B]-a[of.A])) + float32(w2*(a[of.C]-a[of.A]))
					}
					q := attributes[0]
					got := []float32{screen[0][i], screen[1][i], z.At(i), corrected[0][i], corrected[1][i]}
					want := []float32{w1, w2, sum(q), w1 * q[of.B] * (1 / sum(q)), w2 * q[of.C] * (1 / sum(q))}
					got = append(got, each[0][i], each[1][i], column.At(i), row.At(i))
					want = append(want, w1, w2,
						float32(b.Pixels[i]%tileSize)+128.375, float32(b.Pixels[i]/tileSize)+64.125)
					for k, attribute := range attributes {
						got, want = append(got, sums[k].At(i)), append(want, sum(attribute))
					}
					if !slices.Equal(got, want) {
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
		var codes Codes
		codes.Fill([4]byte{1, 2, 3, 4})
		if i := slices.IndexFunc(codes[:tilePixels], func(c [4]byte) bool { return c != [4]byte{1, 2, 3, 4} }); i >= 0 {
			t.Fatalf("%v: pixel %d has the codes %v", set, i, codes[i])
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
