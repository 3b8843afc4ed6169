package astc

// rgba is a colour in integers, whose scale depends on the stage of decoding.
type rgba [4]int

const alpha = 3

// An endpointMode says how a partition's stored values become its two endpoints.
type endpointMode uint8

const (
	luminanceDirect endpointMode = iota
	luminanceOffset
	hdrLuminanceLarge
	hdrLuminanceSmall
	luminanceAlphaDirect
	luminanceAlphaOffset
	rgbScale
	hdrRGBScale
	rgbDirect
	rgbOffset
	rgbScaleTwoAlphas
	hdrRGB
	rgbaDirect
	rgbaOffset
	hdrRGBWithLDRAlpha
	hdrRGBA
)

// values returns how many stored values the mode takes.
func (m endpointMode) values() int { return 2 * (int(m>>2) + 1) }

func (m endpointMode) isHDR() bool {
	switch m {
	case hdrLuminanceLarge, hdrLuminanceSmall, hdrRGBScale, hdrRGB, hdrRGBWithLDRAlpha, hdrRGBA:
		return true
	}
	return false
}

// readLines decodes the endpoints of every partition.
func (l *layout) readLines(dst *[maxPartitions]line, b bitString, p Profile) {
	var stored [maxColourValues]uint8
	l.colourRange.read(stored[:l.colourCount], b.from(l.colourStart), &colourLevels()[l.colourRange])
	rest := stored[:]
	for i, mode := range l.modes[:l.partitions] {
		var v [8]int
		for j, value := range rest[:mode.values()] {
			v[j] = int(value)
		}
		dst[i], rest = newLine(mode, &v, p), rest[mode.values():]
	}
}

func grey(luminance, opacity int) rgba { return rgba{luminance, luminance, luminance, opacity} }

func (c rgba) clamp(limit int) rgba {
	for i := range c {
		c[i] = min(max(c[i], 0), limit)
	}
	return c
}
