//go:build !linux

package document

func preferLargePages([]byte) {}
