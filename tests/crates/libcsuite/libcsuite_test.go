package libcsuite

import (
	"os"
	"strings"
	"testing"

	"github.com/rustgo/rustgo/internal/foreigntest"
)

// differences holds the programs that fail, with a part of their output. docs/c.md lists the causes.
var differences = map[string]string{
	"libc-testsuite/fnmatch":   `fnmatch("[[?*\\]"`,  // a backslash in brackets, and "[:" with no end
	"libc-testsuite/sscanf":    "failed, 2 error(s)", // %2c with one character left fails, as ISO C says
	"test-stdio/test-fmemopen": "buf[0] == 1",        // mode "wb+" clears the first byte, as POSIX says
	"test-ctype/test-ctype":    "0xdf80 in C",        // bytes above 127 are characters in the C locale, as POSIX says
}

func TestPrograms(t *testing.T) {
	for _, name := range Programs() {
		t.Run(strings.ReplaceAll(name, "/", "_"), func(t *testing.T) {
			folder := os.Getenv("FOLDER")
			if folder == "" {
				folder, _ = os.MkdirTemp("", "libcsuite")
				defer os.RemoveAll(folder)
			}
			output, status := foreigntest.InChild(t, func() {
				t.Chdir(folder)
				Run(name)
			}, "FOLDER="+folder, "TZ=UTC")
			if known, fails := differences[name]; (status != 0) != fails || !strings.Contains(output, known) {
				t.Errorf("exit status %d, and the known difference is %q:\n%.2000s", status, known, output)
			}
		})
	}
}
