//go:build (darwin || windows) && (amd64 || arm64)

package process

// realm is the same for all, since the system has one numbering of processes.
func realm() uint32 { return 2 }

// wakeOthers has nobody to wake: this system's own programs cannot use Linux's mutexes.
func wakeOthers(uintptr) {}
