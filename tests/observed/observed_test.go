//go:build linux && amd64

// Package observed looks at calls from outside: through the compiler, a debugger and an emulator.
package observed

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rustgo/rustgo/tests/internal/suite"
)

func run(t *testing.T, settings []string, args ...string) string {
	t.Helper()
	command := suite.Command(t, args[0], args[1:]...)
	command.Env = slices.Concat(os.Environ(), []string{"CGO_ENABLED=0"}, settings)
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, output)
	}
	return string(output)
}

func build(t *testing.T, name string, settings ...string) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), name)
	run(t, settings, "go", "build", "-o", program, "./testdata/"+name)
	return program
}

func TestWrappersInline(t *testing.T) {
	report := run(t, nil, "go", "build", "-gcflags=-m", "../calls")
	for _, name := range []string{"AddLeaf", "AddSwitched", "FillLeaf", "CopyLeaf", "LongCopied", "Operate"} {
		if !strings.Contains(report, "can inline "+name+"\n") {
			t.Errorf("%s does not inline", name)
		}
	}
}

func TestCPULevelIsChosenAtStartUp(t *testing.T) {
	suite.Need(t, "qemu")
	both, newer := build(t, "level", "GOAMD64=v1"), build(t, "level", "GOAMD64=v3")
	for _, c := range []struct{ program, cpu, want string }{
		{both, "qemu64", "level 1 vectors false"},
		{both, "Nehalem", "level 1 vectors false"},
		{both, "Haswell", "level 3 vectors true"},
		{newer, "Haswell", "level 3 vectors true"},
	} {
		if got := run(t, nil, "qemu-x86_64", "-cpu", c.cpu, c.program); !strings.Contains(got, c.want) {
			t.Errorf("on %s: got %q, want %q", c.cpu, got, c.want)
		}
	}
	files := run(t, []string{"GOAMD64=v3"}, "go", "list", "-f", "{{.SFiles}}", "../calls")
	if files != "[rustgo_v3_amd64.s]\n" {
		t.Errorf("GOAMD64=v3 builds %s", files)
	}
}

func TestDelve(t *testing.T) {
	suite.Need(t, "dlv")
	program := filepath.Join(t.TempDir(), "debugged")
	run(t, nil, "go", "build", "-gcflags=all=-N -l", "-o", program, "./testdata/debugged")
	commands := filepath.Join(t.TempDir(), "commands")
	if err := os.WriteFile(commands, []byte("source ../../docs/delve.star\nsource testdata/debugged/session.star\nexit\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	session := run(t, []string{"XDG_CONFIG_HOME=" + t.TempDir()}, "dlv", "exec", "--allow-non-terminal-interactive", "--init", commands, program)
	wanted := []string{`sum 10\n`}
	for _, way := range []string{"Direct", "Switched", "Blocking"} {
		wanted = append(wanted, `inside `+strings.ToLower(way)+`\ncalls::time::burn\n\tsrc/time.rs:\d+\n(.*\n\t.*\n)*.*calls.Burn`+way+`\n.*\nmain.main\n`)
	}
	for _, want := range wanted {
		if !regexp.MustCompile(want).MatchString(session) {
			t.Errorf("no match for %s in\n%s", want, session)
		}
	}
}

// A profile has one file for each Go function, and an image is one, so pprof must look in the binary.
func TestPprofTellsRustFunctionsApart(t *testing.T) {
	program, profile := build(t, "profiled"), filepath.Join(t.TempDir(), "cpu.prof")
	run(t, []string{"RUSTGO_PROFILE=rust"}, program, profile)
	report := run(t, nil, "go", "tool", "pprof", "-symbolize=force", "-top", "-files", program, profile)
	for _, want := range []string{"burn @ src/time.rs", "callee @ src/ways.rs"} {
		if !strings.Contains(report, want) {
			t.Errorf("%q is missing from\n%s", want, report)
		}
	}
}
