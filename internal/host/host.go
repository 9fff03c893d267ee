//go:build (linux || darwin || windows || freebsd) && (amd64 || arm64)

// Package host supplies the operating system's services that foreign code may
// use without running Go code: the host table of docs/contract.md.
//
// The table's functions are assembly in the System V or AAPCS64 convention on
// every OS. They run on a foreign stack, and preserve x18 and x28.
package host

import (
	"sync"

	"github.com/rustgo/rustgo/internal/numbers"
)

// The routines' places in the table. Assembly can name only its own package's constants.
//
//lint:ignore U1000 used by assembly
const (
	mapIndex     = numbers.HostMap
	unmapIndex   = numbers.HostUnmap
	discardIndex = numbers.HostDiscard
	remapIndex   = numbers.HostRemap
	clockIndex   = numbers.HostClock
	randomIndex  = numbers.HostRandom
	wakeIndex    = numbers.HostWake

	functionCount = wakeIndex + 1
)

// functions holds the addresses of the table's routines.
var functions [functionCount]uintptr

var prepared sync.Once

// Table returns the system's part of the host table. Index 0, pause, is left for the caller to fill.
// Its wake is for threads in [Wait]; images get package wait's, which is built on it.
func Table() [functionCount]uintptr {
	prepared.Do(prepare)
	return functions
}
