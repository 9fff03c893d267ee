//go:build linux && amd64

package platforms

import (
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/rustgo/rustgo/internal/goruntime"
	"github.com/rustgo/rustgo/tests/internal/suite"
)

func TestGoReleases(t *testing.T) {
	releases := strings.Fields(os.Getenv("RUSTGO_GO_RELEASES"))
	if len(releases) == 0 {
		t.Skip(`RUSTGO_GO_RELEASES is not set: "make test-platforms" sets it`)
	}
	for i, release := range releases {
		if release == runtime.Version() {
			continue // every other test uses this one
		}
		setting := "GOTOOLCHAIN=" + release
		t.Run(release, func(t *testing.T) {
			t.Parallel()
			suite.Need(t, release)
			p := native.with(setting)
			program := p.build(t, "plain")
			p.check(t, true, program)
			p.with("RUSTGO_DEBUG=fail=all").check(t, false, program)
			p.must(t, "go", "test", "-C", "../..", "-vet=off", "./internal/goruntime", "./internal/stack", "./internal/preempt", "./internal/host", "./asmcall")
			if suite.Thorough {
				p.must(t, "go", "test", "-short", "-vet=off", "../types")
				if i == len(releases)-1 {
					p.with("GOEXPERIMENT=runtimesecret").must(t, "go", "test", "-vet=off", "-run=Secret", "../calls")
				}
				// Before Go 1.26, any coverage counter inside a system call crashes this.
				p.withCgo().must(t, "go", "test", "-short", "-vet=off", "-race", "-coverpkg=github.com/...", "./sample", "../cptr")
			}
		})
		if i != 0 && i != len(releases)-1 {
			continue
		}
		// The runtime differs by OS, so the oldest and newest go further.
		t.Run(release+"-windows", func(t *testing.T) {
			t.Parallel()
			suite.Need(t, release)
			windows.check(t, true, windows.with(setting).build(t, "plain"))
		})
		t.Run(release+"-arm64", func(t *testing.T) {
			t.Parallel()
			suite.Need(t, release)
			arm64.check(t, true, arm64.with(setting).build(t, "plain"))
		})
		if !suite.Thorough {
			continue
		}
		t.Run(release+"-darwin", func(t *testing.T) {
			t.Parallel()
			suite.Need(t, release, "rust-targets")
			target{os: "darwin", arch: "arm64"}.with(setting).build(t, "plain")
		})
	}
}

func TestForcedCheckFailures(t *testing.T) {
	for _, p := range runnable {
		t.Run(p.String(), func(t *testing.T) {
			t.Parallel()
			program := p.build(t, "plain")
			p.check(t, true, program)
			harmless := []string{"systemstack", "gsignal", "coroutine", "vdso"}
			if p.os != "windows" {
				harmless = append(harmless, "libcall")
			}
			// Emulators are slow, so they get one name for each state that is their own.
			names := map[string][]string{
				native.String():  goruntime.Checks,
				arm64.String():   {"mark", "gsignal"},
				windows.String(): {"libcall", "systemstack"},
			}[p.String()]
			for _, name := range append(slices.Clone(names), "all") {
				t.Run(name, func(t *testing.T) {
					p.with("RUSTGO_DEBUG=fail="+name).check(t, slices.Contains(harmless, name), program)
				})
			}
		})
	}
}
