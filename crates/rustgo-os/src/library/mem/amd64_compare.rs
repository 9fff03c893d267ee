//! Comparing and searching on amd64. These may read past an argument's end, but never into a page
//! that holds none of it, and the extra bytes never change the result.

use core::arch::naked_asm;

use crate::cpu;

macro_rules! compare {
    ($($name:ident)*) => {$(
        #[unsafe(no_mangle)]
        #[unsafe(naked)]
        unsafe extern "C" fn $name(a: *const u8, b: *const u8, size: usize) -> i32 {
            naked_asm!(
                ".p2align 6",
                // An empty slice's address may dangle, so size 0 must not reach the loads.
                "lea rax, [rdx - 1]; cmp rax, 32; jae 4f",
                "lea eax, [rdi + 31]; lea ecx, [rsi + 31]; xor eax, edi; xor ecx, esi",
                "or eax, ecx; test eax, 4096; jnz 32f",
                "movups xmm0, [rdi]; movups xmm1, [rsi]; pcmpeqb xmm0, xmm1; pmovmskb eax, xmm0",
                "movups xmm0, [rdi + 16]; movups xmm1, [rsi + 16]; pcmpeqb xmm0, xmm1",
                "pmovmskb ecx, xmm0; shl ecx, 16; or eax, ecx",
                // The first difference, or else 32. With a bit set, old processors' `bsf` agrees.
                // A branch for equal bytes lets the caller go on without waiting for the loads below.
                "not rax; tzcnt rcx, rax; cmp ecx, edx; jae 31f",
                "2: movzx eax, byte ptr [rdi + rcx]; movzx ecx, byte ptr [rsi + rcx]; sub eax, ecx",
                "ret",
                "31: xor eax, eax; ret",
                // Short, and near the end of a page.
                "32: xor ecx, ecx; dec edx",
                "33: cmp ecx, edx; je 2b",
                "movzx eax, byte ptr [rdi + rcx]; cmp al, [rsi + rcx]; jne 2b",
                "inc ecx; jmp 33b",

                // From here rcx is the offset, and eax has its lowest bit at the first difference.
                "4: xor eax, eax; xor ecx, ecx; test rdx, rdx; jz 6f",
                "mov eax, [rip + {features}]; test eax, {avx2}; jnz 7f",
                "sub rdx, 16",
                "43: movups xmm0, [rdi + rcx]; movups xmm1, [rsi + rcx]; pcmpeqb xmm0, xmm1",
                "pmovmskb eax, xmm0; xor eax, 0xffff; jnz 5f",
                "add rcx, 16; cmp rcx, rdx; jb 43b",
                "mov rcx, rdx",
                "movups xmm0, [rdi + rcx]; movups xmm1, [rsi + rcx]; pcmpeqb xmm0, xmm1",
                "pmovmskb eax, xmm0; xor eax, 0xffff; jz 6f",
                "5: bsf eax, eax; add rcx, rax; jmp 2b",
                "6: ret",

                // Four vectors at a time say whether there is a difference, and label 73 finds it.
                // Up to 128 bytes, the middle two stop short at the last one.
                "7: sub rdx, 32; cmp rdx, 96; ja 76f",
                "mov r8d, 32; cmp edx, r8d; cmovb r8d, edx; mov r9d, 64; cmp edx, r9d; cmovb r9d, edx",
                "vmovups ymm0, [rdi]; vpcmpeqb ymm0, ymm0, [rsi]",
                "vmovups ymm1, [rdi + r8]; vpcmpeqb ymm1, ymm1, [rsi + r8]",
                "vmovups ymm2, [rdi + r9]; vpcmpeqb ymm2, ymm2, [rsi + r9]",
                "vmovups ymm3, [rdi + rdx]; vpcmpeqb ymm3, ymm3, [rsi + rdx]",
                "vpand ymm0, ymm0, ymm1; vpand ymm2, ymm2, ymm3; vpand ymm0, ymm0, ymm2",
                "vpmovmskb eax, ymm0; inc eax; jnz 73f",
                "vzeroupper; ret",
                "76: lea r8, [rdx - 96]",
                ".p2align 4",
                "72: vmovups ymm0, [rdi + rcx]; vpcmpeqb ymm0, ymm0, [rsi + rcx]",
                "vmovups ymm1, [rdi + rcx + 32]; vpcmpeqb ymm1, ymm1, [rsi + rcx + 32]",
                "vmovups ymm2, [rdi + rcx + 64]; vpcmpeqb ymm2, ymm2, [rsi + rcx + 64]",
                "vmovups ymm3, [rdi + rcx + 96]; vpcmpeqb ymm3, ymm3, [rsi + rcx + 96]",
                "vpand ymm0, ymm0, ymm1; vpand ymm2, ymm2, ymm3; vpand ymm0, ymm0, ymm2",
                "vpmovmskb eax, ymm0; inc eax; jnz 73f",
                "lea r9, [rcx + 128]; cmp r9, r8; cmova r9, r8",
                "cmp rcx, r8; mov rcx, r9; jne 72b",
                "vzeroupper; ret",
                "73: vmovups ymm0, [rdi + rcx]; vpcmpeqb ymm0, ymm0, [rsi + rcx]",
                "vpmovmskb eax, ymm0; inc eax; jnz 75f",
                "add rcx, 32; cmp rcx, rdx; jb 73b",
                "mov rcx, rdx",
                "vmovups ymm0, [rdi + rcx]; vpcmpeqb ymm0, ymm0, [rsi + rcx]",
                "vpmovmskb eax, ymm0; inc eax; jnz 75f",
                "vzeroupper; ret",
                "75: vzeroupper; jmp 5b",
                features = sym cpu::FEATURES,
                avx2 = const cpu::AVX2,
            )
        }
    )*};
}

compare!(memcmp bcmp);

/// Leaves in rax the offset of the first byte at rdi that equals those of xmm0, looking at rdx
/// bytes, at least one. Jumps to label 9 if there is none. All loads are aligned.
macro_rules! search {
    () => {
        "mov ecx, edi; and ecx, 15; mov r8, rdi; and r8, -16
        movaps xmm1, [r8]; pcmpeqb xmm1, xmm0; pmovmskb eax, xmm1; shr eax, cl
        bsf eax, eax; jnz 8f
        2: add r8, 16; mov rcx, r8; sub rcx, rdi; cmp rcx, rdx; jae 9f
        test r8d, 63; jnz 5f
        mov eax, [rip + {features}]; test eax, {avx2}; jz 5f
        vinserti128 ymm2, ymm0, xmm0, 1
        .p2align 4
        3: vpcmpeqb ymm1, ymm2, [rdi + rcx]; vpcmpeqb ymm3, ymm2, [rdi + rcx + 32]
        vpor ymm4, ymm1, ymm3; vpmovmskb eax, ymm4; test eax, eax; jnz 4f
        add rcx, 64; cmp rcx, rdx; jb 3b
        vzeroupper; jmp 9f
        4: vpmovmskb eax, ymm1; vpmovmskb r8d, ymm3; vzeroupper; shl r8, 32; or rax, r8; jmp 6f
        5: movaps xmm1, [r8]; pcmpeqb xmm1, xmm0; pmovmskb eax, xmm1; test eax, eax; jz 2b
        6: bsf rax, rax; add rax, rcx
        8:"
    };
}

#[unsafe(no_mangle)]
#[unsafe(naked)]
pub unsafe extern "C" fn memchr(bytes: *const u8, byte: i32, size: usize) -> *const u8 {
    naked_asm!(
        "test rdx, rdx; jz 9f",
        "movzx esi, sil; imul esi, esi, 0x01010101; movd xmm0, esi; pshufd xmm0, xmm0, 0",
        search!(),
        "cmp rax, rdx; jae 9f",
        "add rax, rdi; ret",
        "9: xor eax, eax; ret",
        features = sym cpu::FEATURES,
        avx2 = const cpu::AVX2,
    )
}

#[unsafe(no_mangle)]
#[unsafe(naked)]
pub unsafe extern "C" fn strlen(text: *const u8) -> usize {
    naked_asm!(
        "pxor xmm0, xmm0; mov rdx, -1",
        search!(),
        "9: ret",
        features = sym cpu::FEATURES,
        avx2 = const cpu::AVX2,
    )
}

/// Returns the offset of the first byte of `text` that is 0, `a`, `b` or `c`. All loads are aligned,
/// and none follows the one that holds the text's end.
#[unsafe(naked)]
pub unsafe extern "C" fn span_without(text: *const u8, a: u8, b: u8, c: u8) -> usize {
    naked_asm!(
        "movd xmm0, esi; punpcklbw xmm0, xmm0; pshuflw xmm0, xmm0, 0; pshufd xmm0, xmm0, 0",
        "movd xmm1, edx; punpcklbw xmm1, xmm1; pshuflw xmm1, xmm1, 0; pshufd xmm1, xmm1, 0",
        "movd xmm2, ecx; punpcklbw xmm2, xmm2; pshuflw xmm2, xmm2, 0; pshufd xmm2, xmm2, 0",
        // edx hides the bytes before the text, in the first block only.
        "mov ecx, edi; and ecx, 15; mov edx, -1; shl edx, cl; mov rax, rdi; and rax, -16",
        "2: pxor xmm3, xmm3; pcmpeqb xmm3, [rax]",
        "movaps xmm4, [rax]; pcmpeqb xmm4, xmm0; por xmm3, xmm4",
        "movaps xmm4, [rax]; pcmpeqb xmm4, xmm1; por xmm3, xmm4",
        "movaps xmm4, [rax]; pcmpeqb xmm4, xmm2; por xmm3, xmm4",
        "pmovmskb ecx, xmm3; and ecx, edx; jnz 3f",
        "mov edx, -1; add rax, 16; jmp 2b",
        "3: bsf ecx, ecx; sub rax, rdi; add rax, rcx; ret",
    )
}
