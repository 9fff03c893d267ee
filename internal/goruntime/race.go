//go:build race

package goruntime

// Race reports whether the race detector is built in.
const Race = true
