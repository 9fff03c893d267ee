//! arm64 instructions, as an attempt runs them.

use yaxpeax_arm::armv8::a64::Operand;

use super::step::may_write;
use super::{adrp_page, copy, decode, registers};
use crate::machine::analysis::state::{SP, State, Value};
use crate::machine::attempt::{Convention, Effect, Line, Mover, Origin, Registers, Role};
use crate::machine::copy::Kind;
use crate::machine::image::{Image, Region};

/// The register that stands for the stack pointer.
const BASE: usize = 25;
const FRAME: usize = 29;
/// The register that stands for that.
const OWN_FRAME: usize = 27;
/// Those that a C function must keep: x19 to x30.
const KEPT: Registers = 0xfff << 19;
/// The two stand-ins, the entry, `g`, the frame pointer and the link register.
const RESERVED: Registers = 0x3f << BASE;

/// `mov xzr, #0x7274`, with which `is_attempt` in the `rustgo` crate starts.
const MARKER: u32 = 0xd28e_4e9f;
const NOP: u32 = 0xd503_201f;
/// `mov x1, xzr`, `mov w1, wzr`, and the same from `#0`.
const CLEAR_STATUS: [u32; 4] = [0xaa1f_03e1, 0x2a1f_03e1, 0xd280_0001, 0x5280_0001];

/// AAPCS64.
pub const CONVENTION: Convention = Convention {
    arguments: &[0, 1, 2, 3, 4, 5, 6, 7],
    results: [0, 1],
    meaningless: KEPT,
    out_above: 0,
};

fn word_at(image: &Image, address: u64) -> u32 {
    image.read(address).map_or(0, u32::from_le_bytes)
}

fn is_load_or_store(word: u32) -> bool {
    word >> 25 & 5 == 4
}

/// Whether a load or store is sure to leave memory alone.
fn only_loads(word: u32) -> bool {
    let bit = |number: u32| word >> number & 1 != 0;
    match word >> 24 & 0x3f {
        // Exclusive and ordered ones, but for comparing and swapping.
        0x08 => bit(22) && !bit(21),
        // Vector structures, and pairs.
        0x0c | 0x0d | 0x28 | 0x29 | 0x2c | 0x2d => bit(22),
        // Atomic operations.
        0x38 | 0x3c if bit(21) && word >> 10 & 3 != 2 => false,
        0x38 | 0x39 => bit(22) || bit(23),
        0x3c | 0x3d => bit(22),
        _ => false,
    }
}

/// Whether it adds or subtracts a constant, in 64 bits and with no flags.
fn adds_a_constant(word: u32) -> bool {
    word & 0xbf80_0000 == 0x9100_0000
}

/// What an attempt makes of the instruction at `address`, which is no jump, call or return.
pub fn effect(image: &Image, address: u64, state: &State, meaningless: Registers) -> Effect {
    let word = word_at(image, address);
    let Some(instruction) = decode(word) else {
        let origin = Origin::In(0);
        return Effect { role: Role::Unfit, uses: 0, writes: 0, reaches_out: false, origin };
    };
    let kind = copy::read(&word.to_le_bytes(), address);
    // `values` are the registers that are no part of an address.
    let (mut uses, mut writes, mut values) = (0, 0, 0);
    let (mut is_indexed, mut has_other_values) = (false, false);
    for (position, operand) in instruction.operands.into_iter().enumerate() {
        let named = registers(operand).fold(0, |all: Registers, number| all | 1 << number);
        uses |= named;
        match operand {
            Operand::RegPreIndex(_, _, true) | Operand::RegPostIndex(..) => writes |= named,
            Operand::RegPostIndexReg(..) => (writes, is_indexed) = (writes | named, true),
            Operand::RegRegOffset(..) => is_indexed = true,
            Operand::RegPreIndex(..) | Operand::Nothing => {}
            _ => {
                values |= named;
                has_other_values |= named == 0;
                if may_write(&instruction, position) && !matches!(kind, Kind::Branch { .. }) {
                    writes |= named;
                }
            }
        }
    }
    let (to, from) = (word as usize & 31, word as usize >> 5 & 31);
    let (accesses, loads) = (is_load_or_store(word), only_loads(word));
    let in_frame = !is_indexed && matches!(state[from], Value::Stack { .. });
    // A plain load or store of one register or two, at the stack pointer.
    let spills = accesses && from == SP && in_frame && !has_other_values && word >> 29 & 1 != 0;
    let is_atomic = word >> 24 & 0x3f == 0x38 && word >> 21 & 1 != 0;
    // The stack or frame pointer, if an address is made from that and it has no other use.
    let is_based = accesses && values & 1 << from == 0 || adds_a_constant(word);
    let based_on = Registers::from(is_based && in_frame && [SP, FRAME].contains(&from)) << from;
    let role = match word {
        MARKER => Role::Marker,
        NOP => Role::Needless,
        _ if adds_a_constant(word) && (to, from) == (SP, SP) => Role::Needless,
        _ if adds_a_constant(word) && (to, from) == (FRAME, SP) => Role::FramePointer,
        _ if spills && !loads && !is_atomic && values & !meaningless == 0 => Role::Needless,
        // A load of any other kept register may be one of the shim's own values.
        _ if spills && loads && values & !KEPT == 0 => Role::Lost,
        _ if (uses & !based_on | writes) & (RESERVED | 1 << SP) != 0 => Role::Unfit,
        // Of the system instructions, only a `dmb`.
        _ if word >> 24 == 0xd5 && word & 0xffff_f0ff != 0xd503_30bf => Role::Unfit,
        _ if matches!(kind, Kind::Address(_) | Kind::Away) && page(address, word).is_none() => {
            Role::Unfit
        }
        _ if accesses && !loads && !in_frame => Role::Stores,
        _ if CLEAR_STATUS.contains(&word) => Role::Succeeds,
        _ => Role::Pure,
    };
    let (base, other): (Registers, Registers) = (1 << from, 1 << (word >> 16 & 31));
    let origin = match word {
        _ if page(address, word).is_some() => Origin::Image,
        _ if accesses && !in_frame || adds_a_constant(word) => Origin::In(base),
        // `add` of a register, and `mov`. In these, 31 can be the zero register, which is not in `uses`.
        _ if word >> 24 == 0x8b => Origin::In(uses & (base | other)),
        _ if word & 0xffe0_ffe0 == 0xaa00_03e0 => Origin::In(uses & other),
        _ => Origin::In(0),
    };
    Effect { role, uses, writes, reaches_out: accesses && !in_frame, origin }
}

/// The page that an `adrp` yields, unless that moves when the image starts.
fn page(address: u64, word: u32) -> Option<u64> {
    let stays = |&page: &u64| Region::of(page).is_some_and(|region| region != Region::Aligned);
    adrp_page(address, word).filter(stays).filter(|_| word & 31 != 31)
}

/// Puts their stand-ins in the places of the stack pointer and the frame pointer.
pub struct Rebaser;

impl Mover for Rebaser {
    fn base(&mut self) -> Option<usize> {
        Some(BASE)
    }

    fn copy(&mut self, image: &Image, address: u64, lines: &mut Vec<Line>) -> Option<()> {
        let mut word = word_at(image, address);
        if let Some(to) = page(address, word) {
            lines.push(Line::Address { register: word as usize & 31, to });
            return Some(());
        }
        let named: Vec<_> = decode(word)?.operands.into_iter().flat_map(registers).collect();
        // Either is named only as the base, or by the instruction that sets the frame pointer.
        for (register, stand_in) in [(SP as u32, BASE as u32), (FRAME as u32, OWN_FRAME as u32)] {
            if named.contains(&(register as u16)) {
                let shift = if word >> 5 & 31 == register { 5 } else { 0 };
                word = word & !(31 << shift) | stand_in << shift;
            }
        }
        lines.push(Line::Bytes(word.to_le_bytes().to_vec()));
        Some(())
    }

    fn test(&self, image: &Image, address: u64, inverts: bool) -> Option<String> {
        let word = word_at(image, address);
        // A condition's lowest bit inverts it, and so does bit 24 of a branch on a register.
        let flip = if word >> 24 == 0x54 { 1 } else { 1 << 24 };
        match copy::read(&(word ^ (u32::from(inverts) * flip)).to_le_bytes(), address) {
            Kind::Branch { test, .. } => Some(test),
            _ => None,
        }
    }
}
