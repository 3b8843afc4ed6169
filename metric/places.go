package metric

import (
	"image"
	"slices"

	"github.com/regress/regress/internal/kernel"
	"github.com/regress/regress/internal/parallel"
)

// A place is where the pictures differ most in one cell. Shape and Ink are measured only round such places.
type place struct {
	image.Point
	shape, ink float32
}

// places scores the highest peaks, up to a number.
func (v *view) places(peaks field[kernel.Peak], most int) []place {
	highest, count := highestOf(peaks.values, most)
	crowding := min(max(float32(count-calmPlaces)/(crowdedPlaces-calmPlaces), 0), 1)
	discount := 1 + float32((crowdDiscount-1)*crowding)

	places := make([]place, len(highest))
	parallel.With(len(places), func(around *patch, i int) {
		cell, p := highest[i], &places[i]
		peak := peaks.values[cell]
		p.X = mirror(cell%peaks.stride*cellSize+int(peak.X), v.bounds.Dx())
		p.Y = mirror(cell/peaks.stride*cellSize+int(peak.Y), v.bounds.Dy())
		if !p.In(v.bounds.Inset(border)) {
			return
		}
		around.load(v, p.Point, int(peak.Channel))
		p.shape, p.ink = around.shape()/discount, around.ink()
	})
	return places
}

// highestOf returns the indices of the highest peaks, and how many were high enough to count.
func highestOf(peaks []kernel.Peak, most int) (indices []int, count int) {
	var counts [fullScale + 1]int
	for _, peak := range peaks {
		counts[peak.Size/16]++
	}
	lowest := len(counts)
	for size := fullScale; size >= leastPeak; size-- {
		if count < most {
			lowest = size
		}
		count += counts[size]
	}
	var tied []int
	for i, peak := range peaks {
		if size := int(peak.Size / 16); size > lowest {
			indices = append(indices, i)
		} else if size == lowest {
			tied = append(tied, i)
		}
	}
	return slices.Concat(indices, tied[:min(len(tied), most-len(indices))]), count
}

// A patch reaches as far as ink's window, a blur and a gradient.
const (
	patchRadius = inkRadius + 2
	patchSide   = 2*patchRadius + 1
)

// A patch is one channel of both pictures round a place.
type patch struct {
	codes   [2][patchSide][patchSide]int32
	blurred [2][patchSide][patchSide]float32 // by 1 2 1, as far as blur was asked to go
}

func (p *patch) load(v *view, centre image.Point, channel int) {
	var columns [patchSide]int
	for i := range columns {
		columns[i] = 4 * mirror(centre.X+i-patchRadius, v.bounds.Dx())
	}
	isColour := channel < 3 && !v.light
	for k := range p.codes {
		for j := range patchSide {
			row, codes := v.row(k, mirror(centre.Y+j-patchRadius, v.bounds.Dy())), &p.codes[k][j]
			for i, column := range &columns {
				pixel := le.Uint32(row[column:])
				code, alpha := pixel>>(8*channel&31)&0xff, pixel>>24
				if alpha != fullScale && isColour {
					code = (code*alpha + fullScale/2) / fullScale
				}
				codes[i] = int32(code)
			}
		}
	}
}

func (p *patch) blur(radius int) {
	first, last := patchRadius-radius, patchRadius+radius
	for k := range p.codes {
		for j := first; j <= last; j++ {
			above, row, below := &p.codes[k][j-1], &p.codes[k][j], &p.codes[k][j+1]
			down := func(i int) int32 { return above[i] + 2*row[i] + below[i] }
			left, here := down(first-1), down(first)
			for i := first; i <= last; i++ {
				right := down(i + 1)
				p.blurred[k][j][i] = float32(float32(left+2*here+right) / 16)
				left, here = here, right
			}
		}
	}
}

// mean returns the mean of the two blurred pictures.
func (p *patch) mean(i, j int) float32 { return float32((p.blurred[0][j][i] + p.blurred[1][j][i]) / 2) }
