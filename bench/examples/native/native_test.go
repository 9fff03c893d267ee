package native

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// A comparison of different releases would say nothing about rustgo.
func TestSameCratesAsTheExamples(t *testing.T) {
	read := func(path string) string {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	own := read("rust/Cargo.lock")
	for _, example := range []string{"blake3", "regex", "tokenizers"} {
		release := regexp.MustCompile(`name = "` + example + `[a-z-]*"\s+version = ".*"`)
		releases := release.FindAllString(read("../../../examples/"+example+"/rust/Cargo.lock"), -1)
		if len(releases) == 0 {
			t.Errorf("the %s example does not use that crate", example)
		}
		for _, want := range releases {
			if !strings.Contains(own, want) {
				t.Errorf("rust/Cargo.lock lacks the example's\n%s", want)
			}
		}
	}
}
