//! Refuses code that cannot run under Go on every OS, and frees it from the thread register and x28.

use anyhow::{Result, bail};
use yaxpeax_arm::armv8::a64::Opcode;

use super::{decode, named_registers, words, x28};
use crate::machine::image::Image;
use crate::machine::owners::Refusal;
use crate::machine::patch::Patches;

const READ_THREAD_REGISTER: u32 = 0xd53b_d040;
const MOVE_ZERO: u32 = 0xd280_0000;

/// Checks every instruction of the image, and returns the patches of the veneers that this took.
pub fn inspect(image: &mut Image) -> Result<Patches> {
    for (address, word) in words(image) {
        // Code adds this register to what a thread-local's descriptor returns. A call can
        // change threads, so descriptors return whole addresses and the register reads as zero.
        if word & !31 == READ_THREAD_REGISTER {
            image.write(address, &(MOVE_ZERO | word & 31).to_le_bytes());
        }
        if let Some(problem) = problem(word) {
            bail!(refusal(image, address, problem));
        }
    }
    x28::free(image)
}

/// Refuses the function at `address`, which does what `problem` says.
pub fn refusal(image: &Image, address: u64, problem: &str) -> Refusal {
    let text = format!(
        "on arm64, {} {problem}\nTurn off the crate's assembly or C feature, \
         leave arm64 out of `arch`, or set `backend = \"cgo\"`.",
        image.name_at(address)
    );
    Refusal(address, text)
}

fn problem(word: u32) -> Option<&'static str> {
    if decode(word).is_some_and(|instruction| instruction.opcode == Opcode::SVC) {
        Some("makes a system call")
    } else if named_registers(word).contains(&18) {
        Some("uses x18, which belongs to macOS and Windows")
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::{named_registers, problem};

    #[test]
    fn registers_are_found_in_every_kind_of_operand() {
        for (word, text, expected) in [
            (0xaa00_03f2, "mov x18, x0", 18),
            (0xa900_73fb, "stp x27, x28, [sp]", 28),
            (0xb872_6820, "ldr w0, [x1, x18]", 18),
            (0x4c40_7380, "ld1 {v0.16b}, [x28]", 28),
            (0x8b1c_0c20, "add x0, x1, x28, lsl #3", 28),
            (0x4832_7c40, "casp x18, x19, x0, x1, [x2]", 18),
        ] {
            assert!(named_registers(word).contains(&expected), "{text}");
            assert_eq!(problem(word).is_some(), expected == 18, "{text}");
        }
        assert_eq!(problem(0xd400_0001), Some("makes a system call"));
    }

    #[test]
    fn vector_registers_of_the_same_number_are_free() {
        assert_eq!(named_registers(0x4ebc_8652), [0; 0], "add v18.4s, v18.4s, v28.4s");
    }
}
