// Package cptr tests asmcall, cgocall, directcgo and generated stubs against real C.
package cptr
