//go:build amd64 || arm64

package call

import (
	"os"
	"regexp"
	"strconv"
	"testing"
	"unsafe"

	"github.com/rustgo/rustgo/internal/stack"
)

// Generated packages hold these numbers, so they can never change.
var frozen = map[string]struct{ now, always uintptr }{
	"entry_slow":          {unsafe.Offsetof(Entry{}.slow), 8},
	"entry_finish":        {unsafe.Offsetof(Entry{}.finish), 16},
	"entry_late":          {unsafe.Offsetof(Entry{}.late), 24},
	"entry_room":          {unsafe.Offsetof(Entry{}.room), 32},
	"entry_slots":         {unsafe.Offsetof(Entry{}.slots), 40},
	"entry_pOffset":       {unsafe.Offsetof(Entry{}.pOffset), 48},
	"entry_markOffset":    {unsafe.Offsetof(Entry{}.markOffset), 56},
	"entry_libcallOffset": {unsafe.Offsetof(Entry{}.libcallOffset), 64},
	"entry_sizeLimit":     {unsafe.Offsetof(Entry{}.sizeLimit), 72},
	"entry_countLimit":    {unsafe.Offsetof(Entry{}.countLimit), 80},
	"stack_busy":          {unsafe.Offsetof(stack.Stack{}.Busy), 0},
	"stack_goSP":          {unsafe.Offsetof(stack.Stack{}.GoSP), 8},
	"stack_goBP":          {unsafe.Offsetof(stack.Stack{}.GoBP), 16},
	"stack_goPC":          {unsafe.Offsetof(stack.Stack{}.GoPC), 24},
	"stack_entry":         {unsafe.Offsetof(stack.Stack{}.Entry), 32},
	"stack_out":           {unsafe.Offsetof(stack.Stack{}.Out), 64},
	"stack_signals":       {unsafe.Offsetof(stack.Stack{}.Signals), 128},
	"ROOM":                {adoptionRoom, 1024},
	"SLOTS":               {stack.Slots, 1024},
}

func TestStubsFindTheirFields(t *testing.T) {
	generator, err := os.ReadFile("../../crates/cargo-rustgo/src/machine/contract.rs")
	if err != nil {
		t.Fatal(err)
	}
	defines := regexp.MustCompile(`#define ((?:entry_|stack_|SLOTS|ROOM)\w*) (\d+)`).FindAllStringSubmatch(string(generator), -1)
	if len(defines) != len(frozen) {
		t.Errorf("the generator defines %d numbers, and this test knows %d", len(defines), len(frozen))
	}
	for _, define := range defines {
		if f := frozen[define[1]]; f.now != f.always || define[2] != strconv.Itoa(int(f.always)) {
			t.Errorf("%s is %d in Go and %s in the generator; it must stay %d", define[1], f.now, define[2], f.always)
		}
	}
}

func TestTableKeepsItsShape(t *testing.T) {
	if table, row := unsafe.Sizeof(table{}), unsafe.Sizeof(row{}); table != 12*8 || row != 4*8 {
		t.Errorf("the table has %d bytes and a row %d", table, row)
	}
}
