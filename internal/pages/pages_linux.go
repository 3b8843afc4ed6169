package pages

import (
	"os"
	"syscall"
	"unsafe"
)

// advise starts from a page's boundary, as it must.
func advise(buffer []byte) {
	skipped := -uintptr(unsafe.Pointer(&buffer[0])) % uintptr(os.Getpagesize())
	_ = syscall.Madvise(buffer[skipped:], syscall.MADV_HUGEPAGE) // it is only advice
}
