package rustgo_test

import (
	"errors"
	"fmt"

	"github.com/rustgo/rustgo"
)

func ExamplePanic() {
	// This stands for a generated function whose Rust code panics.
	divide := func(a, b int) int {
		panic(&rustgo.Panic{Message: "attempt to divide by zero", File: "src/lib.rs", Line: 3, Column: 5})
	}

	defer func() {
		if p, ok := recover().(*rustgo.Panic); ok {
			fmt.Println(p)
		}
	}()
	divide(1, 0)
	// Output: rust panic at src/lib.rs:3:5: attempt to divide by zero
}

func ExampleArgumentError() {
	// A generated method returns this after its object's Close.
	var err error = &rustgo.ArgumentError{Function: "Regex.Match", Argument: "r", Err: rustgo.ErrClosed}

	var refusal *rustgo.ArgumentError
	if errors.As(err, &refusal) {
		fmt.Println(refusal.Argument, errors.Is(err, rustgo.ErrClosed))
	}
	fmt.Println(err)
	// Output:
	// r true
	// Regex.Match: argument r: the object is closed
}

func ExampleReadMemStats() {
	var stats rustgo.MemStats
	rustgo.ReadMemStats(&stats)
	// This program has called no Rust.
	fmt.Println(stats.HeapAlloc, "bytes in use")
	// Output: 0 bytes in use
}
