package mapped

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Authors commit what is generated.
func TestGeneratedFilesAreSmall(t *testing.T) {
	names, _ := filepath.Glob("rustgo_*")
	var size int64
	for _, name := range names {
		info, err := os.Stat(name)
		if err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(name, "_arm64.") {
			size += info.Size()
		}
	}
	if size == 0 || size > 17_000_000 {
		t.Errorf("the generated files for amd64 have %d bytes, and may have 17 MB", size)
	}
}
