package amber

import (
	"bytes"
	"fmt"
	"math"
	"slices"
)

// A pair is two buffers of one type.
type pair struct{ a, b *Buffer }

func (p *parser) pair(a *Buffer) pair {
	b := named(p, "a buffer", p.Buffers)
	if p.err == nil && !a.element.sameAs(b.element) {
		p.fail("%s holds %s, and cannot be compared with the %s of %s", a.Name, a.Format(), b.Format(), b.Name)
	}
	return pair{a, b}
}

func (p *parser) pairTolerance() float64 {
	p.require("TOLERANCE")
	return float64(p.float("TOLERANCE"))
}

func (p pair) work() int { return p.a.words() }

func (p pair) checkShapes() error {
	if a, b := p.a, p.b; a.count != b.count || a.Width != b.Width || a.Height != b.Height {
		return fmt.Errorf("%s %s, but %s %s", a.Name, a.shape(), b.Name, b.shape())
	}
	return nil
}

// sameBytes expects two buffers to be equal, padding and all.
type sameBytes struct{ pair }

func (s sameBytes) Check() error {
	if err := s.checkShapes(); err != nil || bytes.Equal(s.a.Data, s.b.Data) {
		return err
	}
	size := s.a.element.size
	first, wrong := 0, 0
	for i := s.a.count - 1; i >= 0; i-- {
		if !bytes.Equal(s.a.Data[i*size:][:size], s.b.Data[i*size:][:size]) {
			first = i
			wrong++
		}
	}
	where := fmt.Sprintf("byte %d", first*size)
	if s.a.Width*s.a.Height == s.a.count && s.a.Height > 1 {
		where = fmt.Sprintf("pixel %d,%d", first%s.a.Width, first/s.a.Width)
	}
	got, wanted := s.a.describe(first), s.b.describe(first)
	if got == wanted {
		got = fmt.Sprintf("the bytes %x", s.a.Data[first*size:][:size])
		wanted = fmt.Sprintf("%x", s.b.Data[first*size:][:size])
	}
	return fmt.Errorf("%s has %s at %s, where %s has %s; %d of %d elements differ",
		s.a.Name, got, where, s.b.Name, wanted, wrong, s.a.count)
}

// describe writes an element's numbers, with the names of a format's channels.
func (b *Buffer) describe(index int) string {
	var text []byte
	for _, field := range b.element.fields {
		if b.element.texel && len(b.element.fields) > 1 {
			text = append(text, field.channel, '=')
		}
		text = append(text, field.format(field.load(b.Data[index*b.element.size:]))+" "...)
	}
	return string(bytes.TrimSpace(text))
}

// nearBuffers expects a distance between two buffers to be within a limit.
type nearBuffers struct {
	pair
	name     string
	distance func(pair) float64
	limit    float64
}

func (n nearBuffers) Check() error {
	if err := n.checkShapes(); err != nil {
		return err
	}
	if distance := n.distance(n.pair); !(distance <= n.limit) {
		return fmt.Errorf("%s between %s and %s is %.6g, not at most %g",
			n.name, n.a.Name, n.b.Name, distance, float32(n.limit))
	}
	return nil
}

// rootMeanSquare is in stored units: codes, for an 8-bit format.
func (p pair) rootMeanSquare() float64 {
	e, sum := p.a.element, 0.0
	for start := 0; start < len(p.a.Data); start += e.size {
		for _, field := range e.fields {
			if a, b := field.load(p.a.Data[start:]), field.load(p.b.Data[start:]); a != b {
				difference := field.decode(a) - field.decode(b)
				sum += float64(difference * difference)
			}
		}
	}
	return math.Sqrt(sum / float64(max(1, p.a.count*len(e.fields))))
}

// earthMovers is the greatest distance between the histograms of any channel, from 0 to 1. In one dimension
// that is the area between the cumulative histograms.
func (p pair) earthMovers() float64 {
	const codes = 256
	var surplus [4][codes]int
	for i, code := range p.a.Data {
		surplus[i%4][code]++
		surplus[i%4][p.b.Data[i]]--
	}
	var areas [4]int
	for channel := range surplus {
		carried := 0
		for _, count := range &surplus[channel] {
			carried += count
			areas[channel] += max(carried, -carried)
		}
	}
	return float64(slices.Max(areas[:])) / float64(max(1, p.a.count)*codes)
}
