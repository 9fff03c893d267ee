package codec

import "unsafe"

var escape struct {
	enabled bool // never set, which the compiler cannot know
	to      unsafe.Pointer
}

// Escape keeps what p points to off the goroutine's stack, so that callbacks
// are free to move that.
func Escape[T any](p *T) {
	if escape.enabled {
		escape.to = unsafe.Pointer(p)
	}
}
