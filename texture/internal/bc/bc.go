// Package bc decodes blocks of the formats BC1 to BC7, and encodes BC1, BC3 and
// BC7, after the chapters S3TC, RGTC and BPTC of the Khronos Data Format
// Specification.
//
// A block is 4×4 texels, which dst and src hold in reading order. It takes 8
// bytes in BC1 and BC4, and 16 in the others. Values are as stored: sRGB is the
// caller's business. A missing colour channel is 0 and a missing alpha is 1.
// Any bytes are a valid block.
//
// The encoders fit one line to a block; they search no partitions, and weigh
// all channels alike.
package bc

const texels = 16

// Rounding is how BC1, BC2 and BC3 interpolate, which differs between GPUs.
type Rounding uint8

const (
	// Exact is the specification's real-valued interpolation, rounded once to float32.
	Exact Rounding = iota
	// NVIDIA gives the 8-bit codes measured on an H100.
	NVIDIA
)

// unorm8 is the value of each 8-bit code.
var unorm8 = func() (values [256]float32) {
	for code := range values {
		values[code] = float32(code) / 255
	}
	return values
}()

// mix returns the value that lies step/steps of the way from code p to code q,
// where the code one stands for 1.
func mix(p, q, step, steps, one int) float32 {
	return float32(p*(steps-step)+q*step) / float32(steps*one)
}
