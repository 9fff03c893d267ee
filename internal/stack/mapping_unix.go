//go:build (linux || darwin || freebsd) && (amd64 || arm64)

package stack

import "syscall"

// mapStack maps size bytes above a guard, with their top aligned to mask+1. It
// reserves enough to find such a place, and returns the rest.
func mapStack(size, guard, mask uintptr) (top uintptr, err error) {
	length := guard + size + mask + 1
	start, err := mmap(0, length, syscall.PROT_NONE, syscall.MAP_PRIVATE|syscall.MAP_ANON)
	if err != nil {
		return 0, err
	}
	top = (start + length) &^ mask
	low := top - size - guard
	munmap(start, low-start)
	if end := start + length; end > top {
		munmap(top, end-top)
	}
	_, err = mmap(top-size, size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_PRIVATE|syscall.MAP_ANON|syscall.MAP_FIXED|stackFlags)
	if err != nil {
		munmap(low, guard+size)
		return 0, err
	}
	avoidHugePages(top-size, size)
	return top, nil
}
