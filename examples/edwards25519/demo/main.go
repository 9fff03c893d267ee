// Demo calls Rust, and prints the result and what calls cost.
package main

import (
	"encoding/hex"
	"fmt"
	"time"

	filippo "filippo.io/edwards25519"

	"github.com/rustgo/rustgo/examples/edwards25519"
)

func main() {
	scalar, _ := hex.DecodeString("39129b3f7bbd7e17a39679b940018a737fc3bf430fcbc827029e67360aab3707")
	in := (*[32]byte)(scalar)
	var point [32]byte
	edwards25519.ScalarBaseMult(&point, in)
	fmt.Printf("ScalarBaseMult(%x)\n  = %x\n\n", scalar, point)

	goScalar, _ := filippo.NewScalar().SetCanonicalBytes(scalar)
	show("ScalarBaseMult in Rust", 1000, func(n int) {
		for range n {
			edwards25519.ScalarBaseMult(&point, in)
		}
	})
	show("ScalarBaseMult in Go (filippo.io/edwards25519)", 1000, func(n int) {
		for range n {
			new(filippo.Point).ScalarBaseMult(goScalar).Bytes()
		}
	})
	show("a tiny call into Rust (IsNegative)", 10_000_000, func(n int) {
		for range n {
			edwards25519.IsNegative(&point)
		}
	})
	show("the same function in Go, not inlined", 10_000_000, func(n int) {
		for range n {
			isNegative(&point)
		}
	})
}

//go:noinline
func isNegative(point *[32]byte) bool { return point[31]>>7 == 1 }

// show prints the best of several timings of n calls.
func show(what string, n int, calls func(n int)) {
	best := time.Hour
	for range 7 {
		began := time.Now()
		calls(n)
		best = min(best, time.Since(began))
	}
	fmt.Printf("%10.1f ns  %s\n", float64(best)/float64(n), what)
}
