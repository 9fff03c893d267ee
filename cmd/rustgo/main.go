// Rustgo turns a Rust crate into a Go package that needs no cgo.
//
// Usage:
//
//	rustgo init [dir]       write a working sample into a Go package
//	rustgo generate [dir]   build the crate and write the Go package
//	rustgo check [dir]      fail if the generated files are out of date
//	rustgo explain [dir]    show how each export is called, and why
//
// The generator is a Rust program, whose sources this command carries. The
// first run builds it into the user's cache folder, or into $RUSTGO_CACHE.
// $RUSTGO_GENERATOR names a generator to run instead. Plain "check" needs
// neither the generator nor Rust.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/rustgo/rustgo/crates"
)

func main() {
	err := run(os.Args[1:])
	// The generator has explained its own failure.
	if exit, ok := err.(*exec.ExitError); ok && exit.Exited() {
		os.Exit(exit.ExitCode())
	}
	if err != nil {
		note("%v", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if generator := os.Getenv("RUSTGO_GENERATOR"); generator != "" {
		return become(generator, args)
	}
	// Plain check has no steps to show.
	quiet := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "-v" || isFlag(arg, "verbose") })
	switch {
	case len(args) == 1 && (isFlag(args[0], "version") || args[0] == "-V"):
		_, err := fmt.Println("rustgo", crates.Version())
		return err
	case len(quiet) == 1 && quiet[0] == "check":
		return check(".")
	case len(quiet) == 2 && quiet[0] == "check" && !strings.HasPrefix(quiet[1], "-"):
		return check(quiet[1])
	}
	generator, err := findOrBuild()
	if err != nil {
		return err
	}
	return become(generator, args)
}

// isFlag reports whether arg is the long flag name, after two dashes or after Go's one.
func isFlag(arg, name string) bool { return arg == "--"+name || arg == "-"+name }

func note(format string, args ...any) {
	fmt.Fprintf(os.Stderr, "rustgo: "+format+"\n", args...)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, os.ErrNotExist)
}
