package edwards25519_test

import (
	"encoding/hex"
	"fmt"

	"github.com/rustgo/rustgo/examples/edwards25519"
)

func ExampleScalarBaseMult() {
	scalar, _ := hex.DecodeString("39129b3f7bbd7e17a39679b940018a737fc3bf430fcbc827029e67360aab3707")
	var point [32]byte
	edwards25519.ScalarBaseMult(&point, (*[32]byte)(scalar))
	fmt.Printf("%x\n", point)
	// Output: 1cc4789ed5ea69f84ad460941ba0491ff532c1af1fa126733d6c7b62f7ebcbcf
}
