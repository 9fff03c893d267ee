//go:build cgo

package cgolib_test

import (
	"testing"

	"github.com/rustgo/rustgo/internal/foreigntest"
)

var pollerWasOpen = foreigntest.PollerIsOpen()

func TestATimerNeedsNoNewDescriptor(t *testing.T) {
	if !pollerWasOpen {
		t.Error("Go's poller was not open after start-up")
	}
}
