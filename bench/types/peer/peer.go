// Package peer is the cheapest cgo call, to compare methods with.
package peer

/*
#include <stdint.h>
static uint64_t plus(uint64_t a, uint64_t b) { return a + b; }
*/
import "C"

// Plus returns a + b.
func Plus(a, b uint64) uint64 { return uint64(C.plus(C.uint64_t(a), C.uint64_t(b))) }
