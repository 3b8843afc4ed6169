//go:build formula

package strip

import (
	"github.com/regress/regress/internal/lane"
)

//formula:kernel
func countDiffering(counts []int32, want, got [][4]byte) {
	for i := range lane.Each(len(counts)) {
		counts[i] += differing(&want[i], &got[i])
	}
}
