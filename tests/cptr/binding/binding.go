// Package binding declares C functions for cmd/directcgo.
package binding

import (
	"structs"
	"unsafe"
)

//go:generate go tool directcgo -arch=amd64,arm64 .

// Item is a struct that travels in two sorts of register.
type Item struct {
	_      structs.HostLayout
	ID     int64
	Weight float64
}

// Add adds two numbers.
func Add(fn unsafe.Pointer, a, b uint32) uint32

// Scale negates the ID and multiplies the weight.
func Scale(fn unsafe.Pointer, in Item, by float32) Item

// Conjugate returns the conjugate of z, plus w.
func Conjugate(fn uintptr, z complex128, w complex64) (sum complex128)

// Pointers calls a function of two pointers.
//
//go:noescape
func Pointers(fn, a, b unsafe.Pointer)

// Blocking is Pointers as a blocking call.
//
//go:noescape
//directcgo:blocking
func Blocking(fn, a, b unsafe.Pointer)

// Offset returns p plus by.
//
//directcgo:blocking
func Offset(fn unsafe.Pointer, p *byte, by int64) *byte

// Format calls a function like snprintf.
//
//go:noescape
//directcgo:variadic 3
func Format(fn unsafe.Pointer, text *byte, size uint64, pattern *byte, a int8, b float32, c float64) int32

// Address calls a function of a pointer and a number, both passed as uintptr.
func Address(fn unsafe.Pointer, address, n uintptr)

// BlockingAddress is Address as a blocking call.
//
//directcgo:blocking
func BlockingAddress(fn unsafe.Pointer, address, n uintptr)

// Errand holds pointers, and travels by value.
type Errand struct {
	_     structs.HostLayout
	State *int32
	Text  *byte
}

// AwaitText returns the errand's text once the state allows.
func AwaitText(fn unsafe.Pointer, state *int32, errand Errand) *byte
