//go:build go1.25

package network

import (
	"testing"
	"testing/synctest"
)

func TestSocketsInABubble(t *testing.T) {
	deadline(t)
	synctest.Test(t, func(*testing.T) {
		Check("streams::time_limits", "")
		Check("drivers::cancelled_reads", "")
	})
}
