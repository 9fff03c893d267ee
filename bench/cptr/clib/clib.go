// Package clib holds the C functions that the benchmarks call.
package clib

/*
#include <stdint.h>

#cgo noescape add_args
#cgo nocallback add_args

uint32_t add(uint32_t a, uint32_t b) { return a + b; }

void add_args(void *arg, void *ret) {
	uint32_t *args = arg;
	*(uint32_t *)ret = args[0] + args[1];
}
*/
import "C"

import "unsafe"

// Pointers to C's add(a, b) and add_args(&args, &sum).
var Add, AddArgs = C.add, C.add_args

// CgoAdd calls add through cgo.
func CgoAdd(a, b uint32) uint32 { return uint32(C.add(C.uint32_t(a), C.uint32_t(b))) }

// CgoAddArgs calls add_args through cgo.
func CgoAddArgs(args *[2]uint32, sum *uint32) { C.add_args(unsafe.Pointer(args), unsafe.Pointer(sum)) }
