package std

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// kernelFlags returns the flags of the one descriptor that is open on path.
func kernelFlags(t *testing.T, path string) string {
	t.Helper()
	links, _ := filepath.Glob("/proc/self/fd/*")
	for _, link := range links {
		if target, _ := os.Readlink(link); target == path {
			info, _ := os.ReadFile("/proc/self/fdinfo/" + filepath.Base(link))
			return regexp.MustCompile(`flags:\s*(\d+)`).FindStringSubmatch(string(info))[1]
		}
	}
	t.Fatalf("%s is not open", path)
	return ""
}

func emptyFile(t *testing.T) string {
	t.Helper()
	directory, err := filepath.EvalSymlinks(tempDir(t))
	if err == nil {
		err = os.WriteFile(directory+"/file", nil, 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
	return directory + "/file"
}

func TestEveryOpenFlagIsHonouredOrRefused(t *testing.T) {
	const lasting = syscall.O_APPEND | syscall.O_NONBLOCK | syscall.O_DIRECT | syscall.O_NOATIME | syscall.O_SYNC
	const needed = lasting | syscall.O_CREAT | syscall.O_TRUNC | syscall.O_NOCTTY | syscall.O_NOFOLLOW | syscall.O_CLOEXEC
	path := emptyFile(t)
	for bit := 2; bit < 32; bit++ {
		flag := 1 << bit
		if flag&syscall.O_SYNC != 0 {
			flag = syscall.O_SYNC
		}
		want, known := "an error", true
		if fd, err := syscall.Open(path, syscall.O_RDWR|syscall.O_CLOEXEC|flag, 0); err == nil {
			want = kernelFlags(t, path)
			syscall.Close(fd)
		}
		got := "an error"
		if f, err := RawFileOpen(path, int32(syscall.O_RDWR|flag)); err == nil {
			got = kernelFlags(t, path)
			if reported := int(f.Flags()); reported != syscall.O_RDWR|flag&lasting {
				t.Errorf("with %#x, F_GETFL gives %#x", flag, reported)
			}
			f.Close()
		} else {
			known = flag&needed != 0
		}
		if known && got != want {
			t.Errorf("%#x gives %s in Rust, and %s in Go", flag, got, want)
		}
		if bit > 22 && got != "an error" {
			t.Errorf("%#x means nothing, and was accepted", flag)
		}
	}
}

// O_DIRECT wants aligned memory, so a copy on the way would change the outcome.
func TestTransfersUseTheCallersMemory(t *testing.T) {
	const size = 256 << 10
	memory, err := syscall.Mmap(-1, 0, 2*size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_PRIVATE|syscall.MAP_ANON)
	if err != nil {
		t.Fatal(err)
	}
	defer syscall.Munmap(memory)
	path := emptyFile(t)
	flags := syscall.O_RDWR | syscall.O_DIRECT
	if fd, err := syscall.Open(path, flags, 0); err != nil {
		flags = syscall.O_RDWR // tmpfs may lack it
	} else {
		syscall.Close(fd)
	}
	for _, c := range []struct {
		name   string
		native func(int, []byte) (int, error)
		ours   func(*RawFile, []byte) (int, error)
	}{{"write", syscall.Write, (*RawFile).WriteFrom}, {"read", syscall.Read, (*RawFile).ReadInto}} {
		for _, start := range []int{0, 1} {
			fd, _ := syscall.Open(path, flags, 0)
			want, wantErr := c.native(fd, memory[start:][:size])
			syscall.Close(fd)
			f, err := RawFileOpen(path, int32(flags))
			if err != nil {
				t.Fatal(err)
			}
			got, err := c.ours(f, memory[start:][:size])
			if f.Close(); got != max(want, 0) || (err == nil) != (wantErr == nil) {
				t.Errorf("%s at %d: got %d, %v; want %d, %v", c.name, start, got, err, want, wantErr)
			}
		}
	}
}

func TestNonBlockingFilesDoNotWait(t *testing.T) {
	path := tempDir(t) + "/fifo"
	if err := syscall.Mkfifo(path, 0o666); err != nil {
		t.Fatal(err)
	}
	f, err := RawFileOpen(path, syscall.O_RDWR|syscall.O_NONBLOCK)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	if _, err := f.ReadInto(make([]byte, 1)); err == nil || err.Error() != ErrorText(int32(syscall.EAGAIN)) {
		t.Errorf("got %v", err)
	}
}

// On Linux, the kernel's numbers pass through as they are.
func TestEveryErrorNumberHasItsText(t *testing.T) {
	for number := range syscall.Errno(133) {
		want := fmt.Sprintf("%s (os error %d)", number.Error(), number)
		if got := ErrorText(int32(number)); !strings.HasPrefix(want, "errno ") && !strings.EqualFold(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	for _, number := range []int32{-1, 134} {
		if got := ErrorText(number); !strings.HasPrefix(got, "Unknown error") {
			t.Errorf("got %q", got)
		}
	}
}

func TestAPathCanNameADescriptor(t *testing.T) {
	ours, theirs := emptyFile(t), emptyFile(t)
	os.WriteFile(ours, []byte("Rust's"), 0o666)
	os.WriteFile(theirs, []byte("Go's"), 0o666)
	file, err := os.Open(theirs)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	got, err := ReadByNumber(ours, "/proc/self/fd", fmt.Sprintf("/proc/%d/fd/%d", os.Getpid(), file.Fd()))
	if err != nil || !slices.Equal(got, []string{"Rust's", ours, "Go's"}) {
		t.Errorf("got %q and %v", got, err)
	}
}
