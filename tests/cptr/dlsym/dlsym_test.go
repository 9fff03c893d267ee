//go:build linux

package dlsym

import (
	"testing"
	"unsafe"

	"github.com/ebitengine/purego"
	"github.com/rustgo/rustgo/asmcall"
	"github.com/rustgo/rustgo/directcgo"
	"github.com/rustgo/rustgo/tests/cptr/binding"
)

func lookUp(t *testing.T, name string) unsafe.Pointer {
	libc, err := purego.Dlopen("libc.so.6", purego.RTLD_NOW)
	if err != nil {
		t.Fatal(err)
	}
	address, err := purego.Dlsym(libc, name)
	if err != nil {
		t.Fatal(err)
	}
	return *(*unsafe.Pointer)(unsafe.Pointer(&address))
}

func TestLibc(t *testing.T) {
	snprintf, strcat := lookUp(t, "snprintf"), lookUp(t, "strcat")
	for range 3 {
		var text [32]byte
		pattern, tail := []byte("%d %.2f %g\x00"), []byte("!\x00")
		n := binding.Format(snprintf, &text[0], uint64(len(text)), &pattern[0], -3, 0.25, 1e3)
		asmcall.CallFuncG0P2(strcat, unsafe.Pointer(&text), unsafe.Pointer(&tail[0]))
		directcgo.Call(strcat, unsafe.Pointer(&text), unsafe.Pointer(&tail[0]))
		if got, want := string(text[:n+2]), "-3 0.25 1000!!"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
