//go:build linux && amd64

package goruntime

import "testing"

func TestLayout(t *testing.T) {
	if !Layout.OK {
		t.Fatalf("%+v", Layout)
	}
	t.Logf("%+v", Layout)
}
