// Package unorm has the arithmetic on colour codes that block formats share.
package unorm

// Widen turns a code of 4 to 8 bits into one of 8, by repeating its top bits.
func Widen(code, width int) int { return code<<(8-width) | code>>(2*width-8) }
