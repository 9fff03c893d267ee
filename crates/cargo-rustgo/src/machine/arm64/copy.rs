//! arm64 instructions, as a stub holds them.

use yaxpeax_arm::armv8::a64::{Opcode, Operand};

use super::{RET, decode, registers};
use crate::machine::copy::Kind;
use crate::machine::image::Image;

/// Go's names for branches, by condition code. The last two codes both mean "always".
const BRANCHES: [&str; 14] = [
    "BEQ", "BNE", "BHS", "BLO", "BMI", "BPL", "BVS", "BVC", "BHI", "BLS", "BGE", "BLT", "BGT",
    "BLE",
];

/// Decodes the instruction that `bytes` start with.
pub fn read(bytes: &[u8], address: u64) -> Kind {
    let word = bytes.first_chunk().copied().map_or(0, u32::from_le_bytes);
    let Some(instruction) = decode(word) else { return Kind::Away };
    let target = instruction.operands.iter().find_map(|operand| match operand {
        Operand::PCOffset(distance) => Some(address.wrapping_add_signed(*distance)),
        _ => None,
    });
    let register = match word & 31 {
        31 => "ZR".to_owned(),
        number => format!("R{number}"),
    };
    let width = if word >> 31 == 0 { "W" } else { "" };
    let bit = word >> 26 & 32 | word >> 19 & 31;
    let branch = |test: String, to| Kind::Branch { test, to };
    match (instruction.opcode, target) {
        _ if word == RET => Kind::Return,
        (Opcode::BL, Some(to)) => Kind::Call(to),
        (Opcode::B, Some(to)) => Kind::Jump(to),
        (Opcode::Bcc(code), Some(to)) => match BRANCHES.get(usize::from(code)) {
            Some(&name) => branch(name.to_owned(), to),
            None => Kind::Away,
        },
        (Opcode::CBZ, Some(to)) => branch(format!("CBZ{width} {register},"), to),
        (Opcode::CBNZ, Some(to)) => branch(format!("CBNZ{width} {register},"), to),
        (Opcode::TBZ, Some(to)) => branch(format!("TBZ ${bit}, {register},"), to),
        (Opcode::TBNZ, Some(to)) => branch(format!("TBNZ ${bit}, {register},"), to),
        (_, Some(to)) => Kind::Address(to),
        (Opcode::BR | Opcode::BLR | Opcode::RET | Opcode::BRK | Opcode::UDF, _) => Kind::Away,
        _ => Kind::Plain(word.to_le_bytes().to_vec()),
    }
}

/// Whether the instruction names x16 or x17, which a linker may use up on a long jump.
pub fn uses_linker_registers(image: &Image, address: u64) -> bool {
    named(image.text_from(address)).any(|number| number == 16 || number == 17)
}

/// Whether the instruction sets x1 to zero, and the function then returns without a look at it.
pub fn only_clears_status(image: &Image, address: u64) -> bool {
    const CLEAR_X1: u32 = 0xaa1f_03e1;
    let ignores_x1 =
        |kind: &Kind| matches!(kind, Kind::Plain(bytes) if named(bytes).all(|number| number != 1));
    let mut after = (address + 4..).step_by(4).map(|at| read(image.text_from(at), at));
    image.read(address) == Some(CLEAR_X1.to_le_bytes())
        && after.find(|kind| !ignores_x1(kind)) == Some(Kind::Return)
}

/// The general registers that the first instruction of `bytes` names.
fn named(bytes: &[u8]) -> impl Iterator<Item = u16> {
    let instruction = bytes.first_chunk().copied().map(u32::from_le_bytes).and_then(decode);
    instruction.into_iter().flat_map(|found| found.operands).flat_map(registers)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn branches_are_spelt_for_go() {
        for (word, test, to) in [
            (0x5400_0042_u32, "BHS", 0x108),
            (0x54ff_ffed, "BLE", 0xfc),
            (0x3400_0043, "CBZW R3,", 0x108),
            (0xb500_0054, "CBNZ R20,", 0x108),
            (0x3618_0041, "TBZ $3, R1,", 0x108),
            (0xb7f8_0040, "TBNZ $63, R0,", 0x108),
        ] {
            assert_eq!(read(&word.to_le_bytes(), 0x100), Kind::Branch { test: test.into(), to });
        }
    }
}
