// Package kernel holds the few hot stages that are fused into one loop. Like
// the operations of package span, each has AVX2 assembly and a portable twin
// that give the same bits. Results must not overlap operands.
package kernel
