package objects_test

import (
	rt "github.com/rustgo/rustgo/rt/core"
	"github.com/rustgo/rustgo/rt/objects"
)

type Counter struct{ _ rt.Handle[Counter] }

// The generated file binds these to its image.
var (
	newCounterEntry func() uint64
	release         func(cell uint64)
)

// This is the outline of what rustgo generates for a constructor. It runs only beside the assembly.
func ExampleNew() {
	counter := objects.New[Counter](newCounterEntry(), release)
	rt.Closed(counter)
}
