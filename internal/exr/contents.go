package exr

import (
	"fmt"
	"image"
	"math"
	"slices"
	"strings"
)

// Contents are all that a file's headers tell.
type Contents struct {
	Display image.Rectangle // the display window, which every part shares
	Layers  []Layer         // the main one of the first part comes first; no two have one name
	Unread  []string        // what cannot be decoded
	Mips    bool            // some part has more levels than the first
	// Declares lists the attributes that bear on how the picture looks, where they are not the defaults.
	Declares []string
}

// Open reads the header of every part. The first part must be one that can be decoded.
func Open(data []byte) (*Contents, error) {
	h, err := readHeaders(data)
	if err != nil {
		return nil, err
	}
	if h.count > maxParts {
		return nil, fmt.Errorf("%d parts are over the limit of %d", h.count, maxParts)
	}
	c := new(Contents)
	tables, channels := h.tables, 0
	for index, a := range h.parts {
		name := ""
		if h.count > 1 {
			name = string(a.name)
		}
		f, err := h.part(index, tables)
		switch {
		case err != nil && index == 0:
			return nil, err
		case err != nil:
			cause, _, _ := strings.Cut(err.Error(), "; ") // without the advice, which is for a first part
			c.Unread = append(c.Unread, fmt.Sprintf("the part %q (%s)", name, cause))
		default:
			channels += len(f.channels)
			if channels > maxChannels {
				return nil, fmt.Errorf("more than %d channels", maxChannels)
			}
			c.add(f, name)
		}
		// The offset tables follow each other, and a part of any type states the length of its own.
		r := reader{rest: a.chunkCount}
		tables = tables[min(8*int64(r.uint32()), int64(len(tables))):]
	}
	c.setDisplay(h.parts[0])
	return c, nil
}

func (c *Contents) add(f *File, partName string) {
	c.Mips = c.Mips || len(f.levels()) > 1
	for _, l := range f.layers(partName) {
		if slices.ContainsFunc(c.Layers, func(other Layer) bool { return other.Name == l.Name }) {
			l.Name = fmt.Sprintf("%s (layer %d)", l.Name, len(c.Layers)+1)
		}
		c.Layers = append(c.Layers, l)
	}
}

// rec709 are the chromaticities of a file that states none: red, green, blue and white, as x and y.
const rec709 = "0.64 0.33 0.3 0.6 0.15 0.06 0.3127 0.329"

func (c *Contents) setDisplay(a attributes) {
	r := reader{rest: a.displayWindow}
	c.Display = image.Rectangle{image.Pt(r.int32(), r.int32()), image.Pt(r.int32()+1, r.int32()+1)}
	if r.short || c.Display.Empty() {
		c.Display = c.Layers[0].Window()
	}
	if corner := c.Display.Min; corner != (image.Point{}) {
		c.Declares = append(c.Declares, fmt.Sprintf("a display window at %d, %d", corner.X, corner.Y))
	}
	if ratio := floats(a.pixelAspect); ratio != "" && ratio != "1" {
		c.Declares = append(c.Declares, "a pixel aspect ratio of "+ratio)
	}
	if primaries := floats(a.chromaticities); primaries != "" && primaries != rec709 {
		c.Declares = append(c.Declares, "the chromaticities "+primaries)
	}
}

// floats formats an attribute that holds up to eight floats.
func floats(value []byte) string {
	var words []string
	for r := (reader{rest: value}); len(r.rest) >= 4 && len(words) < 8; {
		words = append(words, fmt.Sprintf("%.4g", math.Float32frombits(r.uint32())))
	}
	return strings.Join(words, " ")
}

// Decode returns the data window of the first of some layers, as File.Decode does. One pass over a part yields
// any of its layers, so it also returns those that follow in the same part, as long as they all fit in budget bytes.
func Decode(layers []Layer, budget int) ([][]byte, error) {
	f, count := layers[0].file, 0
	for _, l := range layers {
		budget -= f.Width * f.Height * l.TexelSize()
		if count > 0 && (l.file != f || budget < 0) {
			break
		}
		count++
	}
	return f.decode(0, layers[:count])
}

// BeyondMainLayer names what a file that Parse accepts holds besides the levels of its main layer.
func BeyondMainLayer(data []byte) (unread []string) {
	c, err := Open(data)
	if err != nil {
		return []string{fmt.Sprintf("its other parts (%v)", err)}
	}
	const most = 8
	others := c.Layers[1:]
	for _, l := range others[:min(most, len(others))] {
		unread = append(unread, fmt.Sprintf("the layer %q", l.Name))
	}
	if len(others) > most {
		unread = append(unread, fmt.Sprintf("%d more layers", len(others)-most))
	}
	main := c.Layers[0]
	if main.Window() != c.Display {
		unread = append(unread, fmt.Sprintf("its place in a display window of %d x %d", c.Display.Dx(), c.Display.Dy()))
	}
	if len(main.file.levels()) > main.file.Levels() {
		unread = append(unread, "its smaller levels, which are not a GPU's mip chain")
	}
	return append(unread, c.Unread...)
}
