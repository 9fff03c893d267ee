//! Calls and jumps from a stub into the image, and the addresses that an attempt takes there.
//!
//! For an external linker on macOS or Windows, Go cannot express a branch into the middle of a
//! function. There a stub loads the address from a table, into the register that any long branch
//! may use up.

use super::adrp_page;
use crate::machine::copy::Kind;
use crate::machine::emit::Assembly;
use crate::machine::image::operand;

/// The macro that [`enter`] uses.
pub const MACRO: &str = "\
#ifdef GOOS_darwin
#define THROUGH_TABLE
#endif
#ifdef GOOS_windows
#define THROUGH_TABLE
#endif
#ifdef THROUGH_TABLE
#define ENTER(branch, target, word) MOVD $entrances<>+word(SB), R16; MOVD (R16), R16; branch (R16)
#else
#define ENTER(branch, target, word) branch target
#endif
";

/// Writes `branch`, which is `CALL` or `JMP`, to an address of the image.
pub fn enter(out: &mut Assembly, branch: &str, address: u64) {
    let word = out.entrance(address);
    out.code(&format!("ENTER({branch}, {}, {word})", operand(address)));
}

/// Puts an address of the image in a register, and uses no other.
pub fn load_address(out: &mut Assembly, register: usize, address: u64) {
    let word = out.entrance(address);
    out.code(&format!(
        "MOVD $entrances<>+{word}(SB), R{register}; MOVD (R{register}), R{register}"
    ));
}

/// Reads the instructions at `address` as one call, jump or load through the table, if they are.
pub fn read<'a>(address: u64, bytes_from: impl Fn(u64) -> &'a [u8]) -> Option<(Kind, u64)> {
    const ADRP: u32 = 0x9000_0000;
    const ADD: u32 = 0x9100_0000;
    const LOAD: u32 = 0xf940_0000;
    const CALL: u32 = 0xd63f_0200;
    const JUMP: u32 = 0xd61f_0200;
    let words: [[u8; 4]; 4] = *bytes_from(address).as_chunks().0.first_chunk()?;
    let [page, offset, load, branch] = words.map(u32::from_le_bytes);
    let register = page & 31;
    let both = register << 5 | register;
    if (page & 0x9f00_0000, offset & 0xffc0_03ff, load) != (ADRP, ADD | both, LOAD | both) {
        return None;
    }
    let word = adrp_page(address, page)? + u64::from(offset >> 10 & 0xfff);
    let target = u64::from_le_bytes(*bytes_from(word).first_chunk()?);
    Some(match (register, branch) {
        (16, CALL) => (Kind::Call(target), 16),
        (16, JUMP) => (Kind::Jump(target), 16),
        _ => (Kind::Address(target), 12),
    })
}
