//go:build cgo

package cptr

import (
	"testing"
	"unsafe"

	"github.com/ebitengine/purego"
	"github.com/rustgo/rustgo/asmcall"
	"github.com/rustgo/rustgo/bench/cptr/binding"
	"github.com/rustgo/rustgo/bench/cptr/clib"
	"github.com/rustgo/rustgo/cgocall"
	"github.com/rustgo/rustgo/directcgo"
)

// Each loop is written out: a func value or b.Loop would cost as much as the call.

type ptr = unsafe.Pointer

//go:noinline
func goAdd(a, b uint32) uint32 { return a + b }

//go:noinline
func goAddArgs(args *[2]uint32, sum *uint32) { *sum = args[0] + args[1] }

// check expects the last sum of a loop, which is (b.N-1) + 1.
func check(b *testing.B, sum uint32) {
	if sum != uint32(b.N) {
		b.Fatalf("the last sum is %d, want %d", sum, b.N)
	}
}

// BenchmarkPointers calls void add_args(void *arg, void *ret).
func BenchmarkPointers(b *testing.B) {
	b.Run("floor", func(b *testing.B) {
		b.ReportAllocs()
		fn, sum := clib.AddArgs, uint32(0)
		for i := range uint32(b.N) {
			binding.FloorPointers(fn, ptr(&[2]uint32{i, 1}), ptr(&sum))
		}
		check(b, sum)
	})
	b.Run("go", func(b *testing.B) {
		b.ReportAllocs()
		var sum uint32
		for i := range uint32(b.N) {
			goAddArgs(&[2]uint32{i, 1}, &sum)
		}
		check(b, sum)
	})
	b.Run("CallFuncP2", func(b *testing.B) {
		b.ReportAllocs()
		fn, sum := clib.AddArgs, uint32(0)
		for i := range uint32(b.N) {
			asmcall.CallFuncP2(fn, ptr(&[2]uint32{i, 1}), ptr(&sum))
		}
		check(b, sum)
	})
	b.Run("CallFuncG0P2", func(b *testing.B) {
		b.ReportAllocs()
		fn, sum := clib.AddArgs, uint32(0)
		for i := range uint32(b.N) {
			asmcall.CallFuncG0P2(fn, ptr(&[2]uint32{i, 1}), ptr(&sum))
		}
		check(b, sum)
	})
	b.Run("directcgo.Call", func(b *testing.B) {
		b.ReportAllocs()
		fn, sum := clib.AddArgs, uint32(0)
		for i := range uint32(b.N) {
			directcgo.Call(fn, ptr(&[2]uint32{i, 1}), ptr(&sum))
		}
		check(b, sum)
	})
	b.Run("cgocall", func(b *testing.B) {
		b.ReportAllocs()
		fn, sum := clib.AddArgs, uint32(0)
		for i := range uint32(b.N) {
			cgocall.CallFuncG0P2(fn, ptr(&[2]uint32{i, 1}), ptr(&sum))
		}
		check(b, sum)
	})
	b.Run("cgo", func(b *testing.B) {
		b.ReportAllocs()
		var sum uint32
		for i := range uint32(b.N) {
			clib.CgoAddArgs(&[2]uint32{i, 1}, &sum)
		}
		check(b, sum)
	})
	b.Run("purego", func(b *testing.B) {
		b.ReportAllocs()
		fn, sum := clib.AddArgs, uint32(0)
		for i := range uint32(b.N) {
			purego.SyscallN(uintptr(fn), uintptr(ptr(&[2]uint32{i, 1})), uintptr(ptr(&sum)))
		}
		check(b, sum)
	})
}

// BenchmarkAdd calls uint32_t add(uint32_t a, uint32_t b).
func BenchmarkAdd(b *testing.B) {
	b.Run("floor", func(b *testing.B) {
		b.ReportAllocs()
		fn, sum := clib.Add, uint32(0)
		for i := range uint32(b.N) {
			sum = binding.FloorAdd(fn, i, 1)
		}
		check(b, sum)
	})
	b.Run("go", func(b *testing.B) {
		b.ReportAllocs()
		var sum uint32
		for i := range uint32(b.N) {
			sum = goAdd(i, 1)
		}
		check(b, sum)
	})
	b.Run("generated", func(b *testing.B) {
		b.ReportAllocs()
		fn, sum := clib.Add, uint32(0)
		for i := range uint32(b.N) {
			sum = binding.Add(fn, i, 1)
		}
		check(b, sum)
	})
	b.Run("generated-blocking", func(b *testing.B) {
		b.ReportAllocs()
		fn, sum := clib.Add, uint32(0)
		for i := range uint32(b.N) {
			sum = binding.AddBlocking(fn, i, 1)
		}
		check(b, sum)
	})
	b.Run("cgo", func(b *testing.B) {
		b.ReportAllocs()
		var sum uint32
		for i := range uint32(b.N) {
			sum = clib.CgoAdd(i, 1)
		}
		check(b, sum)
	})
	b.Run("purego", func(b *testing.B) {
		b.ReportAllocs()
		fn, sum := clib.Add, uint32(0)
		for i := range uint32(b.N) {
			r, _, _ := purego.SyscallN(uintptr(fn), uintptr(i), 1)
			sum = uint32(r)
		}
		check(b, sum)
	})
}
