package blake3_test

import (
	"bytes"
	"crypto/subtle"
	"fmt"
	"io"
	"strings"

	"github.com/rustgo/rustgo/examples/blake3"
)

func ExampleSum256() {
	fmt.Printf("%x\n", blake3.Sum256([]byte("abc")))
	// Output: 6437b3ac38465133ffb63b75273a8db548c558465d79db03fd359c6cd5bd9d85
}

func ExampleNew() {
	h := blake3.New()
	io.Copy(h, strings.NewReader("abc"))
	fmt.Printf("%x\n", h.Sum(nil))
	// Output: 6437b3ac38465133ffb63b75273a8db548c558465d79db03fd359c6cd5bd9d85
}

func ExampleSumKeyed() {
	key := blake3.DeriveKey("example.com 2026 cookie authentication", []byte("a secret of high entropy"))
	mac := blake3.SumKeyed(&key, []byte("user=ann"))

	forged := blake3.SumKeyed(&key, []byte("user=root"))
	fmt.Println(subtle.ConstantTimeCompare(mac[:], forged[:]) == 1)
	// Output: false
}

func ExampleHasher_XOF() {
	h := blake3.New()
	h.WriteString("abc")
	long := make([]byte, 1000)
	h.XOF().Read(long)
	fmt.Println(bytes.HasPrefix(long, h.Sum(nil)))
	// Output: true
}
