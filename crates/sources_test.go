package crates_test

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/rustgo/rustgo/crates"
)

func ExampleFiles() {
	fmt.Println(slices.Contains(crates.Files(), "cargo-rustgo/src/main.rs"))
	// Output: true
}

// The generator cannot embed files from outside its crate, so it has copies.
func TestNoticesQuoteTheLicences(t *testing.T) {
	for original, copied := range map[string]string{"LICENSE-MIT": "mit.txt", "LICENSE-APACHE": "apache.txt"} {
		want, err := os.ReadFile("../" + original)
		if err != nil || !bytes.Equal(crates.Read("cargo-rustgo/src/output/licenses/"+copied), want) {
			t.Errorf("%s is no copy of %s (%v)", copied, original, err)
		}
	}
}
