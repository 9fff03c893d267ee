//go:build linux

// Package cli tests the tool as users meet it. Each script in testdata starts
// in an empty folder outside the checkout.
package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rustgo/rustgo/tests/internal/suite"
)

const modulePath = "github.com/rustgo/rustgo"

var (
	// repository is the root of the checkout.
	repository string
	// tools holds the launcher, as "rustgo", and the generator, as "cargo-rustgo".
	tools string
	// targets lends Cargo target folders, each to one test at a time, so that dependencies build once.
	targets = make(chan string, 2)
)

func TestMain(m *testing.M) {
	if err := prepare(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer os.RemoveAll(tools)
	m.Run()
}

func prepare() (err error) {
	if repository, err = filepath.Abs("../.."); err != nil {
		return err
	}
	for i := range cap(targets) {
		targets <- filepath.Join(repository, "crates", "target", fmt.Sprint("cli-", i))
	}
	if tools, err = os.MkdirTemp("", "rustgo-tools"); err != nil {
		return err
	}
	launcher := filepath.Join(tools, "rustgo")
	if output, err := exec.Command("go", "build", "-o", launcher, modulePath+"/cmd/rustgo").CombinedOutput(); err != nil {
		return fmt.Errorf("building the launcher: %v\n%s", err, output)
	}
	// This builds the generator, so that no script sees its progress.
	if output, err := exec.Command(launcher, "--help").CombinedOutput(); err != nil {
		return fmt.Errorf("building the generator: %v\n%s", err, output)
	}
	// The launcher passes cargo's extra argument on, so it also serves as the generator itself.
	return os.Symlink(launcher, filepath.Join(tools, "cargo-rustgo"))
}

// environment returns the variables of one test, which has a target folder until it ends.
func environment(atEnd func(func())) []string {
	target := <-targets
	atEnd(func() { targets <- target })
	return append(os.Environ(),
		"PATH="+tools+string(os.PathListSeparator)+os.Getenv("PATH"),
		"CARGO_TARGET_DIR="+target,
		"CARGO_TERM_COLOR=never",
		"CGO_ENABLED=0",
		"GOWORK=off",
		"RUSTGO="+repository,
		"HOSTARCH="+runtime.GOARCH,
		// Only what comes with Go.
		"GO_ONLY_PATH="+filepath.Join(goEnv("GOROOT"), "bin"),
	)
}

func goEnv(name string) string {
	value, err := exec.Command("go", "env", name).Output()
	if err != nil {
		panic(err)
	}
	return strings.TrimSpace(string(value))
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		Cmds:                commands,
		RequireExplicitExec: true,
		// [lacks:TOOL] holds if scripts/setup could not install it.
		Condition: func(name string) (bool, error) {
			if tool, ok := strings.CutPrefix(name, "lacks:"); ok {
				return !suite.Has(tool), nil
			}
			if name == "thorough" {
				return suite.Thorough, nil
			}
			return false, fmt.Errorf("unknown condition %q", name)
		},
		Setup: func(env *testscript.Env) error {
			env.Vars = append(environment(env.Defer), "WORK="+env.WorkDir, "$=$")
			return nil
		},
	})
}
