//! Chooses the symbols of an archive that become private to its package.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use object::read::archive::ArchiveFile;
use object::{BinaryFormat, Object, ObjectSection, ObjectSymbol, SymbolSection};

/// The heap's functions in C and C++, which a bundled allocator replaces for the whole program.
/// With a prefix it would be asked to free what the system's libraries have allocated.
const HEAP: &str = "malloc free _Znwj _Znwm _Znwy _Znaj _Znam _Znay \
    _ZdlPv _ZdlPvj _ZdlPvm _ZdlPvy _ZdaPv _ZdaPvj _ZdaPvm _ZdaPvy";

/// An allocator has these too. Without the others they are only a library's stand-ins for old systems.
const HEAP_EXTRAS: &str = "calloc realloc reallocarray cfree free_sized free_aligned_sized \
    posix_memalign aligned_alloc memalign valloc pvalloc malloc_usable_size";

/// The one member into which LTO has put the crate, its dependencies and `std`, and what it tells
/// of the platform.
pub struct CrateObject {
    /// The member's name.
    pub name: String,
    /// What the platform puts before C's names.
    pub underscore: &'static str,
    /// The kind of object file.
    pub format: BinaryFormat,
}

/// An archive's own global symbols.
pub struct Symbols {
    /// The member that has the Rust code.
    pub object: CrateObject,
    /// Those that Rust defines.
    pub rust: BTreeSet<String>,
    /// Those of the C, C++ and assembly that crates bundle.
    pub bundled: BTreeSet<String>,
}

struct Member {
    name: String,
    format: BinaryFormat,
    defined: BTreeSet<String>,
    wanted: BTreeSet<String>,
}

/// Finds the member that has the Rust code.
pub fn crate_object(archive: &[u8]) -> Result<CrateObject> {
    Ok(take_crate(&mut members(archive)?)?.0)
}

/// Sorts the symbols of `archive`. Its members that are named in `builtins` are the compiler's
/// helpers, which are the same for all and often stand in for the C library's, so they are left out.
pub fn find(archive: &[u8], builtins: &BTreeSet<String>) -> Result<Symbols> {
    let mut members = members(archive)?;
    let (object, rust) = take_crate(&mut members)?;
    members.retain(|member| !builtins.contains(&member.name));
    let shared = take_allocator(&mut members, object.underscore);
    let defined = members.into_iter().flat_map(|member| member.defined);
    let bundled = defined.filter(|symbol| !shared.contains(symbol)).collect();
    Ok(Symbols { object, rust, bundled })
}

fn take_crate(members: &mut Vec<Member>) -> Result<(CrateObject, BTreeSet<String>)> {
    let found = ["", "_"].into_iter().find_map(|underscore| {
        let start = format!("{underscore}rustgo_start");
        Some((members.iter().position(|member| member.defined.contains(&start))?, underscore))
    });
    let (at, underscore) =
        found.context("the crate exports nothing: mark an item with #[rustgo::export]")?;
    let Member { name, format, defined, .. } = members.remove(at);
    Ok((CrateObject { name, underscore, format }, defined))
}

/// Removes the members that replace the heap, with all that they use, and returns their symbols.
/// Several packages that bundle one allocator then share it, as they must.
fn take_allocator(members: &mut Vec<Member>, underscore: &str) -> BTreeSet<String> {
    let defined_among = |functions: &str| -> BTreeSet<String> {
        let is_listed = |symbol: &&String| {
            let name = symbol.strip_prefix(underscore).unwrap_or_default();
            let name = name.trim_end_matches("RKSt9nothrow_t").trim_end_matches("St11align_val_t");
            functions.split(' ').any(|function| function == name)
        };
        members.iter().flat_map(|member| &member.defined).filter(is_listed).cloned().collect()
    };
    let mut wanted = defined_among(HEAP);
    if !wanted.is_empty() {
        wanted.extend(defined_among(HEAP_EXTRAS));
    }
    let mut shared = BTreeSet::new();
    while let Some(at) = members.iter().position(|member| !member.defined.is_disjoint(&wanted)) {
        let member = members.remove(at);
        shared.extend(member.defined);
        wanted.extend(member.wanted);
    }
    shared
}

/// The archive's object files, but for those that import a DLL's functions.
fn members(archive: &[u8]) -> Result<Vec<Member>> {
    let mut members = Vec::new();
    for member in ArchiveFile::parse(archive)?.members() {
        let member = member?;
        let Ok(file) = object::File::parse(member.data(archive)?) else { continue };
        if !file.sections().any(|section| section.name().is_ok_and(|s| s.starts_with(".idata$"))) {
            members.push(read_member(String::from_utf8_lossy(member.name()).into_owned(), &file));
        }
    }
    Ok(members)
}

/// C++'s inline functions count as defined: left shared, they would call one package's code from all.
fn read_member(name: String, file: &object::File) -> Member {
    let format = file.format();
    let globals = || file.symbols().filter(ObjectSymbol::is_global);
    // In COFF a weak symbol only names its default, which for a mere reference is in no section.
    let has_default = |name: &str| {
        let start = format!(".weak.{name}.");
        globals().any(|symbol| {
            matches!(symbol.section(), SymbolSection::Section(_))
                && symbol.name().is_ok_and(|name| name.starts_with(&start))
        })
    };
    let (mut defined, mut wanted) = (BTreeSet::new(), BTreeSet::new());
    for symbol in globals() {
        let Ok(name) = symbol.name() else { continue };
        let is_weak_coff = format == BinaryFormat::Coff && symbol.is_weak();
        if symbol.is_undefined() || is_weak_coff && !has_default(name) {
            wanted.insert(name.to_owned());
        } else {
            defined.insert(name.to_owned());
            // References to a default version leave it out.
            let versioned = name.split_once("@@").filter(|_| format == BinaryFormat::Elf);
            defined.extend(versioned.map(|(plain, _)| plain.to_owned()));
        }
    }
    Member { name, format, defined, wanted }
}
