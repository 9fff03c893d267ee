// Package ccall calls C function pointers from assembly, for the packages
// asmcall and directcgo and for generated stubs.
//
// Each processor (P) has a stack of its own for short calls. They cannot be
// preempted, so nothing else can want that stack while one runs. A blocking
// call takes a stack from a pool.
package ccall
