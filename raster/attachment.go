package raster

import "github.com/regress/regress/texture"

// An Attachment is stored texels that a frame draws on, in place. It may have any format with a texture.Codec.
type Attachment struct {
	// Surfaces has one for each of the target's samples, each at least as large as the target.
	// A colour attachment with none is unused.
	Surfaces []texture.Surface
	// Clear, if it is set, is the texel that every sample starts from, as a texture.Codec writes it.
	// Otherwise samples start from what they hold.
	Clear *[4]uint32
	// Resolve, if it is set, receives the mean of each pixel's samples in linear light, or sample 0 of
	// integers, depth and stencil. It has the same format.
	Resolve *texture.Surface
}
