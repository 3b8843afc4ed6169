package exr

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

type sampleType int

const (
	uintSample sampleType = iota
	halfSample
	floatSample
)

func (t sampleType) size() int {
	if t == halfSample {
		return 2
	}
	return 4
}

type channel struct {
	layer, name string // "ViewLayer.Combined." and "R"
	sample      sampleType
	perceptual  bool         // pLinear: DWA need not make it perceptually uniform
	component   int          // for Encode: its place in a texel
	to          *destination // for a decoder: where its samples go, or nil if they are skipped
}

func (f *File) setChannels(a attributes) error {
	r := reader{rest: a.channels}
	for name := r.name(); len(name) > 0; name = r.name() {
		sample, perceptual := sampleType(r.int32()), r.bytes(4)
		xSampling, ySampling := r.int32(), r.int32()
		if r.short || len(name) > 255 || sample < uintSample || sample > floatSample {
			return badAttribute("channels")
		}
		full := string(name)
		dot := strings.LastIndexByte(full, '.') + 1
		switch {
		case full == "RY" || full == "BY": // Y alone would pass for a grey picture
			return errors.New("luminance/chroma is not supported; export the picture as RGB")
		case xSampling != 1 || ySampling != 1:
			return fmt.Errorf("subsampling (of channel %q) is not supported; export the picture as RGB", full)
		case len(f.channels) == maxChannels:
			return fmt.Errorf("more than %d channels", maxChannels)
		}
		c := channel{layer: full[:dot], name: full[dot:], sample: sample, perceptual: perceptual[0] != 0}
		f.channels = append(f.channels, c)
	}
	if r.short || len(f.channels) == 0 {
		return badAttribute("channels")
	}
	return nil
}

// rank is lowest for the channel that most likely belongs to the picture.
func (c channel) rank() int {
	colour, grey := c.is("R", "G", "B"), c.is("Y")
	switch {
	case colour && c.layer == "":
		return 0
	case grey && c.layer == "":
		return 1
	case colour && strings.HasSuffix(c.layer, "Combined."): // Blender's, which sorts after passes such as AO
		return 2
	case colour:
		return 3
	case grey:
		return 4
	case c.is("A"):
		return 5
	}
	return 6
}

func (c channel) is(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, c.name) })
}

// storedTexelSize counts the bytes of every channel.
func (f *File) storedTexelSize() (size int) {
	for _, c := range f.channels {
		size += c.sample.size()
	}
	return size
}

func componentType(float bool) sampleType {
	if float {
		return floatSample
	}
	return halfSample
}
