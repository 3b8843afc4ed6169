package kernel

import (
	"encoding/binary"

	"github.com/regress/regress/internal/simd"
)

// CountDiffering adds 1 to the count of each RGBA pixel that differs, unless both are wholly transparent.
func CountDiffering(counts []int32, want, got []byte) {
	want, got = want[:4*len(counts)], got[:4*len(counts)]
	done := 0
	if simd.Level >= simd.AVX2 && len(counts) >= 8 {
		done = len(counts) &^ 7
		differingAVX2(&counts[0], &want[0], &got[0], done)
	}
	for i := done; i < len(counts); i++ {
		if a, b := binary.LittleEndian.Uint32(want[4*i:]), binary.LittleEndian.Uint32(got[4*i:]); a != b && (a|b)>>24 != 0 {
			counts[i]++
		}
	}
}
