package document

import "syscall"

func preferLargePages(memory []byte) {
	_ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE) // only advice: a system without large pages refuses it
}
