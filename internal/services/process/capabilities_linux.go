//go:build amd64 || arm64

package process

import "github.com/rustgo/rustgo/internal/goruntime"

// capabilities returns the kernel's own AT_HWCAP and AT_HWCAP2.
func capabilities() (words [6]uint64) {
	const atHWCap, atHWCap2 = 16, 26
	for vector := goruntime.Auxv(); len(vector) >= 2; vector = vector[2:] {
		switch vector[0] {
		case atHWCap:
			words[0] = uint64(vector[1])
		case atHWCap2:
			words[1] = uint64(vector[1])
		}
	}
	return words
}
