// Package strip has the loops in which the metrics spend their time. They compare pictures
// a strip at a time, so that a filter's rows stay in the cache.
package strip

const (
	Width  = 128
	Pad    = 8 // pixels to each side of a strip
	Padded = Width + 2*Pad
)

// A PixelRow is the RGBA codes of one row of a strip, with its padding.
type PixelRow [4 * Padded]byte
