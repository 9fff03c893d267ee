// Package native calls the running system with addresses as plain numbers, which Go's syscall
// package cannot: see kernel.Call.
package native
