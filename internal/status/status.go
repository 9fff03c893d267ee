// Package status reads the word with which a shim says how a call went. See
// "Statuses" in docs/contract.md.
package status

import "github.com/rustgo/rustgo/internal/numbers"

// The kinds of status, in its low byte.
const (
	Done    = numbers.StatusDone
	Refused = numbers.StatusRefused
	Overlap = numbers.StatusOverlap
	Panic   = numbers.StatusPanic
	GoPanic = numbers.StatusGoPanic
	Wait    = numbers.StatusWait
)

// The details of the kind Wait.
const (
	WaitExclusive = 1 << 8
	WaitFallible  = 2 << 8
	WaitBorrowers = 4 << 8
	WaitNothing   = 8 << 8
	WaitPeeks     = 16 << 8
	WaitPatient   = 32 << 8
)
