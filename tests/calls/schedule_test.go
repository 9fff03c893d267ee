package calls

import (
	"os"
	"runtime"
	"runtime/pprof"
	"strings"
	"testing"
	"unsafe"

	"github.com/rustgo/rustgo/internal/foreigntest"
	"github.com/rustgo/rustgo/internal/goruntime"
	"github.com/rustgo/rustgo/internal/preempt"
)

// kindOf reads how an entry gives way, which follows the thirteen words of an rt.Entry that stubs read.
func kindOf[F any](entry F) preempt.Kind {
	return *(*preempt.Kind)(unsafe.Add(*(*unsafe.Pointer)(unsafe.Pointer(&entry)), 104))
}

// The tests of long calls would prove little if the compiler gave their stubs other shapes.
func TestLongCallsHaveEachShape(t *testing.T) {
	LongInline(openGate, nil)
	LongCheck(nil)
	LongCopied(openGate, []byte{1}, 0)
	LongBounded(openGate, nil)
	LongOnTheClock(openGate)
	AddChecked(1, 2)
	BurnSwitched(1)
	for name, kinds := range map[string][2]preempt.Kind{
		"inline":  {kindOf(longInlineEntry), preempt.Inline},
		"check":   {kindOf(longCheckEntry), preempt.Inline},
		"copied":  {kindOf(longCopiedEntry), preempt.Anywhere},
		"bounded": {kindOf(longBoundedEntry), preempt.Anywhere},
		"clock":   {kindOf(longOnTheClockEntry), preempt.OutsideStub},
		"no loop": {kindOf(addCheckedEntry), preempt.OutsideStub},
		"brief":   {kindOf(burnSwitchedEntry), preempt.Never},
	} {
		if preempt.Ready() && kinds[0] != kinds[1] {
			t.Errorf("%s is of kind %d, and should be of kind %d", name, kinds[0], kinds[1])
		}
	}
}

func TestCallsCanGiveWayHere(t *testing.T) {
	if want := os.Getenv("RUSTGO_DEBUG") == "" && !goruntime.Race; preempt.Ready() != want {
		t.Errorf("want %t with %+v", want, goruntime.Layout)
	}
}

func holdsUpNothing(t *testing.T) {
	givesWay(t, func(gate uint64) bool { return LongInline(gate, []byte{1}) == 1 }, func() {})
	givesWay(t, LongOnTheClock, func() {})
	givesWay(t, LongOnAThread, func() {})
}

func TestLongCallsBlockWhereTheyCannotGiveWay(t *testing.T) {
	for name, setting := range map[string]string{
		"no signals":       "GODEBUG=asyncpreemptoff=1",
		"a stopping world": "GODEBUG=gcstoptheworld=1",
		"a failed check":   "RUSTGO_DEBUG=fail=preempt",
		"no mark":          "RUSTGO_PROFILE=rust",
	} {
		t.Run(name, func(t *testing.T) { foreigntest.PassInChild(t, func() { holdsUpNothing(t) }, setting) })
	}
}

// On linux/arm64 the runtime must still acknowledge a signal that interrupted the vDSO, or it
// never signals that thread again. Only a real kernel has a vDSO there.
func TestAThreadGivesWayAgainAfterDoingSoInTheClock(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	gates, passed := make(chan *gate), make(chan bool)
	defer close(gates)
	go func() {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		for g := range gates {
			passed <- LongOnTheClock(g.address())
		}
	}()
	for range 20 {
		g := newGate()
		for gates <- g; g.reached.Load() == 0; {
			runtime.Gosched()
		}
		runtime.GC()
		if g.open.Store(1); !<-passed {
			t.Fatal("the call held up the collector")
		}
	}
}

func TestABlockingCallGivesWayAtOnce(t *testing.T) {
	givesWay(t, HoldBlocking, func() {})
}

func TestDumpsShowTheCallerOfACallThatGaveWay(t *testing.T) {
	for _, call := range []func(uint64) uint64{
		func(gate uint64) uint64 { return uint64(LongInline(gate, []byte{1})) },
		func(gate uint64) uint64 { return uint64(LongCopied(gate, []byte{1}, 0)) },
	} {
		givesWay(t, func(gate uint64) bool { return goCaller(call, gate) == 1 }, func() {
			dump, profile := make([]byte, 1<<20), new(strings.Builder)
			dump = dump[:runtime.Stack(dump, true)]
			if err := pprof.Lookup("goroutine").WriteTo(profile, 1); err != nil {
				t.Fatal(err)
			}
			if !strings.Contains(string(dump), "calls.goCaller") || !strings.Contains(profile.String(), "calls.goCaller") {
				t.Errorf("the caller is missing from\n%s\n%s", dump, profile)
			}
		})
	}
}

// The first gate is passed on the slow path, and the second in the stub.
func TestAFaultAfterGivingWay(t *testing.T) {
	output, status := foreigntest.InChild(t, func() {
		givesWay(t, func(gate uint64) bool {
			return goCaller(func(gate uint64) uint64 {
				if gate == openGate || len(allGates) < 3 {
					return HoldThenRead(gate, uint64(readable()))
				}
				return HoldThenRead(gate, 8)
			}, gate) == 1
		}, func() {})
	})
	for _, want := range []string{"read_wild_pointer at src/faults.rs:8", "calls.goCaller"} {
		if status != 2 || !strings.Contains(output, want) {
			t.Errorf("want status 2 and %q; got %d and\n%s", want, status, output)
		}
	}
}
