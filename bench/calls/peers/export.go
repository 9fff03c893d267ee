//go:build cgo && unix

package peers

// #include <stdint.h>
import "C"

//export increment
func increment(value C.uint64_t) C.uint64_t { return value + 1 }
