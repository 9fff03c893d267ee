package calls

import (
	"bytes"
	"os"
	"runtime"
	"runtime/pprof"
	"slices"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/google/pprof/profile"

	"github.com/rustgo/rustgo/internal/foreigntest"
	"github.com/rustgo/rustgo/internal/goruntime"
)

//go:noinline
func goCaller(call func(uint64) uint64, argument uint64) uint64 { return call(argument) }

// samples profiles burn until there are enough samples, and counts those for
// which wanted accepts some line, and all that are of burn.
func samples(t *testing.T, burn func(uint64) uint64, wanted func(profile.Line) bool) (found, all int64) {
	for tries := 0; all < 60; tries++ {
		if tries == 100 {
			t.Fatalf("only %d samples are of Rust", all)
		}
		var data bytes.Buffer
		if err := pprof.StartCPUProfile(&data); err != nil {
			t.Fatal(err)
		}
		for began := time.Now(); time.Since(began) < 700*time.Millisecond; {
			goCaller(burn, 1_000_000)
		}
		pprof.StopCPUProfile()
		parsed, err := profile.Parse(&data)
		if err != nil {
			t.Fatal(err)
		}
		for _, sample := range parsed.Sample {
			var lines []profile.Line
			for _, location := range sample.Location {
				lines = append(lines, linesAt(location)...)
			}
			if slices.ContainsFunc(lines, wanted) {
				found += sample.Value[0]
			} else if !slices.ContainsFunc(lines, isLost) {
				// Other threads are sampled too.
				continue
			}
			all += sample.Value[0]
		}
	}
	return found, all
}

// linesAt does for the image what "pprof -symbolize=force" does. A profile gives all of a
// function's samples the file of its first, which now and then is in a shim.
func linesAt(location *profile.Location) []profile.Line {
	pc := uintptr(location.Address)
	if f := runtime.FuncForPC(pc); f != nil && strings.HasPrefix(f.Name(), "rust") {
		file, line := f.FileLine(pc)
		return []profile.Line{{Function: &profile.Function{Name: f.Name(), Filename: file}, Line: int64(line)}}
	}
	return location.Line
}

// isLost reports whether a line is where the unwinder gives up in foreign code.
func isLost(line profile.Line) bool {
	name := line.Function.Name
	return name == "rust" || strings.HasPrefix(name, "rust_") || name == "runtime._ExternalCode" || strings.HasSuffix(name, "call.switchTo")
}

var burners = map[string]func(uint64) uint64{"direct": BurnDirect, "switched": BurnSwitched, "blocking": BurnBlocking}

func TestProfilesChargeTheGoCaller(t *testing.T) {
	foreigntest.PassInChild(t, func() {
		// One call is over before Go asks for its processor, and the other is not.
		burners["auto"], burners["gave way"] = BurnAuto, func(rounds uint64) uint64 { return BurnAuto(200 * rounds) }
		for name, burn := range burners {
			found, all := samples(t, burn, func(line profile.Line) bool { return strings.HasSuffix(line.Function.Name, ".goCaller") })
			if found*100 < all*95 {
				t.Errorf("%s: %d of %d samples have the Go caller", name, found, all)
			}
		}
	}, "RUSTGO_DEBUG=")
}

func TestStackDumpShowsTheCallerOfARunningCall(t *testing.T) {
	g, done := newGate(), make(chan uint64)
	go func() { done <- goCaller(func(gate uint64) uint64 { HoldBlocking(gate); return 0 }, g.address()) }()
	g.await()
	dump := make([]byte, 1<<20)
	dump = dump[:runtime.Stack(dump, true)]
	g.open.Store(1)
	<-done
	if !bytes.Contains(dump, []byte("calls.HoldBlocking")) || !bytes.Contains(dump, []byte("calls.goCaller")) {
		t.Errorf("the caller is missing from\n%s", dump)
	}
}

func TestFaultsNameTheRustFunctionAndTheGoCaller(t *testing.T) {
	for name, read := range map[string]func(uint64) uint64{"direct": ReadDirect, "switched": ReadSwitched, "blocking": ReadBlocking} {
		t.Run(name, func(t *testing.T) {
			output, status := foreigntest.InChild(t, func() {
				defer func() { _ = recover() }()
				for range 100 {
					goCaller(read, uint64(readable()))
				}
				goCaller(read, 8)
			})
			for _, want := range []string{"calls::faults::read_wild_pointer at src/faults.rs:8", "calls.goCaller"} {
				if status != 2 || !strings.Contains(output, want) {
					t.Errorf("want status 2 and %q; got %d and\n%s", want, status, output)
				}
			}
		})
	}
}

// Go would take such a fault for a nil pointer of its own, from which a program can recover.
func TestAFaultInAStubStopsTheProgram(t *testing.T) {
	for name, read := range map[string]func(uint64) uint64{"ReadInPlace": ReadInPlace, "ReadAttempted": ReadAttempted} {
		t.Run(name, func(t *testing.T) {
			output, status := foreigntest.InChild(t, func() {
				defer func() { _ = recover() }()
				for range 100 {
					goCaller(read, uint64(readable()))
				}
				goCaller(read, 8)
			})
			wanted := []string{"fatal error: rustgo: ", "calls.goCaller"}
			if os.Getenv("RUSTGO_DEBUG") == "" && !goruntime.Race {
				wanted = append(wanted, "in export "+name)
			}
			for _, want := range wanted {
				if status != 2 || !strings.Contains(output, want) {
					t.Errorf("want status 2 and %q; got %d and\n%s", want, status, output)
				}
			}
		})
	}
}

var word uint64

func readable() uintptr { return uintptr(unsafe.Pointer(&word)) }
