// Package status reads the word with which a shim says how a call went. See
// "Statuses" in docs/contract.md.
package status

// The kinds of status, in its low byte.
const (
	Done = iota
	Refused
	Overlap
	Panic
	GoPanic
	Wait
)

// The details of the kind Wait.
const (
	WaitExclusive = 1 << 8
	WaitFallible  = 2 << 8
)
