//! Writes the image's statics.

use super::Assembly;
use crate::machine::image::{Image, Region, operand};

/// Directives to a line. The assembler cannot count past a million lines.
const PER_LINE: usize = 4;

/// Writes the three regions of data. None is scanned by the collector.
pub fn write(out: &mut Assembly, image: &Image) {
    // The runtime shifts the aligned statics up by less than their alignment.
    let shifted = image.aligned.len() as u64 + image.alignment;
    for (region, bytes, size) in [
        (Region::Data, image.data.as_slice(), image.data.len() as u64),
        (Region::Bss, &[], image.bss_size),
        (Region::Aligned, image.aligned.as_slice(), shifted),
    ] {
        out.line("");
        for line in directives(image, region, bytes).chunks(PER_LINE) {
            out.line(line.join("; "));
        }
        // Go's linker aligns a symbol by its size, up to the region's alignment. For macOS and
        // Windows it can reach only large offsets that lie inside one, so that includes the end.
        let size = (size + 1).next_multiple_of(region.alignment());
        out.line(format_args!("GLOBL {}(SB), NOPTR, ${size}", region.symbol()));
    }
}

fn directives(image: &Image, region: Region, bytes: &[u8]) -> Vec<String> {
    let mut directives = Vec::new();
    let mut offset = 0;
    while offset < bytes.len() {
        let address = region.base() + offset as u64;
        let place = operand(address);
        // A packed struct can hold a pointer at any offset.
        let before_pointer =
            image.pointers.range(address..address + 8).next().map(|(at, to)| (at - address, to));
        offset += match (before_pointer, bytes[offset..].first_chunk::<8>()) {
            (Some((0, &target)), _) => {
                directives.push(format!("DATA {place}/8, ${}", operand(target)));
                8
            }
            (None, Some(word)) if offset % 8 == 0 => {
                if *word != [0; 8] {
                    directives.push(format!("DATA {place}/8, ${:#x}", u64::from_le_bytes(*word)));
                }
                8
            }
            _ => {
                directives.push(format!("DATA {place}/1, ${:#x}", bytes[offset]));
                1
            }
        };
    }
    directives
}
