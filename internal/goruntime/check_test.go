//go:build (linux || darwin || windows || freebsd) && (amd64 || arm64)

package goruntime

import (
	"iter"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"testing"
	"unsafe"
)

func TestEveryCheckPasses(t *testing.T) {
	l := Layout
	if !l.OK || !l.Bounds || slices.Contains([]uintptr{l.P, l.Mark, l.Cgo, l.Locks, l.Current, l.SystemSP, l.Signal, l.Coroutine.Start}, 0) ||
		runtime.GOOS == "windows" && slices.Contains([]uintptr{l.Libcall, l.Handle, l.Holder}, 0) {
		t.Fatalf("%s: %+v", runtime.Version(), l)
	}
}

// In a library or a plugin, start-up runs on whatever thread there is.
func TestEveryThreadAgrees(t *testing.T) {
	var group sync.WaitGroup
	for i := range 32 {
		group.Add(1)
		go func() {
			defer group.Done()
			if i%2 == 0 {
				runtime.LockOSThread() // the thread ends with the goroutine
			}
			for range 20 {
				if found := inspect(); found != Layout {
					t.Errorf("got %+v, want %+v", found, Layout)
				}
				runtime.Gosched()
			}
		}()
	}
	runtime.GC()
	group.Wait()
}

func TestForcedFailures(t *testing.T) {
	defer func(old []string) { forced = old }(forced)
	slow := Offsets{Bounds: true, SystemSP: Layout.SystemSP, Signal: Layout.Signal, Coroutine: Layout.Coroutine}
	noSystemSP, noSignal, noCoroutine := Layout, Layout, Layout
	noSystemSP.SystemSP, noSignal.Signal, noCoroutine.Coroutine = 0, 0, CoroutineOffsets{}
	noPreemption := Layout
	noPreemption.Locks, noPreemption.Current, noPreemption.Handle, noPreemption.Holder, noPreemption.Secret = 0, 0, 0, 0, 0
	want := map[string]Offsets{
		"all": {}, "bounds": {}, "m": {Bounds: true}, "types": {Bounds: true},
		"p": slow, "mark": slow, "cgo": slow, "preempt": noPreemption, "libcall": Layout,
		"systemstack": noSystemSP, "gsignal": noSignal, "coroutine": noCoroutine, "vdso": Layout,
	}
	if runtime.GOOS == "windows" {
		want["libcall"] = slow
	}
	for _, name := range append(Checks, "all") {
		forced = []string{name}
		if found := inspect(); found != want[name] {
			t.Errorf("%s: got %+v, want %+v", name, found, want[name])
		}
	}
}

func TestSetting(t *testing.T) {
	for setting, want := range map[string][]string{
		"":                         nil,
		"p":                        nil,
		"fail=":                    nil,
		"fail=p,mark":              {"p", "mark"},
		"x=1,m,fail=all,y=2,types": {"all"},
	} {
		if got := parseForced(setting); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", setting, got, want)
		}
	}
}

func TestGODEBUG(t *testing.T) {
	for setting, want := range map[string]bool{
		"":                                    true,
		"gctrace=1,asyncpreemptoff=0":         true,
		"asyncpreemptoff=1,asyncpreemptoff=0": true,
		"gctrace=1,asyncpreemptoff=1":         runtime.GOOS == "windows",
		"gcstoptheworld=2":                    false,
	} {
		if t.Setenv("GODEBUG", setting); preemptsAsUsual() != want {
			t.Errorf("%q: want %t", setting, want)
		}
	}
}

func TestWrongGuessesFindNothing(t *testing.T) {
	large := new([1024]*byte) // has a type in front, but another
	for _, address := range []uintptr{0, 1 << 16, 1 << 46, getg(), uintptr(unsafe.Pointer(large))} {
		if g, _, _ := describe(address); g != nil {
			t.Errorf("%#x gave %v", address, g)
		}
	}
	runtime.KeepAlive(large)
}

func TestMovedFieldsAreRefused(t *testing.T) {
	type apart struct {
		_, vdsoSP, _, vdsoPC uintptr
		preemptGen           uint32
	}
	type narrow struct {
		_          uintptr
		vdsoSP     uint32
		vdsoPC     uintptr
		preemptGen uint32
	}
	for _, m := range []any{apart{vdsoSP: 0, vdsoPC: 0, preemptGen: 0}, narrow{vdsoSP: 0, vdsoPC: 0, preemptGen: 0}, struct{}{}} {
		if offset := findMark(reflect.TypeOf(m)); offset != 0 {
			t.Errorf("%T: found the mark at %d", m, offset)
		}
	}
}

func TestStackBoundsFollowTheStack(t *testing.T) {
	var descend func(depth int) uintptr
	descend = func(depth int) uintptr {
		var local [256]byte
		lo, hi := StackBounds()
		if address := uintptr(unsafe.Pointer(&local)); address < lo || address >= hi {
			t.Fatalf("%#x is outside [%#x, %#x)", address, lo, hi)
		}
		if depth == 0 {
			return hi - lo
		}
		return descend(depth - 1)
	}
	if size := descend(1000); size < 256*1000 || size > 4<<20 {
		t.Errorf("the stack has %d bytes", size)
	}
}

func TestOnlyAPausedCoroutineIsPaused(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	self, blocked := Goroutine(), make(chan struct{})
	check := func(what string, goroutine, other uint64, want ...bool) {
		if paused, byOther := Paused(goroutine, goroutine, other); !slices.Equal([]bool{paused, byOther}, want) {
			t.Errorf("%s: got %t and %t, want %v", what, paused, byOther, want)
		}
	}
	next, stop := iter.Pull(func(yield func(uint64) bool) {
		coroutine := Goroutine()
		check("a running one", coroutine, self, false, false)
		check("the goroutine that waits for it", self, coroutine, false, false)
		if !IsCoroutine(coroutine) || IsCoroutine(self) || !Pulls(self, coroutine) || Pulls(coroutine, self) {
			t.Error("the coroutine is not told from the goroutine that pulls")
		}
		go func() {
			check("a blocked one", coroutine, self, false, false)
			close(blocked)
		}()
		<-blocked
		yield(coroutine)
	})
	defer stop()
	coroutine, _ := next()
	check("a paused one", coroutine, self, true, true)
	check("another's", coroutine, coroutine, true, false)
}

func BenchmarkInspect(b *testing.B) {
	for b.Loop() {
		inspect()
	}
}
