package foreigntest

import (
	"os"
	"strconv"
)

// PollerIsOpen reports whether the process has an epoll. Ask before main, since a test's timeout opens one.
func PollerIsOpen() bool {
	for descriptor := range 256 {
		if target, _ := os.Readlink("/proc/self/fd/" + strconv.Itoa(descriptor)); target == "anon_inode:[eventpoll]" {
			return true
		}
	}
	return false
}
