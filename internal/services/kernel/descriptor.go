package kernel

import (
	"github.com/rustgo/rustgo/internal/numbers"
	"github.com/rustgo/rustgo/internal/services/errno"
)

// A Descriptor is what a descriptor's number stands for, such as a file or a pipe. Its methods
// are Linux's system calls, and may run at the same time. Embed Unsupported for those that it lacks.
type Descriptor interface {
	// Read and Write make one transfer, at offset or, if that is negative, at the current position.
	Read(to Buffer, offset int64) (int64, error)
	Write(from Buffer, offset int64) (int64, error)
	Seek(offset int64, whence int) (int64, error)
	Truncate(size int64) error
	// Allocate is fallocate.
	Allocate(mode int, offset, size int64) error
	// Sync returns when what was written is on the disk. With dataOnly, times need not be.
	Sync(dataOnly bool) error
	Stat() (Attributes, error)
	// Flags and SetFlags are F_GETFL and F_SETFL.
	Flags() (int, error)
	SetFlags(flags int) error
	// Lock is flock.
	Lock(operation int) error
	// LockRecord is fcntl, for a command that takes a Record.
	LockRecord(command int, r *Record) error
	// Backing returns what mmap needs. It is valid while the descriptor is in use.
	Backing() (Backing, error)
	// Terminal succeeds for a terminal.
	Terminal() error
	// List writes some more of a directory's entries: each an inode number, a kind, and a name
	// that ends in NUL. It returns their size, which is 0 at the end.
	List(to Buffer) (int64, error)
	// Close is called once, when no number stands for the descriptor and no method is running.
	Close() error
}

// Unsupported is a Descriptor that can only be closed.
type Unsupported struct{}

func (Unsupported) Read(Buffer, int64) (int64, error)  { return 0, errno.ENOSYS }
func (Unsupported) Write(Buffer, int64) (int64, error) { return 0, errno.ENOSYS }
func (Unsupported) Seek(int64, int) (int64, error)     { return 0, errno.ENOSYS }
func (Unsupported) Truncate(int64) error               { return errno.ENOSYS }
func (Unsupported) Allocate(int, int64, int64) error   { return errno.ENOSYS }
func (Unsupported) Sync(bool) error                    { return errno.ENOSYS }
func (Unsupported) Stat() (Attributes, error)          { return Attributes{}, errno.ENOSYS }
func (Unsupported) Flags() (int, error)                { return 0, errno.ENOSYS }
func (Unsupported) SetFlags(int) error                 { return errno.ENOSYS }
func (Unsupported) Lock(int) error                     { return errno.ENOSYS }
func (Unsupported) LockRecord(int, *Record) error      { return errno.ENOSYS }
func (Unsupported) Backing() (Backing, error)          { return Backing{}, errno.ENOSYS }
func (Unsupported) Terminal() error                    { return errno.ENOSYS }
func (Unsupported) List(Buffer) (int64, error)         { return 0, errno.ENOSYS }
func (Unsupported) Close() error                       { return nil }

// Time is a timespec.
type Time struct{ Seconds, Nanoseconds int64 }

// Attributes has the layout of the OS layer's Attributes.
type Attributes struct {
	Device, Inode, Mode, Links, User, Group, SpecialDevice, Size, BlockSize, Blocks uint64

	Accessed, Modified, Changed, Created Time
}

// A Record is a lock on some of a file's bytes: Linux's struct flock.
type Record struct {
	Kind, Whence  int16
	Start, Length int64
	Process       int32
}

// The kinds of Record.
const (
	ReadLock  = 0
	WriteLock = 1
	NoLock    = 2
)

// The commands that take one.
const (
	GetLock         = 5
	SetLock         = 6
	SetLockWaiting  = 7
	getOpenFileLock = 36 // this and the next two are the same for locks that belong to an open file
)

// Backing is a file that can be mapped.
type Backing struct {
	// Native is the system's descriptor or handle.
	Native             uintptr
	Name               string
	Readable, Writable bool
}

// OnDescriptor makes a service whose first argument is a descriptor.
func OnDescriptor(serve func(Descriptor, Call) (int64, error)) Service {
	return func(c Call) (int64, error) {
		open, err := Acquire(c.Int(0))
		if err != nil {
			return 0, err
		}
		result, err := serve(open.Descriptor, c)
		open.Release()
		return result, err
	}
}

// Buffer returns the memory whose address and size follow the descriptor.
func (c Call) Buffer() Buffer { return Buffer{Address: c.Words[1], Size: min(c.Words[2], maxTransfer)} }

func (c Call) buffers() Buffer { return Buffer{Address: c.Words[1], Size: c.Words[2], Many: true} }

func lockRecord(d Descriptor, c Call) (int64, error) {
	command, r := c.Int(1), Load[Record](c.Words[2])
	err := d.LockRecord(command, &r)
	if err == nil && (command == GetLock || command == getOpenFileLock) {
		Store(c.Words[2], r)
	}
	return 0, err
}

func init() {
	provide := func(number int, serve func(Descriptor, Call) (int64, error)) { Provide(number, OnDescriptor(serve)) }
	provide(numbers.ServiceRead, func(d Descriptor, c Call) (int64, error) { return d.Read(c.Buffer(), c.Long(3)) })
	provide(numbers.ServiceWrite, func(d Descriptor, c Call) (int64, error) { return d.Write(c.Buffer(), c.Long(3)) })
	provide(numbers.ServiceReadMany, func(d Descriptor, c Call) (int64, error) { return d.Read(c.buffers(), c.Long(3)) })
	provide(numbers.ServiceWriteMany, func(d Descriptor, c Call) (int64, error) { return d.Write(c.buffers(), c.Long(3)) })
	provide(numbers.ServiceSeek, func(d Descriptor, c Call) (int64, error) { return d.Seek(c.Long(1), c.Int(2)) })
	provide(numbers.ServiceTruncate, func(d Descriptor, c Call) (int64, error) { return 0, d.Truncate(c.Long(1)) })
	provide(numbers.ServiceSync, func(d Descriptor, c Call) (int64, error) { return 0, d.Sync(c.Words[1] != 0) })
	provide(numbers.ServiceLock, func(d Descriptor, c Call) (int64, error) { return 0, d.Lock(c.Int(1)) })
	provide(numbers.ServiceLockRecord, lockRecord)
	provide(numbers.ServiceAllocate, func(d Descriptor, c Call) (int64, error) { return 0, d.Allocate(c.Int(1), c.Long(2), c.Long(3)) })
	provide(numbers.ServiceIsTerminal, func(d Descriptor, _ Call) (int64, error) { return 0, d.Terminal() })
	provide(numbers.ServiceReadDirectory, func(d Descriptor, c Call) (int64, error) { return d.List(c.Buffer()) })
	provide(numbers.ServiceSetFlags, func(d Descriptor, c Call) (int64, error) { return 0, d.SetFlags(c.Int(1)) })
	provide(numbers.ServiceOpenFlags, func(d Descriptor, _ Call) (int64, error) {
		flags, err := d.Flags()
		return int64(flags), err
	})
}
