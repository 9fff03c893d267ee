// Package clib holds the C functions that the tests call.
package clib

// #include "clib.h"
import "C"

// Pointers to the functions of clib.c.
var (
	CountCall       = C.count_call
	Store1          = C.store1
	Store2          = C.store2
	Store3          = C.store3
	AddArgs         = C.add_args
	Follow          = C.follow
	FillRoom        = C.fill_room
	UseStack        = C.use_stack
	BigFrame        = C.big_frame
	UseLibc         = C.use_libc
	SetErrno        = C.set_errno
	GetErrno        = C.get_errno
	HandleException = C.handle_exception
	StoreCaller     = C.store_caller
	CallGo          = C.call_go
	Spin            = C.spin
	Await           = C.await
	RunErrand       = C.run_errand
	AwaitText       = C.await_text
	Crash           = C.crash
	Add             = C.add
	Scale           = C.scale
	Conjugate       = C.conjugate
	Offset          = C.offset
	Format          = C.format_address
)

// CallsCounted returns how often CountCall has run.
func CallsCounted() int64 { return int64(C.calls_counted()) }

// Answer is what CallGo calls.
var Answer func() int64

//export answer
func answer() C.int64_t { return C.int64_t(Answer()) }
