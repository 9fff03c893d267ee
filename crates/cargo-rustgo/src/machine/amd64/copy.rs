//! Copies a shim's instructions into its stub.

use std::collections::BTreeSet;

use iced_x86::{ConditionCode, FlowControl};

use super::decoder;
use crate::machine::emit::raw_bytes;
use crate::machine::image::{Image, operand};

/// A part of the copy.
pub enum Piece {
    /// The target of a jump.
    Label(String),
    /// An instruction, for Go's assembler.
    Code(String),
    /// Where the shim would return.
    Return,
}

/// The copy of `instructions`. Where control leaves them, it goes on in the original.
pub fn pieces(image: &Image, instructions: &BTreeSet<u64>) -> Vec<Piece> {
    let label = |address: u64| format!("rust{:x}", address & 0xff_ffff);
    let decoded: Vec<_> =
        instructions.iter().map(|&address| decoder(image, address).decode()).collect();
    let jumps =
        decoded.iter().filter(|next| next.is_jcc_short_or_near() || next.is_jmp_short_or_near());
    let targets: BTreeSet<u64> = jumps.map(|next| next.near_branch_target()).collect();
    let mut pieces = Vec::new();
    for instruction in decoded {
        let (address, target) = (instruction.ip(), instruction.near_branch_target());
        if targets.contains(&address) {
            pieces.push(Piece::Label(label(address)));
        }
        let flow = instruction.flow_control();
        pieces.push(match flow {
            FlowControl::Return => Piece::Return,
            FlowControl::Call => Piece::Code(format!("CALL {}", operand(target))),
            FlowControl::Next => {
                Piece::Code(raw_bytes(&image.text_from(address)[..instruction.len()]))
            }
            _ => Piece::Code(format!("{} {}", jump(instruction.condition_code()), label(target))),
        });
        if flow == FlowControl::ConditionalBranch && !instructions.contains(&instruction.next_ip())
        {
            pieces.push(to_original(instruction.next_ip()));
        }
    }
    for &target in targets.difference(instructions) {
        pieces.extend([Piece::Label(label(target)), to_original(target)]);
    }
    pieces
}

/// Jumps into the image with every register as it is. Go's `JMP` would drop the offset from
/// the symbol, so this is `push rax; lea rax, …; xchg rax, [rsp]; ret`. The word below SP is
/// free, since what follows either makes a call, and so has no red zone, or traps.
fn to_original(address: u64) -> Piece {
    Piece::Code(format!("BYTE $0x50; LEAQ {}, AX; LONG $0x24048748; BYTE $0xc3", operand(address)))
}

fn jump(condition: ConditionCode) -> &'static str {
    const NAMES: [&str; 17] = [
        "JMP", "JOS", "JOC", "JCS", "JCC", "JEQ", "JNE", "JLS", "JHI", "JMI", "JPL", "JPS", "JPC",
        "JLT", "JGE", "JLE", "JGT",
    ];
    NAMES[condition as usize]
}
