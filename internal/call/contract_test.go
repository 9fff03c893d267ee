//go:build amd64 || arm64

package call

import (
	"os"
	"regexp"
	"strconv"
	"testing"
	"unsafe"

	"github.com/rustgo/rustgo/internal/numbers"
	"github.com/rustgo/rustgo/internal/preempt"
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
	"entry_rejoin":        {unsafe.Offsetof(Entry{}.rejoin), 88},
	"entry_seat":          {unsafe.Offsetof(Entry{}.seat), 96},
	"stack_busy":          {unsafe.Offsetof(stack.Stack{}.Busy), 0},
	"stack_goSP":          {unsafe.Offsetof(stack.Stack{}.GoSP), 8},
	"stack_goBP":          {unsafe.Offsetof(stack.Stack{}.GoBP), 16},
	"stack_goPC":          {unsafe.Offsetof(stack.Stack{}.GoPC), 24},
	"stack_entry":         {unsafe.Offsetof(stack.Stack{}.Entry), 32},
	"stack_out":           {unsafe.Offsetof(stack.Stack{}.Out), 64},
	"stack_signals":       {unsafe.Offsetof(stack.Stack{}.Signals), 128},
	"stack_caller":        {unsafe.Offsetof(stack.Stack{}.Caller), 136},
	"stack_user":          {unsafe.Offsetof(stack.Stack{}.User), 144},
	"stack_p":             {unsafe.Offsetof(stack.Stack{}.P), 152},
	"FLAG_DIRECT":         {flagDirect, 1},
	"FLAG_ADAPTIVE":       {flagAdaptive, 2},
	"FLAG_LOOPS":          {flagLoops, 4},
	"KIND_SHIFT":          {kindShift, 8},
	"KIND_NEVER":          {uintptr(preempt.Never), 0},
	"KIND_OUTSIDE_STUB":   {uintptr(preempt.OutsideStub), 2},
	"KIND_ANYWHERE":       {uintptr(preempt.Anywhere), 3},
	"KIND_INLINE":         {uintptr(preempt.Inline), 4},
	"ROOM":                {adoptionRoom, 1024},
	"SLOTS":               {stack.Slots, 1024},
}

// Only packages of contracts 1 and 2 hold these.
var retired = []string{"entry_late", "entry_sizeLimit", "entry_countLimit", "stack_signals", "FLAG_ADAPTIVE"}

func TestStubsFindTheirFields(t *testing.T) {
	for name, f := range frozen {
		if f.now != f.always {
			t.Errorf("%s is %d; it must stay %d", name, f.now, f.always)
		}
	}
	generator, err := os.ReadFile("../../crates/cargo-rustgo/src/machine/contract.rs")
	if err != nil {
		t.Fatal(err)
	}
	pattern := regexp.MustCompile(`(?:#define|const) ((?:entry_|stack_|SLOTS|ROOM|FLAG_|KIND_)\w*)(?:: u64 =)? (\d+)`)
	defines := pattern.FindAllStringSubmatch(string(generator), -1)
	if len(defines)+len(retired) != len(frozen) {
		t.Errorf("the generator defines %d numbers, and this test knows %d", len(defines), len(frozen)-len(retired))
	}
	for _, define := range defines {
		if f := frozen[define[1]]; define[2] != strconv.Itoa(int(f.always)) {
			t.Errorf("%s is %s in the generator; it must stay %d", define[1], define[2], f.always)
		}
	}
}

func TestShimsFindTheirFields(t *testing.T) {
	var s stack.Stack
	got := [...]uintptr{stack.HeaderOffset, unsafe.Offsetof(s.Busy), unsafe.Offsetof(s.Note), unsafe.Offsetof(s.Counted)}
	if want := [...]uintptr{numbers.HeaderBelowTop, numbers.HeaderBusy, numbers.HeaderNote, numbers.HeaderCounted}; got != want {
		t.Errorf("the header and its fields are at %d; Rust looks at %d", got, want)
	}
}

func TestTableKeepsItsShape(t *testing.T) {
	if table, row := unsafe.Sizeof(table{}), unsafe.Sizeof(row{}); table != 12*8 || row != 4*8 {
		t.Errorf("the table has %d bytes and a row %d", table, row)
	}
}
