package goruntime

import "time"

// InBubble reports whether this goroutine is in a testing/synctest bubble, whose clock has no
// monotonic reading. In Go 1.24's experiment it has one, which counts from 1970.
func InBubble() bool {
	const twentyYears = 20 * 365 * 24 * time.Hour
	now := time.Now()
	return now == now.Round(0) || now.Sub(started) > twentyYears
}

var started = time.Now()
