//! The numbers that generated assembly shares with the Go package `rt`.
//! `internal/call/contract_test.go` pins the other side.

/// The first word of an image's table: "rustgo", then the contract's version.
pub const TABLE_MAGIC: u64 = u64::from_le_bytes(*b"rustgo\x00\x01");

/// An entry's flag: it runs on the goroutine's stack, and never calls out.
pub const FLAG_DIRECT: u64 = 1;
/// An entry's flag: it may be long, so it blocks from the start where it could not give way.
pub const FLAG_LOOPS: u64 = 4;

/// Where an entry's flags hold the kind, which says at which points a call can give way.
pub const KIND_SHIFT: u64 = 8;
/// At none.
pub const KIND_NEVER: u64 = 0;
/// On a Rust stack, except in the stub.
pub const KIND_OUTSIDE_STUB: u64 = 2;
/// On a Rust stack.
pub const KIND_ANYWHERE: u64 = 3;
/// In the stub, while the profiler's mark is set.
pub const KIND_INLINE: u64 = 4;

/// The names by which stubs reach fields, written at the top of each file.
pub const DEFINES: &str = "\
// Fields of the runtime's g. The runtime package checks them before it uses a stub.
#define g_stackguard 16
#define g_m 48

// The profiler's mark in the runtime's m.
#define mark_sp 0
#define mark_pc 8

// Fields of rt.Entry.
#define entry_slow 8
#define entry_finish 16
#define entry_room 32
#define entry_slots 40
#define entry_pOffset 48
#define entry_markOffset 56
#define entry_libcallOffset 64
#define entry_rejoin 88
#define entry_seat 96

// Fields of a Rust stack's header.
#define stack_busy 0
#define stack_goSP 8
#define stack_goBP 16
#define stack_goPC 24
#define stack_entry 32
#define stack_out 64
#define stack_caller 136
#define stack_user 144
#define stack_p 152

// The number of per-P stack slots.
#define SLOTS 1024
// What entry_room holds for a switched stub.
#define ROOM 1024

// rt keeps a copy of entry_markOffset here, where a stub finds it one load sooner.
GLOBL markOffset<>(SB), NOPTR, $8
";
