// Code generated from internal/numbers/numbers.go. DO NOT EDIT.

//! The numbers that this crate shares with Go.

// Only Go uses some of them.
#![allow(dead_code)]

/// The functions of the host table, by index.
#[derive(Clone, Copy)]
pub enum HostFunction {
    /// Makes a call-out.
    Pause = 0,
    /// Maps zeros.
    Map = 1,
    /// Frees a whole mapping.
    Unmap = 2,
    /// Gives pages back.
    Discard = 3,
    /// Resizes a whole mapping.
    Remap = 4,
    /// Reads a clock.
    Clock = 5,
    /// Fills a buffer from the system's generator.
    Random = 6,
    /// Wakes the waiters on a word.
    Wake = 7,
    /// Tells whether a word may have waiters.
    Awaited = 8,
}

/// The operations of `rustgo_os_main`.
#[derive(Clone, Copy)]
pub enum Op {
    /// Starts the image.
    Start = 0,
    /// Runs a Rust thread.
    Thread = 1,
    /// Returns the address of the heap's statistics.
    Stats = 2,
    /// Unmaps what the heap has not used for a while.
    Scavenge = 3,
    /// Returns about how many bytes the heap has allocated.
    InUse = 4,
    /// Frees the blocks that an idle stack keeps.
    FlushCache = 5,
}

impl Op {
    /// Looks up a number from Go.
    pub fn from_number(number: u64) -> Option<Self> {
        match number {
            0 => Some(Self::Start),
            1 => Some(Self::Thread),
            2 => Some(Self::Stats),
            3 => Some(Self::Scavenge),
            4 => Some(Self::InUse),
            5 => Some(Self::FlushCache),
            _ => None,
        }
    }
}

/// What a call-out asks of Go. Each comment gives the arguments.
///
/// Strings end in NUL. "out" is a buffer and its size; the result is then the size that the whole
/// answer needs. "at" is a directory's descriptor and a path from it, or a file's descriptor and 0.
#[derive(Clone, Copy)]
pub enum Service {
    /// address, value, nanoseconds; answers whether the time ran out
    Wait = 1,
    /// handle, operation, and that operation's words
    Callback = 2,
    /// message, its length
    Abort = 3,
    /// unwind token
    Forget = 4,
    /// none
    Yield = 5,
    /// address, how many; answers with that number, and with 0 for the address unless Go declines
    Wake = 6,
    /// panic report or 0, unwind token or 0, whether the program is about to abort
    Panicking = 7,
    /// none; from now on the image's threads start outside any synctest bubble
    ShareThreads = 12,
    /// out
    Arguments = 16,
    /// out
    Environment = 17,
    /// out, name
    GetEnv = 18,
    /// name, value or 0 to remove it
    SetEnv = 19,
    /// status
    Exit = 20,
    /// answers GOMAXPROCS
    Processors = 21,
    /// answers AT_HWCAP, AT_HWCAP2 and the size of a page
    Capabilities = 22,
    /// answers pid, ppid, uid, euid, gid and egid
    Identity = 23,
    /// out
    HostName = 24,
    /// nanoseconds
    Sleep = 25,
    /// thread, whether it only lends its stack to the caller, who waits for it; the size wanted then, or 0
    Spawn = 26,
    /// seconds, whether local, struct tm; answers 0, the zone's offset, and two words of its name
    TimeZone = 27,
    /// answers the pid, and a number above 1 for the processes that share its numbering, or 0
    Realm = 28,
    /// pid; answers whether that process is surely gone
    HasEnded = 29,
    /// address; wakes the native code of other processes that waits there
    WakeOthers = 30,
    /// at, flags, mode
    Open = 32,
    /// descriptor
    Close = 33,
    /// descriptor, the least number that it may get
    Duplicate = 34,
    /// flags; answers two descriptors
    Pipe = 35,
    /// descriptor, buffer, size, offset or -1
    Read = 36,
    /// descriptor, buffer, size, offset or -1
    Write = 37,
    /// descriptor, offset, whence
    Seek = 38,
    /// descriptor, size
    Truncate = 39,
    /// descriptor, whether its data is enough
    Sync = 40,
    /// descriptor, flock's operation
    Lock = 41,
    /// descriptor; succeeds for a terminal
    IsTerminal = 42,
    /// descriptor
    OpenFlags = 43,
    /// descriptor, buffer, size
    ReadDirectory = 44,
    /// answers a number above every descriptor
    TableSize = 45,
    /// at, whether not to follow a link, attributes
    Stat = 48,
    /// at, mode
    SetMode = 49,
    /// at, whether not to follow a link, user, group
    SetOwner = 50,
    /// at, whether not to follow a link, two timespecs
    SetTimes = 51,
    /// at, mode
    MakeDirectory = 52,
    /// at, whether it is a directory
    Remove = 53,
    /// at, at
    Rename = 54,
    /// at, at
    Link = 55,
    /// at, target
    Symlink = 56,
    /// out, at
    ReadLink = 57,
    /// out, path
    RealPath = 58,
    /// out
    GetDirectory = 59,
    /// path
    SetDirectory = 60,
    /// descriptor, iovecs, their number, offset or -1
    ReadMany = 64,
    /// descriptor, iovecs, their number, offset or -1
    WriteMany = 65,
    /// descriptor, flags
    SetFlags = 66,
    /// descriptor, the number that it is to have too
    DuplicateTo = 67,
    /// answers the nanoseconds that the process has run for
    ProcessorTime = 68,
    /// descriptor, fcntl's command, struct flock
    LockRecord = 69,
    /// descriptor, mode, offset, size
    Allocate = 70,
    /// at, mode, faccessat's flags
    Access = 71,
    /// at, struct statfs
    Volume = 72,
    /// at, size
    SetLength = 73,
    /// at, mode
    MakePipe = 74,
    /// at
    EnterDirectory = 75,
    /// umask; answers the old one
    SetMask = 76,
    /// address, length, protection, flags, descriptor, offset
    Map = 80,
    /// address, length
    Unmap = 81,
    /// address, length, protection
    Protect = 82,
    /// address, length, flags
    SyncMapping = 83,
    /// address, length, advice
    Advise = 84,
    /// address, length, whether to lock
    LockPages = 85,
    /// pollfds, their number, nanoseconds
    Poll = 96,
    /// none
    EpollCreate = 97,
    /// descriptor, operation, descriptor, event
    EpollControl = 98,
    /// descriptor, events, their number, nanoseconds
    EpollWait = 99,
    /// count, flags
    EventCreate = 100,
    /// family, kind and flags, protocol
    Socket = 104,
    /// the same, and room for two descriptors
    SocketPair = 105,
    /// descriptor, address, its length
    Bind = 106,
    /// descriptor, backlog
    Listen = 107,
    /// descriptor, room for an address, pointer to its length, flags
    Accept = 108,
    /// descriptor, address, its length
    Connect = 109,
    /// descriptor, how
    Shutdown = 110,
    /// descriptor, room for an address, pointer to its length
    LocalAddress = 111,
    /// the same
    PeerAddress = 112,
    /// descriptor, level, name, room for the value, pointer to its length
    GetOption = 113,
    /// descriptor, level, name, value, its length
    SetOption = 114,
    /// descriptor, buffer, size, flags, address or 0, its length
    Send = 115,
    /// descriptor, buffer, size, flags, room for an address or 0, pointer to its length
    Receive = 116,
    /// descriptor, msghdr, flags
    SendMessage = 117,
    /// the same
    ReceiveMessage = 118,
    /// out, host, service, family, getaddrinfo's flags
    Resolve = 119,
}
