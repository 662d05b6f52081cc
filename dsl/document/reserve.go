package document

import "unsafe"

// Reserve is slices.Grow for buffers that are as large as a message. Much of such a buffer's cost is in the first
// touch of each page, so it leaves fresh memory untouched, and asks the system for large pages.
func Reserve[T any](buffer []T, room int) []T {
	if room <= cap(buffer)-len(buffer) {
		return buffer
	}
	const worthLargePages = 8 << 20
	grown := make([]T, len(buffer), max(len(buffer)+room, cap(buffer)+cap(buffer)/4))
	if size := uintptr(cap(grown)) * unsafe.Sizeof(*new(T)); size >= worthLargePages {
		preferLargePages(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(grown))), size))
	}
	copy(grown, buffer)
	return grown
}
