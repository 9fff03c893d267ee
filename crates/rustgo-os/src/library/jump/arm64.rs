//! The registers that AAPCS64 has a callee keep, but for x28, which nothing in an image changes.
//! The first argument is a [`Point`](super::Point).

pub const SAVED: usize = 18;

macro_rules! each_pair {
    ($op:literal) => {
        $crate::library::jump::arch::each_pair!($op:
            "x19, x20" 16, "x21, x22" 32, "x23, x24" 48, "x25, x26" 64, "x27, x29" 80,
            "d8, d9" 96, "d10, d11" 112, "d12, d13" 128, "d14, d15" 144)
    };
    ($op:literal: $($pair:literal $offset:literal),*) => {
        concat!($($op, " ", $pair, ", [x0, #", $offset, "]\n"),*)
    };
}

/// Changes only `x9`.
macro_rules! save {
    () => {
        concat!($crate::library::jump::arch::each_pair!("stp"), "mov x9, sp\nstp x9, x30, [x0]")
    };
}

/// Reads all of the point before the stack moves, after which a signal may overwrite it.
macro_rules! restore {
    () => {
        concat!(
            $crate::library::jump::arch::each_pair!("ldp"),
            "ldp x9, x30, [x0]\nmov sp, x9\nmov x0, x1\nbr x30"
        )
    };
}

macro_rules! return_zero {
    () => {
        "mov w0, #0\nret"
    };
}

macro_rules! enter_body {
    () => {
        "mov x0, x2\nbr x1"
    };
}

pub(super) use {each_pair, enter_body, restore, return_zero, save};
