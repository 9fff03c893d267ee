//go:build amd64 || arm64

package stack

import (
	"errors"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/rustgo/rustgo/internal/goruntime"
)

// Go's runtime stops the program when it cannot map memory, so stacks must leave it some of each
// limit. So must they the Rust heaps, which the calls in progress still need.
const (
	keptAddressSpace = 256 << 20
	// keptMappings is the part of vm.max_map_count that is left: one in so many.
	keptMappings = 16
	// mappingsEach is a stack and its guard.
	mappingsEach = 2
	// Counting the mappings takes up to 30 ms, so this many stacks are mapped for each count at least.
	fewestForCount = 128
)

var (
	errAddressSpace = errors.New("the process is near its limit on address space (ulimit -v)")
	errMappings     = errors.New("the process is near its limit on mappings (vm.max_map_count)")

	// allowed is how many more stacks may be mapped before the next count, which is due no sooner
	// than recount. growing guards both.
	allowed = fewestForCount
	recount int64
)

// checkHeadroom reports why a stack that takes length bytes should not be mapped.
func checkHeadroom(length uintptr) error {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_AS, &limit) == nil && limit.Cur != ^uint64(0) {
		used := firstNumber("/proc/self/statm") * uint64(syscall.Getpagesize())
		if used+uint64(length)+keptAddressSpace > limit.Cur {
			return errAddressSpace
		}
	}
	if allowed == 0 && goruntime.Nanotime() >= recount {
		// Others map too, so count again halfway.
		room := roomForStacks()
		if allowed = min(room, max(room/2, fewestForCount)); allowed == 0 {
			recount = goruntime.Nanotime() + int64(time.Second)
		}
	}
	if allowed == 0 {
		return errMappings
	}
	allowed--
	return nil
}

// roomForStacks assumes plenty without /proc, which leaves the refusal to the kernel.
func roomForStacks() int {
	most := int(firstNumber("/proc/sys/vm/max_map_count"))
	maps, err := os.Open("/proc/self/maps")
	if err != nil {
		return 1 << 16
	}
	defer maps.Close()
	if most == 0 {
		return 1 << 16
	}
	left := most - most/keptMappings
	for text := make([]byte, 4096); err == nil; {
		var n int
		n, err = maps.Read(text)
		left -= strings.Count(string(text[:n]), "\n")
	}
	return max(left, 0) / mappingsEach
}

// firstNumber returns the number that a file starts with, or 0.
func firstNumber(path string) uint64 {
	text, _ := os.ReadFile(path)
	word, _, _ := strings.Cut(strings.TrimSpace(string(text)), " ")
	n, _ := strconv.ParseUint(word, 10, 64)
	return n
}
