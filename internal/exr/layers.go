package exr

import (
	"cmp"
	"fmt"
	"image"
	"regexp"
	"slices"
	"strings"
)

// A Layer is up to four channels of one part that make a picture together.
type Layer struct {
	// Name is such as "diffuse" for colour ("RGB" if it has no name), "N.XYZ" for a vector and "Z" for one channel.
	Name    string
	Order   string // as in File
	Meaning Meaning

	file    *File
	sample  sampleType // as decoded
	sources []int      // the channel of each component, or absent
}

// absent is the source of a component that reads as zero.
const absent = -1

// A Meaning is what a layer's numbers stand for, as far as its name and type tell.
type Meaning uint8

const (
	Quantity Meaning = iota // light, a vector or any other amount
	Depth
	ID // a label: two are the same or they are not
)

// Window returns the layer's data window.
func (l Layer) Window() image.Rectangle {
	return image.Rect(0, 0, l.file.Width, l.file.Height).Add(l.file.origin)
}

// TexelSize returns the bytes of a decoded texel.
func (l Layer) TexelSize() int { return len(l.Order) * l.sample.size() }

// IsHalf reports whether components are decoded as float16. All others take 32 bits.
func (l Layer) IsHalf() bool { return l.sample == halfSample }

// IsInteger reports whether components are decoded as uint32, which only an ID's can be.
func (l Layer) IsInteger() bool { return l.sample == uintSample }

// chooseMainLayer finds the layer that most likely is the picture.
func (f *File) chooseMainLayer() error {
	best := f.byRank()[0]
	if c := f.channels[best]; !c.is("R", "G", "B", "Y", "A") && len(f.channels) > 1 {
		return fmt.Errorf("no channel is named R, G, B, Y or A; pick some with: oiiotool IN.exr --ch %q -o OUT.exr",
			"R="+c.layer+c.name)
	}
	f.main = f.layerOf(best, func(int) bool { return true })
	f.Order, f.Float = f.main.Order, !f.main.IsHalf()
	return nil
}

// byRank returns the numbers of the channels, with those that most likely belong to the picture first.
func (f *File) byRank() []int {
	order := make([]int, len(f.channels))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return f.channels[a].rank() - f.channels[b].rank() })
	return order
}

// layerOf returns the layer that a channel makes with those of the others that are free.
func (f *File) layerOf(index int, free func(index int) bool) Layer {
	c := f.channels[index]
	find := func(name string) int {
		for i, other := range f.channels {
			if other.layer == c.layer && other.is(name) && free(i) {
				return i
			}
		}
		return absent
	}
	l := Layer{Name: c.layer + c.name, Order: "l", file: f, sample: halfSample, sources: []int{index}}
	switch {
	case c.is("R", "G", "B"):
		l.Name = cmp.Or(strings.TrimSuffix(c.layer, "."), "RGB")
		l.Order, l.sources = "rgba", []int{find("R"), find("G"), find("B"), find("A")}
	case c.is("Y") && find("X") != absent && find("Z") != absent:
		l.Name = c.layer + "XYZ"
		l.Order, l.sources = "rgba", []int{find("X"), index, find("Z"), find("A")}
	case c.is("Y"):
		l.Order, l.sources = "la", []int{index, find("A")}
	case c.is("A"):
		l.Order = "a"
	}
	for l.sources[len(l.sources)-1] == absent {
		l.sources = l.sources[:len(l.sources)-1]
	}
	l.Order = l.Order[:len(l.sources)]
	for _, source := range l.sources {
		if source != absent && f.channels[source].sample != halfSample {
			l.sample = floatSample
		}
	}
	return l
}

// layers returns every channel in exactly one layer, the most likely picture first.
func (f *File) layers(partName string) (all []Layer) {
	taken := make([]bool, len(f.channels))
	for _, index := range f.byRank() {
		if taken[index] {
			continue
		}
		c := f.channels[index]
		l := Layer{Name: c.layer + c.name, Order: "l", file: f, sample: c.sample, sources: []int{index}}
		if !c.standsAlone() {
			l = f.layerOf(index, func(i int) bool { return !taken[i] && !f.channels[i].standsAlone() })
		}
		for _, source := range l.sources {
			if source != absent {
				taken[source] = true
			}
		}
		l.Name = qualified(partName, l.Name)
		if len(l.sources) == 1 {
			l.Meaning = c.meaning(l.Name)
		}
		if l.Meaning != Quantity {
			l.Order = "l"
		}
		all = append(all, l)
	}
	return all
}

// qualified puts a part's name before a layer's, unless its writer has.
func qualified(part, layer string) string {
	switch {
	case part == "" || layer == part || strings.HasPrefix(layer, part+"."):
		return layer
	case layer == "RGB":
		return part
	}
	return part + "." + layer
}

var (
	// A Cryptomatte layer has an id in red and blue, and the coverage of each in green and alpha.
	cryptomatte = regexp.MustCompile(`(?i)crypto\w*\d\d\.$`)
	idName      = regexp.MustCompile(`(?i:(^|[._ ]|object|material|instance|prim)(id|index(ob|ma)?))($|[._ ])` +
		`|[a-z]I[dD]($|\.)`)
	depthName = regexp.MustCompile(`(?i)(^|\.)z(back)?$|depth`)
)

// standsAlone reports whether a channel is no colour, whatever its name. A float cannot hold every integer.
func (c channel) standsAlone() bool {
	return c.sample == uintSample || cryptomatte.MatchString(c.layer)
}

func (c channel) meaning(layerName string) Meaning {
	switch {
	case c.sample == uintSample, cryptomatte.MatchString(c.layer) && c.is("R", "B", "red", "blue"):
		return ID
	case idName.MatchString(layerName):
		return ID
	case depthName.MatchString(layerName):
		return Depth
	}
	return Quantity
}
