//! Replaces every `adrp`, which relies on pages that Go's linker does not keep.
//!
//! Each one is made to yield the place where its page has ended up. The offsets
//! that follow it then still hold, as a region moves as a whole.

use std::collections::HashMap;

use anyhow::{Result, ensure};

use super::{adrp_page, branch, words};
use crate::machine::image::{Image, Region, operand};
use crate::machine::patch::{Hole, Patch, Patches};

/// Rewrites each `adrp` as an `adr` or, where that does not reach, a branch to a veneer.
pub fn relocate(image: &mut Image) -> Result<Patches> {
    let mut patches = Patches::new();
    let mut pointers = HashMap::new();
    image.text.resize(image.text.len().next_multiple_of(8), 0);
    for (address, word) in words(image) {
        let Some(page) = adrp_page(address, word) else { continue };
        let register = word & 31;
        let region = Region::of(page);
        ensure!(
            region.is_some() && register != 31,
            "{} takes an address outside the image\nMake it position-independent.",
            image.name_at(address)
        );
        let in_text = region == Some(Region::Text);
        if in_text && let [adr] = relative(address, page, register)[..] {
            image.write(address, &adr.to_le_bytes());
            continue;
        }
        let veneer = image.text_end();
        image.write(address, &branch(address, veneer).to_le_bytes());
        let mut code = Vec::new();
        if in_text {
            // Go's linker could not relocate so large an offset into a function on every system.
            code = relative(veneer, page, register);
        } else {
            let both = register << 5 | register;
            code.extend([0x9000_0000 | register, 0x9100_0000 | both]);
            let mut target = page;
            if region == Some(Region::Aligned) {
                target = *pointers.entry(page).or_insert_with(|| image.add_pointer(page));
                // ldr x, [x]
                code.push(0xf940_0000 | both);
            }
            let instruction = format!("MOVD ${}, R{register}", operand(target));
            patches
                .insert(veneer, Patch { instruction, len: 8, target, hole: Hole::PageAndOffset });
        }
        code.push(branch(veneer + 4 * code.len() as u64, address + 4));
        image.text.extend(code.into_iter().flat_map(u32::to_le_bytes));
    }
    Ok(patches)
}

/// Instructions at `from` that put `to` in a register, wherever both end up: an `adr`, and
/// whole pages added or subtracted where that does not reach.
fn relative(from: u64, to: u64, register: u32) -> Vec<u32> {
    let mut distance = to.wrapping_sub(from) as i64;
    let mut code = vec![0];
    while !(-(1 << 20)..1 << 20).contains(&distance) {
        let pages = (distance / 4096).clamp(-4095, 4095);
        let operation = if pages < 0 { 0xd140_0000 } else { 0x9140_0000 };
        code.push(operation | (pages.unsigned_abs() as u32) << 10 | register << 5 | register);
        distance -= pages * 4096;
    }
    let bits = distance as u32;
    code[0] = 0x1000_0000 | (bits & 3) << 29 | (bits >> 2 & 0x7ffff) << 5 | register;
    code
}

#[cfg(test)]
mod tests {
    use yaxpeax_arm::armv8::a64::{Opcode, Operand};

    use super::super::decode;
    use super::*;

    #[test]
    fn any_distance_in_the_text_is_reached() {
        const FROM: u64 = 0x1800_0a04;
        let distances = [(0, 1), ((1 << 20) - 4, 1), (-1 << 20, 1), (1 << 20, 2), (-5_000_004, 2)];
        for (distance, count) in distances.into_iter().chain([(-100 << 20, 8)]) {
            let to = FROM.wrapping_add_signed(distance);
            let code = relative(FROM, to, 9);
            let reached = code.iter().fold(FROM, |sum, &word| {
                let instruction = decode(word).unwrap();
                assert!(instruction.to_string().contains(" x9, "), "{instruction}");
                match (instruction.opcode, instruction.operands) {
                    (Opcode::ADR, [_, Operand::PCOffset(by), ..]) => sum.wrapping_add_signed(by),
                    (Opcode::ADD, [_, _, Operand::ImmShift(by, 12), _]) => {
                        sum + (u64::from(by) << 12)
                    }
                    (Opcode::SUB, [_, _, Operand::ImmShift(by, 12), _]) => {
                        sum - (u64::from(by) << 12)
                    }
                    _ => panic!("{instruction:?}"),
                }
            });
            assert_eq!((reached, code.len()), (to, count));
        }
    }
}
