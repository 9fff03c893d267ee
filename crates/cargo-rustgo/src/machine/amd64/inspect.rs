//! Refuses code that cannot run on every OS, and shortens calls through the GOT.

use anyhow::{Result, bail};
use iced_x86::{Code, Instruction, Mnemonic, Register};

use super::sweep;
use crate::machine::image::{Image, Region};
use crate::machine::owners::Refusal;

/// Checks the image's instructions and makes its fixed targets explicit.
pub fn inspect(image: &mut Image) -> Result<()> {
    if let Some(found) = sweep(image, |next| needs_linux(next).is_some()).first() {
        let text = format!(
            "{} {}, which only works on Linux with a C library\n\
             Turn on the crate's feature for using libc, or set `backend = \"cgo\"`.",
            image.name_at(found.ip()),
            needs_linux(found).unwrap_or_default()
        );
        bail!(Refusal(found.ip(), text));
    }
    image.uses_x87 = !sweep(image, super::is_x87).is_empty();
    for instruction in sweep(image, Instruction::is_ip_rel_memory_operand) {
        bypass_got(image, &instruction);
    }
    Ok(())
}

fn needs_linux(instruction: &Instruction) -> Option<&'static str> {
    match instruction.mnemonic() {
        Mnemonic::Syscall | Mnemonic::Sysenter => Some("makes a system call"),
        Mnemonic::Nop => None,
        _ if instruction.segment_prefix() == Register::FS => Some("reads the thread register"),
        _ => None,
    }
}

/// Rewrites a call, jump or load through the global offset table to name its target.
/// That is faster, and shows the analysis where it goes.
fn bypass_got(image: &mut Image, instruction: &Instruction) {
    let Some(target) = image.got_entry(instruction.ip_rel_memory_address()) else { return };
    let end = instruction.next_ip();
    let opcode = match (instruction.code(), Region::of(target)) {
        // The prefix keeps the length, and with it the return address.
        (Code::Call_rm64, Some(Region::Text)) => [0x67, 0xe8],
        (Code::Jmp_rm64, Some(Region::Text)) if instruction.len() == 6 => [0x90, 0xe9],
        (Code::Mov_r64_rm64, Some(Region::Text | Region::Data | Region::Bss)) => {
            [0x8d, image.text_from(end - 5)[0]]
        }
        _ => return,
    };
    if instruction.code() == Code::Call_rm64 {
        // A REX prefix must stand right before the opcode, so the padding of thread-local calls goes.
        image.write(instruction.ip(), &vec![0x90; instruction.len() - 6]);
    }
    image.write(end - 6, &opcode);
    image.write(end - 4, &(target.wrapping_sub(end) as u32).to_le_bytes());
}
