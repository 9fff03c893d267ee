package codec

import (
	"context"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/rustgo/rustgo/internal/goruntime"
	"github.com/rustgo/rustgo/internal/lock"
	"github.com/rustgo/rustgo/internal/unwind"
	"github.com/rustgo/rustgo/internal/wait"
)

// A pending is one call of a Go value's async method. Rust's future owns it.
type pending struct {
	returned flag
	// cancel ends the method's context, from any goroutine.
	cancel func()
	// siblings is nil unless the value is lent.
	siblings *methods

	mu sync.Mutex
	// visit says on whose behalf the method runs. It is nil once nobody waits for the method.
	visit *lock.Detached
	// goroutine is the method's, once that has started.
	goroutine uint64
	// reply is set if the method has returned, and token if it has panicked or called Goexit.
	reply func(*Frame)
	token uint64
	// dropped reports that Rust will take neither.
	dropped bool
}

// methods holds the async methods of one call's lent values, while they run.
// A sync.Map would be compiled anew in each package that imports this one.
type methods struct {
	mu      sync.Mutex
	running map[*pending]bool
}

func (m *methods) add(p *pending) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.running == nil {
		m.running = map[*pending]bool{}
	}
	m.running[p] = true
}

func (m *methods) remove(p *pending) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.running, p)
}

// outlive tells them that the call has ended, and holds its objects no more.
func (m *methods) outlive() {
	m.mu.Lock()
	running := m.running
	m.running = nil
	m.mu.Unlock()
	for p := range running {
		p.endVisit()
	}
}

// Go answers a call of an async method, by starting it on a new goroutine. The func that it
// returns replies to Rust later. Its context ends when it returns, or Rust drops the future.
func (f *Frame) Go(notify Notify, method func(context.Context) (reply func(*Frame))) {
	ctx, cancel := methodContext()
	p, value := &pending{cancel: cancel}, lookUp(f.handle)
	var origin uint64
	if s := value.scope; s != nil {
		s.methods.CompareAndSwap(nil, new(methods))
		origin, p.siblings = s.goroutine, s.methods.Load()
	} else if f.held != 0 {
		origin = lock.Caller()
	}
	// The paused call goes on, and may end before the method does.
	if p.visit = lock.Detach(f.held, origin, f.words[wordTenure]); p.siblings != nil {
		p.siblings.add(p)
	}
	go p.run(ctx, notify, method)
	f.words[0], f.words[wordError] = p.returned.address(), newHandle(&target{
		serve: p.serve, stop: p.drop, function: value.function, name: value.name,
	})
}

// methodContext is context.WithCancel for a cancel that may be called outside the synctest bubble,
// where the context's channel cannot be closed.
func methodContext() (context.Context, func()) {
	ctx, cancel := context.WithCancel(context.Background())
	if !goruntime.InBubble() {
		return ctx, cancel
	}
	ended := new(atomic.Uint32)
	go func() {
		for ended.Load() == 0 {
			wait.SleepInGo(ended, 0, -1)
		}
		cancel()
	}()
	return ctx, func() {
		ended.Store(1)
		wait.Wake(uintptr(unsafe.Pointer(ended)), 1)
	}
}

func (p *pending) run(ctx context.Context, notify Notify, method func(context.Context) func(*Frame)) {
	p.mu.Lock()
	if p.goroutine = goruntime.Goroutine(); p.visit != nil {
		p.visit.Begin(p.goroutine)
	}
	p.mu.Unlock()

	var reply func(*Frame)
	defer func() {
		var token uint64
		if reply == nil {
			// The caller will panic with the same value, but its traceback cannot show this goroutine.
			token = unwind.Token(recover())
			unwind.Print(token)
		}
		p.endVisit()
		p.cancel()
		p.mu.Lock()
		p.reply, p.token = reply, token
		p.settle()
		p.mu.Unlock()
		p.returned.raise()
		p.returned.announce(notify)
	}()
	reply = method(ctx)
}

func (p *pending) endVisit() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.visit != nil {
		p.visit.End()
		p.visit = nil
	}
	if p.siblings != nil {
		p.siblings.remove(p)
	}
}

// settle follows the method's return and the future's drop, in either order. The lock is held.
func (p *pending) settle() {
	if p.dropped && p.token != 0 {
		unwind.Forget(p.token)
	}
}

// follow has the method run on behalf of the call that now waits for it.
func (p *pending) follow(f *Frame) {
	visit := lock.Detach(f.held, lock.Caller(), f.words[wordTenure])
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.visit == nil {
		return
	}
	if p.goroutine != 0 {
		visit.Begin(p.goroutine)
	}
	p.visit.End()
	p.visit = visit
}

func (p *pending) serve(f *Frame) {
	const methodFollow = 1
	if f.Method() == methodFollow {
		p.follow(f)
		return
	}
	p.mu.Lock()
	reply, token := p.reply, p.token
	p.token = 0
	p.mu.Unlock()
	switch {
	case token == 0:
		reply(f)
	case unwind.IsExit(token):
		unwind.CarryOn(token)
	default:
		f.unwind(token)
	}
}

func (p *pending) drop() {
	p.endVisit()
	p.mu.Lock()
	p.dropped = true
	p.settle()
	p.mu.Unlock()
	p.cancel()
}
