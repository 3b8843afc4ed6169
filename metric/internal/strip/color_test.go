package strip

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/regress/regress/internal/testenv"
)

// inEachSet returns what f gives, and fails unless that is the same in all instruction sets.
func inEachSet[T comparable](t *testing.T, f func() []T) []T {
	t.Helper()
	result := f()
	for set := range testenv.Sets() {
		if !slices.Equal(result, f()) {
			t.Errorf("%v gives another result", set)
		}
	}
	return result
}

// randomRows returns codes that lie within a spread of a base, so that small spreads leave flat areas.
func randomRows(r *rand.Rand, base, spread int) (rows [5]PixelRow) {
	for y := range rows {
		for i := range rows[y] {
			rows[y][i] = uint8(base + r.IntN(spread))
		}
	}
	return rows
}

func TestCellsFollowTheirDefinition(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, c := range [][4]int{
		{0, 256, 0, 256}, {0, 1, 255, 1}, {255, 1, 0, 1}, {100, 9, 104, 9}, {90, 40, 60, 50}, {0, 30, 130, 126},
	} {
		a, b := randomRows(r, c[0], c[1]), randomRows(r, c[2], c[3])
		var want [Cells]Cell
		for i := range 4 * Width {
			// square lists a value for each pixel from (from, from) to (to, to) around this one.
			square := func(from, to int, value func(a, b int32) int32) (all []int32) {
				for y := from; y <= to; y++ {
					for x := from; x <= to; x++ {
						all = append(all, value(int32(a[2+y][i+4*(Pad+x)]), int32(b[2+y][i+4*(Pad+x)])))
					}
				}
				return all
			}
			difference := func(a, b int32) int32 { return b - a }
			shared := func(d []int32) int32 { return max(slices.Min(d), 0) + min(slices.Max(d), 0) }
			spread := func(v []int32) int32 { return slices.Max(v) - slices.Min(v) }
			abs := func(v int32) int32 { return max(v, -v) }
			var blurred int32
			for k, d := range square(-1, 1, difference) {
				blurred += d * []int32{1, 2, 1, 2, 4, 2, 1, 2, 1}[k]
			}
			wantContrast := spread(square(-2, 2, func(a, _ int32) int32 { return a }))
			gotContrast := spread(square(-2, 2, func(_, b int32) int32 { return b }))
			contrast := min(wantContrast, gotContrast)
			drift := shared(square(-1, 1, difference))
			thin := min(abs(2*shared(square(0, 1, difference))-drift), 255)
			want[i/4/CellSize].Excess[i%4] += max(0, abs(blurred)-blurredShare*contrast, 16*thin-thinShare*contrast)
			want[i/4/CellSize].Drift[i%4] += drift
		}
		got := inEachSet(t, func() []Cell {
			var cells [Cells]Cell
			new(Columns).AddDifferences(&cells, &a, &b)
			return cells[:]
		})
		if !slices.Equal(got, want[:]) {
			t.Errorf("%v: got %v, want %v", c, got, want)
		}
	}
}

func TestPeaksFollowTheirDefinition(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	var rows [CellSize][2][5]PixelRow
	sizes := map[Peak]int{} // by place, with no Size
	for y := range rows {
		rows[y] = [2][5]PixelRow{randomRows(r, 0, 256), randomRows(r, 0, 256)}
	}
	got := inEachSet(t, func() (highest []Peak) {
		var columns Columns
		var peaks Peaks
		for y := range rows {
			columns.AddDifferences(new([Cells]Cell), &rows[y][0], &rows[y][1])
			columns.RaisePeaks(&peaks, y)
		}
		for cell := range Cells {
			highest = append(highest, peaks.Highest(cell))
		}
		return highest
	})
	for cell, peak := range got {
		largest := 0
		for i := range 4 * CellSize * CellSize {
			x, y, channel := i/4%CellSize, i/4/CellSize, i%4
			blurred := 0
			for k, weight := range []int{1, 2, 1, 2, 4, 2, 1, 2, 1} {
				at := 4*(Pad+cell*CellSize+x+k%3-1) + channel
				blurred += weight * (int(rows[y][1][1+k/3][at]) - int(rows[y][0][1+k/3][at]))
			}
			sizes[Peak{X: uint8(x), Y: uint8(y), Channel: uint8(channel)}] = max(blurred, -blurred)
			largest = max(largest, blurred, -blurred)
		}
		if int(peak.Size) != largest || sizes[Peak{X: peak.X, Y: peak.Y, Channel: peak.Channel}] != largest {
			t.Errorf("cell %d has %+v, but its largest is %d", cell, peak, largest)
		}
	}
}
