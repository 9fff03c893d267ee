//! `memcpy`, `memmove` and `memset` for amd64. None touches a byte outside its arguments.
//!
//! Short blocks are a few overlapping moves, with every load before the first store. Long ones
//! loop over aligned stores, and deal with both ends in the same way.

use core::arch::naked_asm;

use crate::cpu;

/// From here `rep movsb` and `rep stosb` win, on processors where they ever do.
const STRING_SIZE: usize = 4096;
/// From here a copy would only flush the cache, so it goes around it.
const STREAM_SIZE: usize = 16 << 20;

/// Moves vector registers `$v` to or from `$base`, each at its multiple of `$w` bytes.
macro_rules! vectors {
    (load $mov:literal $v:literal $w:literal $base:literal: $($r:literal @ $at:literal),*) => {
        concat!($($mov, " ", $v, $r, ", [", $base, " + ", $w, " * ", $at, "]\n"),*)
    };
    (store $mov:literal $v:literal $w:literal $base:literal: $($r:literal @ $at:literal),*) => {
        concat!($($mov, " [", $base, " + ", $w, " * ", $at, "], ", $v, $r, "\n"),*)
    };
}

/// Copies more than four vectors.
#[rustfmt::skip]
macro_rules! copy_long {
    ($mov:literal $stream:literal $v:literal $w:literal $ret:literal) => { concat!(
        "cmp rdx, 8 * ", $w, "\n ja 20f\n",
        vectors!(load $mov $v $w "rsi": 0 @ 0, 1 @ 1, 2 @ 2, 3 @ 3),
        vectors!(load $mov $v $w "rsi + rdx": 4 @ -4, 5 @ -3, 6 @ -2, 7 @ -1),
        vectors!(store $mov $v $w "rdi": 0 @ 0, 1 @ 1, 2 @ 2, 3 @ 3),
        vectors!(store $mov $v $w "rdi + rdx": 4 @ -4, 5 @ -3, 6 @ -2, 7 @ -1),
        $ret,

        // r8 and r9 are the distances from source to destination, and back.
        "20: mov r8, rdi\n sub r8, rsi\n cmp r8, rdx\n jb 25f\n",
        "mov r9, rsi\n sub r9, rdi\n cmp r9, rdx\n jb 21f\n",
        "cmp rdx, {stream_size}\n jae 28f\n",
        "test ecx, {fast_strings}\n jz 29f\n cmp rdx, {string_size}\n jb 29f\n",
        "mov rcx, rdx\n rep movsb\n ret\n",
        // Going forwards, loads would wait for stores that look alike in their low 12 bits.
        "29: test r8d, 0xf00\n jz 25f\n",

        "21:\n",
        copy_long!(forwards $mov $mov $v $w), $ret,
        "28:\n",
        copy_long!(forwards $mov $stream $v $w), "sfence\n", $ret,

        "25:\n",
        vectors!(load $mov $v $w "rsi": 4 @ 0, 5 @ 1, 6 @ 2, 7 @ 3),
        vectors!(load $mov $v $w "rsi + rdx": 8 @ -1),
        "lea rcx, [rdi + rdx - 1 - 4 * ", $w, "]\n and rcx, -", $w, "\n sub rsi, rdi\n",
        ".p2align 4\n 26:\n",
        vectors!(load $mov $v $w "rcx + rsi": 3 @ 3, 2 @ 2, 1 @ 1, 0 @ 0),
        vectors!(store $mov $v $w "rcx": 3 @ 3, 2 @ 2, 1 @ 1, 0 @ 0),
        "sub rcx, 4 * ", $w, "\n cmp rcx, rdi\n ja 26b\n",
        vectors!(store $mov $v $w "rdi": 4 @ 0, 5 @ 1, 6 @ 2, 7 @ 3),
        vectors!(store $mov $v $w "rdi + rdx": 8 @ -1),
        $ret,
    ) };
    // The loop starts on a cache line, and the first 64 bytes are among those held back.
    (forwards $mov:literal $store:literal $v:literal $w:literal) => { concat!(
        vectors!(load $mov $v $w "rsi + rdx": 4 @ -4, 5 @ -3, 6 @ -2, 7 @ -1),
        vectors!(load $mov $v $w "rsi": 8 @ 0, 9 @ 1),
        "lea rdx, [rdi + rdx - 4 * ", $w, "]\n sub rsi, rdi\n or rdi, 2 * ", $w, " - 1\n inc rdi\n",
        ".p2align 4\n 22:\n",
        vectors!(load $mov $v $w "rdi + rsi": 0 @ 0, 1 @ 1, 2 @ 2, 3 @ 3),
        vectors!(store $store $v $w "rdi": 0 @ 0, 1 @ 1, 2 @ 2, 3 @ 3),
        "add rdi, 4 * ", $w, "\n cmp rdi, rdx\n jb 22b\n",
        vectors!(store $mov $v $w "rdx": 4 @ 0, 5 @ 1, 6 @ 2, 7 @ 3),
        vectors!(store $mov $v $w "rax": 8 @ 0, 9 @ 1),
    ) };
}

macro_rules! copy {
    ($($name:ident)*) => {$(
        #[unsafe(no_mangle)]
        #[unsafe(naked)]
        unsafe extern "C" fn $name(to: *mut u8, from: *const u8, size: usize) -> *mut u8 {
            naked_asm!(
                ".p2align 6",
                "mov rax, rdi",
                "cmp rdx, 32; ja 5f",
                "cmp edx, 16; jae 4f",
                "cmp edx, 4; jb 2f",
                // Four words cover 4 to 15 bytes without a branch on which: rcx is 0 or 4.
                "mov ecx, edx; and ecx, 8; shr ecx, 1",
                "lea r8, [rdx - 4]; sub r8, rcx",
                "mov r9d, [rsi]; mov r10d, [rsi + rcx]; mov r11d, [rsi + r8]; mov esi, [rsi + rdx - 4]",
                "mov [rdi], r9d; mov [rdi + rcx], r10d; mov [rdi + r8], r11d; mov [rdi + rdx - 4], esi",
                "ret",
                "2: test edx, edx; jz 3f",
                "mov ecx, edx; shr ecx, 1",
                "movzx r8d, byte ptr [rsi]; movzx r9d, byte ptr [rsi + rcx]",
                "movzx esi, byte ptr [rsi + rdx - 1]",
                "mov [rdi], r8b; mov [rdi + rcx], r9b; mov [rdi + rdx - 1], sil",
                "3: ret",
                ".p2align 4",
                "4: movups xmm0, [rsi]; movups xmm1, [rsi + rdx - 16]",
                "movups [rdi], xmm0; movups [rdi + rdx - 16], xmm1",
                "ret",
                ".p2align 4",
                "5: cmp rdx, 64; ja 6f",
                vectors!(load "movups" "xmm" 16 "rsi": 0 @ 0, 1 @ 1),
                vectors!(load "movups" "xmm" 16 "rsi + rdx": 2 @ -2, 3 @ -1),
                vectors!(store "movups" "xmm" 16 "rdi": 0 @ 0, 1 @ 1),
                vectors!(store "movups" "xmm" 16 "rdi + rdx": 2 @ -2, 3 @ -1),
                "ret",
                "6: mov ecx, [rip + {features}]; test ecx, {avx2}; jz 8f",
                "cmp rdx, 128; ja 7f",
                vectors!(load "vmovups" "ymm" 32 "rsi": 0 @ 0, 1 @ 1),
                vectors!(load "vmovups" "ymm" 32 "rsi + rdx": 2 @ -2, 3 @ -1),
                vectors!(store "vmovups" "ymm" 32 "rdi": 0 @ 0, 1 @ 1),
                vectors!(store "vmovups" "ymm" 32 "rdi + rdx": 2 @ -2, 3 @ -1),
                "vzeroupper; ret",
                "7:",
                copy_long!("vmovups" "vmovntps" "ymm" 32 "vzeroupper\n ret\n"),
                "8:",
                copy_long!("movups" "movntps" "xmm" 16 "ret\n"),
                features = sym cpu::FEATURES,
                avx2 = const cpu::AVX2,
                fast_strings = const cpu::FAST_STRINGS,
                string_size = const STRING_SIZE,
                stream_size = const STREAM_SIZE,
            )
        }
    )*};
}

copy!(memcpy memmove);

/// Fills more than four vectors with register 0.
#[rustfmt::skip]
macro_rules! fill_long {
    ($mov:literal $v:literal $w:literal $ret:literal) => { concat!(
        vectors!(store $mov $v $w "rdi": 0 @ 0, 0 @ 1, 0 @ 2, 0 @ 3),
        "lea rdx, [rdi + rdx - 4 * ", $w, "]\n add rdi, 4 * ", $w, "\n cmp rdi, rdx\n jae 23f\n",
        "and rdi, -", $w, "\n",
        ".p2align 4\n 22:\n",
        vectors!(store $mov $v $w "rdi": 0 @ 0, 0 @ 1, 0 @ 2, 0 @ 3),
        "add rdi, 4 * ", $w, "\n cmp rdi, rdx\n jb 22b\n",
        "23:\n",
        vectors!(store $mov $v $w "rdx": 0 @ 0, 0 @ 1, 0 @ 2, 0 @ 3),
        $ret,
    ) };
}

#[unsafe(no_mangle)]
#[unsafe(naked)]
unsafe extern "C" fn memset(to: *mut u8, byte: i32, size: usize) -> *mut u8 {
    naked_asm!(
        ".p2align 6",
        "mov rax, rdi",
        "movzx esi, sil; imul esi, esi, 0x01010101",
        "cmp rdx, 16; jae 4f",
        "cmp edx, 4; jb 2f",
        "mov ecx, edx; and ecx, 8; shr ecx, 1",
        "lea rdx, [rdi + rdx - 4]",
        "mov [rdi], esi; mov [rdi + rcx], esi; mov [rdx], esi",
        "sub rdx, rcx; mov [rdx], esi",
        "ret",
        "2: test edx, edx; jz 3f",
        "mov [rdi], sil; mov [rdi + rdx - 1], sil; shr edx, 1; mov [rdi + rdx], sil",
        "3: ret",
        "4: movd xmm0, esi; pshufd xmm0, xmm0, 0",
        "cmp rdx, 64; ja 5f",
        // As above, with vectors: rcx is 16 from 32 bytes up.
        "xor ecx, ecx; cmp edx, 32; setae cl; shl ecx, 4",
        "lea rdx, [rdi + rdx - 16]",
        "movups [rdi], xmm0; movups [rdi + rcx], xmm0; movups [rdx], xmm0",
        "sub rdx, rcx; movups [rdx], xmm0",
        "ret",
        "5: mov ecx, [rip + {features}]",
        "cmp rdx, {string_size}; jae 9f",
        "6: test ecx, {avx2}; jz 8f",
        "vinserti128 ymm0, ymm0, xmm0, 1",
        "cmp rdx, 128; ja 7f",
        vectors!(store "vmovups" "ymm" 32 "rdi": 0 @ 0, 0 @ 1),
        vectors!(store "vmovups" "ymm" 32 "rdi + rdx": 0 @ -2, 0 @ -1),
        "vzeroupper; ret",
        "7:",
        fill_long!("vmovups" "ymm" 32 "vzeroupper\n ret\n"),
        "8:",
        fill_long!("movups" "xmm" 16 "ret\n"),
        "9: test ecx, {fast_strings}; jz 6b",
        "mov rcx, rdx; mov rdx, rdi; mov eax, esi; rep stosb; mov rax, rdx",
        "ret",
        features = sym cpu::FEATURES,
        avx2 = const cpu::AVX2,
        fast_strings = const cpu::FAST_STRINGS,
        string_size = const STRING_SIZE,
    )
}
