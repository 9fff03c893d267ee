package services

import "golang.org/x/sys/unix"

// capabilities returns the kernel's own AT_HWCAP and AT_HWCAP2.
func capabilities() (words args) {
	const atHWCap, atHWCap2 = 16, 26
	// Without a vector, the image uses only what every processor has.
	vector, _ := unix.Auxv()
	for _, entry := range vector {
		switch entry[0] {
		case atHWCap:
			words[0] = uint64(entry[1])
		case atHWCap2:
			words[1] = uint64(entry[1])
		}
	}
	return words
}
