package regex

import (
	"regexp"
	"testing"
	"unicode/utf8"
)

// FuzzTranslate requires a translated pattern to match what regexp matches.
func FuzzTranslate(f *testing.F) {
	f.Add(`(?i)(?P<name>k+?)\b[^\d&&-]{1,3}|\Q.\E$`, "KK é.")
	f.Add(`(?m)^(a*)+[\x{D800}-\x{E000}]?\pL`, "b\naaé")
	f.Fuzz(func(t *testing.T, pattern, text string) {
		if _, err := regexp.Compile(pattern); err != nil || len(pattern) > 40 || !utf8.ValidString(text) {
			return
		}
		compare(t, pattern, []string{"FindAllStringIndex"}, text)
	})
}

func FuzzTemplate(f *testing.F) {
	const pattern, text = `(?P<name>a)(x)?(b)`, "cab"
	re, peer := MustCompile(pattern), regexp.MustCompile(pattern)
	for _, template := range templates {
		f.Add(template)
	}
	f.Fuzz(func(t *testing.T, template string) {
		if got, want := re.ReplaceAllString(text, template), peer.ReplaceAllString(text, template); got != want {
			t.Errorf("%q gives %q, want %q", template, got, want)
		}
	})
}
