//go:build cgo && !race

package cptr

import (
	"errors"
	"testing"

	"github.com/rustgo/rustgo"
	"github.com/rustgo/rustgo/asmcall"
	"github.com/rustgo/rustgo/internal/foreigntest"
	"github.com/rustgo/rustgo/tests/cptr/clib"
)

func TestACallWithoutAStackPanics(t *testing.T) {
	foreigntest.PassInChild(t, func() {
		value, out := int64(41), int64(0)
		indirect := &value
		call := func() (err error) {
			defer func() { err, _ = recover().(error) }()
			asmcall.CallFuncG0P2(clib.Follow, ptr(&indirect), ptr(&out))
			return nil
		}
		lift := foreigntest.LimitAddressSpace(t, 200<<20)
		if err := call(); !errors.Is(err, rustgo.ErrNoStack) {
			t.Errorf("got %v", err)
		}
		lift()
		equal(t, call(), nil)
		equal(t, out, 42)
	})
}
