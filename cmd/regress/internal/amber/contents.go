package amber

import (
	"bytes"
	"image/png"
	"slices"

	"github.com/regress/regress/texture"
)

// fromData fills a buffer with the numbers that r has before END, which a file need not have.
func (p *parser) fromData(b *Buffer, r *reader, needsEnd bool) {
	opened, e := r.last.line, b.element
	b.Data, b.count = nil, 0
	values := 0
	for t := r.next(); t.text != "END" && p.err == nil; t = r.next() {
		if t.kind == endOfText {
			if needsEnd {
				r.failAt(opened, "DATA has no END")
			}
			break
		} else if t.kind == endOfLine {
			continue
		}
		if values%len(e.fields) == 0 {
			if !p.reserve(e.size, b.Samples) {
				return
			}
			b.Data = append(b.Data, make([]byte, e.size)...)
			b.count++
		}
		field := e.fields[values%len(e.fields)]
		field.store(b.Data[len(b.Data)-e.size:], r.value(field))
		values++
	}
	if values%len(e.fields) != 0 {
		r.fail("%d numbers do not make whole elements of %s, which has %d", values, e.name, len(e.fields))
	}
}

// value returns the bits of the last token, as a number of a field.
func (r *reader) value(field scalar) uint64 {
	if !r.last.isNumber() {
		r.unexpected("a number")
	} else if r.last.kind == decimal && !field.float() {
		r.unexpected("a whole number")
	}
	return field.encode(r.last)
}

// generate reads FILL or SERIES_FROM, and reports whether the option is one of them.
func (p *parser) generate(b *Buffer, option string) bool {
	switch option {
	case "FILL":
		p.fill(b)
	case "SERIES_FROM":
		p.series(b)
	default:
		return false
	}
	return true
}

func (p *parser) fill(b *Buffer) {
	value := p.number("FILL")
	if !p.allocate(b) || b.count == 0 {
		return
	}
	for _, field := range b.element.fields {
		field.store(b.Data, field.encode(p.literally(b.element, field, value)))
	}
	for done := b.element.size; done < len(b.Data); done *= 2 {
		copy(b.Data[done:], b.Data[:done])
	}
}

func (p *parser) series(b *Buffer) {
	if len(b.element.fields) != 1 {
		p.fail("SERIES_FROM needs a scalar type, not %s", b.element.name)
	}
	field := b.element.fields[0]
	value := p.literally(b.element, field, p.number("SERIES_FROM"))
	p.require("INC_BY")
	step := p.literally(b.element, field, p.number("INC_BY"))
	if !p.allocate(b) {
		return
	}
	for element := range slices.Chunk(b.Data, b.element.size) {
		field.store(element, field.encode(value))
		value.whole += step.whole
		value.real += step.real
	}
}

// literally returns what Amber makes of a number after FILL, SERIES_FROM or INC_BY. It converts none: a float needs
// a decimal point, an integer must have none, and the floats of formats and structures are never set. The rest are 0.
func (p *parser) literally(e element, field scalar, t token) token {
	var advice string
	switch {
	case t.real == 0 && t.kind == integer:
		return t
	case field.float() && (e.texel || e.members != nil):
		advice = "use DATA, or a type such as vec4<float>"
	case field.float() && t.kind == integer:
		advice = "write it with a decimal point"
	case !field.float() && t.kind == decimal:
		advice = "write a whole number"
	default:
		return t
	}
	if t.real != 0 {
		p.warn("Amber reads %s as 0 for %s, and so does regress: %s", t.text, e.name, advice)
	}
	return token{kind: integer}
}

func (p *parser) fromFile(b *Buffer) {
	kind := "PNG"
	if p.at("PNG", "TEXT", "BINARY") {
		kind = p.next().text
	}
	name := p.word("a file's name")
	switch kind {
	case "TEXT":
		r := newReader(p.readText(name))
		p.fromData(b, &r, false)
		if r.err != nil {
			p.fail("%s: %w", name, r.err)
		}
		return
	case "BINARY":
		b.Data = p.read(name)
	case "PNG":
		p.fromPNG(b, name)
	}
	b.count = len(b.Data) / b.element.size
}

// fromPNG loads a picture as 8-bit RGBA, whatever the buffer's format.
func (p *parser) fromPNG(b *Buffer, name string) {
	data := p.read(name)
	header, err := png.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		p.fail("%s: %w", name, err)
	}
	if !p.reserve(header.Width, 4*header.Height) {
		return
	}
	t, err := texture.Parse(data)
	if err != nil {
		p.fail("%s: %w", name, err)
		return
	}
	b.Width, b.Height, b.Data = t.Width, t.Height, t.Levels[0]
	if t.Format.Layout == texture.RGBA16 {
		b.Data = make([]byte, len(b.Data)/2)
		for i := range b.Data {
			b.Data[i] = t.Levels[0][2*i+1]
		}
	}
}
