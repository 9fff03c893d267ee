package cgolib

/*
#include <stdint.h>
#include <stdlib.h>

#if defined(__GLIBC__) && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 33)
#include <malloc.h>
static uint64_t rustgo_heap_in_use(void) {
	struct mallinfo2 heap = mallinfo2();
	return (uint64_t)heap.uordblks + heap.hblkhd;
}
#elif defined(__APPLE__)
#include <malloc/malloc.h>
static uint64_t rustgo_heap_in_use(void) { return mstats().bytes_used; }
#else
// Objects then drive the collector by their number alone.
static uint64_t rustgo_heap_in_use(void) { return 0; }
#endif
*/
import "C"

import "github.com/rustgo/rustgo/internal/services/heap"

func init() {
	heap.RegisterC(func() uint64 { return uint64(C.rustgo_heap_in_use()) })
}
