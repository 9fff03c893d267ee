//go:build (linux || freebsd) && (amd64 || arm64)

package sockets

import "syscall"

const openFlags = syscall.SOCK_NONBLOCK | syscall.SOCK_CLOEXEC

func open(family, kind, protocol int) (handle, error) {
	return syscall.Socket(family, kind|openFlags, protocol)
}

func openPair(kind int) ([2]handle, error) {
	return syscall.Socketpair(syscall.AF_UNIX, kind|openFlags, 0)
}

func acceptNow(listener handle) (handle, syscall.Sockaddr, error) {
	return syscall.Accept4(listener, openFlags)
}
