//! What the Go API and the machine code agree on: see `docs/contract.md`.

/// The most words that an entry takes.
pub const MAX_WORDS: usize = 64;
/// The most Go pointers among those words.
pub const MAX_POINTERS: usize = 24;
/// The most words that an entry returns.
pub const MAX_RESULTS: usize = 8;

/// One Rust function that Go can call.
#[derive(Clone, Debug)]
pub struct Entry {
    /// The shim's symbol.
    pub symbol: String,
    /// The name that users know, such as `Add` or `Regex.Match`.
    pub name: String,
    /// The Go func variable that wrappers call. It is an ASCII identifier.
    pub variable: String,
    /// The Go names of the export's arguments, which a refusal indexes.
    pub arguments: Vec<String>,
    /// What the shim takes, `out` aside.
    pub params: Vec<Param>,
    /// How many words it returns.
    pub results: usize,
    /// Whether its status can be refused, overlap or wait.
    pub can_refuse: bool,
    /// The export's attribute.
    pub schedule: Schedule,
    /// Whether it serves the generated code rather than being an export.
    pub internal: bool,
}

/// One or two words of an entry's arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Param {
    /// A word that is no Go pointer.
    Bits,
    /// A Go pointer to `size` bytes.
    Pointer { size: u64, writable: bool },
    /// A Go pointer and a number of `size`-byte elements.
    Slice { size: u64, writable: bool },
}

/// One word of an entry's arguments.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Word {
    /// Anything but these two.
    Bits,
    /// A Go pointer.
    Pointer,
    /// A slice's length.
    Length,
}

impl Entry {
    /// The words that it takes, `out` aside.
    pub fn words(&self) -> impl Iterator<Item = Word> {
        self.params.iter().flat_map(|param| param.words()).copied()
    }
}

impl Param {
    /// Its words.
    pub fn words(self) -> &'static [Word] {
        match self {
            Param::Bits => &[Word::Bits],
            Param::Pointer { .. } => &[Word::Pointer],
            Param::Slice { .. } => &[Word::Pointer, Word::Length],
        }
    }

    /// Whether Rust may write through it.
    pub fn is_writable(self) -> bool {
        match self {
            Param::Bits => false,
            Param::Pointer { writable, .. } | Param::Slice { writable, .. } => writable,
        }
    }
}

/// Whether a call hands its processor back to Go's scheduler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Schedule {
    /// When Go asks for it.
    Auto,
    /// Always.
    Blocking,
    /// Never.
    Brief,
}
