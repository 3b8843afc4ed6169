package strip

import (
	"github.com/regress/regress/internal/lane"
	"github.com/regress/regress/internal/simd"
)

// CountDiffering adds 1 to the count of each RGBA pixel that differs, unless both are wholly transparent.
func CountDiffering(counts []int32, want, got []byte) {
	a, b := lane.Pixels(want[:4*len(counts)]), lane.Pixels(got[:4*len(counts)])
	whole := len(counts) &^ (simd.Lanes - 1)
	countDiffering(counts[:whole], a, b)
	for i := whole; i < len(counts); i++ {
		counts[i] += differing(&a[i], &b[i])
	}
}

func differing(want, got *[4]byte) int32 {
	a, b := lane.LoadCodes(want), lane.LoadCodes(got)
	return lane.If[int32](a == b || (a|b)>>24 == 0, 0, 1)
}
