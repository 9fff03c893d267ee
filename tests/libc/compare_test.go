package libc

import (
	"crypto/sha256"
	_ "embed"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"
	_ "time/tzdata"
)

// recorded has a line for each architecture and case, with a digest of what glibc writes.
// Most test platforms cannot run glibc.
//
//go:embed testdata/glibc.txt
var recorded string

const zone = "America/New_York"

func init() {
	var err error
	if time.Local, err = time.LoadLocation(zone); err != nil {
		panic(err)
	}
}

// cases gives the rounds of each case in rust/c/compared.
var cases = map[string]int32{
	"strings": 300, "classes": 1500, "sorting": 50, "patterns": 200, "wide": 200, "locales": 50,
	"print_integers": 500, "print_floats": 500, "parse_integers": 500, "parse_floats": 300, "scanning": 300,
	"maths": 200, "long_doubles": 2000, "calendar": 100, "files": 10, "memory_streams": 50, "jumps": 50, "threads": 3, "fortified": 50,
	"selecting": 30,
}

func record(arch, name string, transcript []byte) string {
	return fmt.Sprintf("%s %s %.8x", arch, name, sha256.Sum256(transcript))
}

func TestCasesGiveWhatGlibcGave(t *testing.T) {
	for name, rounds := range cases {
		t.Run(name, func(t *testing.T) {
			// This one calls strtok, which threads may not share.
			callers := map[bool]int{true: 1, false: 3}[name == "files"]
			var all sync.WaitGroup
			for range callers {
				all.Add(1)
				go func() {
					defer all.Done()
					if got := Transcript(name, 0, rounds); !strings.Contains(recorded, record(runtime.GOARCH, name, got)) {
						t.Errorf("differs from glibc. It starts:\n%.600s", got)
					}
				}()
			}
			all.Wait()
		})
	}
}
