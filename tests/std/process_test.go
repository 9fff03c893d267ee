package std

import (
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rustgo/rustgo/internal/foreigntest"
	"golang.org/x/sys/cpu"
)

func TestEnvironmentIsShared(t *testing.T) {
	const name = "RUSTGO_TEST_VARIABLE"
	if value, ok := GetEnv(name); ok {
		t.Errorf("at first it is %q", value)
	}
	for _, want := range []string{"one", "two=2 é", strings.Repeat("long", 1000)} {
		t.Setenv(name, want)
		if got, _ := GetEnv(name); got != want {
			t.Errorf("Go set %q, and Rust read %q", want, got)
		}
	}

	want := "from Rust"
	SetEnv(name, &want)
	if got := os.Getenv(name); got != want || !slices.Contains(Environment(), name+"="+want) {
		t.Errorf("Rust set %q, Go read %q, and Rust lists %q", want, got, Environment())
	}
	SetEnv(name, nil)
	if got, ok := os.LookupEnv(name); ok || slices.Contains(Environment(), name+"="+want) {
		t.Errorf("Rust removed it, Go read %q, and Rust lists %q", got, Environment())
	}
}

func TestEnvironmentIsListedFromTheStart(t *testing.T) {
	foreigntest.PassInChild(t, func() {
		if got := Environment(); !slices.Equal(got, os.Environ()) {
			t.Errorf("Rust lists %q, and Go %q", got, os.Environ())
		}
	})
}

func assertSameFile(t *testing.T, got, want string) {
	t.Helper()
	a, _ := os.Stat(got)
	if b, _ := os.Stat(want); a == nil || b == nil || !os.SameFile(a, b) {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestIdentity(t *testing.T) {
	arguments, id, program, temporary := Identity()
	if !slices.Equal(arguments, os.Args) || int(id) != os.Getpid() {
		t.Errorf("arguments %q, process %d", arguments, id)
	}
	self, _ := os.Executable()
	assertSameFile(t, program, self)
	assertSameFile(t, temporary, os.TempDir())
}

func TestClock(t *testing.T) {
	// Windows has a coarse clock and a precise one.
	const tick = 20 * time.Millisecond
	before, got, after := time.Now(), Now(), time.Now()
	if got.Before(before.Add(-tick)) || got.After(after.Add(tick)) {
		t.Errorf("%v is not between %v and %v", got, before, after)
	}
}

func TestTimeZone(t *testing.T) {
	foreigntest.PassInChild(t, func() {
		time.Local = time.FixedZone("", -12600)
		if offset := ZoneOffset(1e9); offset != -12600 {
			t.Errorf("offset %d", offset)
		}
	})
}

func TestPrinting(t *testing.T) {
	output, _ := foreigntest.InChild(t, func() { Print("héllo") })
	if !strings.Contains(output, "out: héllo\nerr: héllo\n") {
		t.Errorf("printed %q", output)
	}
}

func ExamplePrint() {
	defer func(old *os.File) { os.Stderr = old }(os.Stderr)
	os.Stderr = os.Stdout
	Print("captured")
	// Output:
	// out: captured
	// err: captured
}

func TestStandardInput(t *testing.T) {
	input, feed, _ := os.Pipe()
	drain, output, _ := os.Pipe()
	defer input.Close()
	defer drain.Close()
	text := strings.Repeat("quiet\n", 50_000)
	go func() {
		defer feed.Close()
		feed.WriteString(text)
	}()
	printed := make(chan []byte)
	go func() {
		all, _ := io.ReadAll(drain)
		printed <- all
	}()

	stdin, stdout := os.Stdin, os.Stdout
	os.Stdin, os.Stdout = input, output
	terminal, err := Shout()
	os.Stdin, os.Stdout = stdin, stdout
	output.Close()
	if got := string(<-printed); got != strings.ToUpper(text) || terminal || err != nil {
		t.Errorf("%d bytes, terminal %v, error %v", len(got), terminal, err)
	}
}

func TestWorkingDirectoryIsShared(t *testing.T) {
	directory := tempDir(t)
	t.Chdir(".")
	got, err := ChangeDirectory(directory)
	if err != nil {
		t.Fatal(err)
	}
	assertSameFile(t, got, directory)
	assertSameFile(t, ".", directory)
}

func TestReadingIntoTheCallersStack(t *testing.T) {
	path := filepath.Join(tempDir(t), "file")
	if err := os.WriteFile(path, []byte("written by Go"), 0o666); err != nil {
		t.Fatal(err)
	}
	collect(t)
	for range 300 {
		var buffer [32]byte
		if n, err := ReadInto(path, buffer[:]); err != nil || string(buffer[:n]) != "written by Go" {
			t.Fatalf("read %q, error %v", string(buffer[:]), err)
		}
	}
}

func TestProcessesAreUnsupported(t *testing.T) {
	if got, want := Unsupported(), slices.Repeat([]string{"Some(Unsupported)"}, 3); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestFeatureDetection(t *testing.T) {
	wantAES, wantCRC := cpu.X86.HasAES, cpu.X86.HasSSE42
	if runtime.GOARCH == "arm64" {
		wantAES, wantCRC = cpu.ARM64.HasAES && cpu.ARM64.HasPMULL, cpu.ARM64.HasCRC32
	}
	if aes, crc := Features(); aes != wantAES || crc != wantCRC {
		t.Errorf("AES %v, CRC %v; want %v, %v", aes, crc, wantAES, wantCRC)
	}
}
