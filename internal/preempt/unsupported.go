//go:build !((linux || darwin || windows || freebsd) && (amd64 || arm64))

package preempt

func start() bool { return false }

func attend() bool { return false }
