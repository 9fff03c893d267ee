//go:build cgo && unix

// Package peers calls the same Rust functions through cgo and purego.
package peers

/*
#include <stdint.h>

#cgo noescape scalarBaseMult
#cgo nocallback scalarBaseMult

extern uint64_t increment(uint64_t);

static uint64_t add(uintptr_t f, uint64_t a, uint64_t b) { return ((uint64_t (*)(uint64_t, uint64_t))f)(a, b); }
static uint64_t callBack(uintptr_t f, uint64_t times) { return ((uint64_t (*)(uint64_t, void *))f)(times, increment); }
static void spin(uintptr_t f) { ((void (*)(void))f)(); }
static void scalarBaseMult(uintptr_t f, uint8_t *dst, uint8_t *in) { ((void (*)(uint8_t *, uint8_t *))f)(dst, in); }
*/
import "C"

import "github.com/ebitengine/purego"

var add, callBack, spin, scalarBaseMult uintptr

// Load finds the functions in the crate's shared library.
func Load(path string) error {
	library, err := purego.Dlopen(path, purego.RTLD_NOW)
	for name, address := range map[string]*uintptr{"c_add": &add, "c_call_back": &callBack, "c_spin": &spin, "c_scalar_base_mult": &scalarBaseMult} {
		if err == nil {
			*address, err = purego.Dlsym(library, name)
		}
	}
	return err
}

// SumCgo adds the numbers below n, with a cgo call for each.
func SumCgo(n uint64) (sum uint64) {
	for i := range n {
		sum = uint64(C.add(C.uintptr_t(add), C.uint64_t(sum), C.uint64_t(i)))
	}
	return sum
}

// SumPurego is SumCgo through purego's cheapest kind of call.
func SumPurego(n uint64) uint64 {
	var sum uintptr
	for i := range uintptr(n) {
		sum, _, _ = purego.SyscallN(add, sum, i)
	}
	return uint64(sum)
}

// CallBack has Rust count to times by calling Go.
func CallBack(times uint64) uint64 {
	return uint64(C.callBack(C.uintptr_t(callBack), C.uint64_t(times)))
}

// Spin keeps a processor busy for 200 ms.
func Spin() { C.spin(C.uintptr_t(spin)) }

// ScalarBaseMult multiplies the Ed25519 base point.
func ScalarBaseMult(dst, in *[32]byte) {
	C.scalarBaseMult(C.uintptr_t(scalarBaseMult), (*C.uint8_t)(&dst[0]), (*C.uint8_t)(&in[0]))
}
