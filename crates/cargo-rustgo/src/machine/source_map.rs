//! Maps the image's code to Rust functions, files and lines.

use std::borrow::Cow;

use anyhow::Result;
use gimli::{EndianSlice, LittleEndian};
use object::{Object, ObjectSection};

use super::image::Function;

/// The debugging information of one image.
pub struct SourceMap<'a> {
    context: addr2line::Context<EndianSlice<'a, LittleEndian>>,
}

/// Where some code came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    /// The function, which may have been inlined.
    pub function: String,
    /// Its file; empty if not known.
    pub file: String,
    /// The line in that file; 0 if not known.
    pub line: u32,
}

impl<'a> SourceMap<'a> {
    /// Reads the debugging information of a linked image, which may have none.
    pub fn read(elf: &'a [u8]) -> Result<Self> {
        let file = object::File::parse(elf)?;
        let dwarf = gimli::Dwarf::load(|id| {
            let data = file.section_by_name(id.name()).map(|section| section.data());
            anyhow::Ok(EndianSlice::new(data.transpose()?.unwrap_or_default(), LittleEndian))
        })?;
        Ok(Self { context: addr2line::Context::from_dwarf(dwarf)? })
    }

    /// The addresses in `function` at which the source changes, each with the new one.
    pub fn runs(&self, function: &Function) -> Vec<(u64, Source)> {
        let rows = self.context.find_location_range(function.range.start, function.range.end);
        let starts = rows.into_iter().flatten().map(|(address, _, _)| address);
        let mut runs: Vec<(u64, Source)> = Vec::new();
        let inside = starts.filter(|&address| address > function.range.start);
        for address in std::iter::once(function.range.start).chain(inside) {
            let source = self.source_at(address, &function.name);
            // Line 0 is the compiler's own glue, which may as well belong to what precedes it.
            let changes =
                |(at, last): &(u64, Source)| *at < address && *last != source && source.line != 0;
            if runs.last().is_none_or(changes) {
                runs.push((address, source));
            }
        }
        runs
    }

    /// The source of the code at `address`, which lies in the function `outer`.
    ///
    /// Go's tables hold one place for each address, so of the inlined functions
    /// this takes the innermost that a user would know: not `std`'s or rustgo's.
    pub fn source_at(&self, address: u64, outer: &str) -> Source {
        let mut source = Source { function: outer.to_owned(), file: String::new(), line: 0 };
        let Ok(mut frames) = self.context.find_frames(address).skip_all_loads() else {
            return source;
        };
        let mut found = false;
        let mut inlined = None;
        while let Ok(Some(frame)) = frames.next() {
            // The last frame is `outer`, whose symbol is the better name.
            if let Some(name) = inlined.take() {
                source.function = name;
                break;
            }
            let Some(location) = frame.location else { continue };
            let file = short_path(location.file.unwrap_or_default());
            let familiar = !file.is_empty() && !is_plumbing(&file);
            if !found {
                (source.file, source.line, found) = (file, location.line.unwrap_or(0), familiar);
            }
            // A closure goes by the name of the function around it.
            let name = frame.function.as_ref().and_then(|name| name.raw_name().ok());
            inlined = name.filter(|name| familiar && !name.starts_with('{')).map(demangle);
        }
        source
    }

    /// The source file of the code at `address`, then that of each function that it is inlined into.
    pub fn files_at(&self, address: u64) -> Vec<&str> {
        let mut files = Vec::new();
        if let Ok(mut frames) = self.context.find_frames(address).skip_all_loads() {
            while let Ok(Some(frame)) = frames.next() {
                files.extend(frame.location.and_then(|location| location.file));
            }
        }
        files
    }

    /// The crate that the code at `address`, in the function `outer`, came from.
    pub fn crate_at(&self, address: u64, outer: &str) -> Option<String> {
        let source = self.source_at(address, outer);
        if outer.starts_with("export ")
            && crate_of(&source.function).is_none()
            && !source.file.contains('-')
        {
            return Some("(exports)".to_owned());
        }
        let folder = source.file.split('/').next().unwrap_or_default();
        versioned_crate(folder)
            .or(crate_of(&source.function))
            .or(crate_of(outer))
            .map(str::to_owned)
    }
}

fn demangle(name: Cow<str>) -> String {
    format!("{:#}", rustc_demangle::demangle(&name))
}

/// The first path segment of a demangled name.
pub fn crate_of(name: &str) -> Option<&str> {
    let path = &name[..name.find("::")?];
    path.rsplit(|c: char| !(c.is_alphanumeric() || c == '_')).next().filter(|name| !name.is_empty())
}

/// The name in a registry folder such as `regex-syntax-0.8.5`.
fn versioned_crate(folder: &str) -> Option<&str> {
    let mut dashes = folder.match_indices('-').map(|(at, _)| at);
    let is_version =
        |text: &str| text.starts_with(|c: char| c.is_ascii_digit()) && text.split('.').count() >= 3;
    dashes.rfind(|&at| is_version(&folder[at + 1..])).map(|at| &folder[..at])
}

/// Drops what is the same for every file of `std` or of the registry.
fn short_path(path: &str) -> String {
    let path = path.replace('\\', "/");
    let parts: Vec<&str> = path.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
    let in_std = parts.iter().position(|part| *part == "library").filter(|_| parts[0] == "rustc");
    let start = in_std.or(parts.iter().rposition(|part| versioned_crate(part).is_some()));
    parts[start.unwrap_or(0)..].join("/")
}

fn is_plumbing(file: &str) -> bool {
    file.starts_with("library/") || file.contains("rustgo/src/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_lose_their_common_prefix() {
        assert_eq!(short_path("/rustc/abc/library/core/src/fmt.rs"), "library/core/src/fmt.rs");
        assert_eq!(
            short_path("/cargo/x/regex-syntax-0.8.5/src/a.rs"),
            "regex-syntax-0.8.5/src/a.rs"
        );
        assert_eq!(short_path(".\\src\\library\\a.rs"), "src/library/a.rs");
    }

    #[test]
    fn crates_are_named() {
        assert_eq!(versioned_crate("curve25519-dalek-4.1.3"), Some("curve25519-dalek"));
        assert_eq!(versioned_crate("sha-1"), None);
        assert_eq!(crate_of("<&regex::Regex as core::fmt::Debug>::fmt"), Some("regex"));
        assert_eq!(crate_of("memcpy"), None);
    }
}
