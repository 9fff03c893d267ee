//go:build !((linux || darwin || windows || freebsd) && (amd64 || arm64))

// Package host has nothing to offer on this platform.
package host

// Table returns a table of zeros.
func Table() [8]uintptr { return [8]uintptr{} }

// Wait returns at once.
//
//go:nosplit
func Wait(addr uintptr, value uint32, nanos int64) {}

// CanSleep reports false.
func CanSleep() bool { return false }

// Sleep returns at once.
func Sleep(addr uintptr, value uint32, nanos int64) {}

// Wake does nothing.
//
//go:nosplit
func Wake(addr uintptr, all bool) {}
