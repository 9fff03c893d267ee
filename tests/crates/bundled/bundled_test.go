package bundled

import (
	_ "embed"
	"strings"
	"testing"
)

// native is the output of `cargo run --example native`, which cannot be run from every test platform.
//
//go:embed testdata/native.txt
var native string

func TestCratesGiveWhatTheyGiveNatively(t *testing.T) {
	lines := strings.ReplaceAll(native, "\r", "")
	if count := strings.Count(lines, "\n"); count != len(Cases()) {
		t.Errorf("the cases are %q, but natively there are %d", Cases(), count)
	}
	for _, name := range append(Cases(), Cases()...) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if got, err := Run(name); err != nil || !strings.Contains(lines, name+": "+got+"\n") {
				t.Errorf("got %s (error %v), which is not in testdata/native.txt", got, err)
			}
		})
	}
}
