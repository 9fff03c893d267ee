//! Refuses code that cannot run under Go on every OS, and frees it from the thread register.

use anyhow::{Result, bail};
use yaxpeax_arm::armv8::a64::Opcode;

use super::{decode, registers, words};
use crate::machine::image::Image;
use crate::machine::owners::Refusal;

const READ_THREAD_REGISTER: u32 = 0xd53b_d040;
const MOVE_ZERO: u32 = 0xd280_0000;

/// Checks every instruction of the image.
pub fn inspect(image: &mut Image) -> Result<()> {
    for (address, word) in words(image) {
        // Code adds this register to what a thread-local's descriptor returns. A call can
        // change threads, so descriptors return whole addresses and the register reads as zero.
        if word & !31 == READ_THREAD_REGISTER {
            image.write(address, &(MOVE_ZERO | word & 31).to_le_bytes());
        }
        if let Some(problem) = problem(word) {
            let text = format!(
                "on arm64, {} {problem}\nTurn off the crate's assembly or C feature, \
                 leave arm64 out of `arch`, or set `backend = \"cgo\"`.",
                image.name_at(address)
            );
            bail!(Refusal(address, text));
        }
    }
    Ok(())
}

fn problem(word: u32) -> Option<&'static str> {
    let named: Vec<u16> = match decode(word) {
        Some(instruction) if instruction.opcode == Opcode::SVC => {
            return Some("makes a system call");
        }
        Some(instruction) => instruction.operands.into_iter().flat_map(registers).collect(),
        // Newer instructions keep their registers in the same four fields.
        None => [0, 5, 10, 16].map(|shift| (word >> shift & 31) as u16).to_vec(),
    };
    if named.contains(&18) {
        Some("uses x18, which belongs to macOS and Windows")
    } else if named.contains(&28) {
        Some("uses x28, in which Go keeps the running goroutine")
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::problem;

    #[test]
    fn reserved_registers_are_found_in_every_kind_of_operand() {
        for (word, text, expected) in [
            (0xaa00_03f2, "mov x18, x0", "x18"),
            (0xa900_73fb, "stp x27, x28, [sp]", "x28"),
            (0xb872_6820, "ldr w0, [x1, x18]", "x18"),
            (0x4c40_7380, "ld1 {v0.16b}, [x28]", "x28"),
            (0x8b1c_0c20, "add x0, x1, x28, lsl #3", "x28"),
            (0x4832_7c40, "casp x18, x19, x0, x1, [x2]", "x18"),
            (0xd400_0001, "svc #0", "system call"),
        ] {
            assert!(problem(word).is_some_and(|found| found.contains(expected)), "{text}");
        }
    }

    #[test]
    fn vector_registers_of_the_same_number_are_free() {
        assert_eq!(problem(0x4ebc_8652), None, "add v18.4s, v18.4s, v28.4s");
    }
}
