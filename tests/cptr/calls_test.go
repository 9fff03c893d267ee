//go:build cgo

package cptr

import (
	"bytes"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"unsafe"

	"github.com/rustgo/rustgo/asmcall"
	"github.com/rustgo/rustgo/cgocall"
	"github.com/rustgo/rustgo/directcgo"
	"github.com/rustgo/rustgo/tests/cptr/binding"
	"github.com/rustgo/rustgo/tests/cptr/clib"
)

type ptr = unsafe.Pointer

// way is a way to call a C function of up to two pointers.
type way string

const (
	switched  way = "asmcall"
	direct    way = "directcgo"
	generated way = "generated"
	blocking  way = "blocking"
	inPlace   way = "in-place"
)

var (
	onLargeStack = []way{switched, direct, generated, blocking}
	allWays      = append([]way{inPlace}, onLargeStack...)
)

// call is no func value, through which its arguments would escape.
func (w way) call(fn, a, b ptr) {
	switch w {
	case switched:
		asmcall.CallFuncG0P2(fn, a, b)
	case direct:
		directcgo.Call(fn, a, b)
	case generated:
		binding.Pointers(fn, a, b)
	case blocking:
		binding.Blocking(fn, a, b)
	case inPlace:
		asmcall.CallFuncP2(fn, a, b)
	}
}

// each runs test more than once, since a goroutine's first call takes another path.
func each(t *testing.T, ways []way, test func(*testing.T, way)) {
	for _, w := range ways {
		t.Run(string(w), func(t *testing.T) {
			for range 3 {
				test(t, w)
			}
		})
	}
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func text(buffer []byte) string { return string(buffer[:bytes.IndexByte(buffer, 0)]) }

// The compiler makes []byte(s) without a copy if the slice neither escapes nor is seen to change.
func TestCNeverWritesToAString(t *testing.T) {
	s := strings.Repeat("a", 8)
	asmcall.CallFuncG0P1(clib.Store1, ptr(&[]byte(s)[0]))
	asmcall.CallFuncG0P2(clib.Store2, ptr(&[]byte(s)[0]), nil)
	asmcall.CallFuncG0P3(clib.Store3, ptr(&[]byte(s)[0]), nil, nil)
	asmcall.CallFuncP1(clib.Store1, ptr(&[]byte(s)[0]))
	asmcall.CallFuncP2(clib.Store2, ptr(&[]byte(s)[0]), nil)
	asmcall.CallFuncP3(clib.Store3, ptr(&[]byte(s)[0]), nil, nil)
	directcgo.Call(clib.Store2, ptr(&[]byte(s)[0]), nil)
	binding.Pointers(clib.Store2, ptr(&[]byte(s)[0]), nil)
	equal(t, s, "aaaaaaaa")
}

func TestEveryArity(t *testing.T) {
	for name, family := range map[string]struct {
		p0 func(ptr)
		p1 func(ptr, ptr)
		p2 func(ptr, ptr, ptr)
		p3 func(ptr, ptr, ptr, ptr)
	}{
		"asmcall G0": {asmcall.CallFuncG0P0, asmcall.CallFuncG0P1, asmcall.CallFuncG0P2, asmcall.CallFuncG0P3},
		"asmcall":    {asmcall.CallFuncP0, asmcall.CallFuncP1, asmcall.CallFuncP2, asmcall.CallFuncP3},
		"cgocall G0": {cgocall.CallFuncG0P0, cgocall.CallFuncG0P1, cgocall.CallFuncG0P2, cgocall.CallFuncG0P3},
		"cgocall":    {cgocall.CallFuncP0, cgocall.CallFuncP1, cgocall.CallFuncP2, cgocall.CallFuncP3},
	} {
		t.Run(name, func(t *testing.T) {
			for range 3 {
				out, a, b := new(int64), ptr(new(int64)), ptr(new(int64))
				before := clib.CallsCounted()
				family.p0(clib.CountCall)
				equal(t, clib.CallsCounted(), before+1)
				family.p1(clib.Store1, ptr(out))
				equal(t, *out, 1)
				family.p2(clib.Store2, ptr(out), a)
				equal(t, *out, int64(uintptr(a)))
				family.p3(clib.Store3, ptr(out), a, b)
				equal(t, *out, int64(uintptr(a)*10000+uintptr(b)))
				mustPanicOnNil(t, func() { family.p1(nil, a) })
			}
		})
	}
}

func mustPanicOnNil(t *testing.T, call func()) {
	t.Helper()
	defer func() {
		if r := recover(); !strings.Contains(fmt.Sprint(r), "nil C function pointer") {
			t.Errorf("recovered %v", r)
		}
	}()
	call()
}

func TestNilFunctionPanics(t *testing.T) {
	each(t, allWays, func(t *testing.T, w way) {
		var out int64
		w.call(clib.Store1, ptr(&out), nil)
		mustPanicOnNil(t, func() { w.call(nil, nil, nil) })
	})
}

func TestGeneratedSignatures(t *testing.T) {
	for range 3 {
		equal(t, binding.Add(clib.Add, 1<<32-1, 43), 42)
		equal(t, binding.Scale(clib.Scale, binding.Item{ID: 7, Weight: 1.5}, 3), binding.Item{ID: -7, Weight: 4.5})
		equal(t, binding.Conjugate(uintptr(clib.Conjugate), 1+2i, 10+20i), 11+18i)
		buffer, pattern := make([]byte, 32), []byte("%d %.2f %.1f\x00")
		equal(t, binding.Offset(clib.Offset, &buffer[0], 5), &buffer[5])
		equal(t, binding.Format(clib.Format, &buffer[0], 32, &pattern[0], -3, 0.25, 1e3), 14)
		equal(t, text(buffer), "-3 0.25 1000.0")
	}
}

func TestLibc(t *testing.T) {
	each(t, onLargeStack, func(t *testing.T, w way) {
		var buffer [64]byte
		w.call(clib.UseLibc, ptr(&buffer), nil)
		equal(t, text(buffer[:]), "1 999 62.500")
	})
}

func TestErrnoOnALockedThread(t *testing.T) {
	each(t, onLargeStack, func(t *testing.T, w way) {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		var matches int64
		w.call(clib.SetErrno, nil, nil)
		w.call(clib.GetErrno, ptr(&matches), nil)
		equal(t, matches, 1)
	})
}

func TestCgocallMayCallGo(t *testing.T) {
	clib.Answer = func() int64 {
		runtime.GC()
		return atDepth(2000, func() {}) // moves the caller's stack
	}
	var out int64
	cgocall.CallFuncG0P1(clib.CallGo, ptr(&out))
	equal(t, out, 2000)

	indirect := &out
	var got int64
	cgocall.CallFuncG0P2(clib.Follow, ptr(&indirect), ptr(&got))
	equal(t, got, 2001)
}

func TestNothingIsAllocated(t *testing.T) {
	each(t, allWays, func(t *testing.T, w way) {
		type args struct{ a, b uint32 }
		equal(t, testing.AllocsPerRun(100, func() {
			var sum uint32
			w.call(clib.AddArgs, ptr(&args{40, 2}), ptr(&sum))
			if sum != 42 {
				t.Error("wrong sum")
			}
		}), 0)
	})
}
