package amber

import (
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/regress/regress/texture"
)

// colour expects every pixel of a rectangle to be near one colour.
type colour struct {
	buffer     *Buffer
	area       image.Rectangle
	wanted     []int // red, green, blue and perhaps alpha, over 255
	tolerances [4]tolerance
}

var sameColour = tolerance{limit: 0.002}

func (p *parser) colour(b *Buffer, x, y int) Action {
	p.require("SIZE")
	width, height := p.integer("SIZE", 1, texture.MaxSize), p.integer("SIZE", 1, texture.MaxSize)
	c := colour{buffer: b, area: image.Rect(x, y, x+width, y+height)}
	for range choose(&p.reader, "a comparison", map[string]int{"EQ_RGB": 3, "EQ_RGBA": 4}) {
		c.wanted = append(c.wanted, p.integer("a channel", 0, 255))
	}
	stated := p.tolerances()
	if len(stated) > len(c.wanted) {
		p.fail("there are more tolerances than channels")
	}
	if stated == nil {
		stated = []tolerance{sameColour}
	}
	if len(stated) < 4 {
		p.warnOfUnused(stated)
		stated = slices.Repeat(stated[:1], 4)
	}
	c.tolerances = [4]tolerance(stated)
	if p.err == nil {
		c.warnIfBlind(p)
	}
	return c
}

// warnIfBlind warns of an expectation that no picture can fail.
func (c colour) warnIfBlind(p *parser) {
	judged := false
	for _, field := range c.buffer.element.fields {
		channel := c.channel(field)
		if channel < 0 {
			continue
		}
		judged = true
		bounded := field.numeric == unorm || field.numeric == srgb
		if t := c.tolerances[channel]; !bounded || t.percent || t.limit < 1 {
			return
		}
	}
	if !judged {
		p.warn("this cannot fail, since %s has none of those channels", c.buffer.Format())
	} else if !p.warnedOfTolerance {
		p.warn("this cannot fail, since a colour's TOLERANCE is on a scale of 0 to 1, not of 0 to 255")
		p.warnedOfTolerance = true
	}
}

// channel returns which of the wanted channels a field is, or -1.
func (c colour) channel(field scalar) int {
	return strings.IndexByte("RGBA"[:len(c.wanted)], field.channel)
}

// light returns a channel on the scale of the expectation: 1 for 255.
func (s scalar) light(texel []byte) float32 {
	x := float32(s.decode(s.load(texel)))
	greatest := float32(uint64(1)<<(8*s.bytes) - 1)
	switch {
	case s.numeric == snorm:
		return x / float32(uint64(1)<<(8*s.bytes-1)-1)
	case s.numeric == srgb && s.channel != 'A':
		return texture.SRGB.Decode(x / greatest)
	case s.numeric == unorm || s.numeric == srgb:
		return x / greatest
	}
	return x
}

func (c colour) allows(texel []byte) bool {
	for _, field := range c.buffer.element.fields {
		// Amber takes a percentage of what was drawn, not of what was expected.
		i := c.channel(field)
		if i >= 0 && !c.tolerances[i].allows(float64(float32(c.wanted[i])/255), float64(field.light(texel))) {
			return false
		}
	}
	return true
}

func (c colour) Check() error {
	b, size := c.buffer, c.buffer.element.size
	if !c.area.In(image.Rect(0, 0, b.Width, b.Height)) || len(b.Data) < b.Width*b.Height*size {
		last := c.area.Max.Sub(image.Pt(1, 1))
		return fmt.Errorf("pixel %d,%d is outside %s, which %s", last.X, last.Y, b.Name, b.shape())
	}
	var first error
	var passed []byte // most pixels are like the one before
	wrong := 0
	for y := c.area.Min.Y; y < c.area.Max.Y; y++ {
		for x := c.area.Min.X; x < c.area.Max.X; x++ {
			texel := b.Data[(y*b.Width+x)*size:][:size]
			if slices.Equal(texel, passed) || c.allows(texel) {
				passed = texel
				continue
			}
			wrong++
			if first == nil {
				first = fmt.Errorf("%s has %s at pixel %d,%d, not %s", b.Name, c.describe(texel), x, y, c)
			}
		}
	}
	if wrong > 1 {
		return fmt.Errorf("%w; %d of %d pixels are wrong", first, wrong, c.work())
	}
	return first
}

// describe writes a texel as a script would expect it, with a dash for a channel that it lacks.
func (c colour) describe(texel []byte) string {
	channels := slices.Repeat([]string{"-"}, len(c.wanted))
	for _, field := range c.buffer.element.fields {
		if i := c.channel(field); i >= 0 {
			channels[i] = fmt.Sprintf("%.5g", 255*field.light(texel))
		}
	}
	return strings.Join(channels, " ")
}

func (c colour) String() string {
	text := strings.Trim(fmt.Sprint(c.wanted), "[]")
	switch limits := slices.Compact(slices.Clone(c.tolerances[:])); {
	case len(limits) > 1:
		return text + " within " + strings.Trim(fmt.Sprint(c.tolerances), "[]")
	case limits[0] != sameColour:
		return text + within(&limits[0])
	}
	return text
}

func (c colour) work() int { return c.area.Dx() * c.area.Dy() }

func (b *Buffer) shape() string {
	if b.count == b.Width*b.Height {
		return fmt.Sprintf("is %d x %d", b.Width, b.Height)
	}
	return fmt.Sprintf("has %d elements", b.count)
}
