// Package plain has each function of package exports, in Go and not inlined.
package plain

import (
	"fmt"
	"strings"
	"sync"
)

var table = [8]uint64{2, 3, 5, 7, 11, 13, 17, 19}

// Lookup panics unless the index is below 8.
//
//go:noinline
func Lookup(index int) uint64 { return table[index] }

// Hash loops over its input.
//
//go:noinline
func Hash(input []byte) (hash uint64) {
	for _, b := range input {
		hash = hash*31 ^ uint64(b)
	}
	return hash
}

// Subtract fails if b is more than a.
//
//go:noinline
func Subtract(a, b uint64) (uint64, error) {
	if b > a {
		return 0, fmt.Errorf("%d is more than %d", b, a)
	}
	return a - b, nil
}

// Text returns a new string of 19 bytes.
//
//go:noinline
func Text() string { return strings.Clone("nineteen bytes long") }

// A User is a struct with a string.
type User struct {
	ID   uint32
	Name string
}

// Echo returns the user with a copy of the name.
//
//go:noinline
func Echo(user User) User { return User{user.ID, strings.Clone(user.Name)} }

// Repeat applies step count times, to 0 at first.
//
//go:noinline
func Repeat(count uint64, step func(uint64) uint64) (value uint64) {
	for range count {
		value = step(value)
	}
	return value
}

// A Counter is a number with a mutex, which only Add takes.
type Counter struct {
	mutex sync.Mutex
	value uint64
}

// NewCounter allocates a counter.
//
//go:noinline
func NewCounter(start uint64) *Counter { return &Counter{value: start} }

// Get returns the number.
//
//go:noinline
func (c *Counter) Get() uint64 { return c.value }

// Add adds to the number.
//
//go:noinline
func (c *Counter) Add(amount uint64) {
	c.mutex.Lock()
	c.value += amount
	c.mutex.Unlock()
}
