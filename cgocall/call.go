package cgocall

/*
#include <stdint.h>

// Each count has its own prototype, since some platforms check it.
static void rustgo_cgocall(int count, uintptr_t fn, uintptr_t a, uintptr_t b, uintptr_t c) {
	switch (count) {
	case 0: ((void (*)(void))fn)(); break;
	case 1: ((void (*)(void *))fn)((void *)a); break;
	case 2: ((void (*)(void *, void *))fn)((void *)a, (void *)b); break;
	default: ((void (*)(void *, void *, void *))fn)((void *)a, (void *)b, (void *)c);
	}
}
*/
import "C"

import (
	"errors"
	"unsafe"
)

var errNil = errors.New("rustgo: call of a nil C function pointer")

// The compiler cannot tell that never stays false.
var (
	never   bool
	escaped [4]unsafe.Pointer
)

// call hides its pointers from cgo's check, which refuses the nested Go pointers
// that asmcall allows. They are on the heap, which does not move.
func call(count C.int, fn, a, b, c unsafe.Pointer) {
	if fn == nil {
		panic(errNil)
	}
	C.rustgo_cgocall(count, word(fn), word(a), word(b), word(c))
	if never {
		// This makes the pointers escape, and keeps them alive across the call.
		escaped = [...]unsafe.Pointer{fn, a, b, c}
	}
}

func word(p unsafe.Pointer) C.uintptr_t { return C.uintptr_t(uintptr(p)) }
