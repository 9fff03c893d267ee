// Package suite tells tests which tools scripts/setup could install, and how far to go.
package suite

import (
	"os"
	"slices"
	"strings"
	"testing"
)

// Has reports whether a tool is there, by the name that scripts/setup gives it.
// Without that script there is only the C compiler.
func Has(tool string) bool {
	missing, isSetUp := os.LookupEnv("RUSTGO_MISSING")
	return (isSetUp || tool == "cc") && !slices.Contains(strings.Fields(missing), tool)
}

// Need skips the test if one of the tools is missing.
func Need(t *testing.T, tools ...string) {
	t.Helper()
	for _, tool := range tools {
		if !Has(tool) {
			t.Skipf("needs %s", tool)
		}
	}
}
