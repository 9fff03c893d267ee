//! amd64 instructions, as an attempt runs them.

use iced_x86::{
    Code, Encoder, Instruction, InstructionInfoFactory, Mnemonic, OpAccess, OpKind, Register,
    RflagsBits, UsedMemory,
};

use super::copy::JUMPS;
use super::decoder;
use super::step::index;
use crate::machine::analysis::state::{SP, State, Value};
use crate::machine::attempt::{Convention, Effect, Line, Mover, Origin, Registers, Role};
use crate::machine::image::{Image, Region};

const BP: usize = 5;
/// The register in which Go keeps `g`.
const G: usize = 14;
/// `nop [rax + "rtgo"]`, with which `is_attempt` in the `rustgo` crate starts.
const MARKER: [u8; 7] = *b"\x0f\x1f\x80rtgo";

/// System V's convention. A shim pushes AX, as it does the registers that it keeps, only for room.
pub const CONVENTION: Convention = Convention {
    arguments: &[7, 6, 2, 1, 8, 9],
    results: [0, 2],
    meaningless: 1 | 1 << 3 | 1 << BP | 0xf << 12,
    out_above: 8,
};

fn is_write(access: OpAccess) -> bool {
    !matches!(access, OpAccess::None | OpAccess::Read | OpAccess::CondRead | OpAccess::NoMemAccess)
}

/// What an attempt makes of the instruction at `address`, which is no jump, call or return.
pub fn effect(image: &Image, address: u64, state: &State, meaningless: Registers) -> Effect {
    let instruction = decoder(image, address).decode();
    let mut factory = InstructionInfoFactory::new();
    let info = factory.info(&instruction);
    let (mut uses, mut writes, mut is_foreign) = (0, 0, false);
    for used in info.used_registers() {
        let register = used.register().full_register();
        if register.is_gpr() {
            uses |= 1 << index(register);
            writes |= Registers::from(is_write(used.access())) << index(register);
        }
        // Go keeps X15 at zero, which `vzeroupper` leaves so.
        is_foreign |= register == Register::ZMM15 && instruction.mnemonic() != Mnemonic::Vzeroupper
            || matches!(register, Register::FS | Register::GS);
    }
    let leaves_frame = |memory: &&UsedMemory| {
        let base = memory.base();
        let in_frame = base.is_gpr64() && matches!(state[index(base)], Value::Stack { .. });
        !in_frame || memory.index() != Register::None
    };
    let outside = || info.used_memory().iter().filter(leaves_frame);
    let (first, second) = (instruction.op0_register(), instruction.op1_register());
    let role = match instruction.code() {
        _ if image.read(address) == Some(MARKER) => Role::Marker,
        _ if instruction.mnemonic() == Mnemonic::Nop => Role::Needless,
        Code::Push_r64 if meaningless & 1 << index(first) != 0 => Role::Needless,
        Code::Add_rm64_imm8 | Code::Add_rm64_imm32 | Code::Sub_rm64_imm8 | Code::Sub_rm64_imm32
            if first == Register::RSP =>
        {
            Role::Needless
        }
        Code::Pop_r64 if first != Register::RSP => Role::Lost,
        Code::Mov_rm64_r64 if (first, second) == (Register::RBP, Register::RSP) => {
            Role::FramePointer
        }
        _ if is_foreign || writes & 1 << SP != 0 || sets_a_mode(&instruction) => Role::Unfit,
        // Such a static moves when the image starts.
        _ if instruction.is_ip_rel_memory_operand()
            && Region::of(instruction.ip_rel_memory_address())
                .is_none_or(|region| region == Region::Aligned) =>
        {
            Role::Unfit
        }
        _ if outside().any(|memory| is_write(memory.access())) => Role::Stores,
        Code::Xor_rm32_r32 if (first, second) == (Register::EDX, Register::EDX) => Role::Succeeds,
        Code::Mov_r32_imm32 if first == Register::EDX && instruction.immediate32() == 0 => {
            Role::Succeeds
        }
        _ => Role::Pure,
    };
    let origin = origin(&instruction, info.used_memory(), outside().count());
    Effect { role, uses, writes, reaches_out: outside().next().is_some(), origin }
}

/// `outside` is how many of the instruction's accesses to `memory` are not in the frame.
fn origin(instruction: &Instruction, memory: &[UsedMemory], outside: usize) -> Origin {
    let either = |a: Register, b: Register| {
        let whole = [a, b].into_iter().filter(|register| register.is_gpr64());
        Origin::In(whole.fold(0, |all, register| all | 1 << index(register)))
    };
    let (first, second) = (instruction.op0_register(), instruction.op1_register());
    match (memory, instruction.mnemonic()) {
        _ if instruction.is_ip_rel_memory_operand() => Origin::Image,
        ([only], _) if outside == 1 => either(only.base(), only.index()),
        ([], Mnemonic::Lea) => either(instruction.memory_base(), instruction.memory_index()),
        ([], Mnemonic::Add) => either(first, second),
        ([], Mnemonic::Mov) => either(second, second),
        _ => Origin::In(0),
    }
}

/// Whether it changes more than registers and memory, which giving up would not undo.
fn sets_a_mode(instruction: &Instruction) -> bool {
    use Mnemonic::{Ldmxcsr, Vldmxcsr, Wrfsbase, Wrgsbase, Wrpkru};
    instruction.rflags_modified() & RflagsBits::DF != 0
        || instruction.is_save_restore_instruction()
        || instruction.is_privileged()
        || matches!(instruction.mnemonic(), Ldmxcsr | Vldmxcsr | Wrfsbase | Wrgsbase | Wrpkru)
}

/// Gives the stack pointer, and the registers that Go keeps, stand-ins that an attempt does not use.
pub struct Renamer {
    free: Vec<usize>,
    /// By the index of the register, or by [`Self::ADDRESS`].
    stand_ins: [Option<usize>; 33],
}

impl Renamer {
    /// Holds the address of an operand that was relative to the instruction.
    const ADDRESS: usize = 32;

    /// Prepares for instructions that use these registers.
    pub fn new(used: Registers) -> Self {
        // None of these holds one of the first six of Go's arguments.
        let free = [9, 10, 11, 15, 12, 13].into_iter().filter(|number| used & 1 << number == 0);
        Self { free: free.collect(), stand_ins: [None; 33] }
    }

    fn stand_in(&mut self, index: usize) -> Option<usize> {
        if self.stand_ins[index].is_none() {
            self.stand_ins[index] = self.free.pop();
        }
        self.stand_ins[index]
    }

    fn rename(&mut self, register: Register) -> Option<Register> {
        if !register.is_gpr() || ![SP, BP, G].contains(&index(register.full_register())) {
            return Some(register);
        }
        let eighth = match register.size() {
            1 => Register::R8L,
            2 => Register::R8W,
            4 => Register::R8D,
            _ => Register::R8,
        };
        Some(eighth + (self.stand_in(index(register.full_register()))? - 8) as u32)
    }
}

impl Mover for Renamer {
    fn base(&mut self) -> Option<usize> {
        self.stand_in(SP)
    }

    fn copy(&mut self, image: &Image, address: u64, lines: &mut Vec<Line>) -> Option<()> {
        let original = decoder(image, address).decode();
        let mut moved = original;
        for operand in 0..moved.op_count() {
            if moved.op_kind(operand) == OpKind::Register {
                moved.set_op_register(operand, self.rename(moved.op_register(operand))?);
            }
        }
        moved.set_memory_index(self.rename(moved.memory_index())?);
        moved.set_memory_base(self.rename(moved.memory_base())?);
        if moved.is_ip_rel_memory_operand() {
            let to = moved.ip_rel_memory_address();
            if moved.code() == Code::Lea_r64_m {
                lines.push(Line::Address { register: moved.op0_register().number(), to });
                return Some(());
            }
            let register = self.stand_in(Self::ADDRESS)?;
            lines.push(Line::Address { register, to });
            moved.set_memory_base(Register::RAX + register as u32);
            moved.set_memory_displacement64(0);
            moved.set_memory_displ_size(0);
        }
        lines.push(Line::Bytes(if moved == original {
            image.text_from(address)[..original.len()].to_vec()
        } else {
            let mut encoder = Encoder::new(64);
            encoder.encode(&moved, 0).ok()?;
            encoder.take_buffer()
        }));
        Some(())
    }

    fn test(&self, image: &Image, address: u64, inverts: bool) -> Option<String> {
        let mut branch = decoder(image, address).decode();
        if inverts {
            branch.negate_condition_code();
        }
        branch.is_jcc_short_or_near().then(|| JUMPS[branch.condition_code() as usize].to_owned())
    }
}
