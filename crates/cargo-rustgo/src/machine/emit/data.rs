//! Writes the image's statics.

use super::shorthand::Shorthand;
use crate::machine::image::{Image, Region, operand};

/// Directives to a line.
const PER_LINE: usize = 16;

/// Writes the three regions of data. None is scanned by the collector.
pub fn write(out: &mut Shorthand, image: &Image) {
    // The runtime shifts the aligned statics up by less than their alignment.
    let shifted = image.aligned.len() as u64 + image.alignment;
    for (region, bytes, size) in [
        (Region::Data, image.data.as_slice(), image.data.len() as u64),
        (Region::Bss, &[], image.bss_size),
        (Region::Aligned, image.aligned.as_slice(), shifted),
    ] {
        directives(out, image, region, bytes);
        // Go's linker aligns a symbol by its size, up to the region's alignment. For macOS and
        // Windows it can reach only large offsets that lie inside one, so that includes the end.
        let size = (size + 1).next_multiple_of(region.alignment());
        out.statement(&format!("GLOBL {}(SB), NOPTR, ${size}", region.symbol()));
    }
}

fn directives(out: &mut Shorthand, image: &Image, region: Region, bytes: &[u8]) {
    let start = format!(";DATA {}+", region.symbol());
    let (mut offset, mut count) = (0, 0_usize);
    while offset < bytes.len() {
        let address = region.base() + offset as u64;
        // A packed struct can hold a pointer at any offset.
        let before_pointer =
            image.pointers.range(address..address + 8).next().map(|(at, to)| (at - address, to));
        let (size, value, target) = match (before_pointer, bytes[offset..].first_chunk::<8>()) {
            (Some((0, &target)), _) => (8, 0, Some(target)),
            (None, Some(word)) if offset % 8 == 0 => (8, u64::from_le_bytes(*word), None),
            _ => (1, bytes[offset].into(), None),
        };
        if value != 0 || target.is_some() {
            out.phrase(&start);
            out.number(offset as u64);
            if let Some(target) = target {
                out.around_offset(&format!("(SB)/8, ${}", operand(target)));
            } else {
                out.phrase(if size == 8 { "(SB)/8, $" } else { "(SB)/1, $" });
                out.number(value);
            }
            count += 1;
            if count.is_multiple_of(PER_LINE) {
                out.newline();
            }
        }
        offset += size;
    }
}
