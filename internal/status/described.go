package status

import "sync"

// described holds the errors of refusals that Go found itself, while their status passes through Rust.
// A sync.Map would be compiled anew in each package that imports this one.
var described struct {
	sync.Mutex
	errors map[uint64]error
	last   uint64
}

// Describe returns the value that stands for err in a refusal, until Forget is called with it.
func Describe(err error) uint64 {
	described.Lock()
	defer described.Unlock()
	if described.errors == nil {
		described.errors = map[uint64]error{}
	}
	described.last++
	described.errors[described.last] = err
	return described.last
}

// Forget undoes Describe.
func Forget(value uint64) {
	described.Lock()
	defer described.Unlock()
	delete(described.errors, value)
}

func description(value uint64) error {
	described.Lock()
	defer described.Unlock()
	return described.errors[value]
}
