//go:build !linux

package std

import "testing"

// resident takes the heap's word for it, where the system's is not to hand.
func resident(*testing.T) int { return int(memStats().HeapSys) }
