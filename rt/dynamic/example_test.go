package dynamic_test

import (
	rt "github.com/rustgo/rustgo/rt/core"
	"github.com/rustgo/rustgo/rt/dynamic"
)

// This is what a generated wrapper does with an argument of type any.
func ExamplePut() {
	in := rt.NewEncoder("Render")
	defer in.Release()
	in.Argument(0, "data")
	dynamic.Put(in, map[string]any{"name": "Ada"}, true)
}
