//! The registers that System V has a callee keep. The first argument is a [`Point`](super::Point).

pub const SAVED: usize = 6;

/// Changes only `rax`.
macro_rules! save {
    () => {
        "lea rax, [rsp + 8]
        mov [rdi], rax
        mov rax, [rsp]
        mov [rdi + 8], rax
        mov [rdi + 16], rbx
        mov [rdi + 24], rbp
        mov [rdi + 32], r12
        mov [rdi + 40], r13
        mov [rdi + 48], r14
        mov [rdi + 56], r15"
    };
}

/// Reads all of the point before the stack moves, after which a signal may overwrite it.
macro_rules! restore {
    () => {
        "mov rax, rsi
        mov rcx, [rdi + 8]
        mov rbx, [rdi + 16]
        mov rbp, [rdi + 24]
        mov r12, [rdi + 32]
        mov r13, [rdi + 40]
        mov r14, [rdi + 48]
        mov r15, [rdi + 56]
        mov rsp, [rdi]
        jmp rcx"
    };
}

macro_rules! return_zero {
    () => {
        "xor eax, eax; ret"
    };
}

macro_rules! enter_body {
    () => {
        "mov rdi, rdx; jmp rsi"
    };
}

pub(super) use {enter_body, restore, return_zero, save};
