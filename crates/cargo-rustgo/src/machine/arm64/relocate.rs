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
        let distance = page.wrapping_sub(address) as i64;
        if (-(1 << 20)..1 << 20).contains(&distance) {
            let bits = distance as u32;
            let adr = 0x1000_0000 | (bits & 3) << 29 | (bits >> 2 & 0x7ffff) << 5 | register;
            image.write(address, &adr.to_le_bytes());
            continue;
        }
        let veneer = image.text_end();
        image.write(address, &branch(address, veneer).to_le_bytes());
        let both = register << 5 | register;
        let mut code = vec![0x9000_0000 | register, 0x9100_0000 | both];
        let mut target = page;
        if region == Some(Region::Aligned) {
            target = *pointers.entry(page).or_insert_with(|| image.add_pointer(page));
            // ldr x, [x]
            code.push(0xf940_0000 | both);
        }
        code.push(branch(veneer + 4 * code.len() as u64, address + 4));
        image.text.extend(code.into_iter().flat_map(u32::to_le_bytes));
        let instruction = format!("MOVD ${}, R{register}", operand(target));
        patches.insert(veneer, Patch { instruction, len: 8, target, hole: Hole::PageAndOffset });
    }
    Ok(patches)
}
