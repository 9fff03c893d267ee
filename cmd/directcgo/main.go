// Directcgo implements a package's bodyless Go declarations as calls to C function pointers.
//
// Usage:
//
//	directcgo [-arch=amd64,arm64] [-tags=list] [packages]
//
// The first parameter of each declaration is the function pointer, and the rest are C's:
//
//	//go:noescape
//	func Add(fn unsafe.Pointer, a, b uint32) uint32
//
// Two directives may stand above a declaration:
//
//	//directcgo:blocking     lets the scheduler and the collector go on during the call
//	//directcgo:variadic N   C's prototype has N parameters and then "..."
//
// See docs/c-pointers.md for the types that C can take.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/rustgo/rustgo/cmd/directcgo/internal/decl"
	"github.com/rustgo/rustgo/cmd/directcgo/internal/emit"
	"github.com/rustgo/rustgo/cmd/directcgo/internal/output"
)

func main() {
	arch := flag.String("arch", "amd64,arm64", "comma-separated `list` of architectures")
	tags := flag.String("tags", "", "comma-separated `list` of build tags that the declarations need")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: directcgo [flags] [packages]\n\nImplements bodyless Go declarations as calls to C function pointers.")
		flag.PrintDefaults()
	}
	flag.Parse()
	if err := run(flag.Args(), split(*arch), split(*tags)); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func split(list string) []string { return strings.Fields(strings.ReplaceAll(list, ",", " ")) }

// run writes nothing unless every package is in order on every platform.
func run(patterns, arches, tags []string) error {
	targets, err := selectTargets(arches)
	if err != nil {
		return err
	}
	var dirs []string
	for _, t := range targets {
		found, err := decl.Dirs(patterns, t.OS, t.Arch, strings.Join(tags, ","))
		if err != nil {
			return fmt.Errorf("directcgo: %w", err)
		}
		dirs = append(dirs, found...)
	}
	slices.Sort(dirs)
	var sets []*output.Set
	var errs []error
	for _, dir := range slices.Compact(dirs) {
		set := &output.Set{Dir: dir}
		for _, t := range targets {
			errs = append(errs, generate(set, t, tags)...)
		}
		sets = append(sets, set)
	}
	if len(errs) > 0 {
		return errors.Join(distinct(errs)...)
	}
	if !slices.ContainsFunc(sets, func(s *output.Set) bool { return !s.Empty() }) {
		return errors.New("directcgo: found no declaration without a body; write one like func Add(fn unsafe.Pointer, a, b uint32) uint32, or delete the directcgo_* files if none is left")
	}
	return output.Write(sets, arches, tags)
}

func selectTargets(arches []string) ([]emit.Target, error) {
	for _, arch := range arches {
		if arch != "amd64" && arch != "arm64" {
			return nil, fmt.Errorf("directcgo: cannot generate for %q; -arch takes amd64 and arm64", arch)
		}
	}
	if len(arches) == 0 {
		return nil, errors.New("directcgo: -arch is empty; it takes amd64 and arm64")
	}
	unwanted := func(t emit.Target) bool { return !slices.Contains(arches, t.Arch) }
	return slices.DeleteFunc(slices.Clone(emit.Targets), unwanted), nil
}

// generate adds one platform's files to set. A package's types can differ between platforms.
func generate(set *output.Set, t emit.Target, tags []string) []error {
	p, errs := decl.Load(set.Dir, t.OS, t.Arch, strings.Join(tags, ","), output.Generated)
	if errs != nil || p == nil || len(p.Funcs) == 0 {
		return errs
	}
	text, err := emit.Go(p)
	if err != nil {
		return []error{err}
	}
	set.Add(t.OS, t.Arch, ".go", text)
	set.Add(t.OS, t.Arch, ".s", t.Assembly(p))
	return nil
}

// distinct drops the repeats of errors that several platforms share.
func distinct(errs []error) []error {
	seen := map[string]bool{}
	return slices.DeleteFunc(errs, func(err error) bool {
		repeat := seen[err.Error()]
		seen[err.Error()] = true
		return repeat
	})
}
