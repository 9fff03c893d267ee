//! Everything that is particular to arm64.

pub mod attempt;
pub mod copy;
pub mod entrance;
mod inspect;
mod relocate;
mod step;
mod stub;
mod x28;

use yaxpeax_arch::{Decoder, U8Reader};
use yaxpeax_arm::armv8::a64::{InstDecoder, Instruction, Operand};

pub use inspect::inspect;
pub use relocate::relocate;
pub use step::step;
pub use stub::{MACROS, stub};

use super::image::{Image, Region};

/// The bits of a plain `ret`.
const RET: u32 = 0xd65f_03c0;
/// The lowest bit of each field in which an instruction can name a register.
const FIELDS: [u32; 4] = [0, 5, 10, 16];

fn decode(word: u32) -> Option<Instruction> {
    InstDecoder::default().decode(&mut U8Reader::new(&word.to_le_bytes())).ok()
}

/// The address and bits of every instruction in the image.
fn words(image: &Image) -> Vec<(u64, u32)> {
    let code =
        (Region::Text.base()..image.code_end).step_by(4).filter(|&at| !image.is_data_in_code(at));
    code.filter_map(|at| Some((at, u32::from_le_bytes(image.read(at)?)))).collect()
}

/// The general registers that an operand names. 31 is the stack pointer, never the zero register.
fn registers(operand: Operand) -> impl Iterator<Item = u16> {
    let not_zero = |number: u16| (number < 31).then_some(number);
    let found = match operand {
        Operand::Register(_, number) | Operand::RegShift(_, _, _, number) => {
            [not_zero(number), None]
        }
        Operand::RegisterPair(_, number) => [not_zero(number), not_zero(number + 1)],
        Operand::RegisterOrSP(_, base)
        | Operand::RegPreIndex(base, ..)
        | Operand::RegPostIndex(base, _) => [Some(base), None],
        Operand::RegRegOffset(base, index, ..) | Operand::RegPostIndexReg(base, index) => {
            [Some(base), not_zero(index)]
        }
        _ => [None, None],
    };
    found.into_iter().flatten()
}

/// The general registers that an instruction names.
fn named_registers(word: u32) -> Vec<u16> {
    match decode(word) {
        Some(instruction) => instruction.operands.into_iter().flat_map(registers).collect(),
        // Newer instructions keep their registers in the same four fields.
        None => FIELDS.map(|shift| (word >> shift & 31) as u16).to_vec(),
    }
}

/// The page that an `adrp` at `address` yields, if `word` is one.
fn adrp_page(address: u64, word: u32) -> Option<u64> {
    (word & 0x9f00_0000 == 0x9000_0000)
        .then(|| (address & !0xfff).wrapping_add_signed(adr_immediate(word) << 12))
}

/// The immediate of an `adr` or `adrp`.
pub fn adr_immediate(word: u32) -> i64 {
    i64::from(((word << 8) as i32 >> 13 << 2) | (word >> 29 & 3) as i32)
}

/// The bits of a branch from one address to another.
fn branch(from: u64, to: u64) -> u32 {
    0x1400_0000 | (to.wrapping_sub(from) >> 2) as u32 & 0x03ff_ffff
}
