//go:build cgo && unix

package cgolib

import "testing"

func TestBacktraceLeadsBackToTheThreadsStack(t *testing.T) {
	if call(unwinds) == 0 {
		t.Error("the backtrace does not reach rustgo_run")
	}
}
