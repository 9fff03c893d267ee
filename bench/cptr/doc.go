// Package cptr measures calls of C function pointers.
//
// Each benchmark makes the same tiny call in several ways. The floor is a bare
// assembly trampoline that loads the pointer, calls it in place and returns.
package cptr
