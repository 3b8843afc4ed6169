package metric

import (
	"image"
	"slices"

	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/metric/internal/strip"
)

// A place is where the pictures differ most in one cell. Shape and Ink are measured only round such places.
type place struct {
	image.Point
	shape, ink float32
}

// places scores the highest peaks, up to a number.
func (v *view) places(peaks field[strip.Peak], most int) []place {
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
		around.load(v, p.Point, int(peak.Channel), nearRadius)
		p.shape = around.shape() / discount
		if around.isOneWay() {
			around.load(v, p.Point, int(peak.Channel), patchRadius)
			p.ink = around.ink()
		}
	})
	return places
}

// highestOf returns the indices of the highest peaks, and how many were high enough to count.
func highestOf(peaks []strip.Peak, most int) (indices []int, count int) {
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

// A patch reaches as far as a score's window, a blur and a gradient.
const (
	nearRadius  = shapeRadius + 2
	patchRadius = inkRadius + 2
	patchSide   = 2*patchRadius + 1
)

// A patch is one channel of both pictures round a place.
type patch struct {
	codes   [2][patchSide][patchSide]int32
	blurred [2][patchSide][patchSide]float32 // by 1 2 1, as far as blur was asked to go
}

// load reads as far as a radius from the centre.
func (p *patch) load(v *view, centre image.Point, channel, radius int) {
	first, side := patchRadius-radius, 2*radius+1
	left, width := centre.X-radius, v.bounds.Dx()
	var mirrored [4 * patchSide]byte
	for k := range p.codes {
		for j := range side {
			row := v.row(k, mirror(centre.Y-radius+j, v.bounds.Dy()))
			if left >= 0 && left+side <= width {
				row = row[4*left:]
			} else {
				for i := range side {
					copy(mirrored[4*i:][:4], row[4*mirror(left+i, width):])
				}
				row = mirrored[:]
			}
			v.readChannel(p.codes[k][first+j][first:][:side], row, channel)
		}
	}
}

// readChannel reads one channel of some pixels as it shows.
func (v *view) readChannel(codes []int32, pixels []byte, channel int) {
	pixels = pixels[:4*len(codes)]
	shift, common := uint(8*channel)%32, ^uint32(0)
	for i := range codes {
		pixel := le.Uint32(pixels[4*i : 4*i+4])
		codes[i] = int32(pixel >> shift & 0xff)
		common &= pixel
	}
	if isOpaque := common>>24 == fullScale; isOpaque || channel == 3 || v.light {
		return
	}
	for i := range codes {
		codes[i] = (codes[i]*int32(pixels[4*i+3]) + fullScale/2) / fullScale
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
