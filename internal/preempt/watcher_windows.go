//go:build amd64 || arm64

package preempt

import (
	"sync/atomic"
	"syscall"
	"unsafe"

	"github.com/rustgo/rustgo/internal/foreign"
	"github.com/rustgo/rustgo/internal/goruntime"
)

// Windows has no signal to intercept: the runtime suspends a thread from another, and gives up on
// foreign code. So a thread of ours looks for calls that have been asked, and does the same.
//
// The runtime knows nothing of that thread, which therefore needs no processor and hides no
// deadlock. Its Go code must be free of write barriers, and reach assembly only by func values.

const (
	// The watcher looks this many milliseconds apart. Asleep it still looks now and then,
	// for a call that had found its switch on and was then held up.
	awakePeriod, asleepPeriod = 2, 1000
	// patience is how many times it sees no call before it falls asleep.
	patience = 500
)

// windows holds the addresses of the system's functions.
var windows struct {
	setTimer, wait, yield                   uintptr
	suspend, resume, getContext, setContext uintptr
	lockProcess, unlockProcess              uintptr
	// gateway and gatewayEnd enclose ntdll.dll, from which threads enter the kernel.
	gateway, gatewayEnd uintptr
}

// system calls one of those on the watcher's thread. It is assembly.
var system func(function, a, b, c, d, e, f uintptr) uintptr

var (
	// watcherAddress is the address of the thread's routine, which calls watchFunc.
	watcherAddress uintptr
	//lint:ignore U1000 used by assembly
	watchFunc = watch

	timer uintptr
	awake uint32
	// soon is when a timer is first due: in 100 ns.
	soon int64 = -1
	// sawCall is the watcher's own.
	sawCall bool
)

func start() bool {
	kernel, ntdll := syscall.NewLazyDLL("kernel32.dll"), syscall.NewLazyDLL("ntdll.dll")
	found := true
	find := func(library *syscall.LazyDLL, name string) uintptr {
		function := library.NewProc(name)
		if found = found && function.Find() == nil; !found {
			return 0
		}
		return function.Addr()
	}
	w := &windows
	w.setTimer, w.wait, w.yield = find(kernel, "SetWaitableTimer"), find(kernel, "WaitForSingleObject"), find(kernel, "SwitchToThread")
	w.suspend, w.resume = find(kernel, "SuspendThread"), find(kernel, "ResumeThread")
	w.getContext, w.setContext = find(kernel, "GetThreadContext"), find(kernel, "SetThreadContext")
	w.lockProcess, w.unlockProcess = find(ntdll, "RtlAcquirePebLock"), find(ntdll, "RtlReleasePebLock")
	createTimer, createThread := find(kernel, "CreateWaitableTimerExW"), find(kernel, "CreateThread")
	if !found {
		return false
	}
	w.gateway = ntdll.Handle()
	w.gatewayEnd = w.gateway + librarySize(w.gateway)

	// Windows before 1803 has only timers that keep to its tick.
	const highResolution, waitAndSet = 2, 0x100002
	if timer, _, _ = syscall.SyscallN(createTimer, 0, 0, highResolution, waitAndSet); timer == 0 {
		timer, _, _ = syscall.SyscallN(createTimer, 0, 0, 0, waitAndSet)
	}
	if timer == 0 {
		return false
	}
	const stackSize, onlyReserve = 256 << 10, 0x10000
	thread, _, _ := syscall.SyscallN(createThread, 0, stackSize, watcherAddress, 0, onlyReserve, 0)
	return thread != 0 && syscall.CloseHandle(syscall.Handle(thread)) == nil
}

// librarySize reads SizeOfImage from the headers of a loaded library.
func librarySize(base uintptr) uintptr {
	read := func(offset uintptr) uintptr { return uintptr(*(*uint32)(foreign.Pointer(base + offset))) }
	return read(read(0x3c) + 0x50)
}

// attend wakes the watcher if it sleeps.
func attend() bool {
	if atomic.LoadUint32(&awake) == 0 && atomic.CompareAndSwapUint32(&awake, 0, 1) {
		_, _, _ = syscall.SyscallN(windows.setTimer, timer, uintptr(unsafe.Pointer(&soon)), awakePeriod, 0, 0, 0)
	}
	return true
}

//go:nosplit
//go:norace
func watch() {
	for idle := 0; ; idle++ {
		tick()
		sawCall = false
		goruntime.Holders(look)
		switch asleep := atomic.LoadUint32(&awake) == 0; {
		case asleep && sawCall:
			atomic.StoreUint32(&awake, 1)
			setPeriod(awakePeriod)
			idle = 0
		case asleep || sawCall:
			idle = 0
		case idle >= patience:
			// In this order, whoever sees that it sleeps sets the period last.
			setPeriod(asleepPeriod)
			atomic.StoreUint32(&awake, 0)
			turnAllOff()
			idle = 0
		}
	}
}

//go:nosplit
//go:norace
func tick() {
	const forEver = 0xffffffff
	system(windows.wait, timer, forEver, 0, 0, 0, 0)
}

//go:nosplit
//go:norace
func setPeriod(milliseconds uintptr) {
	system(windows.setTimer, timer, uintptr(unsafe.Pointer(&soon)), milliseconds, 0, 0, 0)
}

// look interrupts the thread if it seems to be in a call that has been asked.
//
//go:nosplit
//go:norace
func look(m goruntime.M) {
	layout := &goruntime.Layout
	if *m.Word(layout.Mark)|*m.Word(layout.Libcall + 8) == 0 {
		return
	}
	sawCall = true
	if g := goruntime.G(*m.Word(layout.Current)); g != 0 && g.Asked() {
		interrupt(*m.Word(layout.Handle), g)
	}
}
