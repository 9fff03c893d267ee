package main

import (
	"os"

	"github.com/rustgo/rustgo/examples/regex"
)

func main() {
	if pattern := os.Args[1]; pattern != "" && !regex.MustCompile(pattern).MatchString(pattern) {
		os.Exit(1)
	}
}
