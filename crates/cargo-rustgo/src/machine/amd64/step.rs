//! What one amd64 instruction does to registers and control flow.

use iced_x86::{
    Code, FlowControl, Instruction, InstructionInfoFactory, Mnemonic, OpAccess, OpKind, Register,
};

use super::decoder;
use crate::machine::analysis::state::{Flow, SP, State, Step, Table, Value};
use crate::machine::image::Image;

const CALLEE_SAVED: [Register; 7] = [
    Register::RSP,
    Register::RBX,
    Register::RBP,
    Register::R12,
    Register::R13,
    Register::R14,
    Register::R15,
];

/// Decodes the instruction at `address` and applies it to `state`.
pub fn step(image: &Image, address: u64, state: &mut State) -> Step {
    let instruction = decoder(image, address).decode();
    let flow = flow(&instruction, state);
    let result = result(&instruction, state);
    let stack_pointer = state[SP];

    // Whatever is written is unknown, unless `result` understands the instruction.
    let mut bare = true;
    let mut factory = InstructionInfoFactory::new();
    for used in factory.info(&instruction).used_registers() {
        let register = used.register().full_register();
        // Go keeps X15 at zero.
        bare &= !CALLEE_SAVED.contains(&register) && register != Register::ZMM15;
        if register.is_gpr() && !matches!(used.access(), OpAccess::Read | OpAccess::CondRead) {
            state[index(register)] = Value::Unknown;
        }
    }
    let names_sp = instruction.op0_kind() == OpKind::Register
        && instruction.op0_register().full_register() == Register::RSP;
    match (flow, instruction.mnemonic()) {
        (Flow::Call(_), _) => {
            let saved = CALLEE_SAVED.map(|register| state[index(register)]);
            *state = [Value::Unknown; 32];
            for (register, value) in CALLEE_SAVED.into_iter().zip(saved) {
                state[index(register)] = value;
            }
            state[SP] = stack_pointer;
        }
        (Flow::Return, _) => {
            state[SP] = stack_pointer;
            bare = true;
        }
        (_, Mnemonic::Push | Mnemonic::Pop | Mnemonic::Pushfq | Mnemonic::Popfq) if !names_sp => {
            state[SP] = stack_pointer.offset(instruction.stack_pointer_increment().into());
        }
        _ => {}
    }
    if let Some((register, value)) = result {
        state[index(register)] = value;
    }
    // A stub has names for plain jumps only.
    let movable = match flow {
        Flow::Call(_) => instruction.is_call_near(),
        Flow::Branch(_) => instruction.is_jcc_short_or_near(),
        Flow::Jump(_) => instruction.is_jmp_short_or_near(),
        _ => !instruction.is_ip_rel_memory_operand(),
    };
    Step {
        len: instruction.len().max(1) as u64,
        flow,
        repeats: instruction.is_string_instruction()
            && (instruction.has_rep_prefix() || instruction.has_repne_prefix()),
        movable,
        bare,
    }
}

/// The index of a general register in a [`State`].
pub fn index(register: Register) -> usize {
    if register == Register::RSP { SP } else { register.number() }
}

fn value(state: &State, register: Register) -> Value {
    if register.is_gpr64() { state[index(register)] } else { Value::Unknown }
}

fn flow(instruction: &Instruction, state: &State) -> Flow {
    let target = match instruction.op0_kind() {
        OpKind::NearBranch64 => Value::Address(instruction.near_branch64()),
        OpKind::Register => value(state, instruction.op0_register()),
        _ => Value::Unknown,
    };
    match (instruction.flow_control(), target) {
        _ if instruction.is_invalid() => Flow::Unknown,
        _ if super::is_x87(instruction) => Flow::LongDouble,
        (FlowControl::Next, _) => Flow::Next,
        (FlowControl::ConditionalBranch, Value::Address(to)) => Flow::Branch(to),
        (FlowControl::UnconditionalBranch | FlowControl::IndirectBranch, _) => Flow::Jump(target),
        (FlowControl::Call | FlowControl::IndirectCall, _) => Flow::Call(target),
        (FlowControl::Return, _) if instruction.code() == Code::Retnq => Flow::Return,
        _ if matches!(instruction.code(), Code::Ud2 | Code::Int3) => Flow::Trap,
        _ => Flow::Unknown,
    }
}

/// The register that the instruction writes and its new value, for the few
/// instructions that build frames, jump tables and hoisted call targets.
fn result(instruction: &Instruction, state: &State) -> Option<(Register, Value)> {
    if instruction.code() == Code::Leaveq {
        return Some((Register::RSP, value(state, Register::RBP).offset(8)));
    }
    let to = instruction.op0_register();
    if instruction.op_count() != 2 || instruction.op0_kind() != OpKind::Register || !to.is_gpr64() {
        return None;
    }
    let old = value(state, to);
    let base = value(state, instruction.memory_base());
    let displacement = instruction.memory_displacement64() as i64;
    let indexed = instruction.memory_index() != Register::None;
    let constant = instruction.try_immediate(1).ok().map(|bits| bits as i64);
    let new = match (instruction.mnemonic(), instruction.op1_kind(), constant) {
        (Mnemonic::Mov, OpKind::Register, _) => value(state, instruction.op1_register()),
        (Mnemonic::Lea, _, _) if instruction.is_ip_rel_memory_operand() => {
            Value::Address(instruction.ip_rel_memory_address())
        }
        (Mnemonic::Lea, _, _) if !indexed => base.offset(displacement),
        (Mnemonic::Add, _, Some(constant)) => old.offset(constant),
        (Mnemonic::Sub, _, Some(constant)) => old.offset(-constant),
        (Mnemonic::And, _, Some(constant)) => old.and(constant as u64),
        (Mnemonic::Movsxd, OpKind::Memory, _) => match base {
            Value::Address(address)
                if indexed && instruction.memory_index_scale() == 4 && displacement == 0 =>
            {
                Value::Element(Table { address, size: 4 })
            }
            _ => Value::Unknown,
        },
        (Mnemonic::Add, OpKind::Register, _) => {
            match (old, value(state, instruction.op1_register())) {
                (Value::Element(table), Value::Address(base))
                | (Value::Address(base), Value::Element(table)) => {
                    Value::Case { table, base, shift: 0 }
                }
                _ => Value::Unknown,
            }
        }
        _ => return None,
    };
    Some((to, new))
}
