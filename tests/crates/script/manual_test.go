package script

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestTheManualQuotesThisFixture(t *testing.T) {
	words := func(file string) string {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		return strings.Join(strings.Fields(string(text)), " ")
	}
	page := words("../../../docs/threads.md")
	for language, file := range map[string]string{"rust": "rust/src/lib.rs", "go": "example_test.go"} {
		block := regexp.MustCompile("```" + language + " (.+?) ```").FindStringSubmatch(page)
		if block == nil || !strings.Contains(words(file), block[1]) {
			t.Errorf("the first %s block of docs/threads.md is not part of %s", language, file)
		}
	}
}
