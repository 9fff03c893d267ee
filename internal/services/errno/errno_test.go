//go:build (linux || darwin || freebsd || windows) && (amd64 || arm64)

package errno

import (
	"io/fs"
	"os"
	"regexp"
	"runtime"
	"testing"
)

func TestEveryNumberIsTranslated(t *testing.T) {
	source, err := os.ReadFile("errno.go")
	if err != nil {
		t.Fatal(err)
	}
	translated := map[Errno]bool{}
	for _, p := range posix {
		translated[p.linux] = true
		if runtime.GOOS == "linux" && p.linux != Errno(p.native) {
			t.Errorf("%q is %d on Linux, and %d here", p.native, p.native, p.linux)
		}
		// On Windows, Go's ENOTDIR is the error for a missing directory.
		if got := Of(&fs.PathError{Err: p.native}); got != p.linux && (runtime.GOOS != "windows" || p.linux != ENOTDIR) {
			t.Errorf("%q becomes %d, not %d", p.native, got, p.linux)
		}
	}
	if named := regexp.MustCompile(`Errno = \d`).FindAll(source, -1); len(named) != len(translated) {
		t.Errorf("%d numbers have names, and %d are translated", len(named), len(translated))
	}
}
