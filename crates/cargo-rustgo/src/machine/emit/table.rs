//! Writes the table through which `rt` finds an image: see `internal/call/table.go`.

use anyhow::Result;

use super::{Assembly, table_variable};
use crate::machine::image::{Image, Region, operand};
use crate::machine::plan::{Plan, Way};
use crate::machine::{Build, contract};

/// The index of the first of the table's words that hold the regions' addresses.
pub const REGIONS_AT: usize = 1;

/// The index of the word that holds the address of an entry's stub.
pub fn stub_at(entry: usize) -> usize {
    12 + 4 * entry + 1
}

/// Writes the table, and the variable that points to it.
pub fn write(out: &mut Assembly, build: &Build, image: &Image, plans: &[Plan]) -> Result<()> {
    let into_aligned = |target: u64| Region::of(target) == Some(Region::Aligned);
    let fixups: Vec<u64> =
        image.pointers.iter().filter(|(_, to)| into_aligned(**to)).map(|(at, _)| *at).collect();

    let mut words = vec![format!("{:#x}", contract::TABLE_MAGIC)];
    words.extend(Region::ALL.map(|region| operand(region.base())));
    words.push(image.text.len().to_string());
    words.push(operand(image.symbol("rustgo_os_main")?));
    words.push("markOffset<>(SB)".to_owned());
    let sizes = [image.aligned.len(), image.alignment as usize, plans.len(), fixups.len()];
    words.extend(sizes.map(|size| size.to_string()));
    for plan in plans {
        words.push(operand(plan.shim));
        words.push(plan.stub().map_or("0".to_owned(), |symbol| format!("{symbol}(SB)")));
        words.push(if let Way::Direct { room } = plan.way { room } else { 0 }.to_string());
        words.push(plan.flags().to_string());
    }
    words.extend(fixups.into_iter().map(operand));

    let variable = table_variable(build.level);
    out.line(format_args!(
        "DATA ·{variable}(SB)/8, $table<>(SB)\nGLOBL ·{variable}(SB), NOPTR, $8\n"
    ));
    for (index, word) in words.iter().enumerate() {
        out.line(format_args!("DATA table<>+{}(SB)/8, ${word}", 8 * index));
        out.allow_cut();
    }
    out.line(format_args!("GLOBL table<>(SB), NOPTR, ${}", 8 * words.len()));
    Ok(())
}
