package png

import "syscall"

// preferHugePages asks for a large buffer to be backed by huge pages, before it is first touched.
// Faulting a 1080p picture in by small ones is a tenth of the time that loading it takes.
func preferHugePages(buffer []byte) {
	const leastWorthwhile = 4 << 20
	if len(buffer) >= leastWorthwhile {
		_ = syscall.Madvise(buffer, syscall.MADV_HUGEPAGE) // it is only advice
	}
}
