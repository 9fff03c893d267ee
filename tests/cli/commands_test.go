//go:build linux

package cli

import (
	"bufio"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rustgo/rustgo/tests/internal/suite"
)

type command = func(ts *testscript.TestScript, negated bool, args []string)

// commands are what scripts can use beside testscript's own.
var commands = map[string]command{
	// module NAME makes the current folder a Go module that has the tool.
	"module": plain(1, func(ts *testscript.TestScript, args []string) {
		text := fmt.Sprintf("module %s\n\ngo 1.24.0\n\nreplace %s => %q\n\ntool %[2]s/cmd/rustgo\n",
			args[0], modulePath, repository)
		write(ts, "go.mod", text)
		ts.Check(ts.Exec("go", "mod", "tidy"))
	}),
	// replace FILE OLD NEW changes the first OLD, which must be there. Both may hold \n.
	"replace": plain(3, func(ts *testscript.TestScript, args []string) {
		text, old := ts.ReadFile(args[0]), lines(args[1])
		if !strings.Contains(text, old) {
			ts.Fatalf("%s has no %q", args[0], old)
		}
		write(ts, args[0], strings.Replace(text, old, lines(args[2]), 1))
	}),
	// append FILE TEXT adds lines to a file, which need not exist.
	"append": plain(2, func(ts *testscript.TestScript, args []string) {
		old, _ := os.ReadFile(ts.MkAbs(args[0]))
		write(ts, args[0], string(old)+lines(args[1])+"\n")
	}),
	// notepad FILE saves a file with a byte-order mark and CRLF.
	"notepad": plain(1, func(ts *testscript.TestScript, args []string) {
		write(ts, args[0], "\ufeff"+strings.ReplaceAll(ts.ReadFile(args[0]), "\n", "\r\n"))
	}),
	// backdate FILE gives a file a date long past.
	"backdate": plain(1, func(ts *testscript.TestScript, args []string) {
		ts.Check(os.Chtimes(ts.MkAbs(args[0]), time.Time{}, time.Unix(1e9, 0)))
	}),
	// remember notes the generated files in the current folder.
	"remember": plain(0, func(ts *testscript.TestScript, _ []string) {
		ts.Setenv("remembered", generated(ts))
	}),
	// same checks that the current folder has exactly the remembered files.
	"same": func(ts *testscript.TestScript, negated bool, _ []string) {
		if before, now := ts.Getenv("remembered"), generated(ts); (before == now) == negated {
			ts.Fatalf("remembered:\n%snow:\n%s", before, now)
		}
	},
	// interrupt TEXT kills "rustgo generate", and all it started, when it reports a step holding TEXT.
	"interrupt": plain(1, interrupt),
}

func plain(count int, run func(ts *testscript.TestScript, args []string)) command {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated || len(args) != count {
			ts.Fatalf("want %d arguments, and no !", count)
		}
		run(ts, args)
	}
}

func lines(text string) string { return strings.ReplaceAll(text, `\n`, "\n") }

func write(ts *testscript.TestScript, name, text string) {
	ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(name)), 0o777))
	ts.Check(os.WriteFile(ts.MkAbs(name), []byte(text), 0o666))
}

// generated lists the digests of the generator's files in the current folder, drafts included.
func generated(ts *testscript.TestScript) string {
	entries, err := os.ReadDir(ts.MkAbs("."))
	ts.Check(err)
	var list strings.Builder
	for _, entry := range entries {
		if name := entry.Name(); strings.Contains(name, "rustgo_") || name == ".gitattributes" {
			fmt.Fprintf(&list, "%.8x %s\n", sha256.Sum256([]byte(ts.ReadFile(name))), name)
		}
	}
	if list.Len() == 0 {
		ts.Fatalf("nothing has been generated here")
	}
	return list.String()
}

func interrupt(ts *testscript.TestScript, args []string) {
	generate := exec.Command(filepath.Join(tools, "rustgo"), "generate", "--verbose")
	generate.Dir = ts.MkAbs(".")
	generate.Env = append(generate.Environ(), "CARGO_TERM_COLOR=never", "CARGO_TARGET_DIR="+ts.Getenv("CARGO_TARGET_DIR"))
	generate.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	steps, err := generate.StderrPipe()
	ts.Check(err)
	ts.Check(generate.Start())
	defer generate.Wait()
	defer time.AfterFunc(suite.Deadline, func() { syscall.Kill(-generate.Process.Pid, syscall.SIGKILL) }).Stop()
	for scanner := bufio.NewScanner(steps); scanner.Scan(); {
		if ts.Logf("%s", scanner.Text()); strings.Contains(scanner.Text(), args[0]) {
			ts.Check(syscall.Kill(-generate.Process.Pid, syscall.SIGKILL))
			return
		}
	}
	ts.Fatalf("generate never reported %q", args[0])
}
