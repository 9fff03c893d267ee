//go:build amd64 || arm64

package sockets

import "syscall"

const (
	lingerOption       = syscall.SO_LINGER
	keepIdleOption     = syscall.TCP_KEEPIDLE
	keepIntervalOption = syscall.TCP_KEEPINTVL
	keepCountOption    = syscall.TCP_KEEPCNT
)
