package std

import (
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/rustgo/rustgo/internal/foreigntest"
)

// tempDir is t.TempDir, whose way of removing files Wine 8 lacks.
func tempDir(t *testing.T) string {
	directory, err := os.MkdirTemp("", "rustgo")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := RemoveTree(directory); err != nil {
			t.Error(err)
		}
	})
	return directory
}

func runChecks(t *testing.T, wanted func(name string) bool) {
	ran := 0
	for _, name := range Checks() {
		if wanted(name) && (runtime.GOOS != "windows" || !strings.Contains(name, "::unix_")) {
			ran++
			t.Run(strings.ReplaceAll(name, "::", "."), func(t *testing.T) {
				defer func() {
					if failure := recover(); failure != nil {
						t.Error(failure)
					}
				}()
				Check(name, tempDir(t))
			})
		}
	}
	if ran == 0 {
		t.Error("no check ran")
	}
}

func TestChecks(t *testing.T) {
	runChecks(t, func(string) bool { return true })
}

func TestChecksThatWaitOnOneProcessor(t *testing.T) {
	foreigntest.PassInChild(t, func() {
		runChecks(t, func(name string) bool {
			return strings.HasPrefix(name, "threads::") || strings.HasPrefix(name, "locks::") ||
				name == "files::pipes" || name == "files::file_locks"
		})
	}, "GOMAXPROCS=1")
}
