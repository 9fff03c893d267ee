//go:build (linux || darwin || windows) && (amd64 || arm64)

package ccall

import (
	"sync"
	"sync/atomic"

	"github.com/rustgo/rustgo/internal/goruntime"
	"github.com/rustgo/rustgo/internal/stack"
)

const stackSize = 8 << 20

// A program that makes no such call pays for no pool.
var processorPool, blockingPool = sync.OnceValue(newPool), sync.OnceValue(newPool)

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

var (
	// processorStacks is indexed by a P's id. It is replaced whole, and its stacks are never released.
	processorStacks atomic.Pointer[[]*stack.Stack]
	processorMu     sync.Mutex
)

func processorStack(id int) *stack.Stack {
	if list := processorStacks.Load(); list != nil && id < len(*list) {
		return (*list)[id]
	}
	return nil
}

// pinStack pins the goroutine to its P and returns that P's stack.
func pinStack() *stack.Stack {
	for {
		id := goruntime.ProcPin()
		if s := processorStack(id); s != nil {
			return s
		}
		goruntime.ProcUnpin()
		addProcessorStack(id)
	}
}

func addProcessorStack(id int) {
	processorMu.Lock()
	defer processorMu.Unlock()
	if processorStack(id) != nil {
		return
	}
	var old []*stack.Stack
	if list := processorStacks.Load(); list != nil {
		old = *list
	}
	list := make([]*stack.Stack, max(len(old), id+1))
	copy(list, old)
	list[id] = acquire(processorPool())
	processorStacks.Store(&list)
}
