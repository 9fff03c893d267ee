// Package crates carries the Rust sources of the generator, for cmd/rustgo to build.
// It has no other use, and no stable API.
package crates

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
)

// Sources is the Cargo workspace in this folder, without tests or build output.
//
//go:embed Cargo.toml */Cargo.* Cargo.lock */build.rs */src
var Sources embed.FS

// Files returns the paths of the files in [Sources], sorted.
func Files() []string {
	var paths []string
	fs.WalkDir(Sources, ".", func(path string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() {
			paths = append(paths, path)
		}
		return nil
	})
	slices.Sort(paths)
	return paths
}

// Read returns the contents of one of the [Files].
func Read(path string) []byte {
	data, err := Sources.ReadFile(path)
	if err != nil {
		panic(err)
	}
	return data
}

// Digest identifies the files for which keep is true.
func Digest(keep func(path string) bool) string {
	hash := sha256.New()
	for _, path := range Files() {
		if keep(path) {
			data := Read(path)
			fmt.Fprintf(hash, "%s %d\n", path, len(data))
			hash.Write(data)
		}
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}

// Fingerprint identifies the generator's sources, as cargo-rustgo/build.rs does.
func Fingerprint() string {
	return Digest(func(path string) bool {
		_, rest, _ := strings.Cut(path, "/")
		return strings.HasPrefix(rest, "src/")
	})
}

// Version returns the generator's version, such as "0.1.0".
func Version() string { return field("version") }

// RustVersion returns the oldest Rust that builds the generator, such as "1.94".
func RustVersion() string { return field("rust-version") }

func field(name string) string {
	pattern := regexp.MustCompile(`(?m)^` + name + ` = "(.*)"`)
	return string(pattern.FindSubmatch(Read("cargo-rustgo/Cargo.toml"))[1])
}
