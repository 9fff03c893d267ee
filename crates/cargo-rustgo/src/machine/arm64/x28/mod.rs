//! Frees hand-written assembly from x28, in which Go's signal handlers expect the goroutine.
//!
//! What the code believes to be x28 lives in the top word of the Rust stack. Each instruction that
//! names it becomes a branch to a veneer. That swaps the word into a *stand-in*, a register that
//! the next instructions leave alone, runs renamed copies of them, and swaps back.

mod unfit;

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use yaxpeax_arm::armv8::a64::Operand;

use super::{FIELDS, branch, decode, named_registers, words};
use crate::machine::image::{Function, Image, Reference, operand};
use crate::machine::owners::Refusal;
use crate::machine::patch::{Hole, Patch, Patches};

const X28: u16 = 28;
/// x2 to x15, and x19 to x27. A swap works in x0 and x1, and some hints use x16 and x17 unnamed.
const STAND_INS: u32 = 0x0ff8_fffc;
/// The instructions in a swap.
const SWAP_LENGTH: u32 = 10;

/// Moves every use of x28 into a veneer.
pub fn free(image: &mut Image) -> Result<Patches> {
    let uses = words(image).into_iter().filter(|&(_, word)| named_registers(word).contains(&X28));
    let mut uses: BTreeSet<u64> = uses.map(|(address, _)| address).collect();
    unfit::refuse(image, &uses)?;
    let mut patches = Patches::new();
    while let Some(&start) = uses.first() {
        let Some(run) = Run::from(image, start, &uses) else {
            bail!(refusal(image, start, "in an instruction that rustgo cannot rewrite"));
        };
        let later = uses.split_off(&run.end());
        run.divert(image, &std::mem::replace(&mut uses, later), &mut patches)?;
    }
    Ok(patches)
}

fn refusal(image: &Image, address: u64, how: &str) -> Refusal {
    let problem = format!("uses x28, in which Go keeps the running goroutine, {how}");
    super::inspect::refusal(image, address, &problem)
}

fn word_at(image: &Image, address: u64) -> Option<u32> {
    let is_code = address < image.code_end && !image.is_data_in_code(address);
    image.read(address).filter(|_| is_code).map(u32::from_le_bytes)
}

/// Whether it is in the encoding group of branches, exceptions and system instructions.
fn is_control(word: u32) -> bool {
    word >> 26 & 7 == 5
}

/// Whether it is `cbz`, `cbnz`, `tbz` or `tbnz`.
fn tests_a_register(word: u32) -> bool {
    word >> 26 & 31 == 0b01101
}

/// The address that the instruction names by its distance.
fn target(address: u64, word: u32) -> Option<u64> {
    decode(word)?.operands.into_iter().find_map(|operand| match operand {
        Operand::PCOffset(distance) => Some(address.wrapping_add_signed(distance)),
        _ => None,
    })
}

/// `word` with `stand_in` in the place of x28, if the decoder agrees that nothing else has changed.
fn rename(word: u32, stand_in: u32) -> Option<u32> {
    let text = decode(word)?.to_string();
    let pieces = text.split_inclusive(|c: char| !c.is_ascii_alphanumeric());
    let expected: String = pieces
        .map(|piece| match piece.trim_end_matches(|c: char| !c.is_ascii_alphanumeric()) {
            "x28" | "w28" => piece.replace("28", &stand_in.to_string()),
            _ => piece.to_owned(),
        })
        .collect();
    // A field can hold 28 as a shift, an offset or a vector register.
    let mut candidates = vec![word];
    for shift in FIELDS.into_iter().filter(|shift| word >> shift & 31 == u32::from(X28)) {
        let renamed: Vec<_> =
            candidates.iter().map(|word| word & !(31 << shift) | stand_in << shift).collect();
        candidates.extend(renamed);
    }
    let agrees = |&word: &u32| decode(word).is_some_and(|found| found.to_string() == expected);
    candidates.into_iter().find(agrees)
}

/// Instructions that run one after another, of which the first and the last name x28.
struct Run {
    start: u64,
    stand_in: u32,
    /// The renamed instructions.
    code: Vec<u32>,
}

impl Run {
    /// The longest one from `start` for which a stand-in is left.
    fn from(image: &Image, start: u64, uses: &BTreeSet<u64>) -> Option<Run> {
        let function = image.function_at(start)?;
        let (mut spare, mut code, mut longest) = (STAND_INS, Vec::new(), None);
        for address in (start..function.range.end).step_by(4) {
            let Some(word) = word_at(image, address) else { break };
            let is_use = uses.contains(&address);
            let ends_it = is_use && tests_a_register(word);
            let moves = !is_control(word) && target(address, word).is_none();
            // The fields count too, in case the decoder does not show a register.
            let fields = FIELDS.map(|shift| (word >> shift & 31) as u16);
            for number in named_registers(word).into_iter().chain(fields) {
                spare &= !(1 << number);
            }
            if spare == 0 || decode(word).is_none() || !(moves || ends_it) {
                break;
            }
            code.push((word, is_use));
            if is_use {
                longest = Some((code.len(), spare.trailing_zeros()));
            }
            if ends_it {
                break;
            }
        }
        let (count, stand_in) = longest?;
        let copy = |&(word, is_use)| if is_use { rename(word, stand_in) } else { Some(word) };
        Some(Run { start, stand_in, code: code[..count].iter().map(copy).collect::<Option<_>>()? })
    }

    fn end(&self) -> u64 {
        self.start + 4 * self.code.len() as u64
    }

    /// Writes the veneer, and sends each of `uses` there. A branch into the middle of the run finds
    /// the original instructions up to the next of those.
    fn divert(&self, image: &mut Image, uses: &BTreeSet<u64>, patches: &mut Patches) -> Result<()> {
        image.text.resize(image.text.len().next_multiple_of(4), 0);
        let (first, name) = (image.text_end(), image.name_at(self.start));
        let mask = image.symbol("rustgo_stack_mask")?;
        let mut veneer = Veneer { image, patches, mask, stand_in: self.stand_in };

        veneer.swap();
        let copy = veneer.image.text_end();
        let (&last, rest) = self.code.split_last().expect("a run has an instruction");
        veneer.push(rest);
        if let Some(taken) = target(self.end() - 4, last) {
            // It now skips the way out that follows, and takes one of its own.
            let distance = if last >> 25 & 1 == 0 { 0x7ffff } else { 0x3fff };
            veneer.push(&[last & !(distance << 5) | (SWAP_LENGTH + 2) << 5]);
            veneer.swap_and_jump(self.end());
            veneer.swap_and_jump(taken);
        } else {
            veneer.push(&[last]);
            veneer.swap_and_jump(self.end());
        }
        for &address in uses {
            let mut entrance = first;
            if address != self.start {
                entrance = veneer.image.text_end();
                veneer.swap_and_jump(copy + (address - self.start));
            }
            veneer.image.write(address, &branch(address, entrance).to_le_bytes());
        }
        // Profiles and fault reports name the function that the instructions came from.
        image.functions.push(Function { range: first..image.text_end(), name });
        Ok(())
    }
}

/// Code that is being added to the end of the text.
struct Veneer<'a> {
    image: &'a mut Image,
    patches: &'a mut Patches,
    /// The address of the OS layer's stack mask.
    mask: u64,
    stand_in: u32,
}

impl Veneer<'_> {
    fn push(&mut self, code: &[u32]) {
        self.image.text.extend(code.iter().flat_map(|word| word.to_le_bytes()));
    }

    /// Swaps the stand-in with the stack's top word. It keeps the flags and all other registers,
    /// and code for Linux keeps nothing below the stack pointer.
    fn swap(&mut self) {
        let (place, target, stand_in) = (self.image.text_end() + 4, self.mask, self.stand_in);
        let code: [u32; SWAP_LENGTH as usize] = [
            0xa9bf_07e0,            // stp x0, x1, [sp, #-16]!
            0x9000_0000,            // adrp x0, mask
            0x9100_0000,            // add x0, x0, :lo12:mask
            0xf940_0000,            // ldr x0, [x0]
            0x9100_03e1,            // mov x1, sp
            0xaa01_0000,            // orr x0, x0, x1
            0xf85f_9001,            // ldur x1, [x0, #-7]
            0xf81f_9000 | stand_in, // stur stand_in, [x0, #-7]
            0xaa01_03e0 | stand_in, // mov stand_in, x1
            0xa8c1_07e0,            // ldp x0, x1, [sp], #16
        ];
        self.push(&code);
        let instruction = format!("MOVD ${}, R0", operand(target));
        self.patches
            .insert(place, Patch { instruction, len: 8, target, hole: Hole::PageAndOffset });
        // This keeps the code off the goroutine's stack, and out of stubs.
        self.image
            .references
            .insert(place, Reference { target, relative: false, needs_host: true });
    }

    fn swap_and_jump(&mut self, to: u64) {
        self.swap();
        self.push(&[branch(self.image.text_end(), to)]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arch::Arch;
    use crate::machine::analysis::{Analysis, tests};
    use crate::machine::image::Region;

    fn image(code: &str) -> Image {
        let source = format!("f:\n{code}\nret\nreads_static: ret\nasks_host: ret\nconstants:");
        let (text, mut symbols) = tests::assemble("aarch64-unknown-linux-gnu", &source);
        symbols.retain(|name, _| !name.starts_with(".L"));
        let mut image = tests::image(Arch::Arm64, text, symbols);
        image.symbols.insert("rustgo_stack_mask".into(), Region::Bss.base());
        image
    }

    #[test]
    fn only_the_register_is_renamed() {
        let code = "add x28, x28, x28, lsl #28\nror w28, w3, #28\nldr q28, [x28, #0x280]\n\
                    madd x1, x28, x2, x28\nstp x27, x28, [sp, #-16]!\nldr x1, [x2, w28, uxtw]\n\
                    movk x28, #0x28, lsl #16\ntbz x28, #28, .";
        let (before, after) = (image(code), image(&rename_in(code)));
        for ((_, word), (_, expected)) in words(&before).into_iter().zip(words(&after)) {
            assert_eq!(rename(word, 9), Some(expected), "{}", decode(word).unwrap());
        }
    }

    fn rename_in(code: &str) -> String {
        code.replace(" x28", " x9").replace("[x28", "[x9").replace("w28", "w9")
    }

    #[test]
    fn no_instruction_names_it_afterwards_and_the_call_switches_stacks() {
        let mut image = image("mov x28, x0\n1: sub x28, x28, #1\nadd x0, x0, x2\ncbnz x28, 1b");
        free(&mut image).unwrap();
        for word in image.text.chunks(4).map(|it| u32::from_le_bytes(it.try_into().unwrap())) {
            assert!(!named_registers(word).contains(&X28), "{word:#x}");
        }
        let facts = Analysis::new(&image).facts(image.symbols["f"]);
        assert!(facts.depth.is_err() && facts.unbounded, "{facts:?}");
    }

    #[test]
    fn a_frame_may_have_any_size() {
        let code = "sub x2, sp, x5, lsl #4\nmov x3, x2\nstr x3, [x0]\nand sp, x3, #-16\n\
                    mov x28, x0\nmov sp, x29";
        assert!(!free(&mut image(code)).unwrap().is_empty());
    }

    #[test]
    fn an_instruction_that_is_written_as_data_is_refused() {
        let mut image = image("mov x28, x0\n.word 0x9ac24c3c");
        let data = image.symbols["f"] + 4;
        image.data_in_code.insert(data, data + 4);
        assert!(free(&mut image).unwrap_err().to_string().contains("written as data"));
    }

    #[test]
    fn what_a_veneer_cannot_stand_for_is_refused() {
        for (code, why) in [
            ("mov x28, x0\nbl 1f\nret\n1: br x3", "through a pointer"),
            ("blr x28", "through a pointer"),
            ("1: ldxr x1, [x0]\nadd x1, x1, x28\nstxr w2, x1, [x0]\ncbnz w2, 1b", "exclusive"),
            ("mov sp, x1\nldp x27, x28, [x0]", "switches stacks"),
            ("sub x2, sp, #16\nldr x2, [x0]\nsub sp, x2, #32\nstr x28, [sp]", "switches stacks"),
            ("bl g\nmov sp, x0\nblr x1\ng: str x28, [x2]", "switches stacks"),
            ("adr x28, .", "cannot rewrite"),
            ("mrs x28, nzcv", "cannot rewrite"),
            ("casp x28, x29, x0, x1, [x2]", "x28"),
        ] {
            let error = free(&mut image(&format!(".arch armv8.1-a\n{code}"))).unwrap_err();
            assert!(error.to_string().contains(why), "{code}: {error}");
        }
    }
}
