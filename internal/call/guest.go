package call

import (
	"github.com/rustgo/rustgo/internal/goruntime"
	"github.com/rustgo/rustgo/internal/numbers"
	"github.com/rustgo/rustgo/internal/stack"
	"github.com/rustgo/rustgo/internal/unwind"
)

// guest lets the services call an image's OS layer.
type guest struct{ im *Image }

// callOn runs an operation on a stack that the caller has acquired, and releases that.
func (g guest) callOn(s *stack.Stack, op, a, b, c uint64) uint64 {
	words := [registerWords]uint64{op, a, b, c}
	call := call{entry: &g.im.osMain, registers: &words, results: &words, reserved: s}
	call.run(nil)
	return words[0]
}

// Spawn starts a Rust thread, unless there is no stack for it.
func (g guest) Spawn(thread uint64) bool {
	s, err := g.im.pool.TryAcquire()
	if err != nil {
		return false
	}
	if g.im.sharesThreads.Load() && goruntime.InBubble() {
		goOutside(func() { g.callOn(s, numbers.OpThread, thread, 0, 0) })
	} else {
		go g.callOn(s, numbers.OpThread, thread, 0, 0)
	}
	return true
}

// A borrower is the guest of a call that grows its stack. The thread that it starts goes on with that
// call, which a panic there may well end.
type borrower struct {
	im     *Image
	panics *unwind.Watch
}

func (c *call) borrower() borrower { return borrower{c.entry.image, c.watch()} }

// Spawn starts that thread, unless there is no stack for it.
func (b borrower) Spawn(thread uint64) bool {
	s, err := b.im.pool.TryAcquire()
	if err == nil {
		go func() {
			words := [registerWords]uint64{numbers.OpThread, thread}
			call := call{entry: &b.im.osMain, registers: &words, results: &words, reserved: s, panics: b.panics, lent: true}
			call.run(nil)
		}()
	}
	return err == nil
}

// Tend runs an operation that makes no call-out, unless no stack can be had.
func (g guest) Tend(op, a, b uint64) (result uint64, ok bool) {
	s, err := g.im.pool.TryAcquire()
	if err != nil {
		return 0, false
	}
	return g.callOn(s, op, a, b, 0), true
}

// flushCache frees the blocks that an idle stack keeps for reuse.
func (g guest) flushCache(idle *stack.Stack) { g.Tend(numbers.OpFlushCache, uint64(idle.Top()), 0) }
