package codec

import (
	"context"
	"sync"

	"github.com/rustgo/rustgo/internal/lock"
	"github.com/rustgo/rustgo/internal/unwind"
)

// A pending is one call of a Go value's async method. Rust's future owns it.
type pending struct {
	returned flag
	cancel   context.CancelFunc

	mu sync.Mutex
	// leave ends the visit on whose behalf the method runs.
	leave func()
	// reply is set if the method has returned, and token if it has panicked or called Goexit.
	reply func(*Frame)
	token uint64
	// dropped reports that Rust will take neither.
	dropped bool
}

// Go answers a call of an async method, by starting it on a new goroutine. The func that it
// returns replies to Rust later. Its context ends when Rust drops the future.
func (f *Frame) Go(notify Notify, method func(context.Context) (reply func(*Frame))) {
	ctx, cancel := context.WithCancel(context.Background())
	p, value := &pending{cancel: cancel}, lookUp(f.handle)
	var origin uint64
	if value.scope != nil {
		origin = value.scope.goroutine
	}
	// The paused call goes on, and may end before the method does.
	visit := lock.Detach(f.held, origin)
	go p.run(ctx, notify, visit, method)
	f.words[0], f.words[wordError] = p.returned.address(), newHandle(&target{
		serve: p.serve, stop: p.drop, function: value.function, name: value.name, scope: value.scope,
	})
}

func (p *pending) run(ctx context.Context, notify Notify, visit *lock.Detached, method func(context.Context) func(*Frame)) {
	p.mu.Lock()
	if !p.dropped {
		p.leave = visit.Begin()
	}
	p.mu.Unlock()

	var reply func(*Frame)
	defer func() {
		var token uint64
		if reply == nil {
			token = unwind.Token(recover())
		}
		p.mu.Lock()
		p.reply, p.token = reply, token
		p.settle()
		p.mu.Unlock()
		p.returned.raise()
		p.returned.announce(notify)
	}()
	reply = method(ctx)
}

// settle follows the method's return and the future's drop, in either order. The lock is held.
func (p *pending) settle() {
	if p.leave != nil {
		p.leave()
		p.leave = nil
	}
	if p.dropped && p.token != 0 {
		unwind.Forget(p.token)
	}
}

func (p *pending) serve(f *Frame) {
	p.mu.Lock()
	reply, token := p.reply, p.token
	p.token = 0
	p.mu.Unlock()
	if token != 0 {
		unwind.CarryOn(token)
	}
	reply(f)
}

func (p *pending) drop() {
	p.mu.Lock()
	p.dropped = true
	p.settle()
	p.mu.Unlock()
	p.cancel()
}
