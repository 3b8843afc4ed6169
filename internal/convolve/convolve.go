// Package convolve filters rows of float32.
package convolve

// Block is how many values are filtered together.
const Block = 128

// Rows sets dst[i] to the sum of taps[k] * src[i + k*step], in order of k.
// The length of dst is a multiple of Block, and it must not overlap src.
func Rows(dst, src, taps []float32, step int) {
	convolve(dst, src[:len(dst)+(len(taps)-1)*step], taps, step, len(dst)/Block)
}
