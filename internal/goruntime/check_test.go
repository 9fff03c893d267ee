//go:build (linux || darwin || windows || freebsd) && (amd64 || arm64)

package goruntime

import "testing"

func TestLayout(t *testing.T) {
	if !Layout.OK {
		t.Fatalf("%+v", Layout)
	}
	t.Logf("%+v", Layout)
}
