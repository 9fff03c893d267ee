// Package numbers is the one table of the numbers that Go, Rust and assembly share.
//
// Go and its assembly use these constants. Each crate's src/numbers.rs is written from them:
//
//	go test ./internal/numbers -update
//
// A name starts with its group, and has a literal value and a comment. Generated packages store
// the values, so those in testdata/released.txt can never change. Error
// numbers are Linux's: see package services/errno.
package numbers

// The kinds of status that a shim returns.
const (
	StatusDone    = 0 // The value is the result.
	StatusRefused = 1 // An argument is refused, for a reason.
	StatusOverlap = 2 // A read-only parameter must be copied first.
	StatusPanic   = 3 // The value is the address of a panic report.
	StatusGoPanic = 4 // The value is the unwind token of a callback's panic.
	StatusWait    = 5 // The value is the address of a lock that is taken.
)

// The reasons for which an argument is refused.
const (
	ReasonNil        = 1  // A nil pointer.
	ReasonUtf8       = 2  // Not UTF-8, from the offset in the value.
	ReasonNegative   = 3  // The value is negative.
	ReasonChar       = 4  // The value is no Unicode scalar value.
	ReasonVariant    = 5  // The value is no discriminant of the enum.
	ReasonOverlap    = 6  // A `&mut` overlaps the `&mut` argument whose index is the value.
	ReasonClosed     = 7  // A closed object.
	ReasonTwice      = 8  // The object is also in the argument whose index is the value.
	ReasonMisaligned = 9  // The address is no multiple of the value.
	ReasonReentry    = 10 // The object is in use by the call that this callback serves.
	ReasonDepth      = 11 // Cyclic, or nested too deeply.
	ReasonForeign    = 12 // None of the enum's variant structs.
	ReasonDescribed  = 13 // The value stands for a Go error that says why.
	ReasonZero       = 14 // Zero, for a `NonZero`.
	ReasonComplaint  = 15 // The value stands for Rust's text of why, and can be looked up once.
	ReasonBorrowed   = 16 // Another object borrows the one whose cell is the value.
	ReasonThread     = 17 // The object is bound to another Rust thread than the call.
	ReasonPaused     = 18 // The object is in use by a sequence that `iter.Pull` has paused.
)

// Where a shim finds the header of its Rust stack, and the offsets of fields in that.
const (
	HeaderBelowTop = 4096 // The distance from the header up to the stack's top.
	HeaderBusy     = 0    // A `u32` that is not 0 once the call may have lost its processor.
	HeaderNote     = 160  // The address of the cell that the call reads with no lock, or 0.
	HeaderCounted  = 168  // The same, once Go has counted the call among that cell's readers.
)

// The tray, in which a Rust stack's header holds a small result. The word before it says that it is taken.
const (
	TraySize     = 504  // How many bytes it holds.
	TrayBelowTop = 2552 // The distance from its first byte up to the stack's top.
)

// What Rust can ask of a Go handle. A call has its method in the bits above the low byte.
const (
	CallbackCall      = 0  // Call it.
	CallbackRelease   = 1  // Drop it.
	CallbackDuplicate = 2  // Answer with another handle to the same error.
	CallbackDescribe  = 3  // Reply with the error's kind and text.
	CallbackSettle    = 4  // Wait for an object in a reply, or panic with the reply's refusal.
	CallbackRefuse    = 5  // Answer with an error for the reply's refusal.
	CallbackComplain  = 6  // Needs no handle: answer with the value for a refusal that has this text.
	CallbackEnter     = 16 // Needs no handle: answer whether the caller may visit a paused home.
)

// What the shim of an async export asks of Go, in the low bits of its failure word.
const (
	SignalPending = 2  // Wait until the task at this address is woken, and call again with that.
	SignalBusy    = 4  // Wait for an object, as the status in the message at this address says.
	SignalStay    = 6  // Call again with the handle of a func that waits, as the future is not `Send`.
	SignalDropped = 14 // The future is dropped, so return the context's error.
)

// The states of an async call, in the word that its task starts with.
const (
	TaskPolling = 0 // Rust is in a poll.
	TaskAsleep  = 1 // Go waits, or is about to.
	TaskWoken   = 2 // It must be polled again.
)

// The bits of a flag, which stands for the end of a context or of an async method.
const (
	FlagRaised  = 1 // Go sets it, once.
	FlagAwaited = 2 // Rust sets it, so that Go calls `rustgo_notify` then.
)

// The methods of a context.
const (
	ContextError = 0 // Fails with the context's error.
	ContextKeep  = 1 // Returns a handle to it that Rust owns.
)

// The methods of a stream. They answer with a count or a position, and an error.
const (
	StreamRead  = 1 // buffer, its size
	StreamWrite = 2 // buffer, its size
	StreamFlush = 3 // none
	StreamSeek  = 4 // offset, whence
)

// The kinds of dynamic value. One travels as its kind, in a byte, and what the comment says.
const (
	DynamicNil    = 0 // nothing
	DynamicBool   = 1 // a byte
	DynamicInt    = 2 // 64 bits
	DynamicUint   = 3 // 64 bits, for a number above those
	DynamicFloat  = 4 // 64 bits
	DynamicString = 5 // a string
	DynamicBytes  = 6 // a string of any bytes
	DynamicList   = 7 // a length, and that many values
	DynamicMap    = 8 // a length, and that many strings, each with a value
	DynamicDigits = 9 // a string, for an integer of more than 64 bits; only to Rust
)

// The functions of the host table, by index.
const (
	HostPause   = 0 // Makes a call-out.
	HostMap     = 1 // Maps zeros.
	HostUnmap   = 2 // Frees a whole mapping.
	HostDiscard = 3 // Gives pages back.
	HostRemap   = 4 // Resizes a whole mapping.
	HostClock   = 5 // Reads a clock.
	HostRandom  = 6 // Fills a buffer from the system's generator.
	HostWake    = 7 // Wakes the waiters on a word.
	HostAwaited = 8 // Tells whether a word may have waiters.
)

// The operations of `rustgo_os_main`.
const (
	OpStart      = 0 // Starts the image.
	OpThread     = 1 // Runs a Rust thread.
	OpStats      = 2 // Returns the address of the heap's statistics.
	OpScavenge   = 3 // Unmaps what the heap has not used for a while.
	OpInUse      = 4 // Returns about how many bytes the heap has allocated.
	OpFlushCache = 5 // Frees the blocks that an idle stack keeps.
)

// The operations of `rustgo_cgo_main`.
const (
	LibraryStart  = 0 // Starts the archive.
	LibraryNext   = 1 // Waits for a call-out.
	LibraryAnswer = 2 // Answers one.
	LibraryWait   = 3 // Waits on a word.
)

// FirstSystemService is the lowest of the services that package services answers.
const FirstSystemService = 16

// What a call-out asks of Go. Each comment gives the arguments.
//
// Strings end in NUL. "out" is a buffer and its size; the result is then the size that the whole
// answer needs. "at" is a directory's descriptor and a path from it, or a file's descriptor and 0.
const (
	ServiceWait      = 1 // address, value, nanoseconds; answers whether the time ran out
	ServiceCallback  = 2 // handle, operation, and that operation's words
	ServiceAbort     = 3 // message, its length
	ServiceForget    = 4 // unwind token
	ServiceYield     = 5 // none
	ServiceWake      = 6 // address, how many; answers with that number, and with 0 for the address unless Go declines
	ServicePanicking = 7 // panic report or 0, unwind token or 0, whether the program is about to abort

	ServiceShareThreads = 12 // none; from now on the image's threads start outside any synctest bubble

	ServiceArguments    = 16 // out
	ServiceEnvironment  = 17 // out
	ServiceGetEnv       = 18 // out, name
	ServiceSetEnv       = 19 // name, value or 0 to remove it
	ServiceExit         = 20 // status
	ServiceProcessors   = 21 // answers GOMAXPROCS
	ServiceCapabilities = 22 // answers AT_HWCAP, AT_HWCAP2 and the size of a page
	ServiceIdentity     = 23 // answers pid, ppid, uid, euid, gid and egid
	ServiceHostName     = 24 // out
	ServiceSleep        = 25 // nanoseconds
	ServiceSpawn        = 26 // thread, whether it only lends its stack to the caller, who waits for it; the size wanted then, or 0
	ServiceTimeZone     = 27 // seconds, whether local, struct tm; answers 0, the zone's offset, and two words of its name
	ServiceRealm        = 28 // answers the pid, and a number above 1 for the processes that share its numbering, or 0
	ServiceHasEnded     = 29 // pid; answers whether that process is surely gone
	ServiceWakeOthers   = 30 // address; wakes the native code of other processes that waits there

	ServiceOpen          = 32 // at, flags, mode
	ServiceClose         = 33 // descriptor
	ServiceDuplicate     = 34 // descriptor, the least number that it may get
	ServicePipe          = 35 // flags; answers two descriptors
	ServiceRead          = 36 // descriptor, buffer, size, offset or -1
	ServiceWrite         = 37 // descriptor, buffer, size, offset or -1
	ServiceSeek          = 38 // descriptor, offset, whence
	ServiceTruncate      = 39 // descriptor, size
	ServiceSync          = 40 // descriptor, whether its data is enough
	ServiceLock          = 41 // descriptor, flock's operation
	ServiceIsTerminal    = 42 // descriptor; succeeds for a terminal
	ServiceOpenFlags     = 43 // descriptor
	ServiceReadDirectory = 44 // descriptor, buffer, size
	ServiceTableSize     = 45 // answers a number above every descriptor

	ServiceStat          = 48 // at, whether not to follow a link, attributes
	ServiceSetMode       = 49 // at, mode
	ServiceSetOwner      = 50 // at, whether not to follow a link, user, group
	ServiceSetTimes      = 51 // at, whether not to follow a link, two timespecs
	ServiceMakeDirectory = 52 // at, mode
	ServiceRemove        = 53 // at, whether it is a directory
	ServiceRename        = 54 // at, at
	ServiceLink          = 55 // at, at
	ServiceSymlink       = 56 // at, target
	ServiceReadLink      = 57 // out, at
	ServiceRealPath      = 58 // out, path
	ServiceGetDirectory  = 59 // out
	ServiceSetDirectory  = 60 // path

	ServiceReadMany       = 64 // descriptor, iovecs, their number, offset or -1
	ServiceWriteMany      = 65 // descriptor, iovecs, their number, offset or -1
	ServiceSetFlags       = 66 // descriptor, flags
	ServiceDuplicateTo    = 67 // descriptor, the number that it is to have too
	ServiceProcessorTime  = 68 // answers the nanoseconds that the process has run for
	ServiceLockRecord     = 69 // descriptor, fcntl's command, struct flock
	ServiceAllocate       = 70 // descriptor, mode, offset, size
	ServiceAccess         = 71 // at, mode, faccessat's flags
	ServiceVolume         = 72 // at, struct statfs
	ServiceSetLength      = 73 // at, size
	ServiceMakePipe       = 74 // at, mode
	ServiceEnterDirectory = 75 // at
	ServiceSetMask        = 76 // umask; answers the old one

	ServiceMap         = 80 // address, length, protection, flags, descriptor, offset
	ServiceUnmap       = 81 // address, length
	ServiceProtect     = 82 // address, length, protection
	ServiceSyncMapping = 83 // address, length, flags
	ServiceAdvise      = 84 // address, length, advice
	ServiceLockPages   = 85 // address, length, whether to lock

	ServicePoll         = 96  // pollfds, their number, nanoseconds
	ServiceEpollCreate  = 97  // none
	ServiceEpollControl = 98  // descriptor, operation, descriptor, event
	ServiceEpollWait    = 99  // descriptor, events, their number, nanoseconds
	ServiceEventCreate  = 100 // count, flags

	ServiceSocket         = 104 // family, kind and flags, protocol
	ServiceSocketPair     = 105 // the same, and room for two descriptors
	ServiceBind           = 106 // descriptor, address, its length
	ServiceListen         = 107 // descriptor, backlog
	ServiceAccept         = 108 // descriptor, room for an address, pointer to its length, flags
	ServiceConnect        = 109 // descriptor, address, its length
	ServiceShutdown       = 110 // descriptor, how
	ServiceLocalAddress   = 111 // descriptor, room for an address, pointer to its length
	ServicePeerAddress    = 112 // the same
	ServiceGetOption      = 113 // descriptor, level, name, room for the value, pointer to its length
	ServiceSetOption      = 114 // descriptor, level, name, value, its length
	ServiceSend           = 115 // descriptor, buffer, size, flags, address or 0, its length
	ServiceReceive        = 116 // descriptor, buffer, size, flags, room for an address or 0, pointer to its length
	ServiceSendMessage    = 117 // descriptor, msghdr, flags
	ServiceReceiveMessage = 118 // the same
	ServiceResolve        = 119 // out, host, service, family, getaddrinfo's flags
)
