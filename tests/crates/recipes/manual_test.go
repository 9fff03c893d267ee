package recipes

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// The manual's code must be what these tests build and run, white space aside.
func TestTheManualShowsThisCode(t *testing.T) {
	read := func(pattern string) (text string) {
		for _, path := range must(filepath.Glob(pattern)) {
			text += string(must(os.ReadFile(path)))
		}
		return text
	}
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	sources := map[string]string{"rust": read("rust/src/*.rs"), "go": read("example_test.go"), "toml": read("rust/Cargo.toml")}
	blocks := regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```").FindAllStringSubmatch(read("../../../docs/recipes.md"), -1)
	if len(blocks) == 0 {
		t.Fatal("the page has no code")
	}
	for _, block := range blocks {
		if !strings.Contains(squeeze(sources[block[1]]), squeeze(block[2])) {
			t.Errorf("this is not in the fixture:\n%s", block[2])
		}
	}
}
