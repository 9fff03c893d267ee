package call

import (
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/rustgo/rustgo/internal/host"
	"github.com/rustgo/rustgo/internal/numbers"
	"github.com/rustgo/rustgo/internal/preempt"
	"github.com/rustgo/rustgo/internal/services"
	"github.com/rustgo/rustgo/internal/stack"
	"github.com/rustgo/rustgo/internal/symbols"
	"github.com/rustgo/rustgo/internal/wait"
)

// ImageSpec describes a generated package's Rust code.
type ImageSpec struct {
	// Package is the Go package's name.
	Package string
	// Stack is the size of each Rust stack, in bytes.
	Stack uint64
	// Tables holds the images by CPU level. Those that are not in the build are zero.
	Tables map[int]*Table
}

// An Image is a generated package's Rust code. It starts at its first call.
type Image struct {
	spec ImageSpec

	starting sync.Mutex
	started  atomic.Bool
	// table is nil if the CPU can run none of the images.
	table *table
	pool  *stack.Pool

	// sharesThreads reports that its threads serve all calls, and so belong to no synctest bubble.
	sharesThreads atomic.Bool

	// osMain is the OS layer's entry.
	osMain Entry

	// raceToken orders all calls for the race detector, which cannot see Rust's locks.
	raceToken byte
}

// NewImage returns an image that has not started.
func NewImage(spec ImageSpec) *Image {
	im := &Image{spec: spec, pool: stack.NewPool(uintptr(spec.Stack))}
	im.pool.Idle = guest{im}.flushCache
	return im
}

// hostTable is never collected or moved, so images may keep its address.
var hostTable = sync.OnceValue(func() *[numbers.HostAwaited + 1]uintptr {
	var table [numbers.HostAwaited + 1]uintptr
	system := host.Table()
	copy(table[:], system[:])
	table[numbers.HostPause] = routines.pause
	table[numbers.HostWake], table[numbers.HostAwaited] = wait.Functions(system[numbers.HostWake])
	return &table
})

// ensureStarted panics if there is no stack to start on, and can then be called again.
func (im *Image) ensureStarted() {
	if im.started.Load() {
		return
	}
	im.starting.Lock()
	defer im.starting.Unlock()
	if !im.started.Load() {
		im.start()
		im.started.Store(true)
	}
}

func (im *Image) start() {
	for level := cpuLevel(); level > 0 && im.table == nil; level-- {
		if t := im.spec.Tables[level]; t != nil {
			im.table = t.address
		}
	}
	if im.table == nil {
		return
	}
	first := im.pool.Acquire()
	im.table.alignStatics()
	*im.table.markOffset = markOffset
	im.pool.Advice = "If the Rust code does not recurse without end, raise the `stack` setting of package " +
		im.spec.Package + " under [package.metadata.rustgo] in its Cargo.toml."
	stack.RegisterCode(im.table.text, im.table.text+im.table.textSize, symbols.Describe)
	im.pool.Task = adopt

	words := []Param{{Kind: Bits}, {Kind: Bits}, {Kind: Bits}, {Kind: Bits}}
	im.osMain.describe(im, EntrySpec{Name: "the OS layer", Params: words, Results: 1})
	im.osMain.shim, im.osMain.loops = im.table.osMain, true
	im.osMain.way.Allow(preempt.OutsideStub, 0, 0)
	guest{im}.callOn(first, numbers.OpStart, uint64(uintptr(unsafe.Pointer(hostTable()))), uint64(im.pool.Mask()), 0)
	// An arm64 stub takes a free stack as proof that it sees all that the start wrote.
	// A constructor's thread may have freed one sooner, so then every P is made to wait.
	if im.pool.Len() > 1 {
		runtime.ReadMemStats(new(runtime.MemStats))
	}
	services.Register(guest{im})
}

// unsupportedCPU is the value with which calls panic when no image can run.
type unsupportedCPU struct{ im *Image }

func (e unsupportedCPU) Error() string {
	lowest := 4
	for level, t := range e.im.spec.Tables {
		if t.address != nil {
			lowest = min(lowest, level)
		}
	}
	return "rustgo: package " + e.im.spec.Package + " needs a CPU of level x86-64-v" + strconv.Itoa(lowest) +
		", and this one is v" + strconv.Itoa(cpuLevel()) + "; its author can add that level to the `cpu` setting"
}
