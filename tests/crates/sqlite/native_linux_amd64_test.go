package sqlite

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/rustgo/rustgo/internal/foreigntest"
	"github.com/rustgo/rustgo/tests/internal/suite"
)

// python answers as Database.Run does.
const python = `
import sqlite3, sys
connection = sqlite3.connect(sys.argv[1], timeout=60, isolation_level=None)
for line in sys.stdin:
    try:
        for statement in line.split(";"):
            rows = connection.execute(statement).fetchall()
        print(*[value for row in rows for value in row], flush=True)
    except sqlite3.OperationalError as error:
        print("error 5:" if "locked" in str(error) else "error:", error, flush=True)
`

func TestPythonSharesTheFile(t *testing.T) {
	suite.Need(t, "python")
	inPython := func(t *testing.T, path string) runner {
		return converse(t, suite.Command(t, "python3", "-c", python, path))
	}
	writeTogether(t, here, inPython, 200)
	meetLocks(t, here, inPython)
}

// amalgamation returns the folder of the source that rusqlite bundles.
func amalgamation(t *testing.T) string {
	cargo := suite.Command(t, "cargo", "metadata", "--locked", "--format-version=1", "--filter-platform=x86_64-unknown-linux-gnu")
	cargo.Dir, cargo.Stderr = "rust", os.Stderr
	output, err := cargo.Output()
	var metadata struct {
		Packages []struct {
			Name     string
			Manifest string `json:"manifest_path"`
		}
	}
	err = errors.Join(err, json.Unmarshal(output, &metadata))
	for _, p := range metadata.Packages {
		if p.Name == "libsqlite3-sys" {
			return filepath.Join(filepath.Dir(p.Manifest), "sqlite3")
		}
	}
	t.Fatalf("cargo knows no libsqlite3-sys: %v", err)
	return ""
}

// SQLite for Windows locks and maps with Windows' own calls.
func TestSQLiteForWindowsSharesTheFile(t *testing.T) {
	suite.Need(t, "mingw", "wine", "wine-prefix")
	folder, source := t.TempDir(), amalgamation(t)
	ours, theirs := folder+"/ours.exe", folder+"/theirs.exe"
	for _, build := range []*exec.Cmd{
		suite.Command(t, "env", "GOOS=windows", "CGO_ENABLED=0", "go", "test", "-c", "-o", ours),
		suite.Command(t, "x86_64-w64-mingw32-gcc", "-I"+source, "testdata/shell.c", source+"/sqlite3.c", "-o", theirs),
	} {
		if output, err := build.CombinedOutput(); err != nil {
			t.Fatalf("%v:\n%s", err, output)
		}
	}
	inOurs := func(t *testing.T, path string) runner {
		return converse(t, suite.Command(t, "env", "SERVED_DATABASE="+path, "steady-wine", ours))
	}
	inTheirs := func(t *testing.T, path string) runner {
		return converse(t, suite.Command(t, "steady-wine", theirs, path))
	}
	writeTogether(t, inOurs, inTheirs, roundsInWine)
	meetLocks(t, inOurs, inTheirs)
}

// nativeProgram builds the crate's example, and returns its path.
func nativeProgram(t *testing.T) string {
	cargo := suite.Command(t, "cargo", "build", "--quiet", "--locked", "--example=native-sqlite", "--message-format=json")
	cargo.Dir, cargo.Stderr = "rust", os.Stderr
	output, err := cargo.Output()
	for line := range strings.Lines(string(output)) {
		var message struct{ Executable string }
		if json.Unmarshal([]byte(line), &message) == nil && message.Executable != "" {
			return message.Executable
		}
	}
	t.Fatalf("cargo built no program: %v", err)
	return ""
}

// The test runs again in namespaces of its own, as a user who may mount a small disk there but
// must respect a file's mode.
func TestErrorsAreThoseOfNativeCode(t *testing.T) {
	program, disk := os.Getenv("NATIVE_PROGRAM"), os.Getenv("SMALL_DISK")
	if program == "" {
		const mayMount = 21 // CAP_SYS_ADMIN
		again := foreigntest.Child(t, "NATIVE_PROGRAM="+nativeProgram(t), "SMALL_DISK="+t.TempDir())
		again.SysProcAttr = &syscall.SysProcAttr{
			Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
			UidMappings: []syscall.SysProcIDMap{{ContainerID: 1, HostID: os.Getuid(), Size: 1}},
			GidMappings: []syscall.SysProcIDMap{{ContainerID: 1, HostID: os.Getgid(), Size: 1}},
			AmbientCaps: []uintptr{mayMount},
		}
		if output, err := again.CombinedOutput(); err != nil {
			t.Fatalf("%v (the test needs user namespaces):\n%s", err, output)
		}
		return
	}

	resize := func(flags uintptr, size string) {
		if err := syscall.Mount("tmpfs", disk, "tmpfs", flags, "size="+size); err != nil {
			t.Fatal(err)
		}
	}
	const insert, check = "INSERT INTO t VALUES(zeroblob(30000))", "SELECT count(*), (SELECT * FROM pragma_integrity_check) FROM t"
	for _, mode := range []string{"wal", "delete"} {
		var answers [2][]string
		for i, start := range []func(string) *exec.Cmd{
			func(path string) *exec.Cmd { return child(t, path) },
			func(path string) *exec.Cmd { return suite.Command(t, program, path) },
		} {
			path := disk + "/test.db"
			// session runs statements in a new process, to its end.
			session := func(statements ...string) {
				process := start(path)
				process.Stdin = strings.NewReader(strings.Join(statements, "\n") + "\n")
				output, err := process.CombinedOutput()
				if err != nil {
					t.Fatalf("%v:\n%s", err, output)
				}
				answers[i] = append(answers[i], strings.Split(strings.TrimSuffix(string(output), "\n"), "\n")...)
			}
			resize(0, "256k")
			session(slices.Concat([]string{"PRAGMA journal_mode=" + mode + "; CREATE TABLE t(b)"}, slices.Repeat([]string{insert}, 12), []string{check})...)
			resize(syscall.MS_REMOUNT, "4m")
			session(insert, check)
			os.Chmod(path, 0o444)
			session(insert, check)
		}

		ours := answers[0]
		inserted := 0
		for _, answer := range slices.Concat(ours[1:13], ours[14:15]) {
			if answer == "" {
				inserted++
			}
		}
		if !slices.Equal(ours, answers[1]) || ours[12] != "error 13: database or disk is full" ||
			ours[16] != "error 8: attempt to write a readonly database" || ours[17] != strconv.Itoa(inserted)+" ok" {
			t.Errorf("in mode %s: got %q, and natively %q", mode, ours, answers[1])
		}
	}
}
