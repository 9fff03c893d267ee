//! What one arm64 instruction does to registers and control flow.

use yaxpeax_arm::armv8::a64::{Instruction, Opcode, Operand, ShiftStyle, SizeCode};

use super::{RET, adrp_page, copy, decode, registers};
use crate::machine::analysis::state::{Flow, SP, State, Step, Table, Value};
use crate::machine::copy::Kind;
use crate::machine::image::Image;

/// The first register that a callee must keep.
const CALLEE_SAVED: usize = 19;
const FRAME: usize = 29;

/// Decodes the instruction at `address` and applies it to `state`.
pub fn step(image: &Image, address: u64, state: &mut State) -> Step {
    let word =
        image.read(address).map(u32::from_le_bytes).filter(|_| !image.is_data_in_code(address));
    let Some((word, instruction)) = word.and_then(|word| Some((word, decode(word)?))) else {
        return Step { len: 4, flow: Flow::Unknown, repeats: false, movable: false, bare: false };
    };
    let flow = flow(&instruction, word, address, state);
    let result = result(image, &instruction, word, address, state);

    let operands = instruction.operands;
    for (position, operand) in operands.into_iter().enumerate() {
        match operand {
            Operand::RegPreIndex(base, by, true) | Operand::RegPostIndex(base, by) => {
                state[usize::from(base)] = state[usize::from(base)].offset(by.into());
            }
            Operand::RegPostIndexReg(base, _) => state[usize::from(base)] = Value::Unknown,
            Operand::RegPreIndex(..) | Operand::RegRegOffset(..) => {}
            _ if may_write(&instruction, position) => {
                registers(operand).for_each(|number| state[usize::from(number)] = Value::Unknown);
            }
            _ => {}
        }
    }
    if let (Some(value), Some(number)) = (result, registers(operands[0]).next()) {
        state[usize::from(number)] = value;
    }
    if let Flow::Call(_) = flow {
        // The callee may be code that LLVM has outlined, which writes any register but the frame's.
        let frame = state[FRAME];
        state[..SP].fill(Value::Unknown);
        if let Value::Stack { .. } = frame {
            state[FRAME] = frame;
        }
    }
    let movable =
        !matches!(copy::read(&word.to_le_bytes(), address), Kind::Address(_) | Kind::Away);
    let only_scratch =
        operands.into_iter().flat_map(registers).all(|number| usize::from(number) < CALLEE_SAVED);
    // Hints include pointer authentication, which uses the link register without naming it.
    let bare =
        word == RET || only_scratch && !matches!(instruction.opcode, Opcode::BR | Opcode::HINT);
    Step { len: 4, flow, repeats: false, movable, bare }
}

/// Whether the register at `position` may be written. It errs towards yes.
pub fn may_write(instruction: &Instruction, position: usize) -> bool {
    let is_memory = |operand: &Operand| {
        matches!(
            operand,
            Operand::RegPreIndex(..)
                | Operand::RegPostIndex(..)
                | Operand::RegPostIndexReg(..)
                | Operand::RegRegOffset(..)
        )
    };
    match instruction.opcode {
        Opcode::STR | Opcode::STP | Opcode::STUR | Opcode::BLR => false,
        // Pairs and atomics load into their second operand too.
        _ => position == 0 || instruction.operands.iter().any(is_memory),
    }
}

fn value(state: &State, operand: Operand) -> Value {
    match operand {
        Operand::Register(SizeCode::X, number @ ..31)
        | Operand::RegisterOrSP(SizeCode::X, number) => state[usize::from(number)],
        Operand::RegShift(ShiftStyle::LSL, 0, SizeCode::X, number @ ..31) => {
            state[usize::from(number)]
        }
        _ => Value::Unknown,
    }
}

fn flow(instruction: &Instruction, word: u32, address: u64, state: &State) -> Flow {
    let target = instruction.operands.iter().find_map(|operand| match operand {
        Operand::PCOffset(distance) => Some(address.wrapping_add_signed(*distance)),
        _ => None,
    });
    match (instruction.opcode, target) {
        _ if word == RET => Flow::Return,
        (Opcode::B, Some(to)) => Flow::Jump(Value::Address(to)),
        (Opcode::BL, Some(to)) => Flow::Call(Value::Address(to)),
        (Opcode::Bcc(_) | Opcode::CBZ | Opcode::CBNZ | Opcode::TBZ | Opcode::TBNZ, Some(to)) => {
            Flow::Branch(to)
        }
        (Opcode::BR, _) => Flow::Jump(value(state, instruction.operands[0])),
        (Opcode::BLR, _) => Flow::Call(value(state, instruction.operands[0])),
        (Opcode::BRK | Opcode::UDF, _) => Flow::Trap,
        // The rest of the encoding group of branches and exceptions, system instructions aside.
        _ if word >> 26 & 7 == 5 && word >> 24 != 0xd5 => Flow::Unknown,
        _ => Flow::Next,
    }
}

/// The new value of the first operand, for the few instructions that build
/// frames, jump tables and call targets.
fn result(
    image: &Image,
    instruction: &Instruction,
    word: u32,
    address: u64,
    state: &State,
) -> Option<Value> {
    let [to, first, second, _] = instruction.operands;
    let wide =
        matches!(to, Operand::Register(SizeCode::X, _) | Operand::RegisterOrSP(SizeCode::X, _));
    let constant = match second {
        Operand::Immediate(bits) => Some(i64::from(bits)),
        Operand::Imm64(bits) => Some(bits as i64),
        Operand::ImmShift(bits, shift) => Some(i64::from(bits) << shift),
        _ => None,
    };
    let element = |size: u8| match first {
        Operand::RegRegOffset(base, ..) if usize::from(base) != SP => {
            match state[usize::from(base)] {
                Value::Address(address) => Some(Value::Element(Table { address, size })),
                _ => None,
            }
        }
        _ => None,
    };
    match (instruction.opcode, first, constant) {
        (Opcode::LDRB, ..) => element(1),
        (Opcode::LDRH, ..) => element(2),
        (Opcode::LDRSW, ..) => element(4),
        _ if !wide => None,
        (Opcode::ADRP, ..) => adrp_page(address, word).map(Value::Address),
        (Opcode::ADR, Operand::PCOffset(distance), _) => {
            Some(Value::Address(address.wrapping_add_signed(distance)))
        }
        (Opcode::ADD, _, Some(constant)) => Some(value(state, first).offset(constant)),
        (Opcode::SUB, _, Some(constant)) => Some(value(state, first).offset(-constant)),
        (Opcode::AND, _, Some(constant)) => Some(value(state, first).and(constant as u64)),
        (Opcode::ORR, Operand::Register(SizeCode::X, 31), None) => Some(value(state, second)),
        (Opcode::ADD, _, None) => match (value(state, first), second) {
            (
                Value::Address(base),
                Operand::RegShift(ShiftStyle::LSL, shift, SizeCode::X, number @ ..31),
            ) => match state[usize::from(number)] {
                Value::Element(table) => Some(Value::Case { table, base, shift }),
                _ => None,
            },
            _ => None,
        },
        (Opcode::LDR, Operand::RegPreIndex(base, by, false), _) => {
            match state[usize::from(base)].offset(by.into()) {
                Value::Address(slot) => image.got_entry(slot).map(Value::Address),
                _ => None,
            }
        }
        _ => None,
    }
}
