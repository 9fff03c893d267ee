//go:build go1.25

package object

import (
	"testing"
	"testing/synctest"
)

// A timer that is set in a bubble goes by the bubble's clock, and so would never fire.
func TestABubbleLeavesThePacerWorking(t *testing.T) {
	afresh(t)
	synctest.Test(t, func(*testing.T) {
		for range 100 {
			newWeighty(mebibyte)
		}
	})
	if most := mostGarbage(1); most > 300 {
		t.Errorf("%d MiB of garbage were left", most)
	}
}
