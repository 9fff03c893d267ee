//go:build linux

package native

import (
	"os"
	"path/filepath"
	"testing"
)

// BenchmarkReadAt reads a block that the system has cached.
func BenchmarkReadAt(b *testing.B) {
	path, block := filepath.Join(b.TempDir(), "block"), make([]byte, 4096)
	if err := os.WriteFile(path, block, 0o666); err != nil {
		b.Fatal(err)
	}
	b.Run("go", func(b *testing.B) {
		file, err := os.Open(path)
		if err != nil {
			b.Fatal(err)
		}
		defer file.Close()
		for range b.N {
			if _, err := file.ReadAt(block, 0); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("rustgo", func(b *testing.B) {
		if err := ReadBlocks(path, b.N); err != nil {
			b.Fatal(err)
		}
	})
}
