//go:build (linux || darwin || windows) && (amd64 || arm64)

package ccall

import (
	"sync"
	"unsafe"

	"github.com/rustgo/rustgo/internal/goruntime"
	"github.com/rustgo/rustgo/internal/preempt"
	"github.com/rustgo/rustgo/internal/stack"
)

const stackSize = 8 << 20

func init() { goruntime.OpenPoller() }

// A program that makes no such call pays for no pool.
var blockingPool = sync.OnceValue(newPool)

func newPool() *stack.Pool {
	p := stack.NewPool(stackSize)
	p.Advice = "C functions get a stack of a fixed size: look for runaway recursion, or move large arrays to the heap"
	return p
}

func acquire(p *stack.Pool) *stack.Stack {
	s := p.Acquire()
	r := recordOf(s)
	r.base, r.limit = s.Top(), s.Limit
	return s
}

// A Bank keeps a stack for each P, for one kind of stub. A table may go on pointing to a stack
// that its P has lost, so stacks never move to another bank.
type Bank struct {
	// givesWay is set if the stubs notice that a call has given way. They say
	// how for each call, unless way does so for all.
	givesWay bool
	way      *preempt.Way

	opened sync.Once
	pool   *stack.Pool
	// Only the holder of a P touches its slot. The stack there is the P's for as long as its
	// Processor says so: a call that gives way takes it along, and releases it afterwards.
	slots *[stack.Slots]*stack.Stack
}

// The banks of generated code, by the version of its contract.
var BankV1, BankV2 = Bank{}, Bank{givesWay: true}

// usable reports whether the bank's stubs may be used.
func (b *Bank) usable() bool {
	return goruntime.Layout.OK && goruntime.Layout.P < 1<<16 && (!b.givesWay || preempt.Ready())
}

// pin pins the goroutine to its P and returns that P's stack, or nil if it can have none.
// Holding the P orders the accesses to a slot, which the race detector cannot see.
//
//go:norace
func (b *Bank) pin() *stack.Stack {
	b.opened.Do(func() { b.pool, b.slots = newPool(), new([stack.Slots]*stack.Stack) })
	var spare *stack.Stack
	for {
		id := goruntime.ProcPin()
		if id < stack.Slots && (b.slots[id] == nil || b.slots[id].Processor != id+1) {
			if spare == nil {
				goruntime.ProcUnpin()
				spare = b.acquire()
				continue
			}
			goruntime.NoteProcessor()
			spare.Processor = id + 1
			b.slots[id], spare = spare, nil
		}
		if spare != nil {
			spare.Release()
		}
		if id >= stack.Slots {
			return nil
		}
		return b.slots[id]
	}
}

func (b *Bank) acquire() *stack.Stack {
	s := acquire(b.pool)
	r := recordOf(s)
	s.Entry, r.gaveWay = uintptr(unsafe.Pointer(b.way)), gaveWayAddress
	if b.givesWay && r.fast == 0 {
		r.fast = uintptr(unsafe.Pointer(preempt.NewSwitch(&r.owner, 0)))
	}
	return s
}

// gaveWayAddress is that of the routine by which a stub returns if its call gave way.
var gaveWayAddress uintptr

//lint:ignore U1000 used from assembly
var regain = preempt.Regain()
