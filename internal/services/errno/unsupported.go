//go:build !((linux || darwin || freebsd || windows) && (amd64 || arm64))

package errno

func ofSystem(error) (Errno, bool) { return 0, false }
