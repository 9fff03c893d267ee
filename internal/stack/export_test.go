//go:build (linux || darwin || windows || freebsd) && (amd64 || arm64)

package stack

import "slices"

// Count returns how many stacks the pool has mapped.
func (p *Pool) Count() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.all)
}

// Trimmed is the state of a stack that gave back its pages.
const Trimmed = trimmed

// SweepAll and SweepEvicted do at once what otherwise waits for time to pass.
func (p *Pool) SweepAll()     { p.sweepAll() }
func (p *Pool) SweepEvicted() { p.sweepEvicted() }

// Unregister keeps the background sweeps away from the pool.
func (p *Pool) Unregister() {
	poolsMu.Lock()
	defer poolsMu.Unlock()
	pools = slices.DeleteFunc(slices.Clone(pools), func(q *Pool) bool { return q == p })
}
