//! Everything that is particular to amd64.

pub mod attempt;
pub mod copy;
mod forms;
mod inspect;
mod relocate;
mod step;
mod stub;

use iced_x86::{Decoder, DecoderOptions, Instruction};

pub use inspect::inspect;
pub use relocate::relocate;
pub use step::step;
pub use stub::{MACROS, stub};

use super::image::Image;

/// A decoder that starts at `address`.
fn decoder(image: &Image, address: u64) -> Decoder<'_> {
    Decoder::with_ip(64, image.text_from(address), address, DecoderOptions::NONE)
}

/// Every instruction of the image's code that `wanted` accepts, by a linear sweep.
///
/// The sweep starts afresh at each function, so data among hand-written code
/// cannot put it out of step for long.
fn sweep(image: &Image, wanted: impl Fn(&Instruction) -> bool) -> Vec<Instruction> {
    let mut starts: Vec<u64> =
        image.functions.iter().flat_map(|f| [f.range.start, f.range.end]).collect();
    starts.insert(0, super::image::Region::Text.base());
    starts.push(image.code_end);
    let mut found = Vec::new();
    for run in starts.windows(2) {
        let instructions = decoder(image, run[0]).into_iter();
        found.extend(instructions.take_while(|next| next.next_ip() <= run[1]).filter(&wanted));
    }
    found
}

/// Whether it belongs to the x87 unit, which compilers use only for C's `long double`.
fn is_x87(instruction: &Instruction) -> bool {
    use iced_x86::CpuidFeature::{FPU, FPU287, FPU387};
    instruction.cpuid_features().iter().any(|feature| matches!(feature, FPU | FPU287 | FPU387))
}
