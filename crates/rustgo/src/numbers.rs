// Code generated from internal/numbers/numbers.go. DO NOT EDIT.

//! The numbers that this crate shares with Go.

// Only Go uses some of them.
#![allow(dead_code)]

/// The kinds of status that a shim returns.
#[derive(Clone, Copy)]
pub enum StatusKind {
    /// The value is the result.
    Done = 0,
    /// An argument is refused, for a reason.
    Refused = 1,
    /// A read-only parameter must be copied first.
    Overlap = 2,
    /// The value is the address of a panic report.
    Panic = 3,
    /// The value is the unwind token of a callback's panic.
    GoPanic = 4,
    /// The value is the address of a lock that is taken.
    Wait = 5,
}

/// The reasons for which an argument is refused.
#[derive(Clone, Copy)]
pub enum Reason {
    /// A nil pointer.
    Nil = 1,
    /// Not UTF-8, from the offset in the value.
    Utf8 = 2,
    /// The value is negative.
    Negative = 3,
    /// The value is no Unicode scalar value.
    Char = 4,
    /// The value is no discriminant of the enum.
    Variant = 5,
    /// A `&mut` overlaps the `&mut` argument whose index is the value.
    Overlap = 6,
    /// A closed object.
    Closed = 7,
    /// The object is also in the argument whose index is the value.
    Twice = 8,
    /// The address is no multiple of the value.
    Misaligned = 9,
    /// The object is in use by the call that this callback serves.
    Reentry = 10,
    /// Cyclic, or nested too deeply.
    Depth = 11,
    /// None of the enum's variant structs.
    Foreign = 12,
    /// The value stands for a Go error that says why.
    Described = 13,
    /// Zero, for a `NonZero`.
    Zero = 14,
    /// The value stands for Rust's text of why, and can be looked up once.
    Complaint = 15,
    /// Another object borrows the one whose cell is the value.
    Borrowed = 16,
    /// The object is bound to another Rust thread than the call.
    Thread = 17,
    /// The object is in use by a sequence that `iter.Pull` has paused.
    Paused = 18,
}

/// Where a shim finds the header of its Rust stack, and the offsets of fields in that.
#[derive(Clone, Copy)]
pub enum HeaderField {
    /// The distance from the header up to the stack's top.
    BelowTop = 4096,
    /// A `u32` that is not 0 once the call may have lost its processor.
    Busy = 0,
    /// The address of the cell that the call reads with no lock, or 0.
    Note = 160,
    /// The same, once Go has counted the call among that cell's readers.
    Counted = 168,
}

/// The tray, in which a Rust stack's header holds a small result. The word before it says that it is taken.
#[derive(Clone, Copy)]
pub enum TrayMeasure {
    /// How many bytes it holds.
    Size = 504,
    /// The distance from its first byte up to the stack's top.
    BelowTop = 2552,
}

/// What Rust can ask of a Go handle. A call has its method in the bits above the low byte.
#[derive(Clone, Copy)]
pub enum CallbackOp {
    /// Call it.
    Call = 0,
    /// Drop it.
    Release = 1,
    /// Answer with another handle to the same error.
    Duplicate = 2,
    /// Reply with the error's kind and text.
    Describe = 3,
    /// Wait for an object in a reply, or panic with the reply's refusal.
    Settle = 4,
    /// Answer with an error for the reply's refusal.
    Refuse = 5,
    /// Needs no handle: answer with the value for a refusal that has this text.
    Complain = 6,
    /// Needs no handle: answer whether the caller may visit a paused home.
    Enter = 16,
}

/// What the shim of an async export asks of Go, in the low bits of its failure word.
#[derive(Clone, Copy)]
pub enum Signal {
    /// Wait until the task at this address is woken, and call again with that.
    Pending = 2,
    /// Wait for an object, as the status in the message at this address says.
    Busy = 4,
    /// Call again with the handle of a func that waits, as the future is not `Send`.
    Stay = 6,
    /// The future is dropped, so return the context's error.
    Dropped = 14,
}

/// The states of an async call, in the word that its task starts with.
#[derive(Clone, Copy)]
pub enum TaskState {
    /// Rust is in a poll.
    Polling = 0,
    /// Go waits, or is about to.
    Asleep = 1,
    /// It must be polled again.
    Woken = 2,
}

/// The bits of a flag, which stands for the end of a context or of an async method.
#[derive(Clone, Copy)]
pub enum FlagBit {
    /// Go sets it, once.
    Raised = 1,
    /// Rust sets it, so that Go calls `rustgo_notify` then.
    Awaited = 2,
}

/// The methods of a context.
#[derive(Clone, Copy)]
pub enum ContextMethod {
    /// Fails with the context's error.
    Error = 0,
    /// Returns a handle to it that Rust owns.
    Keep = 1,
}

/// The methods of a stream. They answer with a count or a position, and an error.
#[derive(Clone, Copy)]
pub enum StreamMethod {
    /// buffer, its size
    Read = 1,
    /// buffer, its size
    Write = 2,
    /// none
    Flush = 3,
    /// offset, whence
    Seek = 4,
}

/// The kinds of dynamic value. One travels as its kind, in a byte, and what the comment says.
#[derive(Clone, Copy)]
pub enum DynamicKind {
    /// nothing
    Nil = 0,
    /// a byte
    Bool = 1,
    /// 64 bits
    Int = 2,
    /// 64 bits, for a number above those
    Uint = 3,
    /// 64 bits
    Float = 4,
    /// a string
    String = 5,
    /// a string of any bytes
    Bytes = 6,
    /// a length, and that many values
    List = 7,
    /// a length, and that many strings, each with a value
    Map = 8,
    /// a string, for an integer of more than 64 bits; only to Rust
    Digits = 9,
}

impl DynamicKind {
    /// Looks up a number from Go.
    pub fn from_number(number: u64) -> Option<Self> {
        match number {
            0 => Some(Self::Nil),
            1 => Some(Self::Bool),
            2 => Some(Self::Int),
            3 => Some(Self::Uint),
            4 => Some(Self::Float),
            5 => Some(Self::String),
            6 => Some(Self::Bytes),
            7 => Some(Self::List),
            8 => Some(Self::Map),
            9 => Some(Self::Digits),
            _ => None,
        }
    }
}

/// The operations of `rustgo_cgo_main`.
#[derive(Clone, Copy)]
pub enum LibraryOp {
    /// Starts the archive.
    Start = 0,
    /// Waits for a call-out.
    Next = 1,
    /// Answers one.
    Answer = 2,
    /// Waits on a word.
    Wait = 3,
}

impl LibraryOp {
    /// Looks up a number from Go.
    pub fn from_number(number: u64) -> Option<Self> {
        match number {
            0 => Some(Self::Start),
            1 => Some(Self::Next),
            2 => Some(Self::Answer),
            3 => Some(Self::Wait),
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
}
