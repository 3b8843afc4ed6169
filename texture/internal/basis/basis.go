// Package basis reads the two codecs of Basis Universal: ETC1S under BasisLZ supercompression, and UASTC.
//
// It follows the BasisLZ appendices of the KTX 2.0 specification, and the chapter on UASTC of the Khronos Data Format
// Specification 1.4. Titles in quotes are their sections. A block is 4 x 4 texels, which dst holds in reading order.
// There is no encoder, and no transcoder to other block formats. The codecs of high dynamic range are left out.
package basis

import (
	"github.com/regress/regress/texture/internal/etc"
	"github.com/regress/regress/vec"
)

const blockTexels = 16

// DecodeETC1SAlpha decodes a pair of ETC1 blocks, of which the second holds alpha as grey.
func DecodeETC1SAlpha(dst []vec.Vec4, pair []byte) {
	var alpha [blockTexels]vec.Vec4
	etc.DecodeRGB(dst, pair)
	etc.DecodeRGB(alpha[:], pair[etc1Bytes:])
	for i, grey := range alpha {
		dst[i].W = grey.Y
	}
}
