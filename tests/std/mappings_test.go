package std

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/rustgo/rustgo/internal/foreigntest"
)

// Linux's numbers.
const errAccess, errInvalid = 13, 22

func TestNoMappingIsExecutable(t *testing.T) {
	program, _ := os.Executable()
	if got := AskForExecutableMemory(program); !slices.Equal(got, []int32{errAccess, errAccess, errAccess}) {
		t.Errorf("got the errors %v", got)
	}
}

func TestGoMemoryCannotBeMappedOver(t *testing.T) {
	memory := bytes.Repeat([]byte{1}, 256<<10)
	if got := MapOver(memory); got != errInvalid || bytes.Count(memory, []byte{1}) != len(memory) {
		t.Errorf("got the error %d, and %d bytes are left", got, bytes.Count(memory, []byte{1}))
	}
}

func TestAFaultNamesTheMappedFile(t *testing.T) {
	for name, want := range map[string]string{"truncated": "The file is shorter than that", "protected": "allows no access"} {
		if name == "truncated" && runtime.GOOS == "windows" {
			continue // it refuses to shorten a mapped file
		}
		t.Run(name, func(t *testing.T) {
			path := os.Getenv("MAPPED_FILE")
			if path == "" {
				path = filepath.Join(tempDir(t), "index.bin")
			}
			output, status := foreigntest.InChild(t, func() {
				if err := os.WriteFile(path, make([]byte, 2*os.Getpagesize()), 0o666); err != nil {
					t.Fatal(err)
				}
				ReadMapped(path, name == "protected", func() {
					if name == "truncated" {
						os.Truncate(path, 0)
					}
				})
			}, "MAPPED_FILE="+path)
			place := fmt.Sprintf("byte %d of the mapped file %s.", os.Getpagesize()+5, path)
			for _, want := range []string{"src/mappings.rs:", place, want} {
				if status != 2 || !strings.Contains(output, want) {
					t.Fatalf("want status 2 and %q; got %d and:\n%s", want, status, output)
				}
			}
		})
	}
}
