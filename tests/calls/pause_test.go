package calls

import (
	"runtime"
	"runtime/pprof"
	"sync"
	"testing"
	"time"
)

//go:noinline
func deepen(n int) byte {
	var frame [1024]byte
	if n > 0 {
		frame[n%len(frame)] = deepen(n - 1)
	}
	return frame[0]
}

// fillByHandOver is FillFromKept after a call that does not pause, which brings its stub back.
func fillByHandOver(buffer []byte) {
	FillFromKept(nil)
	FillFromKept(buffer)
}

// Each way to run a callback while Rust holds a local array of the caller's.
var fillers = map[string]func(next func() byte) [8]byte{
	"argument": func(next func() byte) (local [8]byte) { FillFrom(local[:], next); return },
	"kept":     func(next func() byte) (local [8]byte) { Keep(next); fillByHandOver(local[:]); return },
}

// eachFiller runs a test often, and each time on a new goroutine with a large
// stack that the collector would like to shrink.
func eachFiller(t *testing.T, test func(t *testing.T, fill func(func() byte) [8]byte)) {
	for name, fill := range fillers {
		t.Run(name, func(t *testing.T) {
			for range 10 {
				done := make(chan bool)
				go func() {
					defer close(done)
					deepen(100)
					test(t, fill)
				}()
				<-done
			}
		})
	}
}

func TestCallbackMovesTheStackUnderABorrow(t *testing.T) {
	eachFiller(t, func(t *testing.T, fill func(func() byte) [8]byte) {
		var n byte
		got := fill(func() byte {
			if n++; n%2 == 0 {
				deepen(200 * int(n))
			} else {
				runtime.GC()
			}
			return n
		})
		if got != [8]byte{1, 2, 3, 4, 5, 6, 7, 8} {
			t.Errorf("got %v", got)
		}
	})
}

func TestCallbackPanicReachesTheCaller(t *testing.T) {
	eachFiller(t, func(t *testing.T, fill func(func() byte) [8]byte) {
		want := new(int)
		if got := panicOf(func() { fill(func() byte { panic(want) }) }); got != want {
			t.Errorf("got %v", got)
		}
	})
}

func TestCallbackGoexitEndsTheCaller(t *testing.T) {
	eachFiller(t, func(t *testing.T, fill func(func() byte) [8]byte) {
		defer func() {
			if value := recover(); value != nil {
				t.Errorf("got the panic %v", value)
			}
		}()
		fill(func() byte { runtime.Goexit(); return 0 })
		t.Error("the call returned")
	})
}

func TestPauseWithOneProcessor(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	eachFiller(t, func(t *testing.T, fill func(func() byte) [8]byte) {
		if got := fill(func() byte { runtime.Gosched(); return 1 }); got != [8]byte{1, 1, 1, 1, 1, 1, 1, 1} {
			t.Errorf("got %v", got)
		}
	})
}

func TestACrowdOfPausedCallsTakesFewThreads(t *testing.T) {
	const crowd = 300
	threads, release := pprof.Lookup("threadcreate"), make(chan struct{})
	Keep(func() byte { <-release; return 1 })
	FillFromKept(nil)
	before := threads.Count()
	var arrived, callers sync.WaitGroup
	for range crowd {
		arrived.Add(1)
		callers.Add(1)
		go func() {
			defer callers.Done()
			var local [1]byte
			// These leave the stub the room and the free Rust stack that it asks for.
			deepen(3)
			AddSwitched(1, 2)
			arrived.Done()
			FillFromKept(local[:])
		}()
	}
	arrived.Wait()
	time.Sleep(20 * time.Millisecond)
	close(release)
	callers.Wait()
	if more := threads.Count() - before; more > crowd/4+2*runtime.GOMAXPROCS(0) {
		t.Errorf("%d calls took %d more threads", crowd, more)
	}
}
