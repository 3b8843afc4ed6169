// Package pages asks for large buffers to be backed by huge pages. Faulting a 1080p picture in by small ones
// is a tenth of the time that loading it takes.
package pages

import "unsafe"

// PreferHuge is for a buffer that has not been touched yet.
func PreferHuge[T any](buffer []T) {
	const hugePage = 2 << 20
	if size := len(buffer) * int(unsafe.Sizeof(buffer[0])); size >= hugePage {
		advise(unsafe.Slice((*byte)(unsafe.Pointer(&buffer[0])), size))
	}
}
