// Package pages allocates large arrays that are about to be filled. A first touch of
// each 4 KiB page costs more than filling it, so they ask for huge pages where that helps.
package pages

import "unsafe"

const hugePage = 2 << 20

// Make is make([]T, n).
func Make[T any](n int) []T {
	s := make([]T, n)
	if size := n * int(unsafe.Sizeof(s[0])); size >= 2*hugePage { // so that it holds a whole one
		start := unsafe.Pointer(unsafe.SliceData(s))
		skip := int(-uintptr(start) % hugePage)
		adviseHuge(unsafe.Slice((*byte)(start), size)[skip:][:(size-skip)&^(hugePage-1)])
	}
	return s
}
