//go:build linux && amd64

package platforms

import (
	"debug/macho"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rustgo/rustgo/tests/internal/suite"
)

// The other three platforms are run by TestForcedCheckFailures.
func TestPlatformsThatOnlyLink(t *testing.T) {
	for _, p := range []target{
		{os: "darwin", arch: "amd64"}, {os: "darwin", arch: "arm64"},
		{os: "freebsd", arch: "amd64"}, {os: "freebsd", arch: "arm64"},
		{os: "windows", arch: "arm64"},
	} {
		t.Run(p.String(), func(t *testing.T) {
			t.Parallel()
			suite.Need(t, "rust-targets")
			program := p.build(t, "plain")
			// Debuggers build like this, and it makes nosplit frames their largest.
			if suite.Thorough {
				p.build(t, "plain", "-gcflags=all=-N -l")
			} else {
				p.build(t, "plain", "-gcflags=github.com/...=-N -l")
			}
			if p.os == "darwin" {
				checkLibSystemImports(t, program)
			}
		})
	}
}

func checkLibSystemImports(t *testing.T, program string) {
	file, err := macho.Open(program)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	imports, err := file.ImportedSymbols()
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"mmap", "munmap", "madvise", "sigaction", "getentropy", "clock_gettime_nsec_np", "__ulock_wait", "__ulock_wake"} {
		if !slices.Contains(imports, "_"+name) {
			t.Errorf("%s is not imported", name)
		}
	}
}

// The generator compares a linked program with the image, byte for byte, for
// each system that RUSTGO_VERIFY names.
func TestEveryLinkerReproducesTheImage(t *testing.T) {
	t.Parallel()
	suite.Need(t, "rust-targets", "clang", "lld")
	linker, err := filepath.Abs("testdata/external-linker")
	if err != nil {
		t.Fatal(err)
	}
	native.with("RUSTGO_VERIFY=darwin,windows,freebsd,darwin="+linker+",windows="+linker).
		must(t, "go", "tool", "rustgo", "check", "--rebuild", "sample")
}

func TestUnservedPlatformsFailReadably(t *testing.T) {
	for _, p := range []target{
		{os: "linux", arch: "386"}, {os: "netbsd", arch: "amd64"},
		// These have the build tags of Linux and macOS, but not their names in assembly.
		{os: "android", arch: "arm64"}, {os: "android", arch: "amd64"},
		{os: "ios", arch: "arm64"}, {os: "ios", arch: "amd64"},
	} {
		t.Run(p.String(), func(t *testing.T) {
			t.Parallel()
			p.must(t, "go", "build", "github.com/rustgo/rustgo/rt")
			if p.os == "android" || p.os == "ios" {
				p.must(t, "go", "build", "github.com/rustgo/rustgo/asmcall", "github.com/rustgo/rustgo/directcgo")
			}
			output, status := p.try(t, "go", "build", "./sample")
			_, errors, _ := strings.Cut(strings.TrimSpace(output), "\n") // after the package's name
			if status == 0 || strings.Contains(errors, "\n") || !strings.Contains(errors, "platform") {
				t.Errorf("want one line about the platform, got status %d:\n%s", status, output)
			}
		})
	}
}
