// Package canary has one fused multiply-add, to prove that the check for them can fail.
package canary

// Fused is what no other package may do.
func Fused(a, b, c float32) float32 { return a*b + c }
