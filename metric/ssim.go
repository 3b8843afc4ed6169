package metric

import "github.com/regress/regress/vec"

const (
	radius = 5
	window = 2*radius + 1
	c1     = (0.01 * 255) * (0.01 * 255)
	c2     = (0.03 * 255) * (0.03 * 255)
	// grey is taken off luma, so that float32 keeps the variance of bright areas.
	grey = 128
)

var gaussian = func() (weights [window]float32) {
	bell := func(i int) float64 { return vec.Exp(-float64((i-radius)*(i-radius)) / (2 * 1.5 * 1.5)) }
	total := 0.0
	for i := range weights {
		total += bell(i)
	}
	for i := range weights {
		weights[i] = float32(bell(i) / total)
	}
	return weights
}()

// moments are rows of a, b, a² + b² and (a - b)², for lumas a and b. They are all
// that equation 13 needs, and equal pictures give exactly 1.
type moments [4][]float32

func newMoments(width int) (m moments) {
	for i := range m {
		m[i] = make([]float32, width)
	}
	return m
}

// An ssimRows gives the SSIM map a row at a time, from a ring of rows that are
// already blurred across.
type ssimRows struct {
	pair         *pair
	y            int // the next row to enter the ring
	ring         [window]moments
	padded, mean moments
	out          []float32
}

func newSSIM(p *pair, top int) *ssimRows {
	s := &ssimRows{pair: p, y: top - radius, padded: newMoments(p.width + 2*radius), mean: newMoments(p.width), out: make([]float32, p.width)}
	for i := range s.ring {
		s.ring[i] = newMoments(p.width)
	}
	for range window - 1 {
		s.push()
	}
	return s
}

func luma(pixel []byte) float32 {
	return float32(299*int(pixel[0])+587*int(pixel[1])+114*int(pixel[2])-1000*grey) / 1000
}

func (s *ssimRows) push() {
	want, got := s.pair.row(s.y)
	for i := range s.padded[0] {
		x := i - radius
		if x < 0 || x >= s.pair.width {
			x = mirror(x, s.pair.width)
		}
		a, b := luma(want[4*x:]), luma(got[4*x:])
		s.padded[0][i], s.padded[1][i], s.padded[2][i], s.padded[3][i] = a, b, float32(a*a)+float32(b*b), (a-b)*(a-b)
	}
	oldest := s.ring[0]
	copy(s.ring[:], s.ring[1:])
	s.ring[window-1], s.y = oldest, s.y+1
	for m, row := range s.padded {
		blur(oldest[m], func(tap int) []float32 { return row[tap:] })
	}
}

func (s *ssimRows) next() []float32 {
	s.push()
	for m, row := range s.mean {
		blur(row, func(tap int) []float32 { return s.ring[tap][m] })
	}
	for x := range s.out {
		a, b := s.mean[0][x], s.mean[1][x]
		shift := float32((a - b) * (a - b))
		variances := s.mean[2][x] - float32(a*a) - float32(b*b)
		mismatch := s.mean[3][x] - shift // the variances less twice the covariance
		a, b = a+grey, b+grey
		s.out[x] = (1 - shift/(float32(a*a)+float32(b*b)+c1)) * (1 - mismatch/(variances+c2))
	}
	return s.out
}

func blur(dst []float32, source func(tap int) []float32) {
	for x, v := range source(radius)[:len(dst)] {
		dst[x] = v * gaussian[radius]
	}
	for tap := range radius {
		before, after, weight := source(tap)[:len(dst)], source(window - 1 - tap)[:len(dst)], gaussian[tap]
		for x := range dst {
			dst[x] += float32((before[x] + after[x]) * weight)
		}
	}
}
