// Package startup measures what a large image adds to a program's run time.
package startup

import (
	"os/exec"
	"path/filepath"
	"testing"
)

func BenchmarkProgram(b *testing.B) {
	for _, program := range []struct{ name, folder, argument string }{
		{"bare", "bare", ""},
		{"imported", "image", ""},
		{"called", "image", "a"},
	} {
		path := filepath.Join(b.TempDir(), "program")
		if output, err := exec.Command("go", "build", "-o", path, "./testdata/"+program.folder).CombinedOutput(); err != nil {
			b.Fatalf("%v\n%s", err, output)
		}
		b.Run(program.name, func(b *testing.B) {
			for b.Loop() {
				if err := exec.Command(path, program.argument).Run(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
