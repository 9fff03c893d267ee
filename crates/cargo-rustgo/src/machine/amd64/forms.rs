//! Go instructions that assemble to the tail of another instruction.
//!
//! Go's assembler has no bare PC-relative relocation. But the bytes from an
//! instruction's opcode on can often be had from some Go instruction, whatever
//! that one means, with the prefixes written as raw bytes before it.

const BYTE: [&str; 8] = ["AL", "CL", "DL", "BL", "AH", "CH", "DH", "BH"];
/// The general registers, in the order of their encoding.
pub const REGISTERS: [&str; 16] = [
    "AX", "CX", "DX", "BX", "SP", "BP", "SI", "DI", "R8", "R9", "R10", "R11", "R12", "R13", "R14",
    "R15",
];
const ARITHMETIC: [&str; 8] = ["ADD", "OR", "ADC", "SBB", "AND", "SUB", "XOR", "CMP"];

/// A Go instruction for the tail of another.
#[derive(Debug, PartialEq, Eq)]
pub struct Form {
    /// Its text, with `@` for the memory operand.
    pub text: String,
    /// How many bytes it has before ModRM.
    pub opcode_len: usize,
    /// How many bytes of the immediate it includes: all or none.
    pub immediate_len: usize,
}

/// Finds a form for an instruction with a RIP-relative operand, given its bytes
/// up to and including ModRM, and those of its immediate.
pub fn form(head: &[u8], immediate: &[u8]) -> Option<Form> {
    let (&modrm, opcode) = head.split_last()?;
    let field = usize::from(modrm >> 3 & 7);
    let (byte, long) = (BYTE[field], REGISTERS[field]);
    let operation = ARITHMETIC[field];
    let constant = |name: &str, value: i64| {
        let text = if name.starts_with("CMP") {
            format!("{name} @, ${value}")
        } else {
            format!("{name} ${value}, @")
        };
        Some(Form { text, opcode_len: 1, immediate_len: immediate.len() })
    };
    let small = immediate.first().map_or(0, |&byte| i64::from(byte as i8));
    let large = immediate.first_chunk().map(|bytes| i64::from(i32::from_le_bytes(*bytes)));
    let (opcode_len, text) = match (opcode, immediate.len()) {
        ([.., 0x80], 1) => return constant(&format!("{operation}B"), small),
        ([.., 0x83], 1) => return constant(&format!("{operation}L"), small),
        // Go would choose the short form for a small constant.
        ([.., 0x81], 4) if i8::try_from(large?).is_err() => {
            return constant(&format!("{operation}L"), large?);
        }
        ([.., 0xc6], 1) if field == 0 => return constant("MOVB", small),
        ([.., 0xc7], 4) if field == 0 => return constant("MOVL", large?),
        ([.., 0xf6], 1) if field == 0 => return constant("TESTB", small),
        ([.., 0xfe], _) if field < 2 => (1, format!("{}B @", ["INC", "DEC"][field])),
        ([.., 0xff], _) if field < 2 => (1, format!("{}L @", ["INC", "DEC"][field])),
        ([.., 0x48, 0x63], _) => (2, format!("MOVLQSX @, {long}")),
        ([.., 0x4c, 0x63], _) => (2, format!("MOVLQSX @, {}", REGISTERS[field + 8])),
        ([.., 0x0f, 0xaf], _) => (2, format!("IMULL @, {long}")),
        ([.., 0x0f, 0xb0], _) => (2, format!("CMPXCHGB {byte}, @")),
        ([.., 0x0f, 0xb1], _) => (2, format!("CMPXCHGL {long}, @")),
        ([.., 0x0f, 0xb6], _) => (2, format!("MOVBLZX @, {long}")),
        ([.., 0x0f, 0xb7], _) => (2, format!("MOVWLZX @, {long}")),
        ([.., 0x0f, 0xbe], _) => (2, format!("MOVBLSX @, {long}")),
        ([.., 0x0f, 0xbf], _) => (2, format!("MOVWLSX @, {long}")),
        ([.., 0x0f, 0xc1], _) => (2, format!("XADDL {long}, @")),
        ([.., 0x66, 0x0f, 0x6f], _) => (3, format!("MOVO @, X{field}")),
        ([.., 0xf3, 0x0f, 0x6f], _) => (3, format!("MOVOU @, X{field}")),
        ([.., 0x66, 0x0f, 0x7f], _) => (3, format!("MOVO X{field}, @")),
        ([.., 0xf3, 0x0f, 0x7f], _) => (3, format!("MOVOU X{field}, @")),
        ([.., 0x8d], _) => (1, format!("LEAL @, {long}")),
        // These four-opcode families also cover the SSE and AVX moves 10, 11, 28 and 29.
        ([.., last @ (0x00..=0x3b | 0x86..=0x8b)], _) if last & 7 < 4 || *last > 0x80 => {
            let name = match last {
                0x86 | 0x87 => "XCHG",
                0x88.. => "MOV",
                _ => ARITHMETIC[usize::from(last >> 3)],
            };
            let (size, register) = if last & 1 == 0 { ("B", byte) } else { ("L", long) };
            let memory_first = name != "XCHG" && (last & 2 != 0) != (name == "CMP");
            let operands =
                if memory_first { format!("@, {register}") } else { format!("{register}, @") };
            (1, format!("{name}{size} {operands}"))
        }
        _ => return None,
    };
    Some(Form { text, opcode_len, immediate_len: 0 })
}
