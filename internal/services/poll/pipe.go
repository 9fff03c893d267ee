//go:build (linux || darwin || freebsd || windows) && (amd64 || arm64)

package poll

import (
	"bytes"
	"sync"

	"github.com/rustgo/rustgo/internal/services/errno"
	"github.com/rustgo/rustgo/internal/services/kernel"
)

// These are Linux's sizes: what a pipe holds, and the largest write that is never cut.
const pipeSize, atomicWrite = 64 << 10, 4096

// A pipe lives in Go's memory. Only Rust can reach its ends, so it needs nothing of the system's.
type pipe struct {
	reader pipeReader
	writer pipeWriter

	mu   sync.Mutex
	data bytes.Buffer
	// busy means that a blocking write is part done. Other writes wait for it, so none is torn.
	busy               bool
	noReader, noWriter bool
}

type (
	pipeReader struct {
		Stream
		p *pipe
	}
	pipeWriter struct {
		Stream
		p *pipe
	}
)

func newPipe(c kernel.Call) (int64, error) {
	p := new(pipe)
	p.reader.p, p.writer.p = p, p
	p.reader.Init(TypePipe, ReadOnly, c.Int(0))
	p.writer.Init(TypePipe, WriteOnly, c.Int(0))
	reader := kernel.Add(&p.reader)
	c.Words[1] = uint64(kernel.Add(&p.writer))
	return reader, nil
}

func (r *pipeReader) Read(to kernel.Buffer, offset int64) (int64, error) {
	if offset >= 0 {
		return 0, errno.ESPIPE
	}
	p := r.p
	return to.Fill(func(address, size uint64) (n int64, err error) {
		if !r.Await(r.Limit(), func() bool {
			p.mu.Lock()
			defer p.mu.Unlock()
			taken := p.data.Next(int(size))
			kernel.CopyOut(address, taken)
			n = int64(len(taken))
			return n > 0 || size == 0 || p.noWriter
		}) {
			return 0, errno.EAGAIN
		}
		p.writer.Notify()
		return n, nil
	})
}

func (w *pipeWriter) Write(from kernel.Buffer, offset int64) (int64, error) {
	if offset >= 0 {
		return 0, errno.ESPIPE
	}
	return from.Drain(w.write)
}

func (w *pipeWriter) write(address, size uint64) (int64, error) {
	p, limit := w.p, w.Limit()
	var done uint64
	var broken, owner bool
	// step writes what fits, and reports whether the write is over.
	step := func() bool {
		p.mu.Lock()
		defer p.mu.Unlock()
		n := min(uint64(pipeSize-p.data.Len()), size-done)
		if broken = p.noReader; !broken && (p.busy && !owner || size <= atomicWrite && n < size) {
			return false
		}
		if !broken {
			p.data.Grow(int(n))
			room := p.data.AvailableBuffer()[:n]
			kernel.CopyIn(room, address+done)
			p.data.Write(room)
			done += n
		}
		over := broken || done == size || limit == 0
		if owner || !over {
			owner, p.busy = true, !over
		}
		return over
	}
	w.Await(limit, func() bool {
		before := done
		over := size == 0 || step()
		if done > before {
			p.reader.Notify()
		}
		return over
	})
	if owner {
		w.Notify()
	}
	switch {
	case done > 0 || size == 0:
		return int64(done), nil
	case broken:
		return 0, errno.EPIPE
	}
	return 0, errno.EAGAIN
}

func (*pipeReader) Write(kernel.Buffer, int64) (int64, error) { return 0, errno.EBADF }
func (*pipeWriter) Read(kernel.Buffer, int64) (int64, error)  { return 0, errno.EBADF }

func (r *pipeReader) Ready(Events) (ready Events) {
	r.p.mu.Lock()
	defer r.p.mu.Unlock()
	if r.p.data.Len() > 0 {
		ready |= In
	}
	if r.p.noWriter {
		ready |= HungUp
	}
	return ready
}

func (w *pipeWriter) Ready(Events) (ready Events) {
	w.p.mu.Lock()
	defer w.p.mu.Unlock()
	if pipeSize-w.p.data.Len() >= atomicWrite && !w.p.busy {
		ready |= Out
	}
	if w.p.noReader {
		ready |= Error
	}
	return ready
}

func (r *pipeReader) Close() error {
	r.p.mu.Lock()
	r.p.noReader = true
	r.p.mu.Unlock()
	r.p.writer.Notify()
	return r.Stream.Close()
}

func (w *pipeWriter) Close() error {
	w.p.mu.Lock()
	w.p.noWriter = true
	w.p.mu.Unlock()
	w.p.reader.Notify()
	return w.Stream.Close()
}
