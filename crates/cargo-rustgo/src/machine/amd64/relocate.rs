//! Makes every reference from code to data one that Go's linker can fill in.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use iced_x86::{Code, Encoder, Instruction, InstructionInfoFactory, Mnemonic, Register};

use super::forms::{REGISTERS, form};
use super::{decoder, sweep};
use crate::machine::image::{Image, Region, operand};
use crate::machine::owners::Refusal;
use crate::machine::patch::{Hole, Patch, Patches};

const BELOW_RED_ZONE: [u8; 5] = [0x48, 0x8d, 0x64, 0x24, 0x80];
const BACK_OVER_RED_ZONE: [u8; 8] = [0x48, 0x8d, 0xa4, 0x24, 0x80, 0, 0, 0];
const CALL: u8 = 0xe8;
const JUMP: u8 = 0xe9;
const NOP: u8 = 0x90;
const PUSH: u8 = 0x50;
const POP: u8 = 0x58;

/// Patches each reference in place or, where Go has no such form, through a veneer.
pub fn relocate(image: &mut Image) -> Result<Patches> {
    let leaves_text =
        |address: u64| Region::of(address).is_some_and(|region| region != Region::Text);
    let mut sites = sweep(image, |next| {
        next.is_ip_rel_memory_operand() && leaves_text(next.ip_rel_memory_address())
    });

    // The linker's relocations are the truth: the sweep must have found each one that leaves the text.
    for &place in image.references.range(..image.code_end).map(|(place, _)| place) {
        let distance = image.read(place).map_or(0, i32::from_le_bytes);
        let site = sites.get(sites.partition_point(|site| site.next_ip() <= place));
        ensure!(
            !leaves_text(place.wrapping_add_signed(distance.into()))
                || site.is_some_and(|site| site.ip() < place),
            "{} refers to a static from bytes that are not a known instruction\n\
             Keep data out of its code, or set `backend = \"cgo\"`.",
            image.name_at(place)
        );
    }
    let mut relocator = Relocator {
        image,
        patches: Patches::new(),
        pointers: HashMap::new(),
        copies: HashMap::new(),
    };
    // The copies come first, to keep them apart from the veneers.
    sites.retain(|site| !relocator.read_a_copy(site));
    for site in sites {
        relocator.relocate(site).with_context(|| {
            let text = format!(
                "{} reaches a static with an instruction that rustgo cannot move ({:?})\n\
                 Load the static's address into a register first, or set `backend = \"cgo\"`.",
                relocator.image.name_at(site.ip()),
                site.code()
            );
            Refusal(site.ip(), text)
        })?;
    }
    Ok(relocator.patches)
}

struct Relocator<'a> {
    image: &'a mut Image,
    patches: Patches,
    /// The pointers in data through which aligned statics are reached.
    pointers: HashMap<u64, u64>,
    /// The addresses of copies of aligned constants, by their bytes.
    copies: HashMap<Vec<u8>, u64>,
}

impl Relocator<'_> {
    /// Has an instruction that only reads an aligned constant read a copy in the text, if it cannot
    /// tell the difference. Vector code does that in its inner loops, where veneers would cost.
    fn read_a_copy(&mut self, site: &Instruction) -> bool {
        use Mnemonic::{Bt, Vmovapd, Vmovaps, Vmovdqa32, Vmovdqa64, Vmovntdqa};
        let size = site.memory_size().size();
        let suits = match site.mnemonic() {
            // Its bit may lie outside the operand.
            Bt => false,
            // Only these insist on more than 32 bytes of alignment.
            Vmovapd | Vmovaps | Vmovdqa32 | Vmovdqa64 | Vmovntdqa => {
                size as u64 <= Region::SURE_ALIGNMENT
            }
            _ => (1..=64).contains(&size),
        };
        let constant = self.image.aligned_constant(site.ip_rel_memory_address(), size);
        let Some(bytes) = constant.filter(|_| suits).map(<[u8]>::to_vec) else { return false };
        let copy = *self.copies.entry(bytes).or_insert_with_key(|bytes| {
            let text = &mut self.image.text;
            text.resize(text.len().next_multiple_of(size.next_power_of_two()), 0);
            text.extend(bytes);
            self.image.text_end() - size as u64
        });
        let distance = copy.wrapping_sub(site.next_ip()) as u32;
        self.image.write(site.ip() + self.distance_at(site) as u64, &distance.to_le_bytes());
        true
    }

    /// The offset in an instruction of the distance to its operand.
    fn distance_at(&self, site: &Instruction) -> usize {
        let mut decoder = decoder(self.image, site.ip());
        let decoded = decoder.decode();
        decoder.get_constant_offsets(&decoded).displacement_offset()
    }

    fn relocate(&mut self, site: Instruction) -> Result<()> {
        let mut target = site.ip_rel_memory_address();
        let distance_at = self.distance_at(&site);
        if Region::of(target) == Some(Region::Aligned) {
            if site.code() != Code::Lea_r64_m {
                return self.veneer(site);
            }
            target = self.pointer_to(target);
            self.image.write(site.ip() + distance_at as u64 - 2, &[0x8b]);
        }
        let bytes = &self.image.text_from(site.ip())[..site.len()];
        let immediate = &bytes[distance_at + 4..];
        let Some(form) = form(&bytes[..distance_at], immediate) else { return self.veneer(site) };
        let head = form.opcode_len as u64 + 1;
        // Go counts the distance from the end of what it assembles, and the CPU from the real end.
        let left_out = (immediate.len() - form.immediate_len) as u64;
        let patch = Patch {
            instruction: form.text.replace('@', &operand(target - left_out)),
            len: head + 4 + form.immediate_len as u64,
            target,
            hole: Hole::Distance { offset: head, end: head + 4 + immediate.len() as u64 },
        };
        self.patches.insert(site.ip() + distance_at as u64 - head, patch);
        Ok(())
    }

    fn pointer_to(&mut self, target: u64) -> u64 {
        *self.pointers.entry(target).or_insert_with(|| self.image.add_pointer(target))
    }

    /// Replaces the instruction with a jump to code that does the same through a register.
    fn veneer(&mut self, site: Instruction) -> Result<()> {
        let target = site.ip_rel_memory_address();
        let mut replacement = vec![NOP; site.len()];
        let veneer = self.image.text_end();
        match site.code() {
            // The C convention leaves R11 free for this between caller and callee.
            Code::Call_rm64 | Code::Jmp_rm64 => {
                self.load_address(Register::R11, target);
                self.append(&[0x41, 0xff, 0x23]);
                let opcode = if site.code() == Code::Call_rm64 { CALL } else { JUMP };
                replacement[site.len() - 5..].copy_from_slice(&branch(
                    opcode,
                    site.next_ip() - 5,
                    veneer,
                ));
                self.image.write(site.ip(), &replacement);
                return Ok(());
            }
            // A function that pushes keeps nothing below the stack pointer.
            Code::Push_rm64 => {
                self.append(&[PUSH, PUSH]);
                self.load_address(Register::RAX, target);
                // mov rax, [rax]; mov [rsp+8], rax
                self.append(&[0x48, 0x8b, 0x00, 0x48, 0x89, 0x44, 0x24, 0x08, POP]);
            }
            _ => {
                let scratch = unused_register(&site)?;
                self.append(&BELOW_RED_ZONE);
                self.append(&[PUSH + scratch.number() as u8]);
                self.load_address(scratch, target);
                let mut moved = site;
                moved.set_memory_base(scratch);
                moved.set_memory_displacement64(0);
                moved.set_memory_displ_size(0);
                let mut encoder = Encoder::new(64);
                encoder.encode(&moved, 0)?;
                self.append(&encoder.take_buffer());
                self.append(&[POP + scratch.number() as u8]);
                self.append(&BACK_OVER_RED_ZONE);
            }
        }
        self.append(&branch(JUMP, self.image.text_end(), site.next_ip()));
        replacement[..5].copy_from_slice(&branch(JUMP, site.ip(), veneer));
        self.image.write(site.ip(), &replacement);
        Ok(())
    }

    /// Appends an instruction that sets `register` to `target` and leaves the flags alone.
    fn load_address(&mut self, register: Register, target: u64) {
        let (name, opcode, target) = match Region::of(target) {
            Some(Region::Aligned) => ("MOVQ", 0x8b, self.pointer_to(target)),
            _ => ("LEAQ", 0x8d, target),
        };
        let number = register.number();
        let instruction = format!("{name} {}, {}", operand(target), REGISTERS[number]);
        let hole = Hole::Distance { offset: 3, end: 7 };
        self.patches.insert(self.image.text_end(), Patch { instruction, len: 7, target, hole });
        let number = number as u8;
        self.append(&[0x48 | (number >> 3) << 2, opcode, (number & 7) << 3 | 5, 0, 0, 0, 0]);
    }

    fn append(&mut self, bytes: &[u8]) {
        self.image.text.extend_from_slice(bytes);
    }
}

/// A register that the instruction leaves alone, and that needs no REX prefix.
fn unused_register(instruction: &Instruction) -> Result<Register> {
    let mut factory = InstructionInfoFactory::new();
    let used = factory.info(instruction).used_registers();
    let is_used =
        |register: Register| used.iter().any(|used| used.register().full_register() == register);
    if is_used(Register::RSP) {
        bail!("it uses the stack pointer");
    }
    let candidates =
        [Register::RAX, Register::RCX, Register::RDX, Register::RBX, Register::RSI, Register::RDI];
    candidates
        .into_iter()
        .find(|&register| !is_used(register))
        .context("it leaves no register free")
}

fn branch(opcode: u8, from: u64, to: u64) -> [u8; 5] {
    let [a, b, c, d] = (to.wrapping_sub(from + 5) as u32).to_le_bytes();
    [opcode, a, b, c, d]
}
