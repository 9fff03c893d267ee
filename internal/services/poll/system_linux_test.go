//go:build amd64 || arm64

package poll

import "testing"

func TestOnlyRecentKernelsGetSockets(t *testing.T) {
	for release, want := range map[string]bool{
		"": false, "4.18.0-553.el8": false, "5.4.0-99": false, "5.6.19": false,
		"5.7": true, "5.10.0-28-amd64": true, "6.1.0": true, "10.0-rc1": true,
	} {
		var text [65]int8
		for i := range len(release) {
			text[i] = int8(release[i])
		}
		if got := isAtLeast(text[:], 5, 7); got != want {
			t.Errorf("%q gave %v", release, got)
		}
	}
}
