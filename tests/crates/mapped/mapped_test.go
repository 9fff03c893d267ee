package mapped

import (
	_ "embed"
	"os"
	"testing"
)

//go:embed testdata/native.txt
var native string

func TestReportIsTheNativeOne(t *testing.T) {
	// t.TempDir removes files in a way that Wine 8 lacks.
	directory, err := os.MkdirTemp("", "rustgo")
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(directory)
	if got, err := Report(directory); err != nil || got != native {
		t.Errorf("error %v; got:\n%s\nwant:\n%s", err, got, native)
	}
}
