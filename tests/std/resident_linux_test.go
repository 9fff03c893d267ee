package std

import (
	"fmt"
	"os"
	"testing"
)

// resident returns the bytes of memory that the process holds.
func resident(t *testing.T) int {
	var size, pages int
	text, err := os.ReadFile("/proc/self/statm")
	if err == nil {
		_, err = fmt.Sscan(string(text), &size, &pages)
	}
	if err != nil {
		t.Fatal(err)
	}
	return pages * os.Getpagesize()
}
