package amber

import (
	"fmt"
	"slices"
)

// An element is a type as it lies in a buffer.
type element struct {
	*dataType
	fields []scalar
	size   int
}

func (e element) sameAs(other element) bool {
	return e.size == other.size && slices.EqualFunc(e.fields, other.fields, func(a, b scalar) bool {
		return a.numeric == b.numeric && a.bytes == b.bytes && a.offset == b.offset &&
			(a.channel == b.channel || !e.texel || !other.texel)
	})
}

// A packer lays types out by Amber's rules. These are std430's and std140's for scalars, vectors and matrices.
// In a structure, Amber pads every member to the alignment of the widest, and lets only scalars use the padding.
type packer struct {
	std140 bool
	fields []scalar
	size   int
	filled int  // where the last field ends
	open   bool // a scalar may go in the padding after it
	err    error
}

func layOut(t *dataType, std140 bool) (element, error) {
	p := packer{std140: std140}
	p.add(t)
	if p.err == nil && p.size > maxElementBytes {
		p.err = fmt.Errorf("an element of %s is over the limit of %d bytes", t.name, maxElementBytes)
	}
	return element{t, p.fields, p.size}, p.err
}

func (p *packer) add(t *dataType) {
	if t.members != nil {
		p.addStructure(t)
		return
	}
	rows := len(t.column)
	if rows > 1 || t.array {
		p.open = false
	}
	for range t.columns {
		for _, s := range t.column {
			p.addScalar(s)
		}
		// Amber pads three channels to four even in a format, though a driver then reads the texels unpadded.
		if rows == 3 || p.std140 && (t.columns > 1 || t.array) {
			p.pad((4-rows)*t.column[0].bytes, t.columns == 1)
		}
	}
}

func (p *packer) addScalar(s scalar) {
	s.offset = p.size
	if p.open && p.filled+s.bytes <= p.size {
		s.offset = p.filled
	}
	p.fields = append(p.fields, s)
	p.filled = s.offset + s.bytes
	p.size = max(p.size, p.filled)
}

func (p *packer) pad(bytes int, open bool) {
	p.size += bytes
	p.open = open
}

func (p *packer) addStructure(t *dataType) {
	p.open = false
	start, widest := p.size, p.widest(t)
	padTo := func(what string, offset int) {
		if p.size > start+offset && p.err == nil {
			p.err = fmt.Errorf("%s %d in %s is less than the %d bytes before it", what, offset, t.name, p.size-start)
		}
		p.pad(max(0, start+offset-p.size), false)
	}
	for _, m := range t.members {
		if m.offset >= 0 {
			padTo("OFFSET", m.offset)
		}
		before := p.size
		p.add(m.dataType)
		if grown := p.size - before; grown > 0 && grown < widest {
			p.pad(widest-grown, true)
		}
	}
	if t.stride > 0 {
		padTo("STRIDE", t.stride)
	} else if size := p.size - start; p.std140 && size%16 != 0 {
		p.pad(roundUp(size, 16)-size, false)
	}
}

// widest returns the greatest alignment among a structure's members.
func (p *packer) widest(t *dataType) int {
	widest := 0
	for _, m := range t.members {
		alignment := p.widest(m.dataType)
		if rows := len(m.column); rows == 3 {
			alignment = 4 * m.column[0].bytes
		} else if rows > 0 {
			alignment = rows * m.column[0].bytes
		}
		if p.std140 && (m.members != nil || m.columns > 1 || m.array) {
			alignment = roundUp(alignment, 16)
		}
		widest = max(widest, alignment)
	}
	return widest
}

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }
