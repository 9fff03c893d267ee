//! Reads the export records that the macro left in a static library.

use std::path::Path;

use anyhow::{Context, Result};
use object::read::archive::ArchiveFile;
use object::{Object, ObjectSection};

/// Returns the contents of every `.rustgo.exports` section in `archive`.
pub fn records(archive: &Path) -> Result<Vec<u8>> {
    let mut records = Vec::new();
    each_object(archive, |file| {
        for section in file.sections() {
            // Mach-O has its own kind of name.
            if matches!(section.name()?, ".rustgo.exports" | "__rustgo") {
                records.extend_from_slice(section.data()?);
            }
        }
        Ok(())
    })?;
    Ok(records)
}

/// Calls `visit` with each object file in `archive`.
pub(super) fn each_object(
    archive: &Path,
    mut visit: impl FnMut(&object::File) -> Result<()>,
) -> Result<()> {
    let cannot = || format!("cannot read {}", archive.display());
    let bytes = std::fs::read(archive).with_context(cannot)?;
    for member in ArchiveFile::parse(&*bytes).with_context(cannot)?.members() {
        let data = member?.data(&*bytes)?;
        if let Ok(file) = object::File::parse(data) {
            visit(&file)?;
        }
    }
    Ok(())
}
