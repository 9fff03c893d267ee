package calls

import (
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rustgo/rustgo/internal/goruntime"
)

func stubsAreUsed() bool { return os.Getenv("RUSTGO_DEBUG") == "" && !goruntime.Race }

func processor() int {
	defer goruntime.ProcUnpin()
	return goruntime.ProcPin()
}

// changeProcessor yields until the goroutine has another P. Others must be yielding too.
func changeProcessor() {
	for before := processor(); processor() == before; {
		runtime.Gosched()
	}
}

// whileOthersYield runs a test beside goroutines that make no call, but keep all Ps looking for work.
func whileOthersYield(processors int, test func()) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(processors))
	var over atomic.Bool
	var group sync.WaitGroup
	defer group.Wait()
	defer over.Store(true)
	for range processors {
		group.Add(1)
		go func() {
			defer group.Done()
			for !over.Load() {
				runtime.Gosched()
			}
		}()
	}
	test()
}

func TestARustThreadFollowsItsGoroutine(t *testing.T) {
	const moves = 100
	kept := 0
	whileOthersYield(2, func() {
		for range moves {
			before := ThreadNumber()
			if changeProcessor(); ThreadNumber() == before {
				kept++
			}
		}
	})
	// A call on the slow path takes whichever its P has.
	follows := runtime.GOARCH == "amd64" && stubsAreUsed()
	if follows && kept < moves*3/4 {
		t.Errorf("the goroutine kept its thread through %d of %d moves", kept, moves)
	}
}

func TestGoroutinesThatMoveNeverShareARustThread(t *testing.T) {
	whileOthersYield(4, func() {
		var group sync.WaitGroup
		end := time.Now().Add(500 * time.Millisecond)
		for id := range uint64(3) {
			group.Add(1)
			go func() {
				defer group.Done()
				for round := 0; time.Now().Before(end); round++ {
					if !Occupy(id) || round%8 == 0 && !OccupyBlocking(id) {
						t.Error("another call wrote to a thread-local")
						return
					}
					runtime.Gosched()
				}
			}()
		}
		group.Wait()
	})
}
