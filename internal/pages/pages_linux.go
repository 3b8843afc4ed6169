package pages

import "syscall"

// adviseHuge is only advice: if the kernel refuses it, the memory is as good.
func adviseHuge(memory []byte) { _ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE) }
