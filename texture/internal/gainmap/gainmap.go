// Package gainmap reads the metadata of the gain map in an Ultra HDR JPEG: Adobe's XMP, or ISO 21496-1.
package gainmap

import (
	"bytes"
	"fmt"

	"github.com/regress/regress/texture/internal/jfif"
	"github.com/regress/regress/vec"
)

const (
	xmpPrefix = "http://ns.adobe.com/xap/1.0/\x00"
	isoPrefix = "urn:iso:std:iso:ts:21496:-1\x00"
)

// A Channel is how one colour's gain is coded. Gains are in stops.
type Channel struct{ Min, Max, Gamma, BaseOffset, FullOffset float64 }

// Metadata say how a map turns the base picture into the one with the full range.
type Metadata struct {
	Channels  [3]Channel
	BaseIsHDR bool // so the map leads to a smaller range
}

// Declared reports whether a picture has such metadata. A base picture's say only that there is a map.
func Declared(picture []byte) bool {
	return jfif.Segment(picture, jfif.APP2, isoPrefix) != nil ||
		bytes.Contains(jfif.Segment(picture, jfif.APP1, xmpPrefix), []byte(namespace))
}

// Read returns the metadata of a map for which Declared holds. ISO's come first, as Ultra HDR 1.1 asks.
func Read(picture []byte) (m Metadata, err error) {
	if iso := jfif.Segment(picture, jfif.APP2, isoPrefix); iso != nil {
		m, err = readISO(iso)
	} else {
		m, err = readXMP(jfif.Segment(picture, jfif.APP1, xmpPrefix))
	}
	if err != nil {
		return m, err
	}
	for _, c := range m.Channels {
		if err := c.check(); err != nil {
			return m, err
		}
	}
	return m, nil
}

func (c Channel) check() error {
	const mostStops, largestOffset = 64, 1 << 16
	switch {
	case !(max(vec.Abs(c.Min), vec.Abs(c.Max)) <= mostStops):
		return fmt.Errorf("gains of %g to %g stops are over the limit of %d", c.Min, c.Max, mostStops)
	case !(c.Gamma > 0 && vec.Finite(c.Gamma)):
		return fmt.Errorf("its gamma is %g, and must be above 0", c.Gamma)
	case !(max(vec.Abs(c.BaseOffset), vec.Abs(c.FullOffset)) <= largestOffset):
		return fmt.Errorf("offsets of %g and %g are over the limit of %d", c.BaseOffset, c.FullOffset, largestOffset)
	}
	return nil
}

// Gain returns the factor for a value of the map, from 0 to 1, on a display with no limit (Ultra HDR, "Decode").
func (c Channel) Gain(value float64) float64 {
	if c.Gamma != 1 {
		value = vec.Pow(value, 1/c.Gamma)
	}
	return vec.Exp2(vec.Lerp(c.Min, c.Max, value))
}
