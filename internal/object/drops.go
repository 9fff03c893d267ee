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
	// atHome has an entry for each home where a worker is dropping, with the records that are left
	// to it. So a home that stays busy holds up one worker.
	atHome map[uint64]*record
	// watched reports that the foreman is due, and seen is what started was when it last ran.
	watched bool
	seen    uint64

	// cleanups counts those that have run, and the others count drops.
	cleanups, queued, started, finished atomic.Uint64
}

// foreman runs addWorker.
var foreman *time.Timer

func init() { drops.atHome = map[uint64]*record{} }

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
		go work(0)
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
		go work(0)
	}
	drops.seen = started
	foreman.Reset(tick)
}

// work drops until the queue is empty, and first what is left at home, unless that is 0.
func work(home uint64) {
	emptied := false
	defer func() {
		// A callback of the drop has called runtime.Goexit.
		if !emptied {
			go work(home)
		}
	}()
	for r := nextDrop(&home); r != nil; r = nextDrop(&home) {
		r.drop()
	}
	emptied = true
}

// nextDrop takes a worker's next record and updates its home, or dismisses it.
func nextDrop(home *uint64) *record {
	drops.Lock()
	defer drops.Unlock()
	if r := drops.atHome[*home]; r != nil {
		drops.atHome[*home], r.next = r.next, nil
		return r
	}
	delete(drops.atHome, *home)
	for drops.first != nil {
		r := drops.first
		drops.first, r.next = r.next, nil
		drops.started.Add(1)
		*home = uint64(atomic.LoadUintptr(&r.cell.home))
		if left, isTaken := drops.atHome[*home]; isTaken {
			drops.atHome[*home], r.next = r, left
			continue
		} else if *home != 0 {
			drops.atHome[*home] = nil
		}
		return r
	}
	drops.workers--
	drops.last = nil
	return nil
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
	r.cell.forgetPeeks()
	r.release(r.address())
	runtime.KeepAlive(r)
	return r.inRust != 0 || r.finished()
}
