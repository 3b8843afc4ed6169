package amber

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/regress/regress/texture"
)

// A Buffer is the bytes of a BUFFER or an IMAGE. As in Amber, every mip level starts at its first byte.
type Buffer struct {
	Name                 string
	Line                 int
	Data                 []byte
	Width, Height, Depth int
	Dimensions           int // of an image: 1, 2 or 3
	Levels, Samples      int

	element element
	count   int // of elements
}

// Format returns Vulkan's name for the format of an element, or the name of a type that has none.
func (b *Buffer) Format() string {
	if b.element.dataType == nil {
		return ""
	}
	return cmp.Or(b.element.format, b.element.name)
}

func (b *Buffer) words() int { return b.count * b.element.size / 4 }

func newBuffer(name string, line int) *Buffer {
	return &Buffer{Name: name, Line: line, Width: 1, Height: 1, Depth: 1, Dimensions: 2, Levels: 1, Samples: 1}
}

func (p *parser) declareBuffer() *Buffer {
	if p.at("DATA_TYPE", "FORMAT") {
		p.next()
		p.unexpected("the buffer's name")
	}
	b := newBuffer(p.word("the buffer's name"), p.last.line)
	declare(p, b.Line, "buffer", p.Buffers, b.Name, b)
	return b
}

// resize gives a buffer the shape of a picture.
func (b *Buffer) resize(width, height int) { b.Width, b.Height, b.count = width, height, width*height }

// allocate gives a buffer the bytes that its size calls for, and reports whether it could.
func (p *parser) allocate(b *Buffer) bool {
	if size := b.count * b.element.size; size > len(b.Data) {
		if !p.reserve(size-len(b.Data), b.Samples) {
			return false
		}
		b.Data = append(make([]byte, 0, size), b.Data...)
	}
	b.Data = b.Data[:b.count*b.element.size]
	return p.err == nil
}

func (p *parser) element() element {
	t := p.dataType()
	std140 := p.accept("STD140")
	p.accept("STD430")
	e, err := layOut(t, std140)
	if err != nil {
		p.fail("%w", err)
	}
	p.reserve(len(e.fields), 64) // about what a field takes
	return e
}

func (p *parser) buffer() {
	b := p.declareBuffer()
	switch p.next().text {
	case "FORMAT":
		b.element = p.element()
		for option := range p.options() {
			if option == "FILE" {
				p.fromFile(b)
			} else if !p.imageOption(b, option) {
				p.unknown("an option of a buffer", "MIP_LEVELS", "SAMPLES", "FILE")
			}
		}
	case "DATA_TYPE":
		b.element = p.element()
		p.contents(b)
	default:
		p.unexpected("DATA_TYPE or FORMAT")
	}
}

func (p *parser) contents(b *Buffer) {
	switch p.next().text {
	case "DATA":
		p.fromData(b, &p.reader, true)
		return
	case "SIZE":
		b.count = p.natural("SIZE")
	case "WIDTH":
		width := p.integer("WIDTH", 1, texture.MaxSize)
		p.require("HEIGHT")
		b.resize(width, p.integer("HEIGHT", 1, texture.MaxSize))
		if p.peek().endsLine() {
			return
		}
	default:
		p.unexpected("DATA, SIZE or WIDTH")
	}
	if option := p.next().text; option == "FILE" {
		p.fromFile(b)
	} else if !p.generate(b, option) {
		p.unexpected("FILL, SERIES_FROM or FILE")
	}
}

// imageOption reads the options that BUFFER and IMAGE share, and reports whether this is one.
func (p *parser) imageOption(b *Buffer, option string) bool {
	switch option {
	case "MIP_LEVELS":
		b.Levels = p.integer(option, 1, bits.Len(texture.MaxSize))
	case "SAMPLES":
		b.Samples = p.integer(option, 1, 64)
		if bits.OnesCount(uint(b.Samples)) != 1 {
			p.unexpected("a power of two for SAMPLES")
		}
	default:
		return false
	}
	return true
}

func (p *parser) image() {
	b := p.declareBuffer()
	var size [3]int // as stated
	needed := 1
	for p.peek().kind == word && !p.at("DATA", "FILL", "SERIES_FROM") {
		switch option := p.next().text; option {
		case "DATA_TYPE", "FORMAT":
			b.element = p.element()
		case "DIM_1D", "DIM_2D", "DIM_3D":
			b.Dimensions = digits(option[4:5])
			needed = b.Dimensions
		case "WIDTH", "HEIGHT", "DEPTH":
			size[slices.Index(sides, option)] = p.integer(option, 1, texture.MaxSize)
		default:
			if !p.imageOption(b, option) {
				p.unknown("an option of an image", "FORMAT", "DATA_TYPE", "DIM_1D", "DIM_2D", "DIM_3D", "WIDTH",
					"HEIGHT", "DEPTH", "MIP_LEVELS", "SAMPLES", "DATA", "FILL", "SERIES_FROM")
			}
		}
	}
	if missing := slices.Index(size[:needed], 0); missing >= 0 {
		p.fail("the image needs a %s", sides[missing])
	} else if b.element.dataType == nil {
		p.fail("the image needs a FORMAT or a DATA_TYPE")
	}
	if p.err != nil {
		return
	}
	b.Width, b.Height, b.Depth = size[0], max(1, size[1]), max(1, size[2])
	texels := b.Width * b.Height * b.Depth
	b.count = texels
	if p.accept("DATA") {
		p.fromData(b, &p.reader, true)
	} else if p.peek().kind == word {
		p.generate(b, p.next().text)
	}
	if b.count != texels {
		p.failAt(b.Line, "the image has %d texels, but its DATA has %d", texels, b.count)
	}
}

var sides = []string{"WIDTH", "HEIGHT", "DEPTH"}
