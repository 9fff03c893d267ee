//! amd64 instructions, as a stub holds them.

use iced_x86::{Code, Decoder, DecoderOptions, FlowControl};

use crate::machine::copy::Kind;
use crate::machine::image::operand;

/// Go's names for jumps, in the order of [`iced_x86::ConditionCode`].
pub const JUMPS: [&str; 17] = [
    "JMP", "JOS", "JOC", "JCS", "JCC", "JEQ", "JNE", "JLS", "JHI", "JMI", "JPL", "JPS", "JPC",
    "JLT", "JGE", "JLE", "JGT",
];

/// Decodes the instruction that `bytes` start with, and gives its size too.
pub fn read(bytes: &[u8], address: u64) -> (Kind, u64) {
    let instruction = Decoder::with_ip(64, bytes, address, DecoderOptions::NONE).decode();
    let to = instruction.near_branch_target();
    let kind = match instruction.flow_control() {
        _ if instruction.code() == Code::Lea_r64_m && instruction.is_ip_rel_memory_operand() => {
            Kind::Address(instruction.ip_rel_memory_address())
        }
        FlowControl::Next => Kind::Plain(bytes[..instruction.len()].to_vec()),
        FlowControl::Return => Kind::Return,
        _ if instruction.is_call_near() => Kind::Call(to),
        _ if instruction.is_jmp_short_or_near() => Kind::Jump(to),
        _ if instruction.is_jcc_short_or_near() => {
            Kind::Branch { test: JUMPS[instruction.condition_code() as usize].to_owned(), to }
        }
        _ => Kind::Away,
    };
    (kind, instruction.len() as u64)
}

/// Jumps into the image with every register, and the red zone, as it is. Go's `JMP` would drop
/// the offset from the symbol, so this is
/// `lea rsp, [rsp-128]; push rax; lea rax, …; xchg rax, [rsp]; ret 128`.
pub fn to_original(address: u64) -> String {
    let (before, after) = ("LONG $0x24648d48; WORD $0x5080", "LONG $0x24048748; WORD $0x80c2");
    format!("{before}; LEAQ {}, AX; {after}; BYTE $0", operand(address))
}
