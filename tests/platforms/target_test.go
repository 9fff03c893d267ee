//go:build linux && amd64

package platforms

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rustgo/rustgo/tests/internal/suite"
)

// A target is a platform, and the way to build and run programs for it.
type target struct {
	os, arch string
	cc       string
	emulator []string
	// tools are what scripts/setup must have installed.
	tools []string
	env   []string
}

var (
	native  = target{os: "linux", arch: "amd64", cc: "cc", tools: []string{"cc"}}
	arm64   = target{os: "linux", arch: "arm64", cc: "aarch64-linux-gnu-gcc", emulator: []string{"qemu-aarch64"}, tools: []string{"qemu", "arm64-cc", "arm64-libc", "rust-targets"}}
	windows = target{os: "windows", arch: "amd64", cc: "x86_64-w64-mingw32-gcc", emulator: []string{"steady-wine"}, tools: []string{"wine", "wine-prefix", "mingw"}}

	runnable = []target{native, arm64, windows}
)

func (p target) String() string { return p.os + "-" + p.arch }

// with returns the target with more settings in its environment.
func (p target) with(settings ...string) target {
	p.env = slices.Concat(p.env, settings)
	return p
}

func (p target) withCgo() target { return p.with("CGO_ENABLED=1", "CC="+p.cc) }

// try runs a command, and returns its output and exit status.
func (p target) try(t *testing.T, args ...string) (string, int) {
	t.Helper()
	suite.Need(t, p.tools...)
	ctx, cancel := context.WithTimeout(t.Context(), 8*time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, args[0], args[1:]...)
	command.Env = slices.Concat(os.Environ(), []string{"GOOS=" + p.os, "GOARCH=" + p.arch, "CGO_ENABLED=0", "GOTRACEBACK=single"}, p.env)
	// Wine's server outlives the program, and would keep a pipe open.
	log, err := os.Create(filepath.Join(t.TempDir(), "output"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	command.Stdout, command.Stderr = log, log
	if err, exit := command.Run(), new(exec.ExitError); err != nil && !errors.As(err, &exit) {
		t.Fatalf("%v (\"make test-platforms\" installs the tools)", err)
	}
	output, err := os.ReadFile(log.Name())
	if err != nil {
		t.Fatal(err)
	}
	return string(output), command.ProcessState.ExitCode()
}

// must runs a command that has to succeed.
func (p target) must(t *testing.T, args ...string) string {
	t.Helper()
	output, status := p.try(t, args...)
	if status != 0 {
		t.Fatalf("%s %q: exit status %d\n%s", p.env, args, status, output)
	}
	return output
}

// build builds one of the programs in testdata, and returns its path.
func (p target) build(t *testing.T, program string, flags ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), program+".exe")
	p.must(t, slices.Concat([]string{"go", "build", "-o", path}, flags, []string{"./testdata/" + program})...)
	return path
}

// check runs a program around exercise.Main, and expects right results and the
// reports of both kinds of fault.
func (p target) check(t *testing.T, fast bool, program ...string) {
	t.Helper()
	program = slices.Concat(p.emulator, program)
	if output, want := p.must(t, program...), fmt.Sprintf("ok fast=%v\n", fast); !strings.HasSuffix(output, want) {
		t.Errorf("got %q, want %q", output, want)
	}
	for fault, want := range map[string][]string{
		"overflow": {"fatal error: rustgo: stack overflow", "`stack`", "exercise.Main"},
		"wild":     {"fatal error: rustgo: ", "at address 0x1230", "read_wild", "exercise.Main"},
	} {
		output, status := p.with("EXERCISE="+fault).try(t, program...)
		if status == 0 || slices.ContainsFunc(want, func(text string) bool { return !strings.Contains(output, text) }) {
			t.Errorf("%s: want a failure with %q, got status %d:\n%s", fault, want, status, output)
		}
	}
}
