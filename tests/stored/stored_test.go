//go:build linux && amd64

// Package stored runs packages that earlier generators wrote against today's
// runtime. It takes each generator, with its fixtures and their tests, from the
// repository's history, so no generated code is committed.
package stored

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/rustgo/rustgo/tests/internal/suite"
)

const modulePath = "github.com/rustgo/rustgo"

// formats names a commit for each earlier way in which packages were generated. Before
// generated code comes to expect something new, add the latest release. Remove none.
var formats = []struct{ name, commit string }{
	{"contract1", "ab3ab3b2cd4ef125daa336ee8eb52ebf142c6d0e"},
	{"contract2", "b3fd500444e992627452d8101e52249101767804"},
}

func TestStoredPackagesWork(t *testing.T) {
	suite.Need(t, "cc", "qemu", "rust-targets")
	today, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	// Cargo's folder is not the other tests', whose builds an older generator would clear out.
	t.Setenv("CARGO_TARGET_DIR", filepath.Join(today, "crates", "target", "stored"))
	t.Setenv("RUSTGO_GENERATOR", "")
	cache := t.TempDir()
	suite.PrepareCache(t, cache)
	t.Setenv("RUSTGO_CACHE", cache)
	t.Setenv("CGO_ENABLED", "0")
	t.Setenv("GOWORK", "off")

	for _, format := range formats {
		t.Run(format.name, func(t *testing.T) {
			tests := filepath.Join(checkOut(t, today, format.commit), "tests")
			generator := filepath.Join(t.TempDir(), "rustgo")
			run(t, tests, "go", "build", "-o", generator, modulePath+"/cmd/rustgo")
			bindings := filepath.Join(t.TempDir(), "directcgo")
			run(t, tests, "go", "build", "-o", bindings, modulePath+"/cmd/directcgo")
			run(t, tests, "go", "mod", "edit", "-replace="+modulePath+"="+today)
			t.Setenv("GOFLAGS", "-mod=mod")

			addLongCalls(t, filepath.Join(today, "tests", "calls"), filepath.Join(tests, "platforms", "sample"))
			run(t, tests, generator, "generate", "platforms/sample")
			run(t, tests, generator, "generate", "--arch=amd64", "types")
			passes(t, tests, "go", "test", "./platforms/sample", "./types")
			passes(t, tests, "env", "GOARCH=arm64", "go", "test", "-exec=qemu-aarch64", "./platforms/sample")
			run(t, tests, bindings, "-arch=amd64", "./cptr/binding")
			passes(t, tests, "env", "CGO_ENABLED=1", "go", "test", "./cptr")

			run(t, tests, generator, "generate", "--backend=cgo", "platforms/sample")
			passes(t, tests, "env", "CGO_ENABLED=1", "go", "test", "./platforms/sample")
		})
	}
}

// addLongCalls gives a package today's long calls and their tests: its stubs must give way too.
func addLongCalls(t *testing.T, calls, sample string) {
	const script = `
		cp "$1/rust/src/long.rs" rust/src/
		echo 'pub mod long;' >>rust/src/lib.rs
		sed 's/^package calls$/package sample/' "$1/long_test.go" >long_test.go`
	run(t, sample, "sh", "-ec", script, "sh", calls)
}

// checkOut returns a folder with the files of a commit.
func checkOut(t *testing.T, repository, commit string) string {
	if suite.Command(t, "git", "-C", repository, "cat-file", "-e", commit).Run() != nil {
		// The clone is shallow.
		run(t, repository, "git", "fetch", "--no-tags", "origin", commit)
	}
	folder, archive := t.TempDir(), filepath.Join(t.TempDir(), "commit.tar")
	run(t, repository, "git", "archive", "--output="+archive, commit)
	run(t, folder, "tar", "-xf", archive)
	return folder
}

// passes runs a go test command, each of whose packages must have tests.
func passes(t *testing.T, folder string, args ...string) {
	t.Helper()
	for line := range strings.Lines(run(t, folder, append(args, "-count=1", "-vet=off")...)) {
		if strings.Contains(line, "[no test") {
			t.Errorf("%q: %s", args, line)
		}
	}
}

func run(t *testing.T, folder string, args ...string) string {
	t.Helper()
	command := suite.Command(t, args[0], args[1:]...)
	command.Dir = folder
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, output)
	}
	return string(output)
}
