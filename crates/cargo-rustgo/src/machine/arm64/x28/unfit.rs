//! Refuses the code for which a word of the Rust stack cannot stand for x28.

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use yaxpeax_arm::armv8::a64::{Instruction, Opcode, Operand};

use super::super::step::may_write;
use super::super::{RET, decode, registers, words};
use super::{is_control, refusal, target, word_at};
use crate::machine::image::{Function, Image};

const FRAME: u16 = 29;
const SP: u16 = 31;
/// `retaa` and `retab`.
const AUTHENTICATED_RETURNS: [u32; 2] = [0xd65f_0bff, 0xd65f_0fff];

/// Checks the code around each of `uses`, the instructions that name x28.
pub fn refuse(image: &Image, uses: &BTreeSet<u64>) -> Result<()> {
    if !uses.is_empty() {
        refuse_paths(image, uses)?;
        refuse_other_stacks(image, uses)?;
    }
    Ok(())
}

/// Follows the code from each use to its returns.
fn refuse_paths(image: &Image, uses: &BTreeSet<u64>) -> Result<()> {
    let mut seen = BTreeSet::new();
    for &start in uses {
        let mut pending = vec![start];
        while let Some(address) = pending.pop() {
            if !seen.insert(address) {
                continue;
            }
            // It could name the real x28 unseen.
            let Some(word) = word_at(image, address) else {
                bail!(refusal(image, start, "beside an instruction that is written as data"));
            };
            match decode(word).map(|instruction| instruction.opcode) {
                _ if word == RET || AUTHENTICATED_RETURNS.contains(&word) => continue,
                Some(Opcode::BRK | Opcode::UDF) => continue,
                // A panic or a `longjmp` would not restore the word, and both come this way.
                _ if word >> 25 == 0b110_1011 => {
                    bail!(refusal(image, start, "and can then panic or call through a pointer"))
                }
                // A swap's own stores could make it fail for ever.
                _ if word & 0x3fc0_0000 == 0x0800_0000 => {
                    bail!(refusal(image, start, "before an exclusive store"))
                }
                Some(Opcode::B) => {}
                // What follows a call that never returns may be data.
                Some(Opcode::BL) if word_at(image, address + 4).is_none() => {}
                _ => pending.push(address + 4),
            }
            pending.extend(target(address, word).filter(|_| is_control(word)));
        }
    }
    Ok(())
}

/// A veneer finds its word from the stack pointer. Code that switches stacks saves x28, either
/// itself or in a helper that it calls.
fn refuse_other_stacks(image: &Image, uses: &BTreeSet<u64>) -> Result<()> {
    let use_in = |address| uses.range(image.function_at(address)?.range.clone()).next().copied();
    let branches = words(image).into_iter().filter(|&(_, word)| is_control(word));
    let callers = branches.filter_map(|(from, word)| Some((from, use_in(target(from, word)?)?)));
    let mut seen = BTreeSet::new();
    for (address, used_at) in uses.iter().map(|&at| (at, at)).chain(callers) {
        if let Some(function) = image.function_at(address)
            && seen.insert(function.range.start)
            && switches_stacks(image, function)
        {
            bail!(refusal(image, used_at, "in code that switches stacks"));
        }
    }
    Ok(())
}

/// Whether it sets the stack pointer to a value that is not plainly made from its own frame.
fn switches_stacks(image: &Image, function: &Function) -> bool {
    let addresses = function.range.clone().step_by(4);
    let code: Vec<_> = addresses.filter_map(|at| decode(word_at(image, at)?)).collect();
    (0..code.len()).any(|index| {
        matches!(code[index].operands[0], Operand::RegisterOrSP(_, SP))
            && !yields_the_stack(&code[..=index])
    })
}

/// Whether the result of the last instruction is made from the stack or frame pointer.
fn yields_the_stack(code: &[Instruction]) -> bool {
    let Some((last, before)) = code.split_last() else { return false };
    let source = match (last.opcode, last.operands) {
        (Opcode::ORR, [_, Operand::Register(_, 31), source, _]) => source,
        (Opcode::ADD | Opcode::SUB | Opcode::AND, [_, source, ..]) => source,
        _ => return false,
    };
    let Some(source) = registers(source).next() else { return false };
    let writes_it = |instruction: &Instruction| {
        instruction.operands.into_iter().enumerate().any(|(position, operand)| {
            may_write(instruction, position) && registers(operand).any(|number| number == source)
        })
    };
    [FRAME, SP].contains(&source)
        || before.iter().rposition(writes_it).is_some_and(|at| yields_the_stack(&before[..=at]))
}
