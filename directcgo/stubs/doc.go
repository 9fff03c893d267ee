// Package stubs supports the code that cmd/directcgo generates. It is not meant
// to be used by hand.
//
// People commit that code, so what it expects is a stored format. A version never
// changes, and every later release supports it.
//
// # Version 1
//
// A generated package has one zero [V1]. Any call can be made through [V1.Call],
// [V1.Block] or [V1.Follow], given a body: a C function void body(void *args) that makes the real
// call. args points to Go's arguments, the first of which is the function pointer.
//
// A stub may instead switch stacks itself, in assembly that calls no Go code. It
// holds no offset into Go's runtime: it reads them from these places in the V1.
//
//	 0  uint8         offset in a goroutine of its thread
//	 1  uint8         offset in a goroutine of its stack guard
//	 2  uint16        offset in a thread of its processor
//	 4  uint32        offset in a thread of the profiler's mark
//	 8  uint64        offset in a record of the save area
//	16  [4096]uint64  the cache: addresses of records, or zeros
//
// A record is a 16-byte aligned address, with at least 8 MiB less a page of stack
// below it and these words above.
//
//	 8  Go's stack pointer at entry to the stub
//	24  the link register, on arm64
//	64  the processor that owns the stack
//	72  the stack's upper bound, and at 80 its lower one
//
// The stub loads entry g>>8 & 4095 of the cache, with acquire order. It must use
// Call if that is zero, if the record's owner is not the current processor, if the
// stack pointer is not above the guard, or if the function pointer is nil. Otherwise:
//
//  1. It stores word 8 of the record; on arm64 also word 24, and g at the start of the save area.
//  2. It sets the mark to its caller's stack pointer and return address, in that
//     order in memory. On Windows the order is return address, stack pointer, g. The
//     stack pointer is written last.
//  3. On Windows it keeps the thread's StackBase, StackLimit and DeallocationStack
//     from byte 8 of the save area, and sets them to the upper, lower and lower bound.
//  4. It calls C on the stack, restores the bounds, and zeroes the mark's stack pointer.
//
// Under a Go release for which these steps would be wrong, the cache stays empty.
//
// # Version 2
//
// A generated package has a [V2] instead, and its calls give way when Go asks for their
// processor. A record has these words too.
//
//	 4  uint32, not 0 once the call has given way
//	32  the address of the call's description
//	88  the address of the routine by which it then returns
//
// A description is a row of uint32: the number 1, how many Go pointers there are among the
// arguments and among the results, and the offset of each from the first argument. A call with
// more than 24 must use Call.
//
// In step 1 the stub also stores word 32. After step 4, with its results in place and Go's
// registers as they came, it jumps through word 88 if word 4 says so.
package stubs
