package object

import (
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rustgo/rustgo/internal/stack"
)

// Go runs all of a program's cleanups on a few goroutines, often one. A drop may be slow, or wait
// for good, so a cleanup only queues it for workers, which come and go with the queue.

const (
	// tick is how often the queue is looked at while it is not empty.
	tick = time.Millisecond
	// maxWorkers bounds the drops that may be waiting before others are held up.
	maxWorkers = 256
)

var drops struct {
	sync.Mutex
	first, last *record
	workers     int
	// watched reports that the foreman is due, and seen is what started was when it last ran.
	watched bool
	seen    uint64

	// cleanups counts those that have run, and the others count drops.
	cleanups, queued, started, finished atomic.Uint64
}

// foreman is made at start-up so that it belongs to no synctest bubble.
var foreman *time.Timer

func init() {
	foreman = time.AfterFunc(time.Hour, addWorker)
	foreman.Stop()
}

// unreachable is an object's cleanup.
func unreachable(r *record) {
	defer drops.cleanups.Add(1)
	if r.finished() {
		r.endLoans()
		pace.retired.Add(1)
	} else if !r.orphaned() {
		r.queue()
	}
}

func (r *record) queue() {
	drops.Lock()
	defer drops.Unlock()
	if drops.first == nil {
		drops.first = r
	} else {
		drops.last.next = r
	}
	drops.last = r
	drops.queued.Add(1)
	if drops.workers == 0 {
		drops.workers++
		go work()
	}
	if !drops.watched {
		drops.watched = true
		foreman.Reset(tick)
	}
}

// addWorker adds one while there are processors for it, or while all the others are held up.
func addWorker() {
	drops.Lock()
	defer drops.Unlock()
	if drops.watched = drops.first != nil && drops.workers < maxWorkers; !drops.watched {
		return
	}
	started := drops.started.Load()
	if started == drops.seen || drops.workers < runtime.GOMAXPROCS(0) {
		drops.workers++
		go work()
	}
	drops.seen = started
	foreman.Reset(tick)
}

func work() {
	emptied := false
	defer func() {
		// A callback of the drop has called runtime.Goexit.
		if !emptied {
			go work()
		}
	}()
	for r := nextDrop(); r != nil; r = nextDrop() {
		r.drop()
	}
	emptied = true
}

// nextDrop takes the first record, or dismisses the worker.
func nextDrop() *record {
	drops.Lock()
	defer drops.Unlock()
	r := drops.first
	if r == nil {
		drops.workers--
		drops.last = nil
		return nil
	}
	drops.first, r.next = r.next, nil
	drops.started.Add(1)
	return r
}

func (r *record) drop() {
	defer drops.finished.Add(1)
	defer pace.retired.Add(1)
	defer r.endLoans()
	for !r.tryDrop() {
		time.Sleep(100 * tick)
	}
}

// tryDrop reports false if there was no stack, or if the object was locked.
func (r *record) tryDrop() (dropped bool) {
	defer func() {
		if value := recover(); value != nil {
			if err, _ := value.(error); !errors.Is(err, stack.ErrExhausted) {
				panic(value)
			}
		}
	}()
	r.release(r.address())
	runtime.KeepAlive(r)
	return r.inRust != 0 || r.finished()
}
