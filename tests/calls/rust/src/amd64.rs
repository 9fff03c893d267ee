//! Hand-written amd64 assembly.

use std::arch::{asm, global_asm};

global_asm!(include_str!("amd64.s"));

// Calls that reach `deep` where only `shallow` is easy to see: through a register that outlined code
// sets, and through a jump table that something points into. All follow the C convention.
global_asm!(
    r#"
.macro cut_table name, pointer
.pushsection .text.\name, "ax"
.globl \name
\name:
    lea rdx, [rip + \pointer]
    lea rcx, [rip + \name\()_cases]
    mov eax, edi
    and eax, 3
    movsxd rax, dword ptr [rcx + 4 * rax]
    add rax, rcx
    jmp rax
2:  jmp {shallow}
3:  jmp {deep}
.popsection
.pushsection .rodata.\name, "a"
\name\()_cases:
.irp case, 2b, 2b, 3b, 3b
    .long \case - \name\()_cases
.endr
.popsection
.endm
cut_table calls_table_cut_by_code, calls_table_cut_by_code_cases+8
cut_table calls_table_cut_by_data, calls_biased

.pushsection .data.calls_biased, "aw"
calls_biased: .quad calls_table_cut_by_data_cases + 8
.popsection

// As GCC has it: the case that is pointed at lies in a function of its own.
.pushsection .text.calls_table_with_cold_case, "ax"
.globl calls_table_with_cold_case
calls_table_with_cold_case:
    lea rdx, [rip + calls_cold_cases + 4]
    lea rcx, [rip + calls_cold_cases]
    and edi, 1
    movsxd rax, dword ptr [rcx + 4 * rdi]
    add rax, rcx
    jmp rax
2:  jmp {shallow}
calls_cold_case:
    jmp {deep}
.popsection
.pushsection .rodata.calls_cold_cases, "a"
calls_cold_cases: .long 2b - calls_cold_cases, calls_cold_case - calls_cold_cases
.popsection

.pushsection .text.calls_table_from_middle, "ax"
.globl calls_table_from_middle
calls_table_from_middle:
    lea rcx, [rip + calls_middle]
    and edi, 1
    neg rdi
    movsxd rax, dword ptr [rcx + 4 * rdi]
    add rax, rcx
    jmp rax
2:  jmp {shallow}
3:  jmp {deep}
.popsection
.pushsection .rodata.calls_middle, "a"
    .long 3b - calls_middle
calls_middle: .long 2b - calls_middle
.popsection

.pushsection .text.calls_outlined, "ax"
.globl calls_outlined
calls_outlined:
    push rbx
    lea rbx, [rip + {shallow}]
    call OUTLINED_FUNCTION_calls
    call rbx
    pop rbx
    ret
OUTLINED_FUNCTION_calls:
    lea rbx, [rip + {deep}]
    ret
.popsection
"#,
    shallow = sym crate::frames::shallow,
    deep = sym crate::frames::deep,
);

unsafe extern "C" {
    safe fn calls_reach_statics() -> u64;
}

/// Returns a bit for each way of reaching a static that went wrong.
pub fn reach_statics() -> u64 {
    calls_reach_statics()
}

/// The results of the same sums with Go's register and without it.
pub fn juggle(rounds: u64) -> (u64, u64) {
    macro_rules! sum_in {
        ($register:tt) => {{
            let sum: u64;
            // SAFETY: both registers that are written are declared.
            unsafe {
                asm!(
                    "2:",
                    concat!("lea ", $register, ", [rcx + 8 * ", $register, "]"),
                    concat!("ror ", $register, ", 28"),
                    "loop 2b",
                    inout($register) 1_u64 => sum, inout("rcx") rounds => _,
                );
            }
            sum
        }};
    }
    (sum_in!("r14"), sum_in!("r15"))
}

pub fn has_vectors() -> bool {
    is_x86_feature_detected!("avx2")
}

#[inline(always)]
pub fn clobber() {
    // SAFETY: every register that is written is declared.
    unsafe {
        asm!(
            ".irp register, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15",
            r"mov \register, -1",
            ".endr",
            "pcmpeqb xmm15, xmm15",
            out("r12") _, out("r13") _, out("r14") _, out("r15") _,
            clobber_abi("C"),
        );
    }
}

/// Moves the stack pointer down by `size`, which is less than a guard, and back.
pub fn allocate_on_stack(size: u64) -> u64 {
    // SAFETY: the stack pointer is restored, and only memory below the red zone is written.
    unsafe { asm!("sub rsp, {0}", "mov byte ptr [rsp - 200], 1", "add rsp, {0}", in(reg) size) };
    size
}
